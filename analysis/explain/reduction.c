/* The sequent rules, and simplification by what the givens say. */
#include "analysis/explain/derivation.h"

enum {
    MOST_CASES = 3, /* splits on one branch of the tree */
    LARGEST_SUBSTITUTE = 40
};

static const char *text_of(struct derivation *derivation, const struct step *step, form any)
{
    struct printer *printer = step_printer(derivation, step);
    printer_mention(printer, any);
    return print_form(printer, any);
}

void rule_and_right(struct derivation *derivation, struct step *step)
{
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    form_conjuncts(derivation->symbolic, step->goal, conjuncts);
    for (guint index = 0; conjuncts->len > 1 && index < conjuncts->len; index++)
        step_add_child(
            derivation, step,
            symbolic_text(derivation->symbolic, "part %u of %u", index + 1, conjuncts->len))
            ->goal = conjuncts->pdata[index];
}

/* The two sides of a disjunction, however it is written. */
static bool split_disjunction(struct symbolic *symbolic, form any, form sides[2])
{
    bool is_negated = any->kind == FORMULA_NOT;
    form inner = is_negated ? any->operands[0] : any;
    if (inner->kind != (is_negated ? FORMULA_AND : FORMULA_OR) || any->shorthand ||
        inner->shorthand)
        return false;
    for (int side = 0; side < 2; side++)
        sides[side] =
            is_negated ? form_not(symbolic, inner->operands[side]) : inner->operands[side];
    return true;
}

void rule_or_right(struct derivation *derivation, struct step *step)
{
    form sides[2];
    if (!split_disjunction(derivation->symbolic, step->goal, sides))
        return;
    bool is_implication = step->goal->kind == FORMULA_OR && sides[0]->kind == FORMULA_NOT;
    struct step *child = step_add_child(
        derivation, step, is_implication ? "assume the premise" : "assume that one side is false");
    child->rule = is_implication ? "implies-right" : child->rule;
    child->goal = sides[1];
    step_add_case(derivation, child, form_not(derivation->symbolic, sides[0]),
                  is_implication ? "premise of the goal" : "other side of the goal");
}

static struct given *given_at(const struct step *step, guint index)
{
    return &g_array_index(step->givens, struct given, index);
}

void rule_and_left(struct derivation *derivation, struct step *step)
{
    for (guint index = 0; !step->since && index < step->givens->len; index++) {
        struct given given = *given_at(step, index);
        g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
        form_conjuncts(derivation->symbolic, given.formula, conjuncts);
        if (conjuncts->len == 1 || given.is_hidden)
            continue;
        struct step *child = step_add_child(derivation, step, "take the conjuncts one by one");
        g_array_remove_index(child->givens, index);
        for (guint each = 0; each < conjuncts->len; each++) {
            given.formula = conjuncts->pdata[each];
            g_array_insert_val(child->givens, index + each, given);
        }
        return;
    }
}

/* Any claim follows from givens that contradict each other, and a true goal needs none. */
static bool is_worth_simplifying(struct derivation *derivation, const struct step *step)
{
    return !step->since && !derivation->is_contradictory &&
           !form_is(form_unfold(derivation->symbolic, step->goal, 0), true);
}

void rule_or_left(struct derivation *derivation, struct step *step)
{
    struct symbolic *symbolic = derivation->symbolic;
    for (guint index = 0; is_worth_simplifying(derivation, step) && index < step->givens->len;
         index++) {
        form sides[2];
        if (given_at(step, index)->is_hidden ||
            !split_disjunction(symbolic, given_at(step, index)->formula, sides))
            continue;
        bool is_refuted[2] = {step_knows(derivation, step, form_not(symbolic, sides[0]))};
        is_refuted[1] =
            !is_refuted[0] && step_knows(derivation, step, form_not(symbolic, sides[1]));
        bool is_split = !is_refuted[0] && !is_refuted[1];
        if (is_split && step->case_count == MOST_CASES)
            continue;
        for (int side = 0; side < 2; side++) {
            if (is_refuted[side])
                continue;
            struct step *child = step_add_child(
                derivation, step,
                symbolic_text(symbolic, is_split ? "the case %s" : "only the case %s can hold",
                              text_of(derivation, step, sides[side])));
            given_at(child, index)->formula = sides[side];
            child->case_count += is_split;
            child->is_settled &= !is_split;
        }
        return;
    }
}

static form first_choice(form any)
{
    if (any->shorthand || any->kind == FORMULA_FOR_ALL)
        return NULL;
    form found = any->kind == FORMULA_IF ? any : NULL;
    for (uint32_t index = 0; !found && index < any->count; index++)
        found = first_choice(any->operands[index]);
    return found;
}

struct replacement {
    struct symbolic *symbolic;
    form old, new;
};

static form replace(void *data, form any)
{
    const struct replacement *replacement = data;
    return formula_contains(any, replacement->old)
               ? form_replace(replacement->symbolic, any, replacement->old, replacement->new)
               : any;
}

void rule_cases(struct derivation *derivation, struct step *step)
{
    struct symbolic *symbolic = derivation->symbolic;
    form choice = is_worth_simplifying(derivation, step) ? first_choice(step->goal) : NULL;
    for (int side = 0; choice && step->case_count < MOST_CASES && side < 2; side++) {
        form premise = side ? form_not(symbolic, choice->operands[0]) : choice->operands[0];
        struct step *child = step_add_child(
            derivation, step,
            symbolic_text(symbolic, "the case %s", text_of(derivation, step, premise)));
        child->goal = goal_map(symbolic, step->goal, replace,
                               &(struct replacement){symbolic, choice, choice->operands[side + 1]});
        child->case_count++;
        child->is_settled = false;
        step_add_case(derivation, child, premise, "case");
    }
}

/* The moment from which a variable, or a member such as `p->length`, has this value. 0 for any
   other form. */
static uint32_t age_of(const struct symbolic *symbolic, form any)
{
    const struct version *version = form_version(symbolic, any);
    if (version)
        return version->kind == VERSION_OBJECT ||
                       unit_type(symbolic->unit, version->type)->bits == 1
                   ? 0
                   : version->moment;
    if (any->kind != FORMULA_LOAD || any->shorthand)
        return 0;
    form pointer = any->operands[0];
    bool is_selector =
        pointer->kind != FORMULA_OFFSET || pointer->operands[1]->kind == FORMULA_CONSTANT;
    return is_selector ? MAX(symbolic_epoch(symbolic, any->label)->moment, 1) : 0;
}

/* The later of the two sides that can be replaced and does not occur in the other; or -1. */
static int replaceable_side(const struct symbolic *symbolic, form equation)
{
    int best = -1;
    uint32_t latest = 0;
    for (int side = 0; equation->kind == FORMULA_EQUAL && !equation->shorthand && side < 2;
         side++) {
        form other = equation->operands[!side];
        uint32_t age = age_of(symbolic, equation->operands[side]);
        if (age > latest && (other->sort != SORT_POINTER || other->kind != FORMULA_CONSTANT) &&
            other->size <= LARGEST_SUBSTITUTE &&
            !formula_contains(other, equation->operands[side])) {
            best = side;
            latest = age;
        }
    }
    return best;
}

static bool occurs_elsewhere(const struct step *step, const struct given *equation, form version)
{
    FOR_EACH(const struct given, given, step->givens)
        if (given != equation && !given->is_hidden && !given->is_spent &&
            given->kind != GIVEN_PATH && formula_contains(given->formula, version))
            return true;
    return formula_contains(step->goal, version);
}

/* A test that two values are equal defines neither, unless one is a constant. */
static bool is_helpful(const struct symbolic *symbolic, const struct given *equation, int side)
{
    const struct version *version = form_version(symbolic, equation->formula->operands[side]);
    return (equation->kind != GIVEN_PATH && equation->kind != GIVEN_CASE) ||
           equation->formula->operands[!side]->kind == FORMULA_CONSTANT ||
           (version && version->kind == VERSION_CHOSEN);
}

static void substitute(struct derivation *derivation, struct step *step, guint index, int side)
{
    struct symbolic *symbolic = derivation->symbolic;
    const struct given *equation = given_at(step, index);
    struct replacement replacement = {symbolic, equation->formula->operands[side],
                                      equation->formula->operands[!side]};
    const char *text = symbolic_text(symbolic, "'%s' is replaced by '%s'",
                                     text_of(derivation, step, replacement.old),
                                     text_of(derivation, step, replacement.new));
    struct step *child = step_add_child(derivation, step, text);
    child->goal = goal_map(symbolic, step->goal, replace, &replacement);
    child->is_settled = false;
    given_at(child, index)->is_spent = true;
    FOR_EACH(struct given, given, child->givens)
        if (!given->is_spent && given->kind != GIVEN_PATH)
            given->formula = goal_map(symbolic, given->formula, replace, &replacement);
    if (equation->kind != GIVEN_PATH && equation->kind != GIVEN_CASE)
        step_remark(
            derivation, child,
            symbolic_text(symbolic, "%s (%s, line %u)", text, equation->origin, equation->line));
}

void rule_equality(struct derivation *derivation, struct step *step)
{
    for (guint index = 0; is_worth_simplifying(derivation, step) && index < step->givens->len;
         index++) {
        const struct given *given = given_at(step, index);
        int side = given->is_hidden || given->is_spent
                       ? -1
                       : replaceable_side(derivation->symbolic, given->formula);
        if (side >= 0 && is_helpful(derivation->symbolic, given, side) &&
            occurs_elsewhere(step, given, given->formula->operands[side])) {
            substitute(derivation, step, index, side);
            return;
        }
    }
}

/* While a given is simplified, it is not among the premises. */
struct settling {
    struct derivation *derivation;
    GPtrArray *premises;
};

static bool is_known(void *data, form claim)
{
    const struct settling *settling = data;
    return decider_check(settling->derivation->decider, settling->premises, claim, RIGOUR_QUICK) ==
           ANSWER_UNSATISFIABLE;
}

static form settle(void *data, form any)
{
    const struct settling *settling = data;
    return form_settle(settling->derivation->symbolic, any, is_known, data);
}

void rule_settle(struct derivation *derivation, struct step *step)
{
    struct symbolic *symbolic = derivation->symbolic;
    if (step->is_settled || !is_worth_simplifying(derivation, step))
        return;
    g_autoptr(GPtrArray) premises = givens_formulas(step->givens, true);
    struct settling settling = {derivation, premises};
    struct step *child =
        step_add_child(derivation, step, "the givens rule out a wrap-around, a choice or an alias");
    child->goal = goal_map(symbolic, step->goal, settle, &settling);
    child->is_settled = true;
    bool has_changed = child->goal != step->goal;
    for (guint index = 0; index < child->givens->len; index++) {
        struct given *given = given_at(child, index);
        if (given->is_hidden)
            continue;
        premises->pdata[index] = (gpointer)form_truth(symbolic, true);
        given->formula = goal_map(symbolic, given->formula, settle, &settling);
        premises->pdata[index] = (gpointer)given->formula;
        has_changed |= given->formula != given_at(step, index)->formula;
    }
    if (!has_changed)
        g_ptr_array_set_size(step->children, 0);
}

void rule_for_all_right(struct derivation *derivation, struct step *step)
{
    struct symbolic *symbolic = derivation->symbolic;
    if (step->since || step->goal->kind != FORMULA_FOR_ALL || step->goal->shorthand)
        return;
    struct step *child = step_add_child(derivation, step, "take any value of each variable");
    struct printer *printer = step_printer(derivation, step);
    child->whole = step->whole ?: step->goal;
    child->is_settled = false;
    while (child->goal->kind == FORMULA_FOR_ALL && !child->goal->shorthand) {
        form bound = child->goal->operands[0];
        const char *name = bound->name ?: "k";
        while (g_hash_table_contains(printer->latest, GUINT_TO_POINTER(g_quark_from_string(name))))
            name = symbolic_text(symbolic, "%s_", name);
        form value = symbolic_add_version(
            symbolic, (struct version){VERSION_CHOSEN, NOTATION_NAME, name, .type = bound->type});
        value = bound->sort == SORT_TRUTH ? form_as_truth(symbolic, value) : value;
        child->goal = form_replace(symbolic, child->goal->operands[1], bound, value);
    }
}

void rule_definition(struct derivation *derivation, struct step *step)
{
    struct formula model = *step->goal;
    if (step->since || !model.shorthand || model.shorthand->name[0] == '\\')
        return;
    struct step *child =
        step_add_child(derivation, step,
                       symbolic_text(derivation->symbolic, "expand '%s'", model.shorthand->name));
    model.shorthand = NULL;
    child->whole = step->whole ?: step->goal;
    child->goal = form_intern(derivation->symbolic, model);
}
