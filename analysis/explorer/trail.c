#include "analysis/explorer/trail.h"

#include "analysis/explorer/guard.h"

enum {
    MOST_CHOSEN_BYTES = 1 << 20
};

struct trail {
    GArray *events; /* the first is the root, and means nothing */
};

struct trail *trail_new(void)
{
    struct trail *trail = g_new(struct trail, 1);
    trail->events = g_array_new(FALSE, TRUE, sizeof(struct trail_event));
    g_array_set_size(trail->events, 1);
    return trail;
}

void trail_free(struct trail *trail)
{
    g_array_unref(trail->events);
    g_free(trail);
}

void trail_add(struct search *search, struct state *state, struct trail_event event)
{
    if (!search->trail)
        return;
    event.earlier = state->trail;
    state->trail = search->trail->events->len;
    g_array_append_val(search->trail->events, event);
    search->bytes += sizeof event;
}

/* The events on the way to the state, earliest first. */
static GArray *history(const struct trail *trail, const struct state *state)
{
    const struct trail_event *all = (const struct trail_event *)(void *)trail->events->data;
    guint count = 0;
    for (uint32_t index = state->trail; index; index = all[index].earlier)
        count++;
    GArray *events = g_array_new(FALSE, FALSE, sizeof *all);
    g_array_set_size(events, count);
    for (uint32_t index = state->trail; index; index = all[index].earlier)
        g_array_index(events, struct trail_event, --count) = all[index];
    return events;
}

static void add_choice(struct scenario *scenario, location_id location, wide_bits value)
{
    struct choice choice = {value, location};
    g_array_append_val(scenario->choices, choice);
}

static void add_byte(struct scenario *scenario, uint32_t serial, uint64_t offset, wide_bits value)
{
    struct initial_byte byte = {offset, serial, (uint8_t)value};
    g_array_append_val(scenario->initial_bytes, byte);
}

static void add_array(struct solver *solver, const struct trail_event *event,
                      struct scenario *scenario)
{
    g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(struct array_element));
    solver_elements(solver, event->term, elements);
    if (event->kind == TRAIL_INITIAL_BYTES) {
        FOR_EACH(struct array_element, element, elements)
            add_byte(scenario, event->place, (uint64_t)element->index, element->value);
        return;
    }
    guint first = scenario->choices->len;
    wide_bits count = solver_value(solver, event->count);
    count = MIN(count, MOST_CHOSEN_BYTES);
    for (uint32_t index = 0; index < count; index++)
        add_choice(scenario, event->place, 0);
    FOR_EACH(struct array_element, element, elements)
        if (element->index < count)
            g_array_index(scenario->choices, struct choice, first + (guint)element->index).value =
                element->value;
}

static void add_event(struct search *search, struct solver *solver, const struct trail_event *event,
                      struct scenario *scenario)
{
    if (event->kind == TRAIL_CHOICE) {
        add_choice(scenario, event->place, solver_value(solver, event->term));
    } else if (event->kind == TRAIL_INITIAL_VALUE) {
        wide_bits value = solver_value(solver, event->term);
        for (uint32_t byte = 0; byte < term_width(search->terms, event->term) / 8; byte++)
            add_byte(scenario, event->place, event->offset + byte, value >> 8 * byte);
    } else if (event->kind != TRAIL_GUARD) {
        add_array(solver, event, scenario);
    }
}

struct scenario *trail_scenario(struct search *search, const struct state *state, term_id condition)
{
    g_autoptr(GArray) events = history(search->trail, state);
    g_autoptr(GArray) conjuncts = term_array_new();
    FOR_EACH(struct trail_event, event, events)
        if (event->kind == TRAIL_GUARD)
            term_array_add(conjuncts, event->term);
    term_array_add(conjuncts, condition);
    struct solver *solver = guard_solve(search, conjuncts);
    if (!solver)
        return NULL;
    struct scenario *scenario = scenario_new(search->task->harness);
    FOR_EACH(struct trail_event, event, events)
        add_event(search, solver, event, scenario);
    search->ticks += 10 * (uint64_t)events->len;
    return scenario;
}
