/* A function without a body may never return, and `if (!x) fatal(); return 1 / x;` relies on that.
   So a run depends on the outside when it made such a call on a detour: at a place that other
   paths to the run's end avoid. A call is no detour when it dominates that end, or when every
   round of a loop that dominates the end makes it. Dominators are by Cooper, Harvey and Kennedy. */
#include "analysis/cfa/flow.h"
#include "analysis/interpreter/machine.h"

#define NO_PLACE G_MAXUINT32

/* Places are ranks in reverse postorder. One more, the last, follows every return. */
struct dominance {
    GHashTable *places;
    uint32_t exit;
    uint32_t *dominator;
    uint32_t *latch; /* for a loop's head, what dominates all the edges back to it */
    GHashTable *is_detour_to_exit;
};

static uint32_t place_of(const struct dominance *dominance, location_id location)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(dominance->places, GUINT_TO_POINTER(location)));
}

static uint32_t common_dominator(const struct dominance *dominance, uint32_t first, uint32_t second)
{
    if (first == NO_PLACE)
        return second;
    while (first != second) {
        if (first > second)
            first = dominance->dominator[first];
        else
            second = dominance->dominator[second];
    }
    return first;
}

static bool follow_edge(struct dominance *dominance, uint32_t from, uint32_t to)
{
    if (to <= from)
        dominance->latch[to] = common_dominator(dominance, dominance->latch[to], from);
    uint32_t before = dominance->dominator[to];
    dominance->dominator[to] = common_dominator(dominance, before, from);
    return dominance->dominator[to] != before;
}

static bool refine(struct dominance *dominance, const struct unit *unit, const GArray *order)
{
    bool has_changed = false;
    for (uint32_t place = 0; place <= order->len; place++)
        dominance->latch[place] = NO_PLACE;
    for (uint32_t place = 0; place < order->len; place++) {
        const struct operation *operation =
            unit_operation(unit, g_array_index(order, location_id, place));
        if (operation->opcode == OP_RETURN)
            has_changed |= follow_edge(dominance, place, dominance->exit);
        if (operation->next)
            has_changed |= follow_edge(dominance, place, place_of(dominance, operation->next));
        if (operation->otherwise)
            has_changed |= follow_edge(dominance, place, place_of(dominance, operation->otherwise));
    }
    return has_changed;
}

static struct dominance *dominance_of(struct interpreter *machine, function_id function)
{
    if (machine->routines[function].dominance)
        return machine->routines[function].dominance;
    g_autoptr(GArray) order = flow_locations(machine->unit, function);
    struct dominance *dominance = g_new(struct dominance, 1);
    *dominance = (struct dominance){g_hash_table_new(NULL, NULL), order->len,
                                    g_new(uint32_t, order->len + 1),
                                    g_new(uint32_t, order->len + 1), g_hash_table_new(NULL, NULL)};
    dominance->dominator[0] = 0;
    for (uint32_t place = 0; place < order->len; place++) {
        g_hash_table_insert(dominance->places,
                            GUINT_TO_POINTER(g_array_index(order, location_id, place)),
                            GUINT_TO_POINTER(place));
        dominance->dominator[place + 1] = NO_PLACE;
    }
    while (refine(dominance, machine->unit, order))
        continue;
    machine->routines[function].dominance = dominance;
    return dominance;
}

void detours_free(struct dominance *dominance)
{
    if (!dominance)
        return;
    g_hash_table_unref(dominance->places);
    g_hash_table_unref(dominance->is_detour_to_exit);
    g_free(dominance->dominator);
    g_free(dominance->latch);
    g_free(dominance);
}

static bool is_detour(const struct dominance *dominance, location_id call, uint32_t end)
{
    uint32_t place = place_of(dominance, call);
    uint32_t fork = common_dominator(dominance, place, end);
    if (fork == place)
        return false;
    for (uint32_t head = fork;; head = dominance->dominator[head]) {
        uint32_t latch = dominance->latch[head];
        if (latch != NO_PLACE && common_dominator(dominance, place, latch) == place)
            return false;
        if (!head)
            return true;
    }
}

void detours_note_call(struct interpreter *machine, location_id location)
{
    GArray *calls = machine->outside_calls;
    if (machine->path & TAINT_OUTSIDE)
        return;
    for (guint index = machine_frame(machine)->first_outside_call; index < calls->len; index++)
        if (g_array_index(calls, location_id, index) == location)
            return;
    g_array_append_val(calls, location);
}

static bool is_detour_to_exit(struct dominance *dominance, location_id call)
{
    gpointer key = GUINT_TO_POINTER(call), known;
    if (!g_hash_table_lookup_extended(dominance->is_detour_to_exit, key, NULL, &known)) {
        known = GUINT_TO_POINTER(is_detour(dominance, call, dominance->exit));
        g_hash_table_insert(dominance->is_detour_to_exit, key, known);
    }
    return known;
}

bool detours_leave_frame(struct interpreter *machine)
{
    const struct frame *frame = machine_frame(machine);
    struct dominance *dominance = dominance_of(machine, frame->function);
    GArray *calls = machine->outside_calls;
    for (guint index = frame->first_outside_call; index < calls->len; index++) {
        location_id call = g_array_index(calls, location_id, index);
        if (is_detour_to_exit(dominance, call))
            machine->path = taint_join(machine->path, TAINT_OUTSIDE | call);
    }
    g_array_set_size(calls, frame->first_outside_call);
    return !(machine->path & TAINT_OUTSIDE);
}

taint detours_taint(struct interpreter *machine)
{
    guint index = machine->outside_calls->len;
    for (uint32_t frame = machine->depth; index && frame--;) {
        for (; index > machine->frames[frame].first_outside_call; index--) {
            const struct dominance *dominance =
                dominance_of(machine, machine->frames[frame].function);
            location_id call = g_array_index(machine->outside_calls, location_id, index - 1);
            uint32_t end = place_of(dominance, machine_frame_location(machine, frame));
            if (is_detour(dominance, call, end))
                return TAINT_OUTSIDE | call;
        }
    }
    return 0;
}
