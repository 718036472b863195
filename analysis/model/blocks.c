/* Runs the acyclic part of the model after each cut point symbolically, merging wherever paths
 * meet. */
#include "analysis/model/blocks.h"

#include "analysis/model/construction.h"
#include "analysis/model/metering.h"
#include "analysis/model/paths.h"

struct summariser {
    struct blocks *blocks;
    const struct model *model;
    struct terms *terms;
    struct order *order; /* of the nodes, with the cycles cut */
    struct paths paths;
    GArray **arrivals; /* by node */
    GTree *pending;    /* positions of nodes with arrivals */
    GArray *exits;     /* of node_id: cut points with arrivals */
    uint32_t *obligation_of_check;
    struct term_map values;
    struct block block;
};

void assignments_to_map(const GArray *assignments, struct term_map *map)
{
    term_map_clear(map);
    FOR_EACH(struct assignment, assignment, assignments)
        term_map_set(map, assignment->variable, assignment->value);
}

static term_id evaluate(struct summariser *summariser, term_id term)
{
    return term ? term_substitute(summariser->terms, term, &summariser->values) : NO_TERM;
}

static void add_obligation(struct summariser *summariser, check_id check, term_id failure)
{
    GArray *obligations = summariser->block.obligations;
    uint32_t *index = &summariser->obligation_of_check[check];
    if (failure == TERM_FALSE)
        return;
    if (!*index) {
        g_array_append_val(obligations, ((struct obligation){check, TERM_FALSE}));
        *index = obligations->len;
    }
    struct obligation *obligation = &g_array_index(obligations, struct obligation, *index - 1);
    obligation->failure = term_or(summariser->terms, obligation->failure, failure);
}

static void add_passage(struct summariser *summariser, uint32_t index, term_id guard)
{
    struct passage passage = {index, guard,
                              g_array_copy(model_transition(summariser->model, index)->events)};
    FOR_EACH(struct input_event, event, passage.events)
        event->count = evaluate(summariser, event->count);
    g_array_append_val(summariser->block.passages, passage);
}

static void add_application(struct summariser *summariser, const struct application *call,
                            term_id guard)
{
    struct application application = {call->exit, guard, g_array_copy(call->actuals)};
    FOR_EACH(struct assignment, actual, application.actuals)
        actual->value = evaluate(summariser, actual->value);
    g_array_append_val(summariser->block.applications, application);
}

static void arrive(struct summariser *summariser, const struct transition *transition, path_id path)
{
    const struct node *target = model_node(summariser->model, transition->target);
    struct arrival arrival = {path, g_new(term_id, target->live->len)};
    const struct assignment *next = (void *)transition->assignments->data;
    guint assignments_left = transition->assignments->len;
    for (guint index = 0; index < target->live->len; index++) {
        term_id value = term_array_at(target->live, index);
        if (assignments_left && next->variable == value) {
            value = next++->value;
            assignments_left--;
        }
        arrival.values[index] = evaluate(summariser, value);
    }
    summariser->terms->steps += target->live->len / 4;
    if (!target->is_cut_point)
        g_tree_insert(summariser->pending,
                      GUINT_TO_POINTER(summariser->order->position[transition->target]), NULL);
    else if (!summariser->arrivals[transition->target])
        g_array_append_val(summariser->exits, transition->target);
    arrivals_add(&summariser->arrivals[transition->target], arrival);
}

static void follow(struct summariser *summariser, uint32_t index, path_id path)
{
    struct terms *terms = summariser->terms;
    struct paths *paths = &summariser->paths;
    const struct transition *transition = model_transition(summariser->model, index);
    term_id reached = paths_condition(paths, path);
    if (transition->events->len)
        add_passage(summariser, index, reached);
    summariser->block.liberty =
        term_or(terms, summariser->block.liberty,
                term_and(terms, reached, evaluate(summariser, transition->liberty)));
    FOR_EACH(struct condition, condition, transition->conditions) {
        term_id holds = evaluate(summariser, condition->holds);
        if (condition->check)
            add_obligation(summariser, condition->check,
                           term_and(terms, paths_condition(paths, path), term_not(terms, holds)));
        if (!condition->is_passive)
            path = paths_extend(paths, path, holds);
        if (paths_condition(paths, path) == TERM_FALSE)
            return;
    }
    if (transition->call.actuals)
        add_application(summariser, &transition->call, paths_condition(paths, path));
    if (transition->target != END_NODE)
        arrive(summariser, transition, path);
}

static void leave(struct summariser *summariser, node_id id, struct arrival state)
{
    const struct node *node = model_node(summariser->model, id);
    term_map_clear(&summariser->values);
    for (guint index = 0; state.values && index < node->live->len; index++)
        term_map_set(&summariser->values, term_array_at(node->live, index), state.values[index]);
    FOR_EACH(uint32_t, transition, node->outgoing)
        follow(summariser, *transition, state.path);
    g_free(state.values);
}

static struct arrival merge_at(struct summariser *summariser, node_id node)
{
    return arrivals_merge(&summariser->paths, &summariser->arrivals[node],
                          model_node(summariser->model, node)->live->len);
}

static uint32_t block_for(struct blocks *blocks, node_id node)
{
    if (!blocks->block_of_node[node]) {
        struct block block = {.node = node,
                              .inputs = term_array_new(),
                              .obligations = g_array_new(FALSE, FALSE, sizeof(struct obligation)),
                              .exits = g_array_new(FALSE, FALSE, sizeof(struct block_exit)),
                              .applications = g_array_new(FALSE, FALSE, sizeof(struct application)),
                              .passages = g_array_new(FALSE, FALSE, sizeof(struct passage)),
                              .liberty = TERM_FALSE};
        g_array_append_val(blocks->items, block);
        blocks->block_of_node[node] = blocks->items->len;
    }
    return blocks->block_of_node[node] - 1;
}

static void add_exit(struct summariser *summariser, node_id node)
{
    const GArray *live = model_node(summariser->model, node)->live;
    struct arrival state = merge_at(summariser, node);
    struct block_exit exit = {block_for(summariser->blocks, node),
                              paths_condition(&summariser->paths, state.path),
                              g_array_new(FALSE, FALSE, sizeof(struct assignment))};
    for (guint index = 0; index < live->len; index++)
        g_array_append_val(exit.assignments,
                           ((struct assignment){term_array_at(live, index), state.values[index]}));
    g_array_append_val(summariser->block.exits, exit);
    g_free(state.values);
}

static void find_inputs(struct summariser *summariser)
{
    const struct terms *terms = summariser->terms;
    const struct block *block = &summariser->block;
    struct term_map *seen = &summariser->values;
    term_map_clear(seen);
    FOR_EACH(term_id, variable, model_node(summariser->model, block->node)->live)
        term_map_set(seen, *variable, 1);
    FOR_EACH(struct obligation, obligation, block->obligations)
        term_collect_variables(terms, obligation->failure, seen, block->inputs);
    FOR_EACH(struct block_exit, exit, block->exits) {
        term_collect_variables(terms, exit->guard, seen, block->inputs);
        FOR_EACH(struct assignment, assignment, exit->assignments)
            term_collect_variables(terms, assignment->value, seen, block->inputs);
    }
    FOR_EACH(struct application, application, block->applications) {
        term_collect_variables(terms, application->guard, seen, block->inputs);
        FOR_EACH(struct assignment, actual, application->actuals)
            term_collect_variables(terms, actual->value, seen, block->inputs);
    }
    FOR_EACH(struct passage, passage, block->passages) {
        term_collect_variables(terms, passage->guard, seen, block->inputs);
        FOR_EACH(struct input_event, event, passage->events)
            if (event->count)
                term_collect_variables(terms, event->count, seen, block->inputs);
    }
    term_collect_variables(terms, block->liberty, seen, block->inputs);
}

static void summarise(struct summariser *summariser, uint32_t index)
{
    summariser->block = *blocks_at(summariser->blocks, index);
    leave(summariser, summariser->block.node, (struct arrival){0});
    for (GTreeNode *first; (first = g_tree_node_first(summariser->pending));) {
        gpointer position = g_tree_node_key(first);
        node_id node = summariser->order->vertex[GPOINTER_TO_UINT(position)];
        g_tree_remove(summariser->pending, position);
        leave(summariser, node, merge_at(summariser, node));
    }
    FOR_EACH(node_id, node, summariser->exits)
        add_exit(summariser, *node);
    g_array_set_size(summariser->exits, 0);
    FOR_EACH(struct obligation, obligation, summariser->block.obligations)
        summariser->obligation_of_check[obligation->check] = 0;
    /* A call that never returns still has an exit, at which nothing is known to hold yet. */
    FOR_EACH(struct application, application, summariser->block.applications)
        block_for(summariser->blocks, application->exit);
    find_inputs(summariser);
    *blocks_at(summariser->blocks, index) = summariser->block;
}

static gint by_position(gconstpointer left, gconstpointer right)
{
    return (left > right) - (left < right);
}

static struct order *order_blocks(const struct blocks *blocks)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge));
    for (uint32_t index = 0; index < blocks->items->len; index++)
        FOR_EACH(struct block_exit, exit, blocks_at(blocks, index)->exits)
            g_array_append_val(edges, ((struct graph_edge){index, exit->target}));
    return order_new(blocks->items->len, edges);
}

struct blocks *blocks_build(const struct model *model, struct budget *budget)
{
    struct blocks *blocks = g_new(struct blocks, 1);
    *blocks = (struct blocks){.model = model,
                              .items = g_array_new(FALSE, FALSE, sizeof(struct block)),
                              .block_of_node = g_new0(uint32_t, model->nodes->len)};
    g_autofree GArray **arrivals = g_new0(GArray *, model->nodes->len);
    g_autofree uint32_t *obligation_of_check = g_new0(uint32_t, model->program->unit->checks->len);
    g_autoptr(GTree) pending = g_tree_new(by_position);
    g_autoptr(GArray) exits = g_array_new(FALSE, FALSE, sizeof(node_id));
    struct summariser summariser = {.blocks = blocks,
                                    .model = model,
                                    .terms = model->terms,
                                    .order = model_order_between_cuts(model),
                                    .arrivals = arrivals,
                                    .pending = pending,
                                    .exits = exits,
                                    .obligation_of_check = obligation_of_check};
    paths_init(&summariser.paths, model->terms);
    uint32_t done = block_for(blocks, 0);
    for (; done < blocks->items->len && budget_left(budget); done++) {
        uint64_t beginning = metering_begin(model->terms, budget);
        summarise(&summariser, done);
        if (!metering_end(model->terms, budget, beginning))
            break;
    }
    paths_clear(&summariser.paths);
    term_map_release(&summariser.values);
    order_free(summariser.order);
    blocks->order = order_blocks(blocks);
    if (done < blocks->items->len)
        g_clear_pointer(&blocks, blocks_free);
    return blocks;
}

static void clear_block(struct block *block)
{
    FOR_EACH(struct block_exit, exit, block->exits)
        g_array_unref(exit->assignments);
    FOR_EACH(struct application, application, block->applications)
        g_array_unref(application->actuals);
    FOR_EACH(struct passage, passage, block->passages)
        g_array_unref(passage->events);
    g_array_unref(block->inputs);
    g_array_unref(block->obligations);
    g_array_unref(block->exits);
    g_array_unref(block->applications);
    g_array_unref(block->passages);
}

void blocks_free(struct blocks *blocks)
{
    if (!blocks)
        return;
    FOR_EACH(struct block, block, blocks->items)
        clear_block(block);
    g_array_unref(blocks->items);
    g_free(blocks->block_of_node);
    order_free(blocks->order);
    g_free(blocks);
}
