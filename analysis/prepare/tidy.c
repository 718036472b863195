/* Cheap clean-ups. Only temporaries go: every named variable keeps its value at every location. */
#include "analysis/cfa/flow.h"
#include "analysis/cfa/opcodes.h"
#include "analysis/prepare/preparation.h"

/* A temporary that holds the same number as `source`, as known within one straight run of code. */
struct copy_fact {
    variable_id source;
    uint32_t time;
    bool is_wider; /* it is not interchangeable with its source */
};

struct tidying {
    struct unit *unit;
    uint32_t *predecessors;   /* by location */
    struct copy_fact *copies; /* by variable, as are the next two */
    uint32_t *written_at;
    uint32_t *uses;
    uint32_t time, run_start, globals_written_at;
};

static bool is_copy(const struct unit *unit, const struct operation *operation)
{
    return operation->opcode == OP_CONVERT &&
           types_agree(unit_type_of(unit, operation->result),
                       unit_type_of(unit, operation->operands[0]));
}

static void erase(struct operation *operation)
{
    *operation = (struct operation){.next = operation->next, .position = operation->position};
}

/* An empty cycle keeps one operation. */
static location_id skip_nothing(const struct unit *unit, location_id location)
{
    location_id slow = location, target = location;
    for (bool moves = false; target && unit_operation(unit, target)->opcode == OP_NOTHING;
         moves = !moves) {
        target = unit_operation(unit, target)->next;
        slow = moves ? unit_operation(unit, slow)->next : slow;
        if (slow == target)
            return target;
    }
    while (location != target) {
        struct operation *skipped = unit_operation(unit, location);
        location = skipped->next;
        skipped->next = target;
    }
    return target;
}

static void bypass_nothing(struct unit *unit, function_id function, const GArray *locations)
{
    unit_function(unit, function)->entry = skip_nothing(unit, unit_function(unit, function)->entry);
    FOR_EACH(const location_id, location, locations) {
        struct operation *operation = unit_operation(unit, *location);
        operation->next = skip_nothing(unit, operation->next);
        operation->otherwise = skip_nothing(unit, operation->otherwise);
    }
}

static variable_id source_of(const struct tidying *tidying, variable_id variable)
{
    struct copy_fact fact = tidying->copies[variable];
    if (fact.time <= tidying->run_start || fact.time < tidying->written_at[variable] ||
        fact.time <= tidying->written_at[fact.source])
        return variable;
    bool is_global = unit_variable(tidying->unit, fact.source)->storage == STORAGE_GLOBAL;
    return is_global && fact.time < tidying->globals_written_at ? variable : fact.source;
}

static variable_id original_of(const struct tidying *tidying, variable_id variable)
{
    return tidying->copies[variable].is_wider ? variable : source_of(tidying, variable);
}

static bool widens_bit(const struct unit *unit, const struct operation *operation)
{
    const struct type *from = unit_type_of(unit, operation->operands[0]);
    const struct type *to = unit_type_of(unit, operation->result);
    return operation->opcode == OP_CONVERT && from->bits == 1 && !from->is_signed &&
           to->kind == TYPE_INTEGER && to->bits > 1;
}

/* C's truth values are ints, so conditions arrive as `(int)bit != 0`. */
static void restore_bit(const struct tidying *tidying, struct operation *operation)
{
    const struct unit *unit = tidying->unit;
    variable_id number = operation->operands[0], bit = source_of(tidying, number);
    bool tests_zero = (operation->opcode == OP_EQUAL || operation->opcode == OP_NOT_EQUAL) &&
                      is_constant(unit, operation->operands[1]) &&
                      !variable_value(unit_variable(unit, operation->operands[1]));
    if (bit == number || !tidying->copies[number].is_wider ||
        !(tests_zero || (operation->opcode == OP_CONVERT && !is_pointer(unit, operation->result))))
        return;
    operation->opcode = operation->opcode == OP_EQUAL ? OP_NOT : OP_CONVERT;
    operation->operands[0] = bit;
    operation->operands[1] = 0;
}

static uint32_t read_count(const struct operation *operation)
{
    return G_N_ELEMENTS(operation->operands) +
           (operation->opcode == OP_LOOP ? 0 : operation->arguments.count);
}

static variable_id *read_slot(const struct unit *unit, struct operation *operation, uint32_t index)
{
    if (index < G_N_ELEMENTS(operation->operands))
        return &operation->operands[index];
    return &g_array_index(unit->lists, uint32_t,
                          operation->arguments.first + index - G_N_ELEMENTS(operation->operands));
}

static void propagate_into(struct tidying *tidying, struct operation *operation)
{
    for (uint32_t index = 0; index < read_count(operation); index++) {
        variable_id *slot = read_slot(tidying->unit, operation, index);
        *slot = original_of(tidying, *slot);
    }
    restore_bit(tidying, operation);
    tidying->written_at[operation->result] = ++tidying->time;
    if (operation->opcode == OP_CALL || operation->opcode == OP_OUTSIDE ||
        operation->opcode == OP_UNMODELLED)
        tidying->globals_written_at = tidying->time;
    bool is_wider = widens_bit(tidying->unit, operation);
    if ((is_wider || is_copy(tidying->unit, operation)) &&
        unit_is_temporary(tidying->unit, operation->result))
        tidying->copies[operation->result] =
            (struct copy_fact){operation->operands[0], tidying->time, is_wider};
}

static void propagate_copies(struct tidying *tidying, const GArray *locations)
{
    FOR_EACH(const location_id, location, locations) {
        tidying->predecessors[unit_operation(tidying->unit, *location)->next]++;
        tidying->predecessors[unit_operation(tidying->unit, *location)->otherwise]++;
    }
    location_id expected = 0;
    FOR_EACH(const location_id, location, locations) {
        if (*location != expected || tidying->predecessors[*location] != 1)
            tidying->run_start = tidying->time;
        propagate_into(tidying, unit_operation(tidying->unit, *location));
        expected = unit_operation(tidying->unit, *location)->next;
    }
}

/* A witness lists every input that the program asks for, used or not. */
static bool is_needed(const struct tidying *tidying, const struct operation *operation)
{
    bool only_computes = opcode_form(operation->opcode)->is_pure || operation->opcode == OP_LOAD ||
                         (operation->opcode == OP_HAVOC && operation->detail != ORIGIN_INPUT &&
                          !origin_marks_operands(operation->detail)) ||
                         (operation->opcode == OP_UNMODELLED &&
                          operation->detail == UNMODELLED_RESULT && !operation->arguments.count);
    return !only_computes || !unit_is_temporary(tidying->unit, operation->result) ||
           tidying->uses[operation->result];
}

/* Uses are counted from the needed operations outwards, so dead cycles go too. */
static void remove_dead_code(struct tidying *tidying, const GArray *locations)
{
    g_autofree bool *is_counted = g_new0(bool, locations->len);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (guint place = locations->len; place--;) {
            struct operation *operation =
                unit_operation(tidying->unit, g_array_index(locations, location_id, place));
            if (is_counted[place] || !is_needed(tidying, operation))
                continue;
            is_counted[place] = has_changed = true;
            for (uint32_t index = 0; index < read_count(operation); index++)
                tidying->uses[*read_slot(tidying->unit, operation, index)]++;
        }
    }
    for (guint place = 0; place < locations->len; place++)
        if (!is_counted[place])
            erase(unit_operation(tidying->unit, g_array_index(locations, location_id, place)));
}

/* `t = a + b; x = t` becomes `x = a + b`. */
static void merge_with_copy(struct tidying *tidying, struct operation *operation)
{
    struct unit *unit = tidying->unit;
    while (unit_is_temporary(unit, operation->result) && tidying->uses[operation->result] == 1) {
        location_id next = operation->next;
        while (tidying->predecessors[next] == 1 && unit_operation(unit, next)->opcode == OP_NOTHING)
            next = unit_operation(unit, next)->next;
        struct operation *copy = unit_operation(unit, next);
        if (tidying->predecessors[next] != 1 || copy == operation || !is_copy(unit, copy) ||
            copy->operands[0] != operation->result ||
            (operation->opcode == OP_CALL &&
             unit_variable(unit, copy->result)->storage == STORAGE_GLOBAL))
            return;
        operation->result = copy->result;
        erase(copy);
    }
}

/* The user's branches stay, so that a check behind a constant one is proved, not lost. */
static void fold_model_branch(const struct unit *unit, struct operation *operation)
{
    if (operation->opcode != OP_BRANCH || !is_constant(unit, operation->operands[0]))
        return;
    if (!unit_variable(unit, operation->operands[0])->value_low)
        operation->next = operation->otherwise;
    erase(operation);
}

static void tidy_function(struct tidying *tidying, function_id function)
{
    struct unit *unit = tidying->unit;
    g_autoptr(GArray) locations = flow_locations(unit, function);
    tidying->predecessors[unit_function(unit, function)->entry]++;
    propagate_copies(tidying, locations);
    if (unit_function(unit, function)->flags & FUNCTION_SYNTHETIC)
        FOR_EACH(location_id, location, locations)
            fold_model_branch(unit, unit_operation(unit, *location));
    remove_dead_code(tidying, locations);
    FOR_EACH(location_id, location, locations)
        merge_with_copy(tidying, unit_operation(unit, *location));
    bypass_nothing(unit, function, locations);
}

void tidy_functions(const struct preparation *preparation)
{
    struct unit *unit = preparation->unit;
    struct tidying tidying = {.unit = unit,
                              .predecessors = g_new0(uint32_t, unit->operations->len),
                              .copies = g_new0(struct copy_fact, unit->variables->len),
                              .written_at = g_new0(uint32_t, unit->variables->len),
                              .uses = g_new0(uint32_t, unit->variables->len)};
    FOR_EACH_ID(function, unit->functions)
        if (unit_function(unit, function)->entry)
            tidy_function(&tidying, function);
    g_free(tidying.predecessors);
    g_free(tidying.copies);
    g_free(tidying.written_at);
    g_free(tidying.uses);
}
