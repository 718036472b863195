#include "analysis/domain/box.h"

enum {
    VARIABLES_PER_WORK = 32
};

static guint hash_range(gconstpointer key)
{
    const struct range *range = key;
    uint64_t hash = range->width;
    for (int sign = 0; sign < 2; sign++) {
        const struct half *half = &range->halves[sign];
        hash = ((hash * 1000003 + half->low) * 1000003 + half->high) * 1000003 + half->stride;
    }
    return (guint)(hash ^ hash >> 32);
}

static gboolean same_range(gconstpointer left, gconstpointer right)
{
    return range_equal(left, right);
}

const struct range *range_share(GHashTable *table, struct range range)
{
    struct range *known = g_hash_table_lookup(table, &range);
    if (!known) {
        known = g_memdup2(&range, sizeof range);
        g_hash_table_add(table, known);
    }
    return known;
}

GHashTable *range_table_new(void)
{
    return g_hash_table_new_full(hash_range, same_range, g_free, NULL);
}

struct box *box_new(uint32_t count, struct budget *budget)
{
    struct box *state = g_malloc0(sizeof *state + count * sizeof(const struct range *));
    state->count = count;
    budget_spend(budget, count / VARIABLES_PER_WORK);
    return state;
}

static bool holds(const struct range *big, const struct range *small)
{
    return big == small || range_covers(big, small);
}

bool box_covers(const struct box *big, const struct box *small)
{
    for (uint32_t index = 0; index < big->count; index++)
        if (!holds(big->ranges[index], small->ranges[index]))
            return false;
    return true;
}

void box_join(GHashTable *table, struct box *state, const struct box *other)
{
    for (uint32_t index = 0; index < state->count; index++)
        if (!holds(state->ranges[index], other->ranges[index]))
            state->ranges[index] =
                range_share(table, range_join(state->ranges[index], other->ranges[index]));
}

bool box_replace(struct box *state, const struct box *next)
{
    bool is_changed = false;
    for (uint32_t index = 0; index < state->count; index++) {
        is_changed |= state->ranges[index] != next->ranges[index];
        state->ranges[index] = next->ranges[index];
    }
    return is_changed;
}
