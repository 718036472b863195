/* All that is known at a return, in terms of the inputs and outputs: its strongest postcondition,
   less what speaks of values that only the loops have. */
#include "analysis/coverage/advice.h"
#include "analysis/sequent/infer.h"
#include "analysis/sequent/sum.h"

/* How freely a loop's value is replaced by a term. */
enum liberty {
    EQUAL_INPUT,
    EQUAL_OUTPUT,
    ANY_INPUT,
    LIBERTY_COUNT
};

struct summary {
    struct symbolic *symbolic;
    const struct effect *effect;
    struct path *state; /* the end, with guesses for the result and the variables */
    GPtrArray *known;   /* the values of those guesses, and the sides of disjunctions that hold */
    GPtrArray *claims;
};

static bool knows(void *data, form claim)
{
    const struct summary *summary = data;
    return effect_knows(summary->effect, summary->known, form_unfold(summary->symbolic, claim, 0));
}

static bool is_quantified(form any)
{
    for (uint32_t index = 0; index < any->count; index++)
        if (is_quantified(any->operands[index]))
            return true;
    return any->kind == FORMULA_FOR_ALL;
}

/* By its conjuncts without a quantifier, which is quick. */
static bool is_refuted(struct summary *summary, form claim)
{
    struct symbolic *symbolic = summary->symbolic;
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    form plain = form_truth(symbolic, true);
    form_conjuncts(symbolic, claim, conjuncts);
    FOR_EACH_ITEM(const struct formula, conjunct, conjuncts)
    if (!is_quantified(conjunct))
        plain = form_of(symbolic, FORMULA_AND, plain, conjunct);
    return knows(summary, form_not(symbolic, plain));
}

/* Of a disjunction, only the side that holds on this path is kept. */
static void add_claim(struct summary *summary, form claim)
{
    struct symbolic *symbolic = summary->symbolic;
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    form_conjuncts(symbolic, claim, conjuncts);
    FOR_EACH_ITEM(const struct formula, conjunct, conjuncts)
    {
        int side = 0;
        while (conjunct->kind == FORMULA_OR && side < 2 &&
               !is_refuted(summary, conjunct->operands[side]))
            side++;
        if (conjunct->kind == FORMULA_OR && side < 2) {
            add_claim(summary, conjunct->operands[!side]);
            continue;
        }
        g_ptr_array_add(summary->claims, (gpointer)form_settle(symbolic, conjunct, knows, summary));
        g_ptr_array_add(summary->known, (gpointer)conjunct);
    }
}

static void gather(struct summary *summary)
{
    struct symbolic *symbolic = summary->symbolic;
    const struct effect *effect = summary->effect;
    FOR_EACH_ITEM(const struct output, output, effect->outputs)
    {
        if (output->kind == OUTPUT_RANGE)
            continue;
        form value = output->pointer
                         ? form_load(symbolic, output->pointer, output->type, effect->end->epoch)
                         : output->guess;
        if (output->kind == OUTPUT_RESULT)
            summary->state->result = value;
        else if (output->kind == OUTPUT_VARIABLE)
            g_hash_table_insert(summary->state->values, GUINT_TO_POINTER(output->variable),
                                (gpointer)value);
        form equation = form_of(symbolic, FORMULA_EQUAL, value, output->after);
        g_ptr_array_add(summary->claims, (gpointer)equation);
        if (!output->pointer)
            g_ptr_array_add(summary->known, (gpointer)equation);
    }
    g_autoptr(GArray) givens =
        givens_before(effect->study->execution, effect->end->last, form_truth(symbolic, true));
    FOR_EACH(const struct given, given, givens)
        if (given->kind == GIVEN_PATH || given->kind == GIVEN_INVARIANT ||
            given->kind == GIVEN_ENSURES || given->kind == GIVEN_DEFINITION)
            add_claim(summary, given->formula);
}

static bool is_guess(const struct summary *summary, form version)
{
    FOR_EACH_ITEM(const struct output, output, summary->effect->outputs)
    if (output->guess == version)
        return true;
    return false;
}

/* Whether its versions are all inputs, or with `has_outputs` also outputs. */
static bool can_be_said(const struct summary *summary, form any, bool has_outputs)
{
    if (form_version(summary->symbolic, any))
        return form_is_older(summary->symbolic, any, 0) || (has_outputs && is_guess(summary, any));
    for (uint32_t index = 0; index < any->count; index++)
        if (!can_be_said(summary, any->operands[index], has_outputs))
            return false;
    return true;
}

/* What the version is when the two sides of the comparison are equal, or NULL. */
static form solved(struct symbolic *symbolic, form comparison, form version)
{
    if (version->sort == SORT_POINTER) {
        form pair = comparison->operands[0]->kind == FORMULA_DISTANCE ? comparison->operands[0]
                                                                      : comparison;
        return pair->operands[0] == version   ? pair->operands[1]
               : pair->operands[1] == version ? pair->operands[0]
                                              : NULL;
    }
    for (int sign = 1; sign >= -1 && comparison->operands[0]->sort == SORT_INTEGER; sign -= 2) {
        struct sum rest = {0};
        if (sum_add(&rest, version, 1) && sum_add(&rest, comparison->operands[0], -sign) &&
            sum_add(&rest, comparison->operands[1], sign) && !rest.factors[0])
            return sum_form(symbolic, &rest);
    }
    return NULL;
}

static form replacement_for(struct summary *summary, form version, enum liberty liberty)
{
    struct symbolic *symbolic = summary->symbolic;
    FOR_EACH_ITEM(const struct formula, claim, summary->claims)
    {
        form test = claim->kind == FORMULA_NOT ? claim->operands[0] : claim;
        form value = form_is_comparison(test) ? solved(symbolic, test, version) : NULL;
        if (!value || !can_be_said(summary, value, liberty == EQUAL_OUTPUT) ||
            (value->flags & FORMULA_READS_MEMORY && test->kind != FORMULA_EQUAL))
            continue;
        if (liberty == ANY_INPUT ? test != claim && test->kind != FORMULA_EQUAL
                                 : knows(summary, form_of(symbolic, FORMULA_EQUAL, version, value)))
            return value;
    }
    return NULL;
}

/* Whether one version was replaced. */
static bool eliminate(struct summary *summary, enum liberty liberty)
{
    struct symbolic *symbolic = summary->symbolic;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    FOR_EACH_ITEM(const struct formula, claim, summary->claims)
    form_parts(symbolic, claim, parts);
    FOR_EACH_ITEM(const struct formula, part, parts)
    {
        form value = form_version(symbolic, part) && !can_be_said(summary, part, true)
                         ? replacement_for(summary, part, liberty)
                         : NULL;
        for (guint index = 0; value && index < summary->claims->len; index++)
            summary->claims->pdata[index] =
                (gpointer)form_replace(symbolic, summary->claims->pdata[index], part, value);
        if (value)
            return true;
    }
    return false;
}

static bool is_worth_saying(const struct summary *summary, form claim)
{
    const struct execution *execution = summary->effect->study->execution;
    if (!can_be_said(summary, claim, true) || claim->kind == FORMULA_CONSTANT)
        return false;
    GPtrArray *premises = premises_before(execution, execution->required->last, claim);
    FOR_EACH_ITEM(const struct formula, other, summary->claims)
    if (can_be_said(summary, other, true) && !(other->flags & FORMULA_APPLIES))
        g_ptr_array_add(premises, (gpointer)other);
    const char *text = wording_of_claim(summary->effect, summary->state, claim);
    return (claim->flags & FORMULA_READS_MEMORY ||
            decider_check(summary->effect->decider, premises, claim, RIGOUR_QUICK) !=
                ANSWER_UNSATISFIABLE) &&
           !g_ptr_array_find(summary->claims, claim, NULL) &&
           contract_parse(execution, symbolic_text(summary->symbolic, "ensures %s;", text));
}

/* A replacement that was not an equal may have made some false. */
static void drop_unproved(struct summary *summary)
{
    for (guint index = summary->claims->len; index-- > 0;) {
        form claim = form_unfold(summary->symbolic, summary->claims->pdata[index], 0);
        GPtrArray *premises =
            premises_before(summary->effect->study->execution, summary->effect->end->last, claim);
        g_ptr_array_extend(premises, summary->known, NULL, NULL);
        if (judge_claim(summary->symbolic, summary->effect->decider, premises, claim) !=
            FACT_COVERED)
            g_ptr_array_remove_index(summary->claims, index);
    }
}

const char *summary_of(const struct effect *effect)
{
    struct symbolic *symbolic = effect->study->symbolic;
    struct summary summary = {symbolic, effect, path_fork(symbolic, effect->end),
                              symbolic_list(symbolic), symbolic_list(symbolic)};
    bool has_guessed = false;
    gather(&summary);
    for (enum liberty liberty = EQUAL_INPUT; liberty < LIBERTY_COUNT; liberty++)
        while (eliminate(&summary, liberty))
            has_guessed |= liberty == ANY_INPUT;
    if (has_guessed)
        drop_unproved(&summary);
    for (guint index = summary.claims->len; index-- > 0;) {
        form claim = g_ptr_array_remove_index(summary.claims, index);
        if (is_worth_saying(&summary, claim))
            g_ptr_array_insert(summary.claims, (gint)index, (gpointer)claim);
    }
    form all = form_truth(symbolic, true);
    FOR_EACH_ITEM(const struct formula, claim, summary.claims)
    all = form_of(symbolic, FORMULA_AND, all, claim);
    return wording_of_claim(effect, summary.state, form_balanced(symbolic, all));
}
