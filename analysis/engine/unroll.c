#include "analysis/engine/unroll.h"

enum {
    MOST_CHOSEN_BYTES = 1 << 20
};

struct occurrence {
    term_id guard;
    struct input_event event;
};

struct unrolling {
    struct terms *terms;
    const struct blocks *blocks;
    struct term_map values;
    GArray *occurrences;
    term_id liberty;
};

struct unrolling *unrolling_new(struct terms *terms, const struct blocks *blocks)
{
    struct unrolling *unrolling = g_new(struct unrolling, 1);
    *unrolling =
        (struct unrolling){.terms = terms,
                           .blocks = blocks,
                           .occurrences = g_array_new(FALSE, FALSE, sizeof(struct occurrence)),
                           .liberty = TERM_FALSE};
    return unrolling;
}

void unrolling_free(struct unrolling *unrolling)
{
    if (!unrolling)
        return;
    term_map_release(&unrolling->values);
    g_array_unref(unrolling->occurrences);
    g_free(unrolling);
}

term_id unrolling_instantiate(struct unrolling *unrolling, term_id term)
{
    return term ? term_substitute(unrolling->terms, term, &unrolling->values) : NO_TERM;
}

static void note_passage(struct unrolling *unrolling, const struct passage *passage,
                         term_id reached)
{
    term_id guard =
        term_and(unrolling->terms, reached, unrolling_instantiate(unrolling, passage->guard));
    if (guard == TERM_FALSE)
        return;
    FOR_EACH(struct input_event, event, passage->events) {
        struct occurrence occurrence = {guard, *event};
        occurrence.event.input = unrolling_instantiate(unrolling, event->input);
        occurrence.event.count = unrolling_instantiate(unrolling, event->count);
        g_array_append_val(unrolling->occurrences, occurrence);
    }
}

void unrolling_enter(struct unrolling *unrolling, uint32_t index, term_id reached,
                     const term_id *values)
{
    struct terms *terms = unrolling->terms;
    const struct block *block = blocks_at(unrolling->blocks, index);
    const GArray *live = model_node(unrolling->blocks->model, block->node)->live;
    term_map_clear(&unrolling->values);
    for (guint position = 0; values && position < live->len; position++)
        term_map_set(&unrolling->values, term_array_at(live, position), values[position]);
    FOR_EACH(term_id, input, block->inputs)
        term_map_set(&unrolling->values, *input, term_variable_like(terms, *input));
    FOR_EACH(struct passage, passage, block->passages)
        note_passage(unrolling, passage, reached);
    unrolling->liberty =
        term_or(terms, unrolling->liberty,
                term_and(terms, reached, unrolling_instantiate(unrolling, block->liberty)));
    terms->steps += 8 + live->len / 4;
}

term_id *unrolling_exit_values(struct unrolling *unrolling, const struct block_exit *exit)
{
    term_id *values = g_new(term_id, exit->assignments->len + 1);
    for (guint index = 0; index < exit->assignments->len; index++)
        values[index] = unrolling_instantiate(
            unrolling, g_array_index(exit->assignments, struct assignment, index).value);
    return values;
}

term_id unrolling_liberty(const struct unrolling *unrolling)
{
    return unrolling->liberty;
}

static void add_bytes(struct scenario *scenario, struct initial_byte first, wide_bits value,
                      uint32_t width)
{
    for (uint32_t bit = 0; bit < width; bit += 8, first.offset++) {
        first.value = (uint8_t)(value >> bit);
        if (first.value)
            g_array_append_val(scenario->initial_bytes, first);
    }
}

static void add_contents(const struct terms *terms, struct solver *solver,
                         const struct input_event *event, uint32_t allocation,
                         struct scenario *scenario)
{
    uint32_t width = term_width(terms, event->input);
    if (!term_is_array(terms, event->input)) {
        add_bytes(scenario, (struct initial_byte){event->offset, allocation, 0},
                  solver_value(solver, event->input), width);
        return;
    }
    g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(struct array_element));
    solver_elements(solver, event->input, elements);
    FOR_EACH(struct array_element, element, elements)
        add_bytes(scenario, (struct initial_byte){(uint64_t)element->index, allocation, 0},
                  element->value, width);
}

static void add_chosen_bytes(struct solver *solver, const struct input_event *event,
                             struct scenario *scenario)
{
    guint first = scenario->choices->len;
    wide_bits count = MIN(solver_value(solver, event->count), MOST_CHOSEN_BYTES);
    for (wide_bits index = 0; index < count; index++)
        g_array_append_val(scenario->choices, ((struct choice){0, event->location}));
    g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(struct array_element));
    solver_elements(solver, event->input, elements);
    FOR_EACH(struct array_element, element, elements)
        if (element->index < count)
            g_array_index(scenario->choices, struct choice, first + (guint)element->index).value =
                element->value;
}

struct scenario *unrolling_scenario(struct unrolling *unrolling, struct solver *solver,
                                    function_id harness)
{
    struct scenario *scenario = scenario_new(harness);
    uint32_t allocations = 0;
    FOR_EACH(struct occurrence, occurrence, unrolling->occurrences) {
        const struct input_event *event = &occurrence->event;
        if (!solver_value(solver, occurrence->guard))
            continue;
        if (event->kind == INPUT_CHOICE)
            g_array_append_val(
                scenario->choices,
                ((struct choice){solver_value(solver, event->input), event->location}));
        else if (event->kind == INPUT_BYTES)
            add_chosen_bytes(solver, event, scenario);
        else if (event->kind == INPUT_ALLOCATION)
            allocations++;
        else
            add_contents(unrolling->terms, solver, event, allocations - 1, scenario);
    }
    return scenario;
}
