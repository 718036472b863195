/* Watches operands whose order C leaves open. When none writes what another touches, every order
   gives this run. Otherwise the expression is noted as unordered and the run starts again, to go
   through the code that makes its effects unmodelled.

   A clock ticks between operands, and each place has the time of a write and of a read. */
#include "analysis/interpreter/order.h"

enum {
    LARGEST_WATCHED_BLOCK = 1 << 16,
    STEPS_PER_PLACE = 2
};

/* An expression that is being evaluated. Its finished operands ran from `start` until `current`. */
struct expression {
    uint64_t start, current;
    string_id text;
    uint32_t depth;
};

struct place_times {
    uint64_t key;
    uint64_t written, read;
};

struct order_watch {
    GArray *open; /* of struct expression, the innermost last */
    GHashTable *places;
    GHashTable *unordered; /* a set of expressions' texts */
    uint64_t clock;
};

struct order_watch *order_watch_new(void)
{
    struct order_watch *watch = g_new0(struct order_watch, 1);
    watch->open = g_array_new(FALSE, FALSE, sizeof(struct expression));
    watch->places = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    watch->unordered = g_hash_table_new(NULL, NULL);
    return watch;
}

void order_watch_free(struct order_watch *watch)
{
    g_array_unref(watch->open);
    g_hash_table_unref(watch->places);
    g_hash_table_unref(watch->unordered);
    g_free(watch);
}

void order_stop_watching(struct interpreter *machine)
{
    if (!machine->is_watching)
        return;
    machine->is_watching = false;
    g_array_set_size(machine->order->open, 0);
    g_hash_table_remove_all(machine->order->places);
}

void order_give_up(struct interpreter *machine)
{
    FOR_EACH(struct expression, expression, machine->order->open)
        g_hash_table_add(machine->order->unordered, GUINT_TO_POINTER(expression->text));
    machine->must_restart = true;
    machine_end(machine, RUN_EXHAUSTED, 0, 0);
}

/* Whether a finished operand was running at that time. `depth`, unless 0, admits only the
   expressions of that frame. */
static bool is_in_other_operand(const struct order_watch *watch, uint64_t time, uint32_t depth)
{
    FOR_EACH(struct expression, expression, watch->open)
        if (expression->start <= time && time < expression->current)
            return !depth || expression->depth == depth;
    return false;
}

/* Two places with one key only cost precision. */
static void touch(struct interpreter *machine, uint64_t key, bool writes, uint32_t depth)
{
    struct order_watch *watch = machine->order;
    struct place_times *place = g_hash_table_lookup(watch->places, &key);
    if (!place) {
        place = g_new0(struct place_times, 1);
        place->key = key;
        g_hash_table_add(watch->places, place);
    }
    bool was_read = is_in_other_operand(watch, place->read, depth);
    if (is_in_other_operand(watch, place->written, depth) || (writes && was_read))
        order_give_up(machine);
    if (writes)
        place->written = watch->clock;
    else if (!was_read)
        place->read = watch->clock;
}

static void touch_variable(struct interpreter *machine, variable_id id, bool writes)
{
    const struct variable *variable = unit_variable(machine->unit, id);
    if (variable->storage == STORAGE_GLOBAL)
        touch(machine, ~(uint64_t)id, writes, 0);
    else if (variable->storage == STORAGE_LOCAL && variable->name)
        touch(machine, ~((uint64_t)machine->depth << 32 | id), writes, machine->depth);
}

/* The byte just before an instance stands for its being alive. */
static void touch_lifetime(struct interpreter *machine, struct value pointer, bool writes)
{
    if (pointer.instance)
        touch(machine, machine->memory.instances[pointer.instance].address - 1, writes, 0);
}

static void touch_bytes(struct interpreter *machine, struct value pointer, uint64_t size,
                        bool writes)
{
    if (size > LARGEST_WATCHED_BLOCK || pointer.taint)
        order_give_up(machine);
    touch_lifetime(machine, pointer, false);
    for (uint64_t index = 0; index < size && !machine->is_over;
         index++, machine->steps += STEPS_PER_PLACE)
        touch(machine, pointer.low + index, writes, 0);
}

static void touch_memory(struct interpreter *machine, const struct operation *operation)
{
    struct value first = machine->values[operation->operands[0]];
    struct value second = machine->values[operation->operands[1]];
    uint64_t third = machine->values[operation->operands[2]].low;
    switch (operation->opcode) {
    case OP_LOAD:
        touch_bytes(machine, first, unit_type_of(machine->unit, operation->result)->size, false);
        break;
    case OP_STORE:
        touch_bytes(machine, first, unit_type_of(machine->unit, operation->operands[1])->size,
                    true);
        break;
    case OP_COPY:
    case OP_FILL:
        touch_bytes(machine, first, third, true);
        if (operation->opcode == OP_COPY)
            touch_bytes(machine, second, third, false);
        break;
    case OP_SCRAMBLE:
    case OP_INITIALISED:
        touch_bytes(machine, first, second.low, operation->opcode == OP_SCRAMBLE);
        break;
    case OP_RELEASE ... OP_FREEABLE:
    case OP_REMAINING:
        touch_lifetime(machine, first, operation->opcode == OP_RELEASE);
        break;
    case OP_OUTSIDE:
    case OP_UNMODELLED:
        order_give_up(machine);
        break;
    default:
        break;
    }
}

void order_watch_step(struct interpreter *machine, const struct operation *operation)
{
    for (int index = 0; index < 3; index++)
        touch_variable(machine, operation->operands[index], false);
    if (operation->opcode == OP_CALL)
        for (uint32_t index = 0; index < operation->arguments.count; index++)
            touch_variable(machine, unit_list_item(machine->unit, operation->arguments, index),
                           false);
    touch_variable(machine, operation->result, true);
    touch_memory(machine, operation);
}

bool order_pass_mark(struct interpreter *machine, const struct operation *mark)
{
    struct order_watch *watch = machine->order;
    GArray *open = watch->open;
    if (g_hash_table_contains(watch->unordered, GUINT_TO_POINTER(mark->text)))
        return true;
    watch->clock++;
    if (mark->detail == ORIGIN_BEFORE_OPERANDS) {
        struct expression fresh = {watch->clock, watch->clock, mark->text, machine->depth};
        g_array_append_val(open, fresh);
        machine->is_watching = true;
        return false;
    }
    struct expression *innermost =
        open->len ? &g_array_index(open, struct expression, open->len - 1) : NULL;
    if (!innermost || innermost->text != mark->text || innermost->depth != machine->depth) {
        /* A jump has left an operand. */
        g_hash_table_add(watch->unordered, GUINT_TO_POINTER(mark->text));
        order_give_up(machine);
    } else if (mark->detail == ORIGIN_BETWEEN_OPERANDS) {
        innermost->current = watch->clock;
    } else if (open->len > 1) {
        g_array_set_size(open, open->len - 1);
    } else {
        order_stop_watching(machine);
    }
    return false;
}
