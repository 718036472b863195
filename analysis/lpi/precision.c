/* Synthesises each stage's templates. */
#include "analysis/lpi/precision.h"

#include <string.h>

#include "analysis/lpi/steps.h"

enum {
    MOST_VARIABLES = 32,
    MOST_SUGGESTED = 16,
    SPLITTERS_AT_ONCE = 2
};

static const struct stage {
    uint32_t paired;  /* so many variables in focus give octagons, */
    uint32_t rich;    /* and so many give triples and doubled coefficients */
    bool congruences; /* of the variables and the octagons */
    uint32_t split;   /* which set of splitters, counted from 1 */
} stages[] = {
    {0},
    {.paired = 4},
    {.paired = 4, .congruences = true},
    {.paired = 4, .split = 1},
    {.paired = 7},
    {.paired = 4, .split = 2},
    {.paired = 4, .rich = 4},
    {.paired = 5, .split = 3, .congruences = true},
    {.paired = 5, .split = 4},
    {.paired = 5, .rich = 5, .split = 1, .congruences = true},
};

struct builder {
    struct task *task;
    struct terms *terms;
    const struct blocks *blocks;
    const struct guidance *guidance;
    const struct stage *stage;
    uint32_t block;
    struct site *site;
    struct term_map places; /* of the site's variables, plus 1 */
    struct term_map scratch;
};

uint32_t precision_stage_count(void)
{
    return G_N_ELEMENTS(stages);
}

static bool is_over_site(const struct builder *builder, const struct linear *linear)
{
    for (uint32_t index = 0; index < linear->count; index++)
        if (!term_map_get(&builder->places, linear->parts[index].variable))
            return false;
    return linear->count;
}

static void track(struct builder *builder, struct linear linear)
{
    template_normalise(&linear);
    if (!is_over_site(builder, &linear))
        return;
    FOR_EACH(struct measure, known, builder->site->measures)
        if (memcmp(&known->linear, &linear, sizeof linear) == 0)
            return;
    struct measure measure = {.linear = linear,
                              .quantity = template_quantity(&linear, builder->terms),
                              .has_congruence = builder->stage->congruences && linear.count <= 2};
    for (uint32_t index = 0; index < linear.count; index++)
        measure.places[index] = term_map_get(&builder->places, linear.parts[index].variable) - 1;
    g_array_append_val(builder->site->measures, measure);
}

static void track_sum(struct builder *builder, const struct template_part *parts, uint32_t count)
{
    struct linear linear = {0};
    for (uint32_t index = 0; index < count; index++)
        if (!template_add_variable(&linear, parts[index].variable, parts[index].coefficient))
            return;
    track(builder, linear);
}

static void track_variables(struct builder *builder, const struct block *block)
{
    GArray *variables = builder->site->variables;
    term_map_clear(&builder->places);
    term_map_clear(&builder->scratch);
    FOR_EACH(term_id, live, model_node(builder->blocks->model, block->node)->live)
        term_map_set(&builder->scratch, *live, 1);
    FOR_EACH(term_id, variable, builder->guidance->focus) {
        if (!term_map_get(&builder->scratch, *variable) || variables->len == MOST_VARIABLES)
            continue;
        term_array_add(variables, *variable);
        term_map_set(&builder->places, *variable, variables->len);
        track_sum(builder, &(struct template_part){*variable, 1}, 1);
    }
}

static void track_some(struct builder *builder, const GArray *templates)
{
    guint limit = builder->site->measures->len + MOST_SUGGESTED;
    FOR_EACH(struct linear, linear, templates)
        if (builder->site->measures->len < limit)
            track(builder, *linear);
}

/* The template as it reads before the assignments; false when that is not linear. */
static bool pull_back(const struct builder *builder, const struct linear *after,
                      const GArray *assignments, struct linear *before)
{
    *before = (struct linear){0};
    FOR_EACH(struct assignment, assignment, assignments)
        for (uint32_t index = 0; index < after->count; index++)
            if (after->parts[index].variable == assignment->variable &&
                !template_add_term(before, builder->blocks->model, assignment->value,
                                   after->parts[index].coefficient))
                return false;
    return true;
}

static void track_expressions(struct builder *builder, const struct block *block,
                              const GArray *sites)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct linear));
    g_autoptr(GArray) parts = term_array_new();
    term_map_clear(&builder->scratch);
    block_collect_exits(builder->terms, block, &builder->scratch, parts);
    FOR_EACH(term_id, part, parts) {
        struct linear linear;
        if (term_get(builder->terms, *part).op <= TERM_LESS &&
            template_of_relation(&linear, builder->blocks->model, *part))
            g_array_append_val(found, linear);
    }
    FOR_EACH(struct block_exit, exit, block->exits) {
        const struct site *target = &g_array_index(sites, struct site, exit->target);
        struct linear before;
        FOR_EACH(struct measure, measure, target->measures)
            if (target != builder->site &&
                pull_back(builder, &measure->linear, exit->assignments, &before))
                g_array_append_val(found, before);
    }
    track_some(builder, found);
}

static void track_pair(struct builder *builder, term_id left, int32_t left_factor, term_id right,
                       int32_t right_factor)
{
    track_sum(builder, (struct template_part[]){{left, left_factor}, {right, right_factor}}, 2);
}

static bool is_kept(const struct block *block, term_id variable)
{
    FOR_EACH(struct block_exit, exit, block->exits)
        FOR_EACH(struct assignment, assignment, exit->assignments)
            if (assignment->variable == variable && assignment->value != variable)
                return false;
    return true;
}

/* Subtracts from each template what it is on entry, in terms of variables that the loop keeps:
   after `left = size`, the template `left + done` gives `left + done - size`. */
static void track_changes(struct builder *builder, const struct block *block,
                          const struct block_exit *entry)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct linear));
    struct term_map *holders = &builder->scratch;
    term_map_clear(holders);
    FOR_EACH(struct assignment, assignment, entry->assignments)
        if (is_numeric_variable(builder->blocks->model, assignment->variable) &&
            is_kept(block, assignment->variable))
            term_map_set(holders, assignment->value, assignment->variable);
    g_autoptr(GArray) values = g_array_copy(entry->assignments);
    FOR_EACH(struct assignment, assignment, values)
        if (term_map_get(&builder->places, assignment->variable))
            assignment->value = term_substitute(builder->terms, assignment->value, holders);
    FOR_EACH(struct measure, measure, builder->site->measures) {
        struct linear change = measure->linear;
        struct linear before;
        if (pull_back(builder, &change, values, &before) && template_add(&change, &before, -1))
            g_array_prepend_val(found, change);
    }
    track_some(builder, found);
}

/* Octagons, and the combinations in which the two variables' steps cancel. */
static void track_pairs(struct builder *builder, term_id left, const struct steps *left_steps,
                        term_id right, const struct steps *right_steps)
{
    track_pair(builder, left, 1, right, -1);
    track_pair(builder, left, 1, right, 1);
    for (uint32_t first = 0; first < left_steps->count; first++)
        for (uint32_t second = 0; second < right_steps->count; second++)
            track_pair(builder, left, right_steps->sizes[second], right, -left_steps->sizes[first]);
}

static void track_rich(struct builder *builder, const term_id *variables, uint32_t first,
                       uint32_t second)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        track_pair(builder, variables[first], 2, variables[second], sign);
        track_pair(builder, variables[first], 1, variables[second], 2 * sign);
        for (uint32_t third = 0; third < 2 * second; third++)
            track_sum(builder,
                      (struct template_part[]){{variables[first], 1},
                                               {variables[second], sign},
                                               {variables[third / 2], third % 2 ? 1 : -1}},
                      3);
    }
}

static void synthesise(struct builder *builder)
{
    term_id numbers[MOST_VARIABLES];
    uint32_t count = 0;
    FOR_EACH(term_id, variable, builder->site->variables)
        if (term_width(builder->terms, *variable) > 1 &&
            model_variable(builder->blocks->model, *variable)->role != ROLE_OBJECT)
            numbers[count++] = *variable;
    count = MIN(count, builder->stage->paired);
    struct steps steps[MOST_VARIABLES];
    if (count > 1)
        steps_find(builder->task, builder->block, numbers, count, steps);
    for (uint32_t first = 0; first < count; first++)
        for (uint32_t second = 0; second < first; second++) {
            track_pairs(builder, numbers[first], &steps[first], numbers[second], &steps[second]);
            if (first < builder->stage->rich)
                track_rich(builder, numbers, first, second);
        }
}

static void choose_splitters(struct builder *builder)
{
    uint32_t rank = 0;
    FOR_EACH(term_id, splitter, builder->guidance->splitters) {
        g_autoptr(GArray) variables = term_array_new();
        term_map_clear(&builder->scratch);
        term_collect_variables(builder->terms, *splitter, &builder->scratch, variables);
        bool is_live = true;
        FOR_EACH(term_id, variable, variables)
            is_live &= term_map_get(&builder->places, *variable) != 0;
        if (is_live && rank++ / SPLITTERS_AT_ONCE + 1 == builder->stage->split)
            term_array_add(builder->site->splitters, *splitter);
    }
}

static void release_site(gpointer pointer)
{
    struct site *site = pointer;
    g_array_unref(site->variables);
    g_array_unref(site->measures);
    g_array_unref(site->splitters);
}

/* Whether the stage's own feature is of any use at the site. */
static bool build_site(struct builder *builder, const struct block *block,
                       const struct block_exit *entry, const GArray *sites)
{
    const struct stage *stage = builder->stage;
    track_variables(builder, block);
    track_some(builder, builder->guidance->templates);
    if (stage->paired)
        track_expressions(builder, block, sites);
    synthesise(builder);
    if (stage->paired && entry)
        track_changes(builder, block, entry);
    choose_splitters(builder);
    if (stage->split)
        return builder->site->splitters->len;
    return stage->paired <= stages[1].paired || builder->site->variables->len > stages[1].paired;
}

/* For each block, the earliest exit that leads to it. */
static const struct block_exit **first_entries(const struct blocks *blocks)
{
    const struct block_exit **entries = g_new0(const struct block_exit *, blocks->items->len);
    for (uint32_t position = blocks->order->count; position-- > 0;)
        FOR_EACH(struct block_exit, exit, blocks_at(blocks, blocks->order->vertex[position])->exits)
            entries[exit->target] = exit;
    return entries;
}

GArray *precision_of_stage(struct task *task, const struct guidance *guidance, uint32_t stage)
{
    const struct blocks *blocks = task->blocks;
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(struct site));
    g_array_set_clear_func(sites, release_site);
    for (guint index = 0; index < blocks->items->len; index++) {
        struct site site = {term_array_new(), g_array_new(FALSE, FALSE, sizeof(struct measure)),
                            term_array_new()};
        g_array_append_val(sites, site);
    }
    struct builder builder = {.task = task,
                              .terms = task->terms,
                              .blocks = blocks,
                              .guidance = guidance,
                              .stage = &stages[stage]};
    g_autofree const struct block_exit **entries = first_entries(blocks);
    bool is_new = false;
    for (uint32_t position = blocks->order->count; position-- > 1;) {
        uint32_t index = blocks->order->vertex[position];
        builder.block = index;
        builder.site = &g_array_index(sites, struct site, index);
        is_new |= build_site(&builder, blocks_at(blocks, index), entries[index], sites);
        budget_spend(&task->budget, 10 * (uint64_t)builder.site->measures->len);
    }
    term_map_release(&builder.places);
    term_map_release(&builder.scratch);
    if (!is_new)
        g_clear_pointer(&sites, g_array_unref);
    return sites;
}
