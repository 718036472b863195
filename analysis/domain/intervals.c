#include "analysis/domain/intervals.h"

#include "analysis/cpa/cpa.h"
#include "analysis/domain/paths.h"
#include "analysis/domain/box.h"
#include "analysis/domain/thresholds.h"

enum {
    EXACT_ROUNDS = 1,
    THRESHOLD_ROUNDS = 12,
    NARROWINGS = 2,
    /* Starting an inner loop afresh is precise, but exponential in the depth of nesting. */
    MOST_RESTARTS = 16,
    /* Past this much work, inner loops keep their states and thresholds get fewer rounds. */
    UNHURRIED_WORK = 30000,
    HURRIED_THRESHOLD_ROUNDS = 4
};

struct head {
    uint32_t restarts, narrowings;
};

/* A variable's range, by its position among the live ones. */
struct entry {
    uint32_t position;
    const struct range *range;
};

/* What a path did last time, which it does again as long as what it read is the same. */
struct effect {
    GArray *reads, *writes; /* of struct entry; NULL before the first time */
    bool is_blocked;
};

struct intervals {
    const struct model *model;
    struct budget *budget;
    struct evaluator *evaluator;
    struct thresholds *thresholds; /* made by the first widening */
    GHashTable *ranges;
    GArray *paths;
    GArray *edges; /* one for each path; then one from each skipped call's exit to its return */
    struct order *order;
    struct cpa_run *run;
    struct head *heads;     /* by node */
    uint64_t work;          /* spent on evaluating paths */
    struct effect *effects; /* by path */
};

struct place {
    const GArray *live;
    const struct box *state;
    GArray *reads; /* if not NULL, where to note what is looked up */
};

/* The first position whose variable is not smaller. */
static guint position_in(const GArray *live, term_id variable)
{
    guint low = 0;
    for (guint high = live->len; low < high;) {
        guint middle = (low + high) / 2;
        if (term_array_at(live, middle) < variable)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool stands_at(const GArray *live, guint position, term_id variable)
{
    return position < live->len && term_array_at(live, position) == variable;
}

static const struct range *range_at(void *context, term_id variable)
{
    const struct place *place = context;
    guint position = position_in(place->live, variable);
    if (!stands_at(place->live, position, variable))
        return NULL;
    struct entry entry = {position, place->state->ranges[position]};
    if (place->reads)
        g_array_append_val(place->reads, entry);
    return entry.range;
}

static struct place place_of(const struct intervals *intervals, node_id node)
{
    return (struct place){model_node(intervals->model, node)->live, cpa_value(intervals->run, node),
                          NULL};
}

bool intervals_reach(const struct intervals *intervals, node_id node)
{
    return cpa_value(intervals->run, node);
}

const struct range *intervals_range(const struct intervals *intervals, node_id node,
                                    term_id variable)
{
    struct place place = place_of(intervals, node);
    return range_at(&place, variable);
}

/* Once a skipped call is known to happen, it returns as its shared copy does. */
static bool apply_call(struct intervals *intervals, const struct application *call)
{
    if (!call->actuals || evaluator_may_fail(intervals->evaluator, call->guard))
        return true;
    struct place exit = place_of(intervals, call->exit);
    if (!exit.state)
        return false;
    FOR_EACH(struct assignment, actual, call->actuals) {
        const struct range *range = range_at(&exit, actual->variable);
        if (range && !evaluator_restrict(intervals->evaluator, actual->value, range))
            return false;
    }
    return true;
}

static bool pass_conditions(struct intervals *intervals, const struct transition *path,
                            bool *may_fail)
{
    FOR_EACH(struct condition, condition, path->conditions) {
        if (!apply_call(intervals, &path->call))
            return false;
        if (may_fail && condition->check && !may_fail[condition->check])
            may_fail[condition->check] = evaluator_may_fail(intervals->evaluator, condition->holds);
        if (!condition->is_passive &&
            !evaluator_assume(intervals->evaluator, condition->holds, true))
            return false;
    }
    return apply_call(intervals, &path->call);
}

static bool note_write(struct intervals *intervals, const GArray *live, term_id variable,
                       term_id value, GArray *writes)
{
    guint position = position_in(live, variable);
    if (!stands_at(live, position, variable))
        return true;
    struct range range = evaluator_range(intervals->evaluator, value);
    g_array_append_vals(writes, &(struct entry){position, range_share(intervals->ranges, range)},
                        1);
    return !range_is_empty(&range);
}

/* False when the path cannot be taken. Of two writes to one variable, the first counts. */
static bool evaluate(struct intervals *intervals, const struct transition *path,
                     struct effect *effect)
{
    struct place source = place_of(intervals, path->source);
    const GArray *live = model_node(intervals->model, path->target)->live;
    source.reads = effect->reads;
    g_array_set_size(effect->reads, 0);
    g_array_set_size(effect->writes, 0);
    evaluator_reset(intervals->evaluator, range_at, &source);
    bool is_open = pass_conditions(intervals, path, NULL);
    FOR_EACH(struct assignment, assignment, path->assignments)
        is_open = is_open && note_write(intervals, live, assignment->variable, assignment->value,
                                        effect->writes);
    for (guint index = 0; is_open && index < effect->reads->len; index++) {
        struct entry read = g_array_index(effect->reads, struct entry, index);
        term_id variable = term_array_at(source.live, read.position);
        is_open = note_write(intervals, live, variable, variable, effect->writes);
    }
    return is_open;
}

static bool is_repeated(const struct effect *effect, const struct box *source)
{
    FOR_EACH(struct entry, read, effect->reads)
        if (source->ranges[read->position] != read->range)
            return false;
    return true;
}

static const struct effect *effect_of(struct intervals *intervals, uint32_t index,
                                      const struct box *source)
{
    const struct transition *path = &g_array_index(intervals->paths, struct transition, index);
    struct effect *effect = &intervals->effects[index];
    if (!effect->reads) {
        effect->reads = g_array_new(FALSE, FALSE, sizeof(struct entry));
        effect->writes = g_array_new(FALSE, FALSE, sizeof(struct entry));
    } else if (!path->call.actuals && is_repeated(effect, source)) {
        return effect;
    }
    uint64_t before = intervals->budget->spent;
    effect->is_blocked = !evaluate(intervals, path, effect);
    intervals->work += intervals->budget->spent - before;
    return effect;
}

/* NULL when the path cannot be taken. */
static struct box *follow(struct intervals *intervals, uint32_t index)
{
    const struct transition *path = &g_array_index(intervals->paths, struct transition, index);
    struct place source = place_of(intervals, path->source);
    const struct effect *effect = source.state ? effect_of(intervals, index, source.state) : NULL;
    if (!effect || effect->is_blocked)
        return NULL;
    const GArray *live = model_node(intervals->model, path->target)->live;
    struct box *next = box_new(live->len, intervals->budget);
    FOR_EACH(struct entry, write, effect->writes)
        if (!next->ranges[write->position])
            next->ranges[write->position] = write->range;
    for (guint position = 0, before = 0; position < live->len; position++) {
        term_id variable = term_array_at(live, position);
        while (before < source.live->len && term_array_at(source.live, before) < variable)
            before++;
        if (!next->ranges[position])
            next->ranges[position] =
                stands_at(source.live, before, variable)
                    ? source.state->ranges[before]
                    : range_share(intervals->ranges,
                                  range_full(term_width(intervals->model->terms, variable)));
    }
    return next;
}

static bool transfer(void *analysis, const struct cpa_state *source, uint32_t edge,
                     GPtrArray *successors)
{
    struct intervals *intervals = analysis;
    (void)source;
    struct box *next = edge < intervals->paths->len ? follow(intervals, edge) : NULL;
    if (next)
        g_ptr_array_add(successors, next);
    return true;
}

static void release(void *analysis, void *value)
{
    (void)analysis;
    g_free(value);
}

static void *join(void *analysis, void *left, void *right)
{
    box_join(((struct intervals *)analysis)->ranges, left, right);
    g_free(right);
    return left;
}

static bool is_hurried(const struct intervals *intervals)
{
    return intervals->work > UNHURRIED_WORK;
}

static void widen_into(struct intervals *intervals, struct box *state,
                       const struct cpa_state *successor)
{
    const struct box *next = successor->value;
    const GArray *live = model_node(intervals->model, successor->vertex)->live;
    if (!intervals->thresholds)
        intervals->thresholds = thresholds_new(intervals->model, intervals->paths);
    for (uint32_t index = 0; index < state->count; index++) {
        if (range_covers(state->ranges[index], next->ranges[index]))
            continue;
        const GArray *thresholds =
            successor->round <=
                    (is_hurried(intervals) ? HURRIED_THRESHOLD_ROUNDS : THRESHOLD_ROUNDS)
                ? thresholds_of(intervals->thresholds, intervals->evaluator,
                                term_array_at(live, index))
                : NULL;
        state->ranges[index] = range_share(
            intervals->ranges, range_widen(state->ranges[index], next->ranges[index], thresholds));
    }
}

static enum cpa_answer merge(void *analysis, struct cpa_state *reached,
                             const struct cpa_state *successor)
{
    struct intervals *intervals = analysis;
    struct box *state = reached->value;
    const struct box *next = successor->value;
    struct head *head = &intervals->heads[reached->vertex];
    bool is_head = intervals->order->end[intervals->order->position[reached->vertex]];
    if (!is_head ||
        (!successor->round && !is_hurried(intervals) && head->restarts++ < MOST_RESTARTS))
        return box_replace(state, next) ? CPA_YES : CPA_NO;
    if (successor->round <= EXACT_ROUNDS)
        head->narrowings = 0;
    if (box_covers(state, next)) {
        if (successor->round <= EXACT_ROUNDS || head->narrowings++ >= NARROWINGS)
            return CPA_NO;
        return box_replace(state, next) ? CPA_YES : CPA_NO;
    }
    if (successor->round <= EXACT_ROUNDS)
        box_join(intervals->ranges, state, next);
    else
        widen_into(intervals, state, successor);
    return CPA_YES;
}

static const struct cpa interval_analysis = {
    .release = release, .join = join, .transfer = transfer, .merge = merge};

static GArray *edges_of(const GArray *paths)
{
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge));
    FOR_EACH(struct transition, path, paths)
        g_array_append_vals(edges, &(struct graph_edge){path->source, path->target}, 1);
    FOR_EACH(struct transition, path, paths)
        if (path->call.actuals)
            g_array_append_vals(edges, &(struct graph_edge){path->call.exit, path->target}, 1);
    return edges;
}

struct intervals *intervals_new(const struct model *model, struct budget *budget)
{
    struct intervals *intervals = g_new(struct intervals, 1);
    *intervals = (struct intervals){.model = model,
                                    .budget = budget,
                                    .evaluator = evaluator_new(model->terms, budget),
                                    .ranges = range_table_new(),
                                    .paths = paths_build(model),
                                    .heads = g_new0(struct head, model->nodes->len)};
    intervals->effects = g_new0(struct effect, intervals->paths->len);
    intervals->edges = edges_of(intervals->paths);
    intervals->order = order_new(model->nodes->len, intervals->edges);
    const GArray *live = model_node(model, 0)->live;
    struct box *start = box_new(live->len, intervals->budget);
    for (guint index = 0; index < live->len; index++)
        start->ranges[index] = range_share(
            intervals->ranges, range_full(term_width(model->terms, term_array_at(live, index))));
    intervals->run = cpa_new(&interval_analysis, intervals, model->nodes->len, intervals->edges,
                             intervals->order, start);
    budget_spend(budget, intervals->paths->len);
    return intervals;
}

void intervals_free(struct intervals *intervals)
{
    cpa_free(intervals->run);
    for (guint index = 0; index < intervals->paths->len; index++) {
        g_clear_pointer(&intervals->effects[index].reads, g_array_unref);
        g_clear_pointer(&intervals->effects[index].writes, g_array_unref);
    }
    g_free(intervals->effects);
    order_free(intervals->order);
    thresholds_free(intervals->thresholds);
    evaluator_free(intervals->evaluator);
    g_hash_table_unref(intervals->ranges);
    g_array_unref(intervals->paths);
    g_array_unref(intervals->edges);
    g_free(intervals->heads);
    g_free(intervals);
}

bool intervals_advance(struct intervals *intervals)
{
    return cpa_advance(intervals->run, intervals->budget);
}

static bool has_hope(const struct transition *path, const bool *may_fail)
{
    FOR_EACH(struct condition, condition, path->conditions)
        if (condition->check && !may_fail[condition->check])
            return true;
    return false;
}

bool intervals_check(struct intervals *intervals, bool *may_fail)
{
    for (guint index = 0; index < intervals->paths->len; index++) {
        const struct transition *path = &g_array_index(intervals->paths, struct transition, index);
        g_autofree struct box *next = follow(intervals, index);
        const struct box *reached = cpa_value(intervals->run, path->target);
        if (next && !(reached && box_covers(reached, next)))
            return false;
        struct place source = place_of(intervals, path->source);
        evaluator_reset(intervals->evaluator, range_at, &source);
        if (source.state && has_hope(path, may_fail))
            pass_conditions(intervals, path, may_fail);
    }
    return true;
}
