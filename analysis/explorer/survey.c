#include "analysis/explorer/survey.h"

#include "analysis/explorer/grammar.h"

struct survey {
    struct state *state;
    GArray *order;
    guint followed; /* the regions in `order` whose pointers have been met */
    bool *is_met;
};

/* A variable that is never read again, but which points to a live block. */
struct name {
    guint index;
    struct scalar value;
};

static void forget_dead_variables(struct search *search, struct state *state, GArray *names)
{
    const struct activation *stack = (const struct activation *)(void *)state->stack->data;
    for (guint depth = 0; depth < state->stack->len; depth++) {
        bool is_waiting = depth + 1 < state->stack->len;
        const uint8_t *needs =
            chart_needs(search->chart, stack[depth].function,
                        is_waiting ? stack[depth + 1].call : state->location, is_waiting);
        guint end = is_waiting ? stack[depth + 1].first_value : state->values->len;
        for (guint index = stack[depth].first_value; index < end; index++, needs++) {
            struct scalar *value = &g_array_index(state->values, struct scalar, index);
            if (!value->term || *needs == NEED_VALUE)
                continue;
            bool holds_block = *needs == NEED_NAME && search->chart->has_leak_checks &&
                               value->region >= chart_first_dynamic(search->chart) &&
                               state_region(state, value->region)->kind == REGION_LIVE;
            struct name name = {index, *value};
            if (holds_block)
                g_array_append_val(names, name);
            *value = plain(NO_TERM);
        }
    }
    search->ticks += 4 * state->stack->len + state->values->len / 4;
}

static void forget_dead_locals(struct state *state)
{
    for (guint index = state->locals->len; index--;) {
        if (state_region(state, g_array_index(state->locals, region_id, index))->kind ==
            REGION_LIVE)
            continue;
        g_array_remove_index(state->locals, index);
        FOR_EACH(struct activation, activation, state->stack)
            activation->first_local -= activation->first_local > index;
    }
}

static void meet(struct survey *survey, region_id id)
{
    if (survey->is_met[id])
        return;
    survey->is_met[id] = true;
    g_array_append_val(survey->order, id);
}

static void follow_pointers(struct search *search, struct survey *survey)
{
    while (survey->followed < survey->order->len) {
        region_id id = g_array_index(survey->order, region_id, survey->followed++);
        const struct region *region = state_region(survey->state, id);
        FOR_EACH_CELL(cell, region)
            meet(survey, cell->value.region);
        meet(survey, region->exit.region);
        meet(survey, region->parent);
        search->ticks += 3 + region->cell_count / 2;
    }
}

static struct survey survey_begin(struct state *state)
{
    struct survey survey = {
        .state = state,
        .order = g_array_sized_new(FALSE, FALSE, sizeof(region_id), state->regions->len),
        .is_met = g_new0(bool, state->regions->len)};
    for (region_id id = 0; id < FIRST_STATIC_REGION; id++)
        survey.is_met[id] = true;
    return survey;
}

static void meet_values(struct survey *survey, guint first)
{
    const GArray *values = survey->state->values;
    for (guint index = first; index < values->len; index++)
        meet(survey, g_array_index(values, struct scalar, index).region);
}

static void lose_block(struct search *search, struct state *state, const struct object *site)
{
    if (site->leak_check)
        search_suspect(search, state, site->leak_check, TERM_TRUE);
    if (!state->unfreed)
        state->unfreed = site->cleanup_check;
    else if (site->cleanup_check && site->cleanup_check != state->unfreed)
        search_suspect(search, state, site->cleanup_check, TERM_TRUE);
}

static void fail_cleanup(struct search *search, struct state *state, const struct object *site)
{
    if (site->cleanup_check)
        search_suspect(search, state, site->cleanup_check, TERM_TRUE);
}

static void doubt_block(struct search *search, struct state *state, const struct object *site)
{
    (void)state;
    search_doubt(search, site->leak_check);
    search_doubt(search, site->cleanup_check);
}

/* Visits the sites of the live blocks that the region stands for. */
static void visit_sites(struct search *search, struct state *state, region_id id,
                        void (*visit)(struct search *, struct state *, const struct object *))
{
    const struct region *region = state_region(state, id);
    if (!region || region->is_escaped)
        return;
    if (region->kind == REGION_LIVE)
        visit(search, state, search_site(search, region));
    if (region->kind == REGION_SUMMARY)
        FOR_EACH(const struct rule, rule, grammar_rules(search->grammars, region->grammar))
            visit(search, state, unit_object(search->unit, rule->body->site));
}

static void drop_lost_regions(struct search *search, struct survey *survey)
{
    struct state *state = survey->state;
    region_id first = chart_first_dynamic(search->chart);
    for (region_id id = first; id < state->regions->len; id++)
        if (!survey->is_met[id])
            visit_sites(search, state, id, lose_block);
    /* A number may yet turn back into a pointer to a region that has an address, and a summary may
or may not point to its shared region. Neither prevents a leak, but both keep the region. */
    for (region_id id = first; id < state->regions->len; id++) {
        const struct region *region = state_region(state, id);
        if (region && region->address && region->kind == REGION_LIVE)
            meet(survey, id);
    }
    follow_pointers(search, survey);
    for (guint next = 0; next < survey->order->len; next++) {
        meet(survey, state_region(state, g_array_index(survey->order, region_id, next))->shared);
        follow_pointers(search, survey);
    }
    for (region_id id = first; id < state->regions->len; id++) {
        const struct region *region = state_region(state, id);
        if (region && !survey->is_met[id])
            state_drop_region(state, id);
        else if (region && !survey->is_met[region->last])
            state_change(state, id)->last = NO_REGION;
    }
    while (!state_region(state, state->regions->len - 1))
        g_array_set_size(state->regions, state->regions->len - 1);
    state->first_vacancy = MIN(state->first_vacancy, state->regions->len);
}

/* A coarse search keeps a name only while nothing else leads to its block. */
static void restore_names(struct search *search, struct survey *survey, const GArray *names)
{
    bool keeps_all = !search->precision || search->precision->keeps_names;
    FOR_EACH(const struct name, name, names) {
        if (survey->is_met[name->value.region] && !keeps_all)
            continue;
        g_array_index(survey->state->values, struct scalar, name->index) = name->value;
        meet(survey, name->value.region);
        follow_pointers(search, survey);
    }
}

GArray *survey_state(struct search *search, struct state *state)
{
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(struct name));
    forget_dead_variables(search, state, names);
    forget_dead_locals(state);
    struct survey survey = survey_begin(state);
    for (region_id id = FIRST_STATIC_REGION; id < chart_first_dynamic(search->chart); id++)
        meet(&survey, id);
    FOR_EACH(region_id, id, state->locals)
        meet(&survey, *id);
    meet_values(&survey, 0);
    follow_pointers(search, &survey);
    restore_names(search, &survey, names);
    drop_lost_regions(search, &survey);
    g_free(survey.is_met);
    search->ticks += 20 + state->regions->len + state->values->len / 4;
    return survey.order;
}

/* A later call may lose a block that this one leaves in a global, and to that call the block would
   be foreign. */
static void doubt_kept_blocks(struct search *search, struct state *state)
{
    struct survey survey = survey_begin(state);
    meet_values(&survey, search->chart->globals->len);
    follow_pointers(search, &survey);
    for (region_id id = chart_first_dynamic(search->chart); id < state->regions->len; id++)
        if (!survey.is_met[id])
            visit_sites(search, state, id, doubt_block);
    g_free(survey.is_met);
    g_array_unref(survey.order);
}

void survey_leaks(struct search *search, struct state *state, enum ending ending)
{
    if (!search->chart->has_leak_checks)
        return;
    g_array_unref(survey_state(search, state));
    if (ending == ENDING_PAUSE && state->has_foreign)
        doubt_kept_blocks(search, state);
    if (ending != ENDING_EXIT)
        return;
    if (state->unfreed)
        search_suspect(search, state, state->unfreed, TERM_TRUE);
    for (region_id id = chart_first_dynamic(search->chart); id < state->regions->len; id++)
        visit_sites(search, state, id, fail_cleanup);
}
