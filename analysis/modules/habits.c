#include "analysis/modules/habits.h"

#include "analysis/cfa/flow.h"
#include "analysis/modules/cells.h"

enum {
    LONGEST_CHAIN = 16
};

struct habits *habits_new(const struct unit *unit)
{
    struct habits *habits = g_new(struct habits, 1);
    *habits = (struct habits){unit,
                              g_new0(struct habit, unit->functions->len),
                              g_new0(location_id, unit->variables->len),
                              g_new0(location_id, unit->operations->len),
                              g_new0(location_id, unit->functions->len),
                              g_new0(location_id, unit->operations->len),
                              g_new0(uint8_t, unit->variables->len)};
    return habits;
}

void habits_free(struct habits *habits)
{
    FOR_EACH_ID(function, habits->unit->functions)
        g_clear_pointer(&habits->of_function[function].locations, g_array_unref);
    void *blocks[] = {habits->of_function,
                      habits->first_assignment,
                      habits->next_assignment,
                      habits->first_call,
                      habits->next_call,
                      habits->parameter_number,
                      habits};
    for (size_t index = 0; index < G_N_ELEMENTS(blocks); index++)
        g_free(blocks[index]);
}

struct anchor anchor_of(const struct habits *habits, variable_id pointer)
{
    const struct unit *unit = habits->unit;
    uint64_t offset = 0;
    for (int link = 0; link < LONGEST_CHAIN; link++) {
        const struct variable *variable = unit_variable(unit, pointer);
        if (variable->storage == STORAGE_CONSTANT)
            return (struct anchor){is_private_object(unit_object(unit, variable->value_object))
                                       ? ANCHOR_STATIC
                                       : ANCHOR_FOREIGN,
                                   variable->value_object, offset + variable->value_low};
        if (variable->holds_address_of)
            return (struct anchor){ANCHOR_LOCAL, variable->holds_address_of, offset};
        if (habits->parameter_number[pointer])
            return (struct anchor){ANCHOR_PARAMETER, habits->parameter_number[pointer] - 1U,
                                   offset};
        /* The latest assignment stands for all. */
        const struct operation *source = unit_operation(unit, habits->first_assignment[pointer]);
        if (variable->storage == STORAGE_GLOBAL ||
            (source->opcode != OP_POINTER_ADD && source->opcode != OP_CONVERT))
            break;
        if (unit_variable(unit, source->operands[1])->storage == STORAGE_CONSTANT)
            offset += unit_variable(unit, source->operands[1])->value_low;
        pointer = source->operands[0];
    }
    return (struct anchor){ANCHOR_UNKNOWN, 0, offset};
}

static void add_use(struct field_use *use, struct field_use added)
{
    use->needed |= added.needed & ~use->written;
    use->written |= added.written;
}

static uint64_t moved(uint64_t members, uint64_t offset)
{
    uint64_t amount = offset / 4 % 64;
    return amount ? members << amount | members >> (64 - amount) : members;
}

/* `use` counts from where the pointer points. */
static void use_through(const struct habits *habits, struct habit *habit, variable_id pointer,
                        struct field_use use)
{
    if (!use.written && !use.needed)
        return;
    struct anchor anchor = anchor_of(habits, pointer);
    uint64_t object = static_object_bit(anchor.index);
    use = (struct field_use){moved(use.written, anchor.offset), moved(use.needed, anchor.offset)};
    if (anchor.kind == ANCHOR_STATIC)
        add_use(&habit->statics,
                (struct field_use){use.written ? object : 0, use.needed ? object : 0});
    if (anchor.kind == ANCHOR_PARAMETER && anchor.index < FOLLOWED_PARAMETERS)
        add_use(&habit->pointees[anchor.index], use);
    if (anchor.kind != ANCHOR_LOCAL)
        habit->written_members |= use.written;
}

static uint64_t members_within(const struct unit *unit, variable_id size)
{
    const struct variable *record = unit_variable(unit, size);
    uint64_t count = record->storage == STORAGE_CONSTANT ? record->value_low / 4 : 64;
    return count >= 64 ? G_MAXUINT64 : (field_bit(count) - 1) | 1;
}

static void note_call(struct habits *habits, struct habit *habit, const struct operation *call)
{
    struct habit callee = *habit_of(habits, unit_callee(habits->unit, call));
    add_use(&habit->statics, callee.statics);
    habit->allocates |= callee.allocates;
    habit->frees |= callee.frees;
    for (uint32_t index = 0; index < MIN(call->arguments.count, FOLLOWED_PARAMETERS); index++)
        use_through(habits, habit, unit_list_item(habits->unit, call->arguments, index),
                    callee.pointees[index]);
}

static uint64_t static_bit(const struct unit *unit, variable_id variable)
{
    return is_private_variable(unit_variable(unit, variable)) ? field_bit(variable) : 0;
}

static bool states_invariant(const struct unit *unit, const struct operation *operation)
{
    const struct operation *next = unit_operation(unit, operation->next);
    return operation->opcode == OP_LESS_EQUAL && next->opcode == OP_ASSUME &&
           next->detail == ASSUME_MODEL && next->operands[0] == operation->result;
}

static void note_operation(struct habits *habits, struct habit *habit,
                           const struct operation *operation)
{
    const struct unit *unit = habits->unit;
    const variable_id *operands = operation->operands;
    if (states_invariant(unit, operation))
        return;
    uint64_t read = static_bit(unit, operands[0]) | static_bit(unit, operands[1]) |
                    static_bit(unit, operands[2]);
    for (uint32_t index = 0; operation->opcode >= OP_CALL && index < operation->arguments.count;
         index++)
        read |= static_bit(unit, unit_list_item(unit, operation->arguments, index));
    add_use(&habit->statics, (struct field_use){static_bit(unit, operation->result), read});
    switch (operation->opcode) {
    case OP_LOAD:
        use_through(habits, habit, operands[0], (struct field_use){.needed = 1});
        break;
    case OP_STORE:
        use_through(habits, habit, operands[0], (struct field_use){.written = 1});
        break;
    case OP_COPY:
        use_through(habits, habit, operands[1], (struct field_use){.needed = 1});
        G_GNUC_FALLTHROUGH;
    case OP_FILL:
        use_through(habits, habit, operands[0],
                    (struct field_use){.written = members_within(unit, operands[2])});
        break;
    case OP_ALLOCATE:
        habit->allocates |= unit_object(unit, operation->detail)->kind == OBJECT_HEAP;
        break;
    case OP_FREEABLE:
    case OP_RELEASE:
        habit->frees |= habits->parameter_number[operands[0]] != 0;
        break;
    case OP_CALL:
        note_call(habits, habit, operation);
        break;
    default:
        break;
    }
}

static void add_to_chains(struct habits *habits, location_id location)
{
    const struct operation *operation = unit_operation(habits->unit, location);
    if (operation->result) {
        habits->next_assignment[location] = habits->first_assignment[operation->result];
        habits->first_assignment[operation->result] = location;
    }
    if (operation->opcode == OP_CALL) {
        function_id callee = unit_callee(habits->unit, operation);
        habits->next_call[location] = habits->first_call[callee];
        habits->first_call[callee] = location;
    }
}

/* A recursive call sees what its function has done so far. */
const struct habit *habit_of(struct habits *habits, function_id function)
{
    const struct unit *unit = habits->unit;
    struct habit *habit = &habits->of_function[function];
    if (habit->locations)
        return habit;
    habit->locations = flow_locations(unit, function);
    struct span parameters = unit_function(unit, function)->parameters;
    for (uint32_t index = 0; index < MIN(parameters.count, G_MAXUINT8); index++)
        habits->parameter_number[unit_list_item(unit, parameters, index)] = (uint8_t)(index + 1);
    FOR_EACH(location_id, location, habit->locations) {
        note_operation(habits, habit, unit_operation(unit, *location));
        add_to_chains(habits, *location);
    }
    return habit;
}
