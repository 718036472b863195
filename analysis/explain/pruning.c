/* Parsimonious givens. One stays only if its free variables reach the goal's through the others.

   Facts about memory are kept apart from those about numbers: they stay only if the goal speaks of
   the same. Passed checks and lemmas mostly repeat the rest, and are hidden too. A proof that needs
   a hidden given brings it back. */
#include "analysis/explain/derivation.h"

enum topic {
    TOPIC_CONTENTS = 1 << 0,
    TOPIC_VALIDITY = 1 << 1,
};

/* Gives its topics, and adds its versions and logic functions to `names`. */
static uint32_t survey_form(const struct symbolic *symbolic, form any, GHashTable *names)
{
    const struct version *version = form_version(symbolic, any);
    uint32_t topics = any->kind == FORMULA_LOAD || any->function ? TOPIC_CONTENTS
                      : form_is_validity(any)                    ? TOPIC_VALIDITY
                                                                 : 0;
    if (version && version->kind == VERSION_QUERY)
        topics = TOPIC_VALIDITY | survey_form(symbolic, version->operands[0], names);
    if (version || any->function)
        g_hash_table_add(names, version ? (gpointer)any : any->function);
    for (uint32_t index = 0; index < any->count; index++)
        topics |= survey_form(symbolic, any->operands[index], names);
    return topics;
}

static bool is_always_kept(const struct given *given)
{
    return given->kind == GIVEN_PATH || given->kind == GIVEN_CASE;
}

static bool may_be_kept(const struct given *given)
{
    return !given->is_spent && given->kind != GIVEN_CHECK && given->kind != GIVEN_LEMMA;
}

static gboolean is_in(gpointer name, G_GNUC_UNUSED gpointer value, gpointer names)
{
    return g_hash_table_contains(names, name);
}

void step_prune(struct derivation *derivation, struct step *step)
{
    struct symbolic *symbolic = derivation->symbolic;
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    g_autofree bool *is_reached = g_new0(bool, step->givens->len + 1);
    form goal = form_unfold(symbolic, step->goal, 0);
    uint32_t topics = survey_form(symbolic, goal, reached);
    FOR_EACH(struct given, given, step->givens)
        if (is_always_kept(given) && (form_is(goal, false) || given->kind == GIVEN_CASE) &&
            !form_is(goal, true))
            topics |= survey_form(symbolic, given->formula, reached);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint index = 0; index < step->givens->len; index++) {
            const struct given *given = &g_array_index(step->givens, struct given, index);
            if (is_reached[index] || !may_be_kept(given))
                continue;
            g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
            if (survey_form(symbolic, given->formula, names) & ~topics ||
                !g_hash_table_find(names, is_in, reached))
                continue;
            survey_form(symbolic, given->formula, reached);
            is_reached[index] = has_grown = true;
        }
    }
    for (guint index = 0; index < step->givens->len; index++) {
        struct given *given = &g_array_index(step->givens, struct given, index);
        bool is_true = form_is(form_unfold(symbolic, given->formula, 0), true);
        given->is_hidden = is_true || (!is_reached[index] && !is_always_kept(given));
    }
}

static bool has_quantifier(form any)
{
    for (uint32_t index = 0; index < any->count; index++)
        if (has_quantifier(any->operands[index]))
            return true;
    return any->kind == FORMULA_FOR_ALL;
}

/* Inferred invariants go first, so that what the user wrote stays. */
void rule_trim(struct derivation *derivation, struct step *step)
{
    if (step->since || step->is_trimmed || derivation->is_contradictory)
        return;
    struct step *child = step_add_child(derivation, step, "drop the givens that others imply");
    bool has_dropped = false;
    child->is_trimmed = child->is_settled = true;
    for (int round = 0; round < 2; round++)
        FOR_EACH(struct given, given, child->givens) {
            if (given->is_hidden || given->kind == GIVEN_PATH || has_quantifier(given->formula) ||
                (given->kind == GIVEN_INFERRED) == round)
                continue;
            given->is_hidden = true;
            g_autoptr(GPtrArray) others = givens_formulas(child->givens, false);
            given->is_hidden =
                others->len && decider_check(derivation->decider, others, given->formula,
                                             RIGOUR_QUICK) == ANSWER_UNSATISFIABLE;
            has_dropped |= given->is_hidden;
        }
    if (!has_dropped)
        g_ptr_array_set_size(step->children, 0);
}
