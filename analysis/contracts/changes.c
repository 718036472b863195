/* What functions and loops may change, by their text and their `assigns` clauses. */
#include "analysis/cfa/flow.h"
#include "analysis/contracts/contracts.h"
#include "analysis/prepare/preparation.h"

void change_init(struct change *change)
{
    *change = (struct change){.variables = g_array_new(FALSE, FALSE, sizeof(variable_id))};
}

static void add_variable(struct change *change, variable_id variable)
{
    FOR_EACH(variable_id, known, change->variables)
        if (*known == variable)
            return;
    if (variable)
        g_array_append_val(change->variables, variable);
}

object_id contracts_local_target(const struct contracts *contracts, variable_id pointer)
{
    const struct unit *unit = &contracts->outline;
    for (int steps = 0; steps < 32 && !unit_variable(unit, pointer)->holds_address_of; steps++) {
        const struct operation *source = unit_operation(unit, contracts->definitions[pointer]);
        if (source->opcode == OP_ALLOCATE)
            return unit_object(unit, source->detail)->kind == OBJECT_LOCAL ? source->detail : 0;
        if ((source->opcode != OP_POINTER_ADD && source->opcode != OP_CONVERT) ||
            !is_pointer(unit, source->operands[0]))
            return 0;
        pointer = source->operands[0];
    }
    return unit_variable(unit, pointer)->holds_address_of;
}

static void add_callee(struct change *change, const struct change *callee)
{
    for (guint index = 0; index < callee->variables->len; index++)
        add_variable(change, g_array_index(callee->variables, variable_id, index));
    change->writes |= callee->writes;
    change->copies |= callee->copies;
    change->allocates |= callee->allocates;
    change->frees |= callee->frees;
    change->is_unbounded |= callee->is_unbounded;
}

static void add_unseen_code(struct change *change, uint32_t limits)
{
    change->is_unbounded |= !(limits & OUTSIDE_NO_WRITE);
    change->writes |= !(limits & OUTSIDE_NO_WRITE);
    change->allocates |= !(limits & OUTSIDE_NO_WRITE);
    change->frees |= !(limits & OUTSIDE_NO_FREE);
}

void change_add(const struct contracts *contracts, struct change *change, location_id location)
{
    const struct unit *unit = &contracts->outline;
    const struct operation *operation = unit_operation(unit, location);
    add_variable(change, operation->result);
    change->copies |= operation->opcode == OP_COPY;
    if (operation->opcode >= OP_STORE && operation->opcode <= OP_SCRAMBLE)
        change->writes = true;
    else if (operation->opcode == OP_ALLOCATE)
        change->allocates |= unit_object(unit, operation->detail)->kind != OBJECT_LOCAL;
    else if (operation->opcode == OP_RELEASE)
        change->frees |= !contracts_local_target(contracts, operation->operands[0]);
    else if (operation->opcode == OP_CALL)
        add_callee(change, &contracts->changes[unit_callee(unit, operation)]);
    else if (operation->opcode == OP_OUTSIDE)
        add_unseen_code(change, operation->detail);
    else if (operation->opcode == OP_UNMODELLED && operation->detail == UNMODELLED_STATE)
        add_unseen_code(change, 0);
}

const struct footprint *contract_footprint(const struct contract *contract)
{
    if (contract)
        FOR_EACH(const struct footprint, footprint, contract->footprints)
            if (!footprint->condition)
                return footprint;
    return NULL;
}

static void keep_to_footprint(struct change *change, const struct footprint *footprint)
{
    change->is_unbounded = false;
    change->writes = change->allocates;
    g_array_set_size(change->variables, 0);
    FOR_EACH(const struct region, region, footprint->regions) {
        add_variable(change, region->variable);
        change->writes |= region->pointer != NULL;
    }
}

/* Grows with the change, so that a fixpoint shows. */
static uint32_t weight_of(const struct change *change)
{
    return change->variables->len + change->writes + change->copies + change->allocates +
           change->frees + change->is_unbounded;
}

static void summarise(struct contracts *contracts, function_id function)
{
    const struct unit *unit = &contracts->outline;
    const struct contract *contract = specification_contract(contracts->specification, function);
    struct change *change = &contracts->changes[function];
    g_autoptr(GArray) locations = flow_locations(unit, function);
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(unit, *location);
        if (operation->opcode >= OP_STORE && operation->opcode <= OP_SCRAMBLE &&
            contracts_local_target(contracts, operation->operands[0]))
            continue;
        change_add(contracts, change, *location);
        guint last = change->variables->len;
        for (guint index = last; index-- > 0;)
            if (unit_variable(unit, g_array_index(change->variables, variable_id, index))
                    ->storage == STORAGE_LOCAL)
                g_array_remove_index(change->variables, index);
    }
    if (contract && contract->is_trusted)
        change->allocates |=
            unit_type(unit, unit_function(unit, function)->result_type)->kind == TYPE_POINTER;
    if (contract_footprint(contract))
        keep_to_footprint(change, contract_footprint(contract));
    if (contract_footprint(contract) &&
        unit_function(unit, function)->flags & FUNCTION_RETURNS_OBJECT)
        change->writes = true;
}

static void find_definitions(struct contracts *contracts)
{
    const struct unit *unit = &contracts->outline;
    g_autofree bool *is_assigned = g_new0(bool, unit->variables->len);
    contracts->definitions = g_new0(location_id, unit->variables->len);
    FOR_EACH_ID(location, unit->operations) {
        variable_id result = unit_operation(unit, location)->result;
        if (!result || unit_variable(unit, result)->name)
            continue;
        contracts->definitions[result] = is_assigned[result] ? 0 : location;
        is_assigned[result] = true;
    }
}

void changes_summarise(struct contracts *contracts)
{
    guint count = contracts->outline.functions->len;
    find_definitions(contracts);
    contracts->changes = g_new(struct change, count);
    for (function_id function = 0; function < count; function++)
        change_init(&contracts->changes[function]);
    for (bool has_grown = true, is_forward = true; has_grown; is_forward = !is_forward) {
        has_grown = false;
        for (function_id turn = 1; turn < count; turn++) {
            function_id function = is_forward ? turn : count - turn;
            uint32_t before = weight_of(&contracts->changes[function]);
            summarise(contracts, function);
            has_grown |= weight_of(&contracts->changes[function]) > before;
        }
    }
}

const struct formula *footprint_covers(GPtrArray *owner, const struct footprint *footprint,
                                       const struct formula *pointer, const struct formula *length)
{
    const struct formula *zero = formula_number(owner, 0);
    const struct formula *covers = formula_of(owner, FORMULA_LESS_EQUAL, length, zero);
    FOR_EACH(const struct region, region, footprint->regions) {
        if (region->variable)
            continue;
        const struct formula *start = formula_of(owner, FORMULA_DISTANCE, pointer, region->pointer);
        const struct formula *end = formula_of(owner, FORMULA_ADD, start, length);
        const struct formula *inside =
            formula_of(owner, FORMULA_AND, formula_of(owner, FORMULA_LESS_EQUAL, zero, start),
                       formula_of(owner, FORMULA_LESS_EQUAL, end, region->length));
        const struct formula *same =
            formula_of(owner, FORMULA_SAME_OBJECT, pointer, region->pointer);
        covers =
            formula_of(owner, FORMULA_OR, covers, formula_of(owner, FORMULA_AND, same, inside));
    }
    return footprint->condition ? formula_implies(owner, footprint->condition, covers) : covers;
}

bool contracts_reaches(const struct contracts *contracts, function_id function, function_id target)
{
    g_autofree bool *reached = g_new0(bool, contracts->outline.functions->len);
    mark_call_graph(&contracts->outline, function, reached);
    return reached[target];
}
