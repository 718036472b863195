#include "analysis/domain/thresholds.h"

#include "analysis/domain/transfer.h"

enum {
    MOST_CLUES = 24
};

struct entry {
    GArray *comparisons, *values; /* of term_id */
    GArray *thresholds;           /* made from them on demand */
};

struct thresholds {
    const struct model *model;
    struct entry *entries; /* by state variable */
};

static struct entry *entry_of(const struct thresholds *thresholds, term_id variable)
{
    uint32_t index = term_map_get(&thresholds->model->variable_index, variable);
    return index ? &thresholds->entries[index - 1] : NULL;
}

static void add_clue(GArray **clues, term_id clue)
{
    if (!*clues)
        *clues = term_array_new();
    FOR_EACH(term_id, known, *clues)
        if (*known == clue)
            return;
    if ((*clues)->len < MOST_CLUES)
        term_array_add(*clues, clue);
}

/* The leaf below a chain of operators whose other operands are constants. */
static term_id subject_of(const struct terms *terms, term_id term)
{
    for (struct term node; (node = term_get(terms, term)).operands[0] && !node.operands[2];) {
        bool is_first = !node.operands[1] || term_is_constant(terms, node.operands[1]);
        if (!is_first && !term_is_constant(terms, node.operands[0]))
            break;
        term = node.operands[!is_first];
    }
    return term;
}

static bool is_comparison(enum term_operator op)
{
    return op == TERM_EQUAL || op == TERM_LESS ||
           (op >= TERM_FLOAT_EQUAL && op <= TERM_FLOAT_LESS_EQUAL);
}

struct thresholds *thresholds_new(const struct model *model, const GArray *paths)
{
    struct thresholds *thresholds = g_new(struct thresholds, 1);
    *thresholds = (struct thresholds){model, g_new0(struct entry, model->variables->len)};
    g_autoptr(GArray) found = term_array_new();
    struct term_map seen = {0};
    FOR_EACH(struct transition, path, paths) {
        FOR_EACH(struct condition, condition, path->conditions)
            term_collect(model->terms, condition->holds, &seen, found);
        FOR_EACH(struct assignment, assignment, path->assignments) {
            term_collect(model->terms, assignment->value, &seen, found);
            add_clue(&entry_of(thresholds, assignment->variable)->values, assignment->value);
        }
    }
    term_map_release(&seen);
    FOR_EACH(term_id, term, found) {
        struct entry *entry = is_comparison(term_get(model->terms, *term).op)
                                  ? entry_of(thresholds, subject_of(model->terms, *term))
                                  : NULL;
        if (entry)
            add_clue(&entry->comparisons, *term);
    }
    return thresholds;
}

void thresholds_free(struct thresholds *thresholds)
{
    for (guint index = 0; thresholds && index < thresholds->model->variables->len; index++) {
        struct entry *entry = &thresholds->entries[index];
        g_clear_pointer(&entry->comparisons, g_array_unref);
        g_clear_pointer(&entry->values, g_array_unref);
        g_clear_pointer(&entry->thresholds, g_array_unref);
    }
    if (thresholds)
        g_free(thresholds->entries);
    g_free(thresholds);
}

/* A counter stops one step past its guard, so the margin takes in the neighbours. */
static void add_ends(GArray *found, const struct range *range, uint64_t margin)
{
    struct range full = range_full(range->width);
    for (int sign = 0; sign < 2; sign++) {
        const struct half *half = &range->halves[sign];
        uint64_t lows[] = {half->low, half->low - margin};
        uint64_t highs[] = {half->high, half->high + margin};
        if (!half_is_empty(half) && half->low != full.halves[sign].low)
            g_array_append_vals(found, lows, 1 + margin);
        if (!half_is_empty(half) && half->high != full.halves[sign].high)
            g_array_append_vals(found, highs, 1 + margin);
    }
}

const GArray *thresholds_of(struct thresholds *thresholds, struct evaluator *evaluator,
                            term_id variable)
{
    struct entry *entry = entry_of(thresholds, variable);
    if (entry->thresholds)
        return entry->thresholds;
    entry->thresholds = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (guint index = 0; entry->comparisons && index < entry->comparisons->len; index++) {
        evaluator_reset(evaluator, NULL, NULL);
        evaluator_assume(evaluator, term_array_at(entry->comparisons, index), true);
        struct range range = evaluator_range(evaluator, variable);
        add_ends(entry->thresholds, &range, 1);
    }
    evaluator_reset(evaluator, NULL, NULL);
    for (guint index = 0; entry->values && index < entry->values->len; index++) {
        struct range range = evaluator_range(evaluator, term_array_at(entry->values, index));
        add_ends(entry->thresholds, &range, 0);
    }
    uint32_t width = term_width(thresholds->model->terms, variable);
    if (model_variable(thresholds->model, variable)->is_float && width <= RANGE_WIDEST) {
        uint64_t infinity = float_infinity(width);
        uint64_t negative = infinity | (uint64_t)1 << (width - 1);
        uint64_t ends[] = {infinity - 1, infinity, negative - 1, negative};
        g_array_append_vals(entry->thresholds, ends, G_N_ELEMENTS(ends));
    }
    return entry->thresholds;
}
