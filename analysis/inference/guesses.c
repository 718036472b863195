/* Loop invariants by guessing and checking. The guesses are that a value only rises or only falls,
   stays within what the loop compares it with, or moves in step with another. */
#include "analysis/inference/judge.h"
#include "analysis/inference/loops.h"

enum {
    MOST_GUESSES = 96,
    MOST_PAIRED = 6,
    MOST_ROUNDS_STUDIED = 16
};

static const struct form *start_of(const struct pass *pass, const struct carried *carried)
{
    return carried->stride ? pass->store->zero : carried->initial;
}

/* The guess with `values` for the carried atoms; or else with their initial values. It is too large
   if it has an atom that means nothing here in this pass. */
static struct form instance(const struct pass *pass, const struct loop *loop,
                            const struct form *guess, const struct form *const *values)
{
    struct form rest = *guess, draft = draft_number(0);
    for (guint index = 0; index < loop->carried->len; index++) {
        const struct carried *carried = &g_array_index(loop->carried, struct carried, index);
        int64_t now = carried->atom ? form_factor(guess, carried->atom) : 0;
        int64_t initially = carried->atom ? form_factor(guess, carried->placeholder) : 0;
        if (now) {
            draft_add_atom(&rest, carried->atom, -now);
            draft_add(&draft, values ? values[index] : start_of(pass, carried), now);
        }
        if (initially) {
            draft_add_atom(&rest, carried->placeholder, -initially);
            draft_add(&draft, start_of(pass, carried), initially);
        }
    }
    draft_add(&draft, &rest, 1);
    draft.is_too_large |= !loop_follows(pass, loop, &rest);
    return draft;
}

static bool holds(struct pass *pass, const struct fact *facts, struct form claim)
{
    return !claim.is_too_large && judge_proves(pass, facts, truth_at_most(pass, claim));
}

void guesses_assume(struct pass *pass, struct loop *loop, struct state *state)
{
    const struct form **atoms = STORE_NEW(pass->store, const struct form *, loop->carried->len);
    for (guint index = 0; index < loop->carried->len; index++) {
        struct atom *atom = g_array_index(loop->carried, struct carried, index).atom;
        atoms[index] = atom ? form_from_atom(pass->store, atom) : NULL;
    }
    const struct fact *before = state->facts;
    FOR_EACH(struct guess, guess, loop->guesses) {
        guess->is_refuted =
            guess->is_refuted || !holds(pass, before, instance(pass, loop, guess->form, NULL));
        guess->is_assumed = !guess->is_refuted;
        if (guess->is_assumed)
            state->facts = facts_add_bound(pass->store, state->facts,
                                           instance(pass, loop, guess->form, atoms));
    }
}

void guesses_check(struct pass *pass, struct loop *loop, const struct round *round)
{
    FOR_EACH(struct guess, guess, loop->guesses)
        if (guess->is_assumed && !guess->is_refuted &&
            !holds(pass, round->state.facts, instance(pass, loop, guess->form, round->updates)))
            guess->is_refuted = pass->is_unstable = true;
}

static void guess(struct pass *pass, struct loop *loop, struct form draft)
{
    const struct form *form = store_form(pass->store, &draft);
    if (!form || loop->guesses->len == MOST_GUESSES)
        return;
    FOR_EACH(const struct guess, known, loop->guesses)
        if (known->form == form)
            return;
    g_array_append_val(loop->guesses, ((struct guess){.form = form}));
    pass->is_unstable = true;
}

static void guess_either_sign(struct pass *pass, struct loop *loop, struct form draft,
                              wide_signed slack)
{
    guess(pass, loop, draft_sum(pass->store->zero, 1, &draft, -slack));
    guess(pass, loop, draft_sum(pass->store->zero, -1, &draft, -slack));
}

static struct form progress(const struct carried *carried)
{
    struct form draft = draft_number(0);
    draft_add_atom(&draft, carried->atom, 1);
    draft_add_atom(&draft, carried->placeholder, -1);
    return draft;
}

static struct form step_of(const struct loop *loop, const GArray *rounds, guint index)
{
    const struct carried *carried = &g_array_index(loop->carried, struct carried, index);
    struct form step = value_unwrapped(g_array_index(rounds, struct round, 0).updates[index], 1);
    draft_add_atom(&step, carried->atom, -1);
    return step;
}

static bool is_counted(const struct carried *carried)
{
    return carried->atom &&
           (carried->stride || (carried->shape.bits && !carried->shape.is_pointer));
}

static void guess_range(struct pass *pass, struct loop *loop, const GArray *rounds, guint index)
{
    const struct carried *carried = &g_array_index(loop->carried, struct carried, index);
    struct interval range = form_range(start_of(pass, carried)), whole = carried->atom->range;
    for (guint round = 0; round < MIN(rounds->len, MOST_ROUNDS_STUDIED); round++) {
        const struct round *end = &g_array_index(rounds, struct round, round);
        struct interval found = facts_range(pass->store, end->state.facts, end->updates[index]);
        range = (struct interval){MIN(range.low, found.low), MAX(range.high, found.high)};
    }
    const struct form *value = form_from_atom(pass->store, carried->atom);
    if (range.high < whole.high / 2)
        guess(pass, loop, draft_sum(pass->store->zero, 1, value, -range.high));
    if (whole.low < 0)
        guess(pass, loop,
              draft_sum(pass->store->zero, -1, value, range.low > whole.low / 2 ? range.low : 0));
}

static void guess_pair(struct pass *pass, struct loop *loop, const GArray *rounds, guint first,
                       guint second)
{
    struct form left = progress(&g_array_index(loop->carried, struct carried, first));
    struct form right = progress(&g_array_index(loop->carried, struct carried, second));
    struct form left_step = step_of(loop, rounds, first),
                right_step = step_of(loop, rounds, second);
    struct form together = draft_sum(&left_step, 1, &right_step, 0), draft = draft_number(0);
    if (!left_step.count && !right_step.count) {
        draft_add(&draft, &left, right_step.constant);
        draft_add(&draft, &right, -left_step.constant);
    } else if (!together.count || (!left_step.count && left_step.constant < 0) ||
               (!right_step.count && right_step.constant < 0)) {
        draft = draft_sum(&left, 1, &right, 0);
    } else {
        draft = draft_sum(&left, -1, &right, 0);
    }
    if (draft.count == 4)
        guess_either_sign(pass, loop, draft, 0);
}

static void guess_from_test(struct pass *pass, struct loop *loop, const GArray *rounds,
                            const struct form *test)
{
    struct form rest = *test;
    wide_signed step = 0;
    for (guint index = 0; index < loop->carried->len; index++) {
        const struct carried *carried = &g_array_index(loop->carried, struct carried, index);
        int64_t factor = is_counted(carried) ? form_factor(test, carried->atom) : 0;
        if (!factor)
            continue;
        draft_add_atom(&rest, carried->atom, -factor);
        struct form moved = step_of(loop, rounds, index);
        step += moved.count || ABS(moved.constant) > INT32_MAX ? 0 : factor * moved.constant;
    }
    if (rest.count == test->count || !loop_follows(pass, loop, &rest))
        return;
    guess_either_sign(pass, loop, *test, 0);
    guess(pass, loop, draft_sum(test, 1, pass->store->zero, -MAX(step, 1)));
    guess(pass, loop, draft_sum(pass->store->one, -1, test, MIN(step, 0)));
    if (test->count > 1)
        guess_either_sign(pass, loop, draft_sum(test, 1, pass->store->zero, -test->constant), 0);
}

void guesses_add(struct pass *pass, struct loop *loop, const GArray *rounds)
{
    bool has_news = false;
    for (guint index = 0; index < loop->carried->len; index++) {
        struct carried *carried = &g_array_index(loop->carried, struct carried, index);
        if (carried->has_guesses || !is_counted(carried))
            continue;
        has_news = carried->has_guesses = true;
        guess_either_sign(pass, loop, progress(carried), 0);
        guess_range(pass, loop, rounds, index);
        for (guint other = 0; other < index && loop->carried->len <= MOST_PAIRED; other++)
            if (is_counted(&g_array_index(loop->carried, struct carried, other)))
                guess_pair(pass, loop, rounds, other, index);
    }
    /* An inner loop sees its final bounds only once the outer one has its guesses. */
    for (guint index = loop->first_test; (has_news || pass->round == 1) && index < pass->tests->len;
         index++)
        guess_from_test(pass, loop, rounds, pass->tests->pdata[index]);
}
