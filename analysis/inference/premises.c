#include "analysis/inference/premises.h"

#include <string.h>

#include "analysis/inference/spelling.h"
#include "analysis/inference/values.h"

enum {
    LONGEST_PREMISE = 140, /* characters */
    LONGEST_CONDITION = 240
};

static guint hash_premise(gconstpointer key)
{
    const struct premise *premise = key;
    return g_str_hash(premise->text) + 4 * premise->function + premise->kind;
}

static gboolean premises_equal(gconstpointer left, gconstpointer right)
{
    const struct premise *first = left, *second = right;
    /* Statics of two joined files may be spelt alike. */
    return first->kind == second->kind && first->function == second->function &&
           g_str_equal(first->text, second->text) &&
           (first->kind != PREMISE_REQUIRES || first->truth == second->truth);
}

static void premise_free(gpointer data)
{
    struct premise *premise = data;
    g_free(premise->text);
    g_ptr_array_unref(premise->supports);
    g_free(premise);
}

GHashTable *premises_new_table(void)
{
    return g_hash_table_new_full(hash_premise, premises_equal, premise_free, NULL);
}

static struct premise *share(struct inference *inference, struct premise model)
{
    struct premise *premise = g_hash_table_lookup(inference->premises, &model);
    if (premise)
        return premise;
    model.text = g_strdup(model.text);
    model.supports = g_ptr_array_new();
    premise = g_memdup2(&model, sizeof model);
    g_hash_table_add(inference->premises, premise);
    return premise;
}

static bool is_implication(const struct form *truth)
{
    return !truth_is_positive(truth) && truth_atom(truth)->kind == ATOM_BOTH;
}

const struct atom *premise_access(const struct premise *premise)
{
    const struct form *truth = premise->truth;
    const struct atom *atom =
        truth ? truth_atom(is_implication(truth) ? truth_atom(truth)->operands[1] : truth) : NULL;
    return atom && atom->kind >= ATOM_VALID ? atom : NULL;
}

static const struct form *guard_of(const struct premise *premise)
{
    return is_implication(premise->truth) ? truth_atom(premise->truth)->operands[0] : NULL;
}

static bool is_constant_at_least(struct form draft, wide_signed least)
{
    return !draft.count && !draft.is_too_large && draft.constant >= least;
}

static bool covers(const struct premise *first, const struct premise *second)
{
    const struct atom *wide = premise_access(first), *narrow = premise_access(second);
    if (!wide || !narrow || wide->kind != narrow->kind || first->writes < second->writes ||
        (guard_of(first) && guard_of(first) != guard_of(second)))
        return false;
    struct form lead = draft_sum(narrow->operands[0], -1, wide->operands[0], 0);
    return is_constant_at_least(lead, 0) &&
           is_constant_at_least(draft_sum(wide->operands[1], -1, narrow->operands[1], 0),
                                lead.constant);
}

static bool is_tighter(const struct form *first, const struct form *second)
{
    const struct atom *left = truth_atom(first), *right = truth_atom(second);
    int side = !truth_is_positive(first);
    return left->kind == ATOM_AT_MOST && right->kind == ATOM_AT_MOST &&
           truth_is_positive(first) == truth_is_positive(second) &&
           is_constant_at_least(draft_sum((side ? right : left)->operands[0], -1,
                                          (side ? left : right)->operands[0], 0),
                                0);
}

bool premise_subsumes(const struct premise *first, const struct premise *second)
{
    if (first == second || first->function != second->function)
        return first == second;
    if (first->kind != second->kind)
        return first->kind == PREMISE_ASSIGNS_NOTHING && second->kind == PREMISE_FREES_NOTHING;
    return covers(first, second) || is_tighter(first->truth, second->truth);
}

static bool add(struct premises *premises, struct premise *premise)
{
    for (uint32_t index = 0; index < premises->count; index++)
        if (premise_subsumes(premises->items[index], premise))
            return true;
    struct premises kept = {.is_hopeful = premises->is_hopeful};
    size_t length = strlen(premise->text);
    for (uint32_t index = 0; index < premises->count; index++)
        if (!premise_subsumes(premise, premises->items[index])) {
            length += strlen(premises->items[index]->text);
            kept.items[kept.count++] = premises->items[index];
        }
    if (kept.count == MOST_PREMISES || length > LONGEST_CONDITION)
        return false;
    kept.items[kept.count++] = premise;
    *premises = kept;
    return true;
}

bool premises_add_all(struct premises *premises, const struct premises *more)
{
    struct premises all = *premises;
    all.is_hopeful |= more->is_hopeful;
    for (uint32_t index = 0; index < more->count; index++)
        if (!add(&all, more->items[index]))
            return false;
    *premises = all;
    return true;
}

bool premises_add_promise(struct inference *inference, struct premises *premises,
                          enum premise_kind kind, function_id function)
{
    static char nothing[] = "\\nothing";
    return function &&
           add(premises, share(inference, (struct premise){kind, function, .text = nothing}));
}

bool premises_add_truth(struct pass *pass, struct premises *premises, const struct form *truth,
                        bool writes)
{
    uint32_t scope = form_scope(truth);
    if (!truth->count || scope == SCOPE_NONE || scope == SCOPE_ANY)
        return form_is(truth, 1);
    g_autofree char *text =
        spelling_of_truth(pass->unit, scope == SCOPE_ENTRY ? pass->function : 0, truth, writes);
    pass->store->work += 20;
    struct premise model = {PREMISE_REQUIRES, pass->function, truth, writes, .text = text};
    if (scope != SCOPE_ENTRY) {
        model.kind = PREMISE_ENSURES;
        model.function = pass_outside_call(pass, scope)->function;
    }
    return text && strlen(text) <= LONGEST_PREMISE && model.function &&
           add(premises, share(pass->inference, model));
}

/* The calls of one function share its `ensures`, so only one range of its result is kept. */
static bool narrow_result(const struct form *truth, struct interval *range)
{
    const struct atom *atom = truth_atom(truth);
    if (atom->kind != ATOM_AT_MOST)
        return atom->kind == ATOM_ZERO || atom->kind == ATOM_NULL
                   ? !truth_is_positive(truth) && range->low < range->high
                   : atom->kind >= ATOM_VALID || atom->kind == ATOM_BOTH;
    const struct form *number = atom->operands[0];
    if (truth_is_positive(truth))
        range->high = MIN(range->high, -number->constant);
    else
        range->low = MAX(range->low, 1 - number->constant);
    return number->count == 1 && truth_atom(number)->kind == ATOM_RESULT &&
           range->low < range->high;
}

static bool is_consistent(struct pass *pass, const struct premise *premise)
{
    struct digest *digest = &pass->inference->digests[premise->function];
    if (premise->kind == PREMISE_ENSURES) {
        struct interval range =
            digest->conditions ? digest->promised_range : (struct interval){-UNBOUNDED, UNBOUNDED};
        if (!narrow_result(premise->truth, &range))
            return false;
        digest->promised_range = range;
    }
    if (premise->kind != PREMISE_REQUIRES || premise->function != pass->function)
        return true;
    const struct fact *facts = assume_truth(pass, pass->adopted ?: pass->entry.facts,
                                            (struct fact){.form = premise->truth});
    pass->adopted = facts ?: pass->adopted;
    return facts;
}

bool premises_adopt(struct pass *pass, const struct premises *premises)
{
    for (uint32_t index = 0; index < premises->count; index++) {
        struct premise *premise = premises->items[index];
        struct digest *digest = &pass->inference->digests[premise->function];
        if (premise->is_adopted)
            continue;
        if (!is_consistent(pass, premise))
            return false;
        if (!digest->conditions && premise->kind != PREMISE_ENSURES)
            digest->promised_range = (struct interval){-UNBOUNDED, UNBOUNDED};
        digest->conditions = digest->conditions ?: g_ptr_array_new();
        g_ptr_array_add(digest->conditions, premise);
        premise->is_adopted = true;
    }
    return true;
}
