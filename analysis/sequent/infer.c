/* Houdini's method: all guesses are assumed, and those that fail are dropped until none does. */
#include "analysis/sequent/infer.h"

#include "analysis/sequent/sequent.h"
#include "analysis/sequent/sum.h"

enum {
    MOST_GUESSES = 40
};

/* A formula of the specification; or that `variable` is at most, or at least, `bound`. */
struct guess {
    const struct formula *formula;
    variable_id variable;
    form bound;
    bool is_upper;
};

struct guessing {
    struct symbolic *symbolic;
    struct loop_visit *visit;
    GArray *guesses;
};

static form claim_of(const struct guessing *guessing, const struct guess *guess,
                     const struct path *state)
{
    struct symbolic *symbolic = guessing->symbolic;
    if (guess->formula)
        return path_read(symbolic, guessing->visit->frame, state, guess->formula);
    form value = path_value(state, guess->variable), bound = guess->bound;
    if (!value)
        return NULL;
    value = form_as_number(symbolic, value);
    form same = form_truth(symbolic, true);
    if (value->sort == SORT_POINTER) {
        same = form_of(symbolic, FORMULA_SAME_OBJECT, value, bound);
        value = form_of(symbolic, FORMULA_DISTANCE, value, bound);
        bound = form_number(symbolic, 0);
    }
    return form_of(symbolic, FORMULA_AND, same,
                   form_of(symbolic, FORMULA_LESS_EQUAL, guess->is_upper ? value : bound,
                           guess->is_upper ? bound : value));
}

static void add_guess(struct guessing *guessing, struct guess guess)
{
    form claim = claim_of(guessing, &guess, guessing->visit->head);
    FOR_EACH(const struct guess, known, guessing->guesses)
        if (claim_of(guessing, known, guessing->visit->head) == claim)
            return;
    if (claim && claim->kind != FORMULA_CONSTANT && guessing->guesses->len < MOST_GUESSES)
        g_array_append_val(guessing->guesses, guess);
}

static void add_bounds(struct guessing *guessing, variable_id variable, form bound)
{
    add_guess(guessing, (struct guess){NULL, variable, bound, false});
    add_guess(guessing, (struct guess){NULL, variable, bound, true});
}

/* Whether the form has the same value in every iteration. */
static bool is_older(const struct guessing *guessing, form any)
{
    const struct symbolic *symbolic = guessing->symbolic;
    const struct path *before = guessing->visit->before;
    const struct version *version = form_version(symbolic, any);
    for (uint32_t index = 0; index < any->count; index++)
        if (!is_older(guessing, any->operands[index]))
            return false;
    return any->label <= before->epoch && (!version || version->moment < guessing->visit->moment);
}

static bool is_counter(const struct guessing *guessing, form any)
{
    const struct version *version = form_version(guessing->symbolic, any);
    return version && version->kind == VERSION_LOOP && !is_older(guessing, any) &&
           path_value(guessing->visit->head, version->variable) == any;
}

/* A test of a counter against a limit suggests that limit, and its neighbours, as bounds. */
static void guess_from_test(struct guessing *guessing, form test)
{
    struct symbolic *symbolic = guessing->symbolic;
    test = test->kind == FORMULA_NOT ? test->operands[0] : test;
    if (form_is_comparison(test) && test->operands[0]->kind == FORMULA_DISTANCE)
        test = test->operands[0];
    else if (!form_is_comparison(test))
        return;
    for (int side = 0; side < 2; side++) {
        form counter = test->operands[side], limit = test->operands[!side];
        if (!is_counter(guessing, counter) || !is_older(guessing, limit))
            continue;
        variable_id variable = form_version(symbolic, counter)->variable;
        add_bounds(guessing, variable, limit);
        if (test->kind == FORMULA_LESS_EQUAL)
            add_guess(guessing,
                      (struct guess){NULL, variable,
                                     form_of(symbolic, side ? FORMULA_SUBTRACT : FORMULA_ADD, limit,
                                             form_number(symbolic, 1)),
                                     !side});
    }
}

static void guess_from_hint(struct guessing *guessing, const struct formula *hint)
{
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(struct literal));
    if (hint)
        formula_split(hint, true, literals, NULL);
    FOR_EACH(const struct literal, literal, literals)
        add_guess(guessing,
                  (struct guess){.formula = literal->truth
                                                ? literal->formula
                                                : formula_of(guessing->symbolic->owner, FORMULA_NOT,
                                                             literal->formula, NULL)});
}

static void guess_bounds(struct guessing *guessing)
{
    struct symbolic *symbolic = guessing->symbolic;
    const struct loop_visit *visit = guessing->visit;
    for (guint index = 0; index < visit->repeats->len; index++)
        for (const struct statement *each = ((struct path *)visit->repeats->pdata[index])->last;
             each && each->moment > visit->moment; each = each->previous)
            if (each->kind == STATEMENT_STIPULATE)
                guess_from_test(guessing, form_unfold(symbolic, each->formula, 0));
    FOR_EACH(variable_id, variable, visit->cycle->change.variables) {
        form first = path_value(visit->before, *variable);
        if (first && unit_type_of(symbolic->unit, *variable)->kind != TYPE_FLOAT)
            add_bounds(guessing, *variable,
                       form_as_number(symbolic, form_unfold(symbolic, first, 0)));
    }
}

static bool holds_at(const struct guessing *guessing, struct decider *decider,
                     const struct guess *guess, const struct path *state)
{
    form claim = claim_of(guessing, guess, state);
    return claim &&
           sequent_decide(decider, state->last, claim, RIGOUR_QUICK) == ANSWER_UNSATISFIABLE;
}

/* Whether a guess fell. */
static bool refute(struct guessing *guessing, struct decider *decider, const struct path *state)
{
    guint count = guessing->guesses->len;
    for (guint index = count; index-- > 0;)
        if (!holds_at(guessing, decider, &g_array_index(guessing->guesses, struct guess, index),
                      state)) {
            g_array_remove_index(guessing->guesses, index);
            g_ptr_array_remove_index(guessing->visit->inferred, index);
        }
    return guessing->guesses->len < count;
}

bool loop_infer(const struct execution *execution, struct loop_visit *visit, const GPtrArray *hints)
{
    if (visit->was_inferred)
        return false;
    visit->was_inferred = true;
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(struct guess));
    struct guessing guessing = {execution->symbolic, visit, guesses};
    for (guint index = 0; hints && index < hints->len; index++)
        guess_from_hint(&guessing, clause_parse(execution, visit, hints->pdata[index]));
    guess_bounds(&guessing);
    FOR_EACH(const struct guess, guess, guesses)
        g_ptr_array_add(visit->inferred, (gpointer)claim_of(&guessing, guess, visit->head));
    struct decider *decider = decider_new(execution);
    refute(&guessing, decider, visit->before);
    for (bool has_refuted = true; has_refuted;) {
        has_refuted = false;
        for (guint index = 0; index < visit->repeats->len; index++)
            has_refuted |= refute(&guessing, decider, visit->repeats->pdata[index]);
    }
    decider_free(decider);
    return guesses->len > 0;
}
