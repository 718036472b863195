#include "ide/dap/lines.h"

#include "analysis/prepare/monitor.h"

bool position_is_in_source(const struct unit *unit, struct position position)
{
    return position.line && !g_str_equal(unit_string(unit, position.file), MONITOR_FILE);
}

struct position lines_position(const struct unit *unit, function_id function, location_id location)
{
    const struct operation *operation = unit_operation(unit, location);
    bool is_implied = operation->opcode == OP_RETURN && !operation->position.line;
    return is_implied ? unit_function(unit, function)->end : operation->position;
}

/* A parameter that lives in memory is first copied there. */
static bool stores_parameter(const struct unit *unit, function_id function,
                             const struct operation *operation)
{
    struct span parameters = unit_function(unit, function)->parameters;
    variable_id value = operation->operands[1];
    for (uint32_t index = 0; index < parameters.count; index++)
        if (unit_list_item(unit, parameters, index) == value)
            return !unit_variable(unit, value)->name;
    return false;
}

static bool is_bookkeeping(const struct unit *unit, function_id function,
                           const struct operation *operation)
{
    const struct variable *operand = unit_variable(unit, operation->operands[0]);
    switch (operation->opcode) {
    case OP_NOTHING:
    case OP_LABEL:
    case OP_ALLOCATE:
    case OP_RELEASE:
        return true;
    case OP_HAVOC:
        return operation->detail == ORIGIN_UNINITIALISED;
    case OP_CONVERT:
        return !unit_variable(unit, operation->result)->name &&
               operand->storage == STORAGE_CONSTANT;
    case OP_BRANCH: /* what computed its condition was the step */
        return operand->storage == STORAGE_LOCAL && !operand->name;
    case OP_STORE:
    case OP_COPY:
        return stores_parameter(unit, function, operation);
    default:
        return false;
    }
}

/* The line on which the operation counts as a step, with its file; or 0. */
static uint64_t line_of(const struct unit *unit, function_id function, location_id location)
{
    struct position position = lines_position(unit, function, location);
    /* What the analyses add to a function stands at its name, as does all of one from a macro. */
    struct position name = unit_function(unit, function)->position;
    bool is_added = unit_operation(unit, location)->opcode != OP_RETURN &&
                    position.line == name.line && position.column == name.column &&
                    name.line < unit_function(unit, function)->end.line;
    if (is_added || !position_is_in_source(unit, position) ||
        is_bookkeeping(unit, function, unit_operation(unit, location)))
        return 0;
    return (uint64_t)position.file << 32 | position.line;
}

#define SEVERAL_LINES G_MAXUINT64

/* Notes that control may come to `location` from that line. */
static void arrive(uint64_t *earlier, GArray *pending, location_id location, uint64_t line)
{
    if (!location || earlier[location] == line || earlier[location] == SEVERAL_LINES)
        return;
    earlier[location] = earlier[location] ? SEVERAL_LINES : line;
    g_array_append_val(pending, location);
}

bool *lines_find_starts(const struct unit *unit)
{
    bool *starts = g_new0(bool, unit->operations->len);
    g_autofree uint64_t *earlier = g_new0(uint64_t, unit->operations->len);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(location_id));
    FOR_EACH_ID(function, unit->functions) {
        if (function_is_users(unit, function))
            arrive(earlier, pending, unit_function(unit, function)->entry, SEVERAL_LINES);
        while (pending->len) {
            location_id location = g_array_index(pending, location_id, --pending->len);
            const struct operation *operation = unit_operation(unit, location);
            uint64_t line = line_of(unit, function, location);
            starts[location] = line && line != earlier[location];
            arrive(earlier, pending, operation->next, line ?: earlier[location]);
            arrive(earlier, pending, operation->otherwise, line ?: earlier[location]);
        }
    }
    return starts;
}
