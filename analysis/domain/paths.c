#include "analysis/domain/paths.h"

enum {
    /* Each fork repeats the work on what came before it. */
    MOST_FORKS = 4,
    MOST_STEPS = 16
};

struct composer {
    const struct model *model;
    GArray *paths;
    GArray *roots; /* of node_id: where paths start, in the order found */
    bool *is_root;
    struct term_map values, pending;
};

static void release_path(gpointer pointer)
{
    struct transition *path = pointer;
    g_array_unref(path->conditions);
    g_array_unref(path->assignments);
}

static void add_root(struct composer *composer, node_id node)
{
    if (!composer->is_root[node])
        g_array_append_val(composer->roots, node);
    composer->is_root[node] = true;
}

static bool may_pass(const struct model *model, node_id id)
{
    const struct node *node = model_node(model, id);
    FOR_EACH(uint32_t, outgoing, node->outgoing)
        if (model_transition(model, *outgoing)->call.actuals)
            return false;
    return !node->is_cut_point && node->incoming->len == 1 && node->outgoing->len;
}

static struct transition compose(struct composer *composer, const struct transition *first,
                                 const struct transition *second)
{
    struct terms *terms = composer->model->terms;
    struct transition path = {.source = first->source,
                              .target = second->target,
                              .conditions = g_array_copy(first->conditions),
                              .assignments = g_array_copy(second->assignments)};
    term_map_clear(&composer->values);
    term_map_clear(&composer->pending);
    FOR_EACH(struct assignment, assignment, first->assignments)
        term_map_set(&composer->values, assignment->variable, assignment->value);
    FOR_EACH(struct condition, condition, second->conditions) {
        struct condition earlier = *condition;
        earlier.holds = term_substitute(terms, earlier.holds, &composer->values);
        g_array_append_val(path.conditions, earlier);
    }
    FOR_EACH(term_id, live, model_node(composer->model, path.target)->live)
        term_map_set(&composer->pending, *live, 1);
    FOR_EACH(struct assignment, assignment, path.assignments) {
        assignment->value = term_substitute(terms, assignment->value, &composer->values);
        term_map_set(&composer->pending, assignment->variable, 0);
    }
    FOR_EACH(struct assignment, assignment, first->assignments)
        if (term_map_get(&composer->pending, assignment->variable))
            g_array_append_val(path.assignments, *assignment);
    return path;
}

static void extend(struct composer *composer, struct transition path, uint32_t forks,
                   uint32_t steps)
{
    const struct model *model = composer->model;
    const GArray *outgoing = model_node(model, path.target)->outgoing;
    forks += outgoing->len > 1;
    if (path.call.actuals || forks > MOST_FORKS || steps == MOST_STEPS ||
        !may_pass(model, path.target)) {
        g_array_append_val(composer->paths, path);
        add_root(composer, path.target);
        return;
    }
    FOR_EACH(uint32_t, next, outgoing)
        extend(composer, compose(composer, &path, model_transition(model, *next)), forks,
               steps + 1);
    release_path(&path);
}

GArray *paths_build(const struct model *model)
{
    struct composer composer = {.model = model,
                                .paths = g_array_new(FALSE, FALSE, sizeof(struct transition)),
                                .roots = g_array_new(FALSE, FALSE, sizeof(node_id)),
                                .is_root = g_new0(bool, model->nodes->len)};
    g_array_set_clear_func(composer.paths, release_path);
    add_root(&composer, 0);
    for (guint index = 0; index < composer.roots->len; index++) {
        const struct node *root = model_node(model, g_array_index(composer.roots, node_id, index));
        FOR_EACH(uint32_t, outgoing, root->outgoing) {
            struct transition path = *model_transition(model, *outgoing);
            path.events = NULL;
            g_array_ref(path.conditions);
            g_array_ref(path.assignments);
            extend(&composer, path, 0, 1);
        }
    }
    g_array_unref(composer.roots);
    g_free(composer.is_root);
    term_map_release(&composer.values);
    term_map_release(&composer.pending);
    return composer.paths;
}
