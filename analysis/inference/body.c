#include "analysis/inference/body.h"

#include "analysis/cfa/flow.h"
#include "analysis/cfa/liveness.h"
#include "analysis/model/order.h"

static uint32_t lookup(GHashTable *table, uint32_t key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, GUINT_TO_POINTER(key)));
}

static void raise_by(GHashTable *table, uint32_t key, uint32_t amount)
{
    if (key)
        g_hash_table_insert(table, GUINT_TO_POINTER(key),
                            GUINT_TO_POINTER(lookup(table, key) + amount));
}

/* In reverse postorder, after a blank one. `starts` maps the first location of each to its index.
 */
static GArray *cut(const struct unit *unit, const GArray *locations, GHashTable *starts)
{
    g_autoptr(GHashTable) arrivals = g_hash_table_new(NULL, NULL);
    raise_by(arrivals, g_array_index(locations, location_id, 0), 2);
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(unit, *location);
        raise_by(arrivals, operation->next, operation->opcode == OP_BRANCH ? 2 : 1);
        raise_by(arrivals, operation->otherwise, 2);
    }
    GArray *stretches = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct stretch)), 1);
    FOR_EACH(location_id, location, locations) {
        if (lookup(arrivals, *location) == 1)
            continue;
        struct stretch stretch = {.first = *location, .last = *location};
        while (lookup(arrivals, unit_operation(unit, stretch.last)->next) == 1)
            stretch.last = unit_operation(unit, stretch.last)->next;
        raise_by(starts, *location, stretches->len);
        g_array_append_val(stretches, stretch);
    }
    return stretches;
}

static GArray *arrange(const struct unit *unit, const GArray *locations)
{
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) found = cut(unit, locations, starts);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge));
    g_array_append_val(edges, ((struct graph_edge){0, 1}));
    FOR_EACH_ID(index, found) {
        struct stretch *stretch = &g_array_index(found, struct stretch, index);
        stretch->next = lookup(starts, unit_operation(unit, stretch->last)->next);
        stretch->otherwise = lookup(starts, unit_operation(unit, stretch->last)->otherwise);
        if (stretch->next)
            g_array_append_val(edges, ((struct graph_edge){index, stretch->next}));
        if (stretch->otherwise)
            g_array_append_val(edges, ((struct graph_edge){index, stretch->otherwise}));
    }
    struct order *order = order_new(found->len, edges);
    GArray *stretches = g_array_new(FALSE, TRUE, sizeof(struct stretch));
    for (uint32_t position = 0; position < order->count; position++) {
        struct stretch stretch = g_array_index(found, struct stretch, order->vertex[position]);
        stretch.next = order->position[stretch.next];
        stretch.otherwise = order->position[stretch.otherwise];
        stretch.loop_end = order->end[position];
        g_array_append_val(stretches, stretch);
    }
    order_free(order);
    return stretches;
}

static void count_assignments(const struct unit *unit, const struct body *body, uint32_t first,
                              uint32_t end, GHashTable *counts)
{
    for (uint32_t position = first; position < end; position++) {
        const struct stretch *stretch = body_stretch(body, position);
        for (location_id location = stretch->first;;
             location = unit_operation(unit, location)->next) {
            raise_by(counts, unit_operation(unit, location)->result, 1);
            if (location == stretch->last)
                break;
        }
    }
}

static void find_changed(const struct unit *unit, struct body *body, uint32_t head)
{
    struct stretch *stretch = body_stretch(body, head);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    count_assignments(unit, body, head, stretch->loop_end, counts);
    stretch->changed = g_array_new(FALSE, FALSE, sizeof(bool));
    FOR_EACH(variable_id, variable, stretch->live)
        g_array_append_val(stretch->changed, (bool){lookup(counts, *variable)});
}

static void find_live(const struct unit *unit, function_id function, struct body *body)
{
    struct liveness *liveness = liveness_new(unit, function);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    count_assignments(unit, body, 1, body->stretches->len, counts);
    body->inputs = liveness_list(liveness, body_stretch(body, 1)->first);
    FOR_EACH(variable_id, variable, body->inputs)
        raise_by(counts, *variable, 1);
    /* Past a side entry, even a variable with one assignment can be carried round a loop. */
    FOR_EACH_ID(position, body->stretches) {
        struct stretch *stretch = body_stretch(body, position);
        stretch->live = liveness_list(liveness, stretch->first);
        for (guint slot = 0; stretch->has_side_entry && slot < stretch->live->len; slot++)
            raise_by(counts, g_array_index(stretch->live, variable_id, slot), 1);
    }
    FOR_EACH_ID(position, body->stretches) {
        struct stretch *stretch = body_stretch(body, position);
        guint kept = 0;
        FOR_EACH(variable_id, variable, stretch->live)
            if (lookup(counts, *variable) > 1)
                g_array_index(stretch->live, variable_id, kept++) = *variable;
        g_array_set_size(stretch->live, kept);
        if (stretch->loop_end)
            find_changed(unit, body, position);
    }
    liveness_free(liveness);
}

static void note_side_entries(struct body *body, uint32_t source, uint32_t target)
{
    for (uint32_t head = body_stretch(body, target)->enclosing; head > source;
         head = body_stretch(body, head)->enclosing)
        body_stretch(body, head)->has_side_entry = true;
}

static void inspect_loops(struct body *body)
{
    FOR_EACH_ID(position, body->stretches)
        for (uint32_t inner = position + 1; inner < body_stretch(body, position)->loop_end; inner++)
            body_stretch(body, inner)->enclosing = position;
    FOR_EACH_ID(position, body->stretches) {
        const struct stretch *stretch = body_stretch(body, position);
        body->has_loop |= stretch->loop_end != 0;
        note_side_entries(body, position, stretch->next);
        note_side_entries(body, position, stretch->otherwise);
    }
}

struct body *body_new(const struct unit *unit, function_id function)
{
    g_autoptr(GArray) locations = flow_locations(unit, function);
    struct body *body = g_new(struct body, 1);
    *body = (struct body){.stretches = arrange(unit, locations), .size = locations->len};
    inspect_loops(body);
    find_live(unit, function, body);
    return body;
}

void body_free(struct body *body)
{
    FOR_EACH(struct stretch, stretch, body->stretches) {
        g_clear_pointer(&stretch->live, g_array_unref);
        g_clear_pointer(&stretch->changed, g_array_unref);
    }
    g_array_unref(body->stretches);
    g_array_unref(body->inputs);
    g_free(body);
}
