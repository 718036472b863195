/* A leaf is proved with its core marked, or else gets values that break it. */
#include "analysis/explain/derivation.h"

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
    if (answer == ANSWER_UNSATISFIABLE)
        mark_core(derivation, leaf, goal, false);
    else
        step_find_values(derivation, leaf, all, goal, answer);
}
