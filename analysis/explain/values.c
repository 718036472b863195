/* Values that satisfy a leaf's givens and break its goal, as plain as the solver will grant. */
#include "analysis/explain/derivation.h"

enum {
    SMALL_VALUE = 9,
    MOST_ATTEMPTS = 24,
    MOST_VALUES = 12
};

enum boldness {
    WISH_SMALL,
    WISH_LEAST,
    WISH_APART
};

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

static form pointer_wish(struct symbolic *symbolic, form first, form second, enum boldness level)
{
    form same = form_of(symbolic, FORMULA_SAME_OBJECT, first, second);
    form distance = form_of(symbolic, FORMULA_DISTANCE, first, second);
    wide_signed step = MAX(unit_type(symbolic->unit, pointer_target(symbolic, first))->size, 1);
    wide_signed reach = level == WISH_SMALL ? SMALL_VALUE * step : step;
    return level == WISH_APART
               ? form_not(symbolic, same)
               : form_implies(symbolic, same, is_between(symbolic, distance, -reach, reach));
}

/* Small numbers and unrelated pointers are the easiest to read. */
static void add_wish_level(struct symbolic *symbolic, const GPtrArray *atoms, enum boldness level,
                           GPtrArray *wishes)
{
    for (guint index = 0; index < atoms->len; index++) {
        form atom = atoms->pdata[index];
        for (guint other = 0; atom->sort == SORT_POINTER && other < index; other++)
            if (((form)atoms->pdata[other])->sort == SORT_POINTER)
                g_ptr_array_add(wishes,
                                (gpointer)pointer_wish(symbolic, atom, atoms->pdata[other], level));
        if (atom->sort == SORT_INTEGER && level != WISH_APART)
            g_ptr_array_add(
                wishes, (gpointer)(level == WISH_LEAST
                                       ? is_between(symbolic, atom, 0, 1)
                                       : is_between(symbolic, atom, -SMALL_VALUE, SMALL_VALUE)));
    }
}

/* Null is the plainest invalid pointer. The later a wish, the sooner it is given up. */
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
    for (int level = WISH_SMALL; level <= WISH_APART; level++)
        add_wish_level(symbolic, atoms, level, wishes);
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

void step_find_values(struct derivation *derivation, struct step *leaf, GPtrArray *premises,
                      form goal, enum answer answer)
{
    leaf->status = answer == ANSWER_SATISFIABLE ? CONDITION_FAILED : CONDITION_OPEN;
    if (compares_floats(derivation->symbolic, goal)) {
        leaf->status = CONDITION_OPEN;
        step_remark(derivation, leaf, "conditions do not model floating-point arithmetic");
        return;
    }
    if (goal->kind == FORMULA_FOR_ALL)
        return;
    struct printer *printer = step_printer(derivation, leaf);
    const GPtrArray *atoms = atoms_of(printer);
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
