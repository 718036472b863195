/* A leaf is proved with its core marked, or else gets values that break it. */
#include "analysis/explain/derivation.h"

enum {
    SMALL_VALUE = 9,
    MOST_ATTEMPTS = 12,
    MOST_VALUES = 12
};

static bool proves(struct derivation *derivation, const GPtrArray *premises, form goal,
                   enum rigour rigour)
{
    return decider_check(derivation->decider, premises, goal, rigour) == ANSWER_UNSATISFIABLE;
}

/* A proof with quantifiers is too dear to repeat, but what the rest plainly implies can go. */
static void drop_implied(struct derivation *derivation, struct step *leaf)
{
    for (guint index = leaf->givens->len; index-- > 0;) {
        struct given *given = &g_array_index(leaf->givens, struct given, index);
        if (!given->is_needed || !given->is_hidden)
            continue;
        g_autoptr(GPtrArray) rest = g_ptr_array_new();
        FOR_EACH(const struct given, other, leaf->givens)
            if (other != given && (other->is_needed || !other->is_hidden))
                g_ptr_array_add(rest, (gpointer)other->formula);
        given->is_needed = !proves(derivation, rest, given->formula, RIGOUR_QUICK);
        FOR_EACH(struct given, other, leaf->givens)
            other->is_needed |=
                !given->is_needed && decider_used(derivation->decider, other->formula);
    }
}

/* The solver's core may be larger than need be. Hidden givens are the first to be left out. */
static void mark_core(struct derivation *derivation, struct step *leaf, form goal, bool is_quick)
{
    FOR_EACH(struct given, given, leaf->givens)
        given->is_needed = decider_used(derivation->decider, given->formula);
    if (!is_quick)
        drop_implied(derivation, leaf);
    for (int round = 0; is_quick && round < 2; round++)
        FOR_EACH(struct given, given, leaf->givens) {
            if (!given->is_needed || given->is_hidden == round)
                continue;
            given->is_needed = false;
            g_autoptr(GPtrArray) rest = g_ptr_array_new();
            FOR_EACH(const struct given, other, leaf->givens)
                if (other->is_needed || (!round && !other->is_hidden))
                    g_ptr_array_add(rest, (gpointer)other->formula);
            given->is_needed = !proves(derivation, rest, goal, RIGOUR_QUICK);
            FOR_EACH(struct given, other, leaf->givens)
                if (!given->is_needed && !other->is_hidden)
                    other->is_needed = decider_used(derivation->decider, other->formula);
        }
    FOR_EACH(struct given, given, leaf->givens)
        given->is_hidden &= !given->is_needed;
    leaf->status = CONDITION_PROVED;
}

/* A truth that no variable holds, such as `d < 1.5`. */
static bool is_bare_truth(const struct symbolic *symbolic, const struct version *version)
{
    return version && !version->variable && unit_type(symbolic->unit, version->type)->bits == 1;
}

static bool has_value(const struct symbolic *symbolic, form part)
{
    const struct version *version = form_version(symbolic, part);
    if (version)
        return version->kind != VERSION_OBJECT && version->notation != NOTATION_ADDRESS &&
               (version->notation != NOTATION_OPERATOR || version->operands[0]) &&
               !is_bare_truth(symbolic, version) &&
               unit_type(symbolic->unit, version->type)->kind != TYPE_FLOAT;
    return (part->kind == FORMULA_LOAD || part->kind == FORMULA_APPLY) && form_is_closed(part) &&
           unit_type(symbolic->unit, part->type)->kind != TYPE_FLOAT;
}

/* What gets a value. A bit-field stands in for the bytes around it. */
static GPtrArray *atoms_of(struct printer *printer)
{
    GPtrArray *atoms = symbolic_list(printer->symbolic);
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < printer->parts->len && atoms->len < MOST_VALUES; index++) {
        form part = printer->parts->pdata[index], bytes = bit_field_bytes(printer, part);
        for (guint each = atoms->len; bytes && each-- > 0;)
            if (formula_contains(part, atoms->pdata[each]) &&
                formula_contains(atoms->pdata[each], bytes))
                g_ptr_array_remove_index(atoms, each);
        if ((bytes ? form_is_closed(part) : has_value(printer->symbolic, part)) &&
            g_hash_table_add(texts, (gpointer)print_form(printer, part)))
            g_ptr_array_add(atoms, (gpointer)part);
    }
    return atoms;
}

/* The solver knows nothing of a comparison of floats, so its values would mean nothing. */
static bool compares_floats(const struct symbolic *symbolic, form any)
{
    const struct version *version = form_version(symbolic, any);
    for (uint32_t index = 0; index < any->count; index++)
        if (compares_floats(symbolic, any->operands[index]))
            return true;
    return is_bare_truth(symbolic, version) && version->notation == NOTATION_OPERATOR;
}

static form is_between(struct symbolic *symbolic, form number, wide_signed low, wide_signed high)
{
    return form_of(symbolic, FORMULA_AND,
                   form_of(symbolic, FORMULA_LESS_EQUAL, form_number(symbolic, low), number),
                   form_of(symbolic, FORMULA_LESS_EQUAL, number, form_number(symbolic, high)));
}

static form pointer_wish(struct symbolic *symbolic, form first, form second, bool is_bold)
{
    form same = form_of(symbolic, FORMULA_SAME_OBJECT, first, second);
    form distance = form_of(symbolic, FORMULA_DISTANCE, first, second);
    wide_signed step = MAX(unit_type(symbolic->unit, pointer_target(symbolic, first))->size, 1);
    return is_bold ? form_not(symbolic, same)
                   : form_implies(symbolic, same, is_between(symbolic, distance, -step, step));
}

/* Small numbers and unrelated pointers are the easiest to read, and null is the plainest invalid
   pointer. The later a wish, the sooner it is given up. */
static void add_wishes(struct symbolic *symbolic, const GPtrArray *atoms, form goal,
                       GPtrArray *wishes)
{
    form null = form_null(symbolic);
    for (guint index = 0; index < atoms->len; index++) {
        form atom = atoms->pdata[index];
        if (atom->sort == SORT_POINTER)
            g_ptr_array_add(
                wishes,
                (gpointer)form_implies(symbolic, form_of(symbolic, FORMULA_SAME_OBJECT, atom, null),
                                       form_of(symbolic, FORMULA_EQUAL, atom, null)));
    }
    for (int is_bold = 0; is_bold < 2; is_bold++)
        for (guint index = 0; index < atoms->len; index++) {
            form atom = atoms->pdata[index];
            for (guint other = 0; atom->sort == SORT_POINTER && other < index; other++)
                if (((form)atoms->pdata[other])->sort == SORT_POINTER)
                    g_ptr_array_add(wishes, (gpointer)pointer_wish(symbolic, atom,
                                                                   atoms->pdata[other], is_bold));
            if (atom->sort == SORT_INTEGER)
                g_ptr_array_add(
                    wishes,
                    (gpointer)(is_bold ? is_between(symbolic, atom, 0, 1)
                                       : is_between(symbolic, atom, -SMALL_VALUE, SMALL_VALUE)));
        }
    if (form_is_validity(goal))
        g_ptr_array_add(wishes, (gpointer)form_of(symbolic, FORMULA_EQUAL,
                                                  formula_base(goal->operands[0]), null));
}

/* Null, or an earlier pointer that it equals; else it is of no interest. */
static const char *pointer_value(struct derivation *derivation, struct printer *printer,
                                 const GPtrArray *atoms, guint index)
{
    wide_signed offset, object, other_offset, other_object;
    if (!decider_value(derivation->decider, atoms->pdata[index], &offset, &object))
        return NULL;
    if (!object && !offset)
        return "\\null";
    for (guint other = 0; other < index; other++)
        if (((form)atoms->pdata[other])->sort == SORT_POINTER &&
            decider_value(derivation->decider, atoms->pdata[other], &other_offset, &other_object) &&
            other_object == object)
            return print_form(printer,
                              form_of(derivation->symbolic, FORMULA_OFFSET, atoms->pdata[other],
                                      form_number(derivation->symbolic, offset - other_offset)));
    return NULL;
}

static void read_values(struct derivation *derivation, struct step *leaf, struct printer *printer,
                        const GPtrArray *atoms)
{
    leaf->values = symbolic_list(derivation->symbolic);
    for (guint index = 0; index < atoms->len; index++) {
        form atom = atoms->pdata[index];
        wide_signed number;
        const char *text = atom->sort == SORT_POINTER
                               ? pointer_value(derivation, printer, atoms, index)
                           : decider_value(derivation->decider, atom, &number, NULL)
                               ? print_number(derivation->symbolic, number)
                               : NULL;
        bool is_invalid = leaf->goal->kind != FORMULA_INITIALISED && form_is_validity(leaf->goal) &&
                          formula_base(leaf->goal->operands[0]) == atom;
        if (!text && is_invalid)
            text = "a block that is too small or dead";
        if (!text)
            continue;
        g_ptr_array_add(leaf->values, (gpointer)atom);
        g_ptr_array_add(leaf->values, (gpointer)text);
    }
}

static void find_values(struct derivation *derivation, struct step *leaf, GPtrArray *premises,
                        form goal, enum answer answer)
{
    struct printer *printer = step_printer(derivation, leaf);
    const GPtrArray *atoms = atoms_of(printer);
    leaf->status = answer == ANSWER_SATISFIABLE ? CONDITION_FAILED : CONDITION_OPEN;
    read_values(derivation, leaf, printer, atoms);
    guint count = premises->len;
    add_wishes(derivation->symbolic, atoms, goal, premises);
    for (int attempt = 0; attempt < MOST_ATTEMPTS && premises->len > count; attempt++) {
        enum answer wished = decider_check(derivation->decider, premises, goal, RIGOUR_QUICK);
        if (wished == ANSWER_UNKNOWN)
            wished = decider_check(derivation->decider, premises, goal, RIGOUR_FULL);
        if (wished == ANSWER_SATISFIABLE) {
            leaf->status = CONDITION_FAILED;
            read_values(derivation, leaf, printer, atoms);
        }
        if (wished != ANSWER_UNSATISFIABLE)
            return;
        guint last = premises->len - 1;
        while (last > count && !decider_used(derivation->decider, premises->pdata[last]))
            last--;
        g_ptr_array_remove_index(premises, last);
    }
}

/* Lemmas and axioms can only rule out values of logic functions. Where none is applied, they would
   just keep the solver from being sure of its values. */
static bool drop_idle_lemmas(const struct step *leaf, GPtrArray *premises)
{
    uint32_t flags = leaf->goal->flags;
    guint count = premises->len;
    FOR_EACH(const struct given, given, leaf->givens)
        flags |= given->kind == GIVEN_LEMMA ? 0 : given->formula->flags;
    FOR_EACH(const struct given, given, leaf->givens)
        if (given->kind == GIVEN_LEMMA && !(flags & FORMULA_APPLIES))
            g_ptr_array_remove(premises, (gpointer)given->formula);
    return premises->len < count;
}

void step_decide(struct derivation *derivation, struct step *leaf)
{
    struct symbolic *symbolic = derivation->symbolic;
    leaf->pruned_text = step_sequent(derivation, leaf);
    FOR_EACH(struct given, given, leaf->givens)
        given->is_hidden &= !derivation->keeps_all_givens;
    g_autoptr(GPtrArray) shown = givens_formulas(leaf->givens, false);
    g_autoptr(GPtrArray) all = givens_formulas(leaf->givens, true);
    leaf->is_contradictory = derivation->is_contradictory;
    form goal =
        leaf->is_contradictory ? form_truth(symbolic, false) : form_unfold(symbolic, leaf->goal, 0);
    bool has_hidden = all->len > shown->len;
    if (proves(derivation, shown, goal, RIGOUR_QUICK) ||
        (has_hidden && proves(derivation, all, goal, RIGOUR_QUICK))) {
        mark_core(derivation, leaf, goal, true);
        return;
    }
    enum answer answer = decider_check(derivation->decider, shown, goal, RIGOUR_FULL);
    if (answer != ANSWER_UNSATISFIABLE && has_hidden)
        answer = decider_check(derivation->decider, all, goal, RIGOUR_FULL);
    if (answer == ANSWER_UNKNOWN && drop_idle_lemmas(leaf, all))
        answer = decider_check(derivation->decider, all, goal, RIGOUR_FULL);
    if (answer == ANSWER_UNSATISFIABLE) {
        mark_core(derivation, leaf, goal, false);
    } else if (compares_floats(symbolic, goal)) {
        leaf->status = CONDITION_OPEN;
        step_remark(derivation, leaf, "conditions do not model floating-point arithmetic");
    } else if (goal->kind == FORMULA_FOR_ALL) {
        leaf->status = answer == ANSWER_SATISFIABLE ? CONDITION_FAILED : CONDITION_OPEN;
    } else {
        find_values(derivation, leaf, all, goal, answer);
    }
}
