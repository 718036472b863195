#include "analysis/predicate/granularity.h"

#include "analysis/model/construction.h"

/* Makes the cuts, and returns the longest path that is left. */
static uint32_t cut(const struct model *model, uint32_t length)
{
    struct order *order = model_order_between_cuts(model);
    g_autofree uint32_t *distances = g_new0(uint32_t, model->nodes->len);
    uint32_t longest = 0;
    for (uint32_t position = 0; position < order->count; position++) {
        node_id id = order->vertex[position];
        struct node *node = model_node(model, id);
        if (distances[id] >= length && node->incoming->len > 1 && node->outgoing->len)
            node->is_cut_point = true;
        uint32_t distance = node->is_cut_point ? 1 : distances[id] + 1;
        FOR_EACH(uint32_t, transition, node->outgoing) {
            uint32_t *reached = &distances[model_transition(model, *transition)->target];
            *reached = MAX(*reached, distance);
            longest = MAX(longest, distance);
        }
    }
    order_free(order);
    return longest;
}

uint32_t longest_block(const struct model *model)
{
    return cut(model, UINT32_MAX);
}

struct fine_blocks *fine_blocks_new(const struct model *model, uint32_t length,
                                    struct budget *budget)
{
    struct fine_blocks *fine = g_new(struct fine_blocks, 1);
    fine->model = *model;
    fine->model.nodes = g_array_copy(model->nodes);
    cut(&fine->model, length);
    fine->blocks = blocks_build(&fine->model, budget);
    if (!fine->blocks)
        g_clear_pointer(&fine, fine_blocks_free);
    return fine;
}

void fine_blocks_free(struct fine_blocks *fine)
{
    if (!fine)
        return;
    blocks_free(fine->blocks);
    g_array_unref(fine->model.nodes);
    g_free(fine);
}
