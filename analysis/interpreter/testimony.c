#include "analysis/interpreter/testimony.h"

#include "analysis/interpreter/message.h"

struct testimony {
    const struct interpreter *machine;
    GPtrArray *names, *lists; /* of strings, and of the GString that each stands for */
    bool *is_told;            /* for each of the caller's values */
    string_id access;         /* the source text of the latest one */
    string_id earlier;        /* the function that is called first */
    bool has_failed_allocation;
};

static void free_list(void *list)
{
    g_string_free(list, TRUE);
}

static void add_numbers(struct testimony *testimony, const char *prefix, string_id name,
                        const uint64_t *numbers, size_t count)
{
    g_autofree char *whole = g_strconcat(prefix, unit_string(testimony->machine->unit, name), NULL);
    guint index = testimony->names->len;
    if (!g_ptr_array_find_with_equal_func(testimony->names, whole, g_str_equal, &index)) {
        g_ptr_array_add(testimony->names, g_steal_pointer(&whole));
        g_ptr_array_add(testimony->lists, g_string_new(NULL));
    }
    GString *list = testimony->lists->pdata[index];
    for (size_t item = 0; item < count; item++)
        g_string_append_printf(list, "%s%" G_GINT64_FORMAT, list->len ? ", " : "",
                               (gint64)numbers[item]);
}

static void add_value(struct testimony *testimony, const struct caller_value *value)
{
    const struct unit *unit = testimony->machine->unit;
    string_id name = value->global ? unit_variable(unit, value->global)->name
                                   : unit_object(unit, value->object)->name;
    uint64_t size = value->global ? unit_type_of(unit, value->global)->size : value->size;
    for (uint64_t done = 0; value->bits && done < size; done += sizeof(uint64_t))
        add_numbers(testimony, name ? "__in_" : "__contents", name,
                    (uint64_t[]){value->address + done, MIN(size, sizeof(uint64_t)),
                                 value->is_pointer, (uint64_t)(value->bits >> 8 * done)},
                    4);
}

struct testimony *testimony_new(const struct interpreter *machine)
{
    struct testimony *testimony = g_new(struct testimony, 1);
    *testimony = (struct testimony){machine, g_ptr_array_new_with_free_func(g_free),
                                    g_ptr_array_new_with_free_func(free_list),
                                    .is_told = g_new0(bool, machine->caller->values->len + 1)};
    FOR_EACH(const struct caller_block, block, machine->caller->blocks)
        add_numbers(testimony, "__blocks", 0, (uint64_t[]){block->address, block->size}, 2);
    FOR_EACH(const struct caller_value, value, machine->caller->values)
        add_value(testimony, value);
    return testimony;
}

void testimony_finish(struct testimony *testimony, function_id entry, GArray *inputs)
{
    const struct unit *unit = testimony->machine->unit;
    const struct function *function = unit_function(unit, entry);
    for (guint index = 0; index < testimony->names->len; index++) {
        const char *name = testimony->names->pdata[index];
        if (g_str_equal(name, "__allocations") && !testimony->has_failed_allocation)
            continue;
        struct input input = {.place = {g_strdup(unit_string(unit, function->position.file)),
                                        function->position.line, function->position.column},
                              .function = g_strdup(unit_string(unit, function->name)),
                              .source = g_strdup(name),
                              .value = g_strdup(((GString *)testimony->lists->pdata[index])->str),
                              .is_uninitialised = true,
                              .is_memory = true};
        g_array_append_val(inputs, input);
    }
    g_ptr_array_unref(testimony->names);
    g_ptr_array_unref(testimony->lists);
    g_free(testimony->is_told);
    g_free(testimony);
}

void testimony_hear_earlier_call(struct testimony *testimony, function_id function)
{
    const struct function *record = unit_function(testimony->machine->unit, function);
    testimony->earlier = record->name;
    add_numbers(testimony, "__earlier_", record->name, (uint64_t[]){record->parameters.count}, 1);
}

static bool follows_call_through_pointer(const struct interpreter *machine)
{
    const struct operation *call = unit_operation(machine->unit, machine->previous_location);
    return call->opcode == OP_OUTSIDE && call->next == machine->location &&
           !unit_find_function(machine->unit, unit_string(machine->unit, call->text));
}

bool testimony_hear_choice(struct testimony *testimony, wide_bits bits, uint32_t line)
{
    const struct interpreter *machine = testimony->machine;
    const struct operation *operation = machine_operation(machine);
    bool is_pointer = unit_type_of(machine->unit, operation->result)->kind == TYPE_POINTER;
    if (operation->opcode != OP_HAVOC)
        return false;
    if (operation->detail == ORIGIN_FAILURE) {
        add_numbers(testimony, "__allocations", 0, (uint64_t[]){line, (uint64_t)bits}, 2);
        testimony->has_failed_allocation |= bits != 0;
    } else if (machine->depth == 1 && machine->next_harness) {
        if (unit_variable(machine->unit, operation->result)->storage == STORAGE_LOCAL)
            add_numbers(testimony, "__earlier_", testimony->earlier, (uint64_t[]){(uint64_t)bits},
                        1);
        return true;
    } else if (machine->depth == 1 && is_pointer && bits && operation->text) {
        add_numbers(testimony, "__argument_", operation->text, (uint64_t[]){(uint64_t)bits}, 1);
    } else if (machine->depth > 1 && follows_call_through_pointer(machine)) {
        add_numbers(testimony, "__answers", 0, (uint64_t[]){line, is_pointer, (uint64_t)bits}, 3);
        return true;
    }
    return false;
}

static bool *told_flag(struct testimony *testimony, const struct caller_value *value)
{
    const GArray *values = testimony->machine->caller->values;
    return &testimony->is_told[value - &g_array_index(values, struct caller_value, 0)];
}

/* Of a pointer, only its being null is worth telling. */
static char *tell_once(struct testimony *testimony, const struct caller_value *value,
                       string_id name, const struct type *type)
{
    bool *is_told = told_flag(testimony, value);
    if (*is_told || !name || (type->kind == TYPE_POINTER && value->bits))
        return NULL;
    *is_told = true;
    g_autofree char *number = message_number(type, value->bits & wide_mask(type->bits));
    return g_strdup_printf("'%s' is %s", unit_string(testimony->machine->unit, name), number);
}

static bool lies_at(const struct interpreter *machine, const struct caller_value *value,
                    struct value pointer)
{
    uint64_t start = value->object ? machine->memory.instances[value->object].address : 0;
    return !value->global && pointer.low == start + value->address;
}

char *testimony_hear_step(struct testimony *testimony)
{
    const struct interpreter *machine = testimony->machine;
    const struct unit *unit = machine->unit;
    const struct operation *operation = machine_operation(machine);
    const variable_id *operands = operation->operands;
    if (operation->opcode == OP_CHECK &&
        unit_check(unit, operation->detail)->kind == CHECK_DEREFERENCE)
        testimony->access = unit_check(unit, operation->detail)->subject;
    const struct type *type = unit_type_of(unit, operation->result);
    FOR_EACH(const struct caller_value, value, machine->caller->values) {
        if (value->global && (value->global == operands[0] || value->global == operands[1]))
            return tell_once(testimony, value, unit_variable(unit, value->global)->name,
                             unit_type_of(unit, value->global));
        if (value->global ? value->global == operation->result
                          : operation->opcode == OP_STORE &&
                                lies_at(machine, value, machine->values[operands[0]]))
            *told_flag(testimony, value) = true;
        if (operation->opcode == OP_LOAD && type->size == value->size &&
            lies_at(machine, value, machine->values[operands[0]])) {
            string_id access = testimony->access;
            testimony->access = 0;
            const struct object *object = unit_object(unit, value->object);
            return tell_once(testimony, value, object->size == type->size ? object->name : access,
                             type);
        }
    }
    return NULL;
}
