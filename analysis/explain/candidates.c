/* Guesses at a missing clause, from the sequent that lacks it. */
#include "analysis/explain/suggestion.h"

#include "analysis/sequent/sum.h"

enum {
    MOST_CLAIMS = 12
};

static void offer(GPtrArray *candidates, form claim)
{
    if (claim && claim->kind != FORMULA_CONSTANT && !g_ptr_array_find(candidates, claim, NULL))
        g_ptr_array_add(candidates, (gpointer)claim);
}

/* A version in it that does not exist at the function's entry, or NULL. */
static form later_version(const struct symbolic *symbolic, form any)
{
    const struct version *version = form_version(symbolic, any);
    form found = version && version->kind != VERSION_ENTRY && version->moment ? any : NULL;
    for (uint32_t index = 0; !found && index < any->count; index++)
        found = later_version(symbolic, any->operands[index]);
    return found;
}

static form goal_of(struct symbolic *symbolic, const struct step *leaf)
{
    return form_unfold(symbolic, leaf->whole ?: leaf->goal, 0);
}

/* The conditions of the path, and with `moment` only those from then on, else those that can be
   said at the entry. */
static form path_condition(struct symbolic *symbolic, const struct step *leaf, uint32_t moment)
{
    form all = form_truth(symbolic, true);
    FOR_EACH(const struct given, given, leaf->givens) {
        bool is_case = given->kind == GIVEN_CASE && !leaf->whole;
        bool is_wanted = moment ? is_case || (given->source && given->source->moment > moment)
                                : !later_version(symbolic, given->formula);
        if ((given->kind == GIVEN_PATH || is_case) && is_wanted)
            all = form_of(symbolic, FORMULA_AND, all, form_unfold(symbolic, given->formula, 0));
    }
    return all;
}

/* The latest bound that a given sets on the counter in terms of the entry, or NULL. */
static form bound_of(struct symbolic *symbolic, const struct step *leaf, form counter,
                     bool is_upper)
{
    form bound = NULL;
    bool is_from_path = false;
    FOR_EACH(const struct given, given, leaf->givens) {
        bool is_negated = given->formula->kind == FORMULA_NOT;
        form test = is_negated ? given->formula->operands[0] : given->formula;
        struct sum slack = {.constant = -((test->kind == FORMULA_LESS) != is_negated)};
        if ((test->kind != FORMULA_LESS && test->kind != FORMULA_LESS_EQUAL) ||
            given->kind == GIVEN_CHECK || (is_from_path && given->kind != GIVEN_PATH) ||
            !sum_add(&slack, test->operands[!is_negated], 1) ||
            !sum_add(&slack, test->operands[is_negated], -1) ||
            !sum_add(&slack, counter, is_upper ? 1 : -1))
            continue;
        form rest = sum_form(symbolic, &slack);
        if (later_version(symbolic, rest))
            continue;
        bound =
            is_upper ? rest : form_of(symbolic, FORMULA_SUBTRACT, form_number(symbolic, 0), rest);
        is_from_path = given->kind == GIVEN_PATH;
    }
    wide_signed lowest = form_bounds(symbolic, counter).low;
    return bound || is_upper || lowest ? bound : form_number(symbolic, 0);
}

/* The goal for every value of the counter between two bounds. */
static void offer_for_range(struct symbolic *symbolic, GPtrArray *claims, form goal, form counter,
                            form low, form high)
{
    if (form_is_validity(goal) && low && high) {
        form first = form_replace(symbolic, goal->operands[0], counter, low),
             last = form_replace(symbolic, goal->operands[0], counter, high);
        form length = form_of(symbolic, FORMULA_ADD,
                              form_of(symbolic, FORMULA_DISTANCE, last, first), goal->operands[1]);
        offer(claims, form_validity(symbolic, goal->kind, first, length, goal->label));
    }
    if (high)
        offer(claims, form_replace(symbolic, goal, counter, high));
    if (low)
        offer(claims, form_replace(symbolic, goal, counter, low));
    if (!low || !high || form_version(symbolic, counter)->kind != VERSION_LOOP)
        return;
    form each =
        formula_new(symbolic->owner,
                    (struct formula){.kind = FORMULA_BOUND, .sort = SORT_INTEGER, .name = "k"});
    form within = form_of(symbolic, FORMULA_AND, form_of(symbolic, FORMULA_LESS_EQUAL, low, each),
                          form_of(symbolic, FORMULA_LESS, each,
                                  form_of(symbolic, FORMULA_ADD, high, form_number(symbolic, 1))));
    offer(claims,
          form_of(symbolic, FORMULA_FOR_ALL, each,
                  form_implies(symbolic, within, form_replace(symbolic, goal, counter, each))));
}

/* A pointer that walks from where it started up to a limit needs all that lies between. */
static form over_walk(struct symbolic *symbolic, const struct step *leaf, form goal, form walker)
{
    form start = NULL, end = NULL;
    FOR_EACH(const struct given, given, leaf->givens) {
        form test = given->formula;
        if (given->kind == GIVEN_INFERRED && test->kind == FORMULA_SAME_OBJECT &&
            test->operands[0] == walker)
            start = start ?: test->operands[1];
        if (given->kind == GIVEN_PATH && test->kind == FORMULA_LESS &&
            test->operands[0]->kind == FORMULA_DISTANCE && test->operands[0]->operands[0] == walker)
            end = test->operands[0]->operands[1];
    }
    if (!start || !end || !form_is_validity(goal))
        return NULL;
    form length = form_of(symbolic, FORMULA_DISTANCE, end, start);
    return form_of(symbolic, FORMULA_AND, form_of(symbolic, FORMULA_SAME_OBJECT, start, end),
                   form_validity(symbolic, goal->kind, start, length, goal->label));
}

static bool stipulates(struct symbolic *symbolic, const struct statement *last, form condition)
{
    for (; last; last = last->previous)
        if (last->kind == STATEMENT_STIPULATE &&
            form_unfold(symbolic, last->formula, 0) == condition)
            return true;
    return false;
}

/* A branch does not matter if other paths come to the same claim without it. */
static struct step without_detours(const struct execution *execution, const struct failure *failure)
{
    struct symbolic *symbolic = execution->symbolic;
    form claim = form_unfold(symbolic, failure->confirm->formula, 0);
    struct step leaf = *failure->leaf;
    leaf.givens = symbolic_array(symbolic, sizeof(struct given));
    FOR_EACH(const struct given, given, failure->leaf->givens) {
        bool matters = true;
        for (guint index = 0; given->kind == GIVEN_PATH && index < execution->goals->len; index++) {
            const struct statement *other = execution->goals->pdata[index];
            matters &=
                other->check != failure->confirm->check ||
                form_unfold(symbolic, other->formula, 0) != claim ||
                stipulates(symbolic, other, form_unfold(symbolic, given->source->formula, 0));
        }
        if (matters)
            g_array_append_val(leaf.givens, *given);
    }
    return leaf;
}

/* Where a wrap-around breaks the claim, ruling that out says more than the claim itself. */
static void offer_no_wrap(struct symbolic *symbolic, GPtrArray *candidates, form premise,
                          form claim)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autoptr(GPtrArray) limits = g_ptr_array_new();
    form_parts(symbolic, claim, parts);
    for (guint index = 0; index < parts->len && !limits->len; index++) {
        form part = parts->pdata[index];
        if (part->kind == FORMULA_WRAP && form_is_closed(part) &&
            part->operands[0]->kind >= FORMULA_ADD && part->operands[0]->kind <= FORMULA_MULTIPLY)
            form_conjuncts(symbolic, form_fits(symbolic, part->operands[0], part->type), limits);
    }
    for (guint index = 0; index < limits->len; index++)
        offer(candidates, form_implies(symbolic, premise, limits->pdata[index]));
}

GPtrArray *candidate_preconditions(const struct execution *execution, const struct failure *failure)
{
    struct symbolic *symbolic = execution->symbolic;
    const struct step *leaf = failure->leaf;
    struct step direct = without_detours(execution, failure);
    GPtrArray *candidates = symbolic_list(symbolic);
    form shared = path_condition(symbolic, &direct, 0), own = path_condition(symbolic, leaf, 0);
    g_autoptr(GPtrArray) claims = g_ptr_array_new();
    g_ptr_array_add(claims, (gpointer)goal_of(symbolic, leaf));
    for (guint index = 0; index < MIN(claims->len, MOST_CLAIMS); index++) {
        form claim = claims->pdata[index], counter = later_version(symbolic, claim);
        if (!counter) {
            offer_no_wrap(symbolic, candidates, shared, claim);
            offer(candidates, form_implies(symbolic, shared, claim));
            offer(candidates, form_implies(symbolic, own, claim));
        } else if (counter->sort == SORT_POINTER)
            offer(claims, over_walk(symbolic, leaf, claim, counter));
        else
            offer_for_range(symbolic, claims, claim, counter,
                            bound_of(symbolic, leaf, counter, false),
                            bound_of(symbolic, leaf, counter, true));
    }
    return candidates;
}

static bool is_counter(const struct symbolic *symbolic, const struct loop_visit *visit, form any)
{
    const struct version *version = form_version(symbolic, any);
    return version && any->sort == SORT_INTEGER && version->kind == VERSION_LOOP &&
           version->moment > visit->moment && path_value(visit->head, version->variable) == any;
}

/* What holds up to the limit after the loop may hold up to the counter within it. */
static void offer_up_to_counter(struct symbolic *symbolic, GPtrArray *candidates,
                                const struct step *leaf, const struct loop_visit *visit)
{
    form goal = goal_of(symbolic, leaf);
    FOR_EACH(const struct given, given, leaf->givens) {
        form test = given->kind == GIVEN_PATH ? form_unfold(symbolic, given->written, 0) : goal;
        test = test->kind == FORMULA_NOT ? test->operands[0] : test;
        for (int side = 0; given->kind == GIVEN_PATH && form_is_comparison(test) && side < 2;
             side++)
            if (is_counter(symbolic, visit, test->operands[side]) &&
                formula_contains(goal, test->operands[!side]))
                offer(candidates,
                      form_replace(symbolic, goal, test->operands[!side], test->operands[side]));
    }
}

/* By how much a counter grows on one way through the body, if that is older than the loop. */
static form stride_of(struct symbolic *symbolic, const struct path *repeat, form counter)
{
    form next = path_value(repeat, form_version(symbolic, counter)->variable);
    next = next ? form_unfold(symbolic, form_as_number(symbolic, next), 0) : counter;
    next = next->kind == FORMULA_WRAP ? next->operands[0] : next;
    form stride = form_of(symbolic, FORMULA_SUBTRACT, next, counter);
    return formula_contains(stride, counter) ? NULL : stride;
}

static form progress_of(struct symbolic *symbolic, const struct loop_visit *visit, form counter)
{
    form first = path_value(visit->before, form_version(symbolic, counter)->variable);
    return form_of(symbolic, FORMULA_SUBTRACT, counter,
                   form_unfold(symbolic, form_as_number(symbolic, first), 0));
}

/* A variable may move in step with a counter that goes up or down by one. */
static void offer_in_step(struct symbolic *symbolic, GPtrArray *candidates,
                          const struct loop_visit *visit, form follower, form leader)
{
    form first = path_value(visit->before, form_version(symbolic, follower)->variable);
    first = form_unfold(symbolic, form_as_number(symbolic, first), 0);
    for (guint index = 0; index < visit->repeats->len; index++) {
        form own = stride_of(symbolic, visit->repeats->pdata[index], follower),
             unit = stride_of(symbolic, visit->repeats->pdata[index], leader);
        if (!own || !unit || form_is(own, 0) || (!form_is(unit, 1) && !form_is(unit, -1)))
            continue;
        form turns =
            form_of(symbolic, FORMULA_MULTIPLY, unit, progress_of(symbolic, visit, leader));
        form value =
            form_of(symbolic, FORMULA_ADD, first, form_of(symbolic, FORMULA_MULTIPLY, own, turns));
        offer(candidates, form_of(symbolic, FORMULA_EQUAL, follower, value));
        offer(candidates, form_of(symbolic, FORMULA_LESS_EQUAL, follower, value));
        offer(candidates, form_of(symbolic, FORMULA_LESS_EQUAL, value, follower));
    }
}

GPtrArray *candidate_invariants(struct symbolic *symbolic, const struct step *leaf,
                                const struct loop_visit *visit)
{
    GPtrArray *candidates = symbolic_list(symbolic);
    form goal = goal_of(symbolic, leaf);
    offer_up_to_counter(symbolic, candidates, leaf, visit);
    FOR_EACH(variable_id, first, visit->cycle->change.variables) {
        form follower = path_value(visit->head, *first);
        if (!follower || !is_counter(symbolic, visit, follower) ||
            !formula_contains(goal, follower))
            continue;
        FOR_EACH(variable_id, second, visit->cycle->change.variables) {
            form leader = path_value(visit->head, *second);
            if (leader && leader != follower && is_counter(symbolic, visit, leader))
                offer_in_step(symbolic, candidates, visit, follower, leader);
        }
    }
    offer(candidates, goal);
    offer(candidates, form_implies(symbolic, path_condition(symbolic, leaf, visit->moment), goal));
    return candidates;
}
