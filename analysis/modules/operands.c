#include "analysis/modules/operands.h"

#include "analysis/modules/cells.h"

/* What a value is computed from, whatever the order of the operations. */
struct sources {
    struct habits *habits;
    GHashTable *seen; /* a set of variable_id */
    uint64_t statics, members;
    bool has_argument; /* a number that the caller passed */
};

static void trace(struct sources *sources, variable_id variable);

static void note_read(struct sources *sources, variable_id pointer)
{
    struct anchor anchor = anchor_of(sources->habits, pointer);
    if (anchor.kind == ANCHOR_STATIC)
        sources->statics |= static_object_bit(anchor.index);
    else if (anchor.kind == ANCHOR_FOREIGN)
        trace(sources, pointer);
    else if (anchor.kind != ANCHOR_LOCAL)
        sources->members |= member_bit(anchor.offset);
}

static void trace_results(struct sources *sources, function_id function)
{
    FOR_EACH(location_id, location, habit_of(sources->habits, function)->locations) {
        const struct operation *operation = unit_operation(sources->habits->unit, *location);
        if (operation->opcode == OP_RETURN)
            trace(sources, operation->operands[0]);
    }
}

static void trace_parameter(struct sources *sources, variable_id parameter)
{
    const struct habits *habits = sources->habits;
    const struct unit *unit = habits->unit;
    function_id function = unit_variable(unit, parameter)->function;
    sources->has_argument |= unit_function(unit, function)->linkage &&
                             unit_type_of(unit, parameter)->kind != TYPE_POINTER;
    for (location_id call = habits->first_call[function]; call; call = habits->next_call[call])
        trace(sources, unit_list_item(unit, unit_operation(unit, call)->arguments,
                                      habits->parameter_number[parameter] - 1U));
}

static void trace(struct sources *sources, variable_id variable)
{
    const struct habits *habits = sources->habits;
    const struct variable *record = unit_variable(habits->unit, variable);
    if (is_private_variable(record))
        sources->statics |= field_bit(variable);
    if (!variable || record->storage != STORAGE_LOCAL ||
        !g_hash_table_add(sources->seen, GUINT_TO_POINTER(variable)))
        return;
    if (habits->parameter_number[variable])
        trace_parameter(sources, variable);
    for (location_id source = habits->first_assignment[variable]; source;
         source = habits->next_assignment[source]) {
        const struct operation *operation = unit_operation(habits->unit, source);
        if (operation->opcode == OP_LOAD || operation->opcode == OP_INITIALISED)
            note_read(sources, operation->operands[0]);
        else if (operation->opcode == OP_CALL)
            trace_results(sources, unit_callee(habits->unit, operation));
        else
            for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
                trace(sources, operation->operands[index]);
    }
}

static struct sources sources_of(struct habits *habits, const struct operation *check)
{
    struct sources sources = {habits, g_hash_table_new(NULL, NULL), 0, 0, false};
    trace(&sources, check->operands[0]);
    g_clear_pointer(&sources.seen, g_hash_table_unref);
    return sources;
}

bool check_reads_statics(struct habits *habits, location_id location)
{
    return sources_of(habits, unit_operation(habits->unit, location)).statics;
}

static bool changes_state(struct habits *habits, const struct operation *operation)
{
    if (operation->opcode == OP_CALL) {
        const struct habit *callee = habit_of(habits, unit_callee(habits->unit, operation));
        return callee->statics.written || callee->written_members;
    }
    if (operation->opcode >= OP_STORE && operation->opcode <= OP_FILL)
        return anchor_of(habits, operation->operands[0]).kind != ANCHOR_LOCAL;
    return is_private_variable(unit_variable(habits->unit, operation->result));
}

/* Whether its function has changed nothing in the lines before the check. */
static bool comes_first(struct habits *habits, const struct check *check)
{
    FOR_EACH(location_id, location, habit_of(habits, check->function)->locations) {
        const struct operation *operation = unit_operation(habits->unit, *location);
        if (operation->position.line < check->position.line && changes_state(habits, operation))
            return false;
    }
    return true;
}

/* An assert that opens a function states what the caller must see to, as `top < CAPACITY` does in
   a push. The exception is a range that held at the start, such as `top <= CAPACITY`. */
static bool states_duty(struct habits *habits, const struct check *check,
                        const struct sources *sources, const struct sequence_failure *failure)
{
    const char *text = unit_string(habits->unit, check->subject);
    bool is_range = g_regex_match_simple("[<>]=", text, G_REGEX_RAW, 0) &&
                    !g_regex_match_simple("[=!]=|<(?!=)|(?<!-)>(?!=)|\\+", text, G_REGEX_RAW, 0);
    return comes_first(habits, check) &&
           (!is_range || sources->has_argument || failure->is_in_first_call);
}

/* A field that is still null, zero or unwritten may wait for the caller, or for a call that sets
   it up. With nothing to open the statics, any other function may be that call. */
static bool awaits_setting(struct habits *habits, const struct module *module,
                           const struct sources *sources, const struct sequence_failure *failure)
{
    uint64_t fields = module->state ? sources->members : sources->statics;
    uint64_t kept = module->opener_count ? module->kept_fields
                                         : habit_of(habits, failure->called)->statics.written;
    if (!fields)
        return module->state || failure->is_in_first_call;
    return fields & module->set_fields || !(fields & kept);
}

bool is_modules_fault(struct habits *habits, const struct module *module,
                      const struct sequence_failure *failure)
{
    const struct operation *operation = unit_operation(habits->unit, failure->location);
    const struct check *check = unit_check(habits->unit, operation->detail);
    struct sources sources = sources_of(habits, operation);
    if (!sources.statics && !sources.members)
        return false;
    switch (check->kind) {
    case CHECK_ASSERT:
        return !states_duty(habits, check, &sources, failure);
    case CHECK_DEREFERENCE:
    case CHECK_NONNULL:
        return !failure->is_null || !awaits_setting(habits, module, &sources, failure);
    case CHECK_DIVISION:
    case CHECK_UNINITIALISED:
        return !awaits_setting(habits, module, &sources, failure);
    case CHECK_OVERFLOW:
    case CHECK_SHIFT:
    case CHECK_BOUNDS:
    case CHECK_FREE:
    case CHECK_FLOAT_CONVERSION:
    case CHECK_ARRAY_LENGTH:
    case CHECK_OVERLAP:
    case CHECK_PRECONDITION:
        return true;
    default:
        return false;
    }
}
