/* Keeps the checks that the options select, and settles what the others mean. */
#include <string.h>

#include "analysis/cfa/flow.h"
#include "analysis/options/properties.h"
#include "analysis/prepare/preparation.h"

enum fate {
    FATE_CHECKED,
    FATE_ASSUMED,
    FATE_DROPPED
};

/* The competition's valid-deref is about whole objects, and its arithmetic wraps. */
static enum fate svcomp_fate(const struct check *check, bool is_selected)
{
    switch (check->kind) {
    case CHECK_BOUNDS:
    case CHECK_ARRAY_LENGTH:
    case CHECK_NONNULL:
        return FATE_DROPPED;
    case CHECK_UNREACHABLE:
        return FATE_ASSUMED;
    case CHECK_DIVISION:
    case CHECK_DEREFERENCE:
    case CHECK_FREE:
        return is_selected ? FATE_CHECKED : FATE_ASSUMED;
    default:
        return is_selected ? FATE_CHECKED : FATE_DROPPED;
    }
}

static enum fate fate_of(const struct options *options, const struct check *check)
{
    bool is_selected = options->properties & property_broken_by(check->kind);
    if (options->svcomp)
        return svcomp_fate(check, is_selected);
    if (check->flags & CHECK_IMPLIED_BY_BOUNDS)
        return FATE_DROPPED;
    if (is_selected)
        return FATE_CHECKED;
    bool goes_on = check->flags & CHECK_GCC_DEFINES || check->kind == CHECK_UNINITIALISED ||
                   check->kind == CHECK_LEAK;
    return goes_on ? FATE_DROPPED : FATE_ASSUMED;
}

/* To assume that a witness's expression is defined would hide runs from the proof. */
static enum fate witness_fate(const struct options *options, const struct check *check)
{
    bool is_checked = check->kind == CHECK_ASSERT || check->kind == CHECK_DEREFERENCE ||
                      check->kind == CHECK_DIVISION || check->kind == CHECK_SHIFT ||
                      (check->kind == CHECK_OVERFLOW && options->properties & PROPERTY_NO_OVERFLOW);
    return is_checked ? FATE_CHECKED : FATE_DROPPED;
}

static bool guards_discarded_read(const struct preparation *preparation,
                                  const struct operation *check)
{
    const struct operation *operation = check;
    while (operation->opcode == OP_CHECK || operation->opcode == OP_INITIALISED)
        operation = unit_operation(preparation->unit, operation->next);
    return operation->opcode == OP_LOAD && operation->operands[0] == check->operands[1] &&
           is_discarded(preparation, operation->result);
}

/* ISO C counts a read whose value is discarded as an access. Compilers leave it out, and so do the
   verifiers behind some of the competition's verdicts. There, its failure settles nothing. */
static void soften_discarded_read(struct preparation *preparation, function_id function,
                                  location_id location)
{
    struct operation check = *unit_operation(preparation->unit, location);
    if (!guards_discarded_read(preparation, &check))
        return;
    struct emitter out = emitter_replace(&preparation->base, function, location);
    variable_id is_left_out =
        emit_unmodelled(&out, out.bit, UNMODELLED_RESULT, "a read whose value is discarded");
    check.operands[0] = emit_value(&out, OP_OR, out.bit, check.operands[0], is_left_out);
    emit(&out, check);
    emit_jump(&out, check.next);
}

static void select_check(struct preparation *preparation, function_id function,
                         location_id location)
{
    struct operation *operation = unit_operation(preparation->unit, location);
    const struct check *check = unit_check(preparation->unit, operation->detail);
    enum fate fate = (is_witness_check(preparation, check) ? witness_fate
                                                           : fate_of)(preparation->options, check);
    /* `(void)point.x` mentions a member without using its value, as `(void)x` does a variable. */
    const struct operation *next = unit_operation(preparation->unit, operation->next);
    if (check->kind == CHECK_UNINITIALISED && next->opcode == OP_LOAD &&
        is_discarded(preparation, next->result))
        fate = FATE_DROPPED;
    struct operation replacement = {.next = operation->next, .position = operation->position};
    if (fate == FATE_ASSUMED) {
        replacement.opcode = OP_ASSUME;
        replacement.operands[0] = operation->operands[0];
        replacement.detail = ASSUME_DEFINED;
    }
    if (fate != FATE_CHECKED)
        *operation = replacement;
    else if (preparation->options->svcomp)
        soften_discarded_read(preparation, function, location);
}

static void select_label(struct preparation *preparation, function_id function,
                         location_id location)
{
    const struct options *options = preparation->options;
    struct unit *unit = preparation->unit;
    struct operation label = *unit_operation(unit, location);
    if (!(options->properties & PROPERTY_UNREACH_LABEL) ||
        strcmp(unit_string(unit, label.text), options->error_label ?: "ERROR") != 0)
        return;
    struct site site = {.caller = function, .name = label.text, .position = label.position};
    struct emitter out = emitter_replace(&preparation->base, function, location);
    emit(&out, (struct operation){.opcode = OP_CHECK,
                                  .operands = {emitter_truth(&out, false)},
                                  .detail = site_check(unit, &site, CHECK_UNREACH_LABEL, false)});
    emit_stop(&out, ENDING_DISCARD, 0);
}

/* The assertion that fails as soon as control gets to `location`, or none. */
static check_id doomed_assertion(const struct unit *unit, location_id location)
{
    const struct operation *operation = unit_operation(unit, location);
    for (int steps = 0; steps < 8 && operation->opcode == OP_NOTHING; steps++)
        operation = unit_operation(unit, operation->next);
    const struct variable *holds = unit_variable(unit, operation->operands[0]);
    bool fails =
        operation->opcode == OP_CHECK && holds->storage == STORAGE_CONSTANT && !holds->value_low;
    return fails && unit_check(unit, operation->detail)->kind == CHECK_ASSERT ? operation->detail
                                                                              : 0;
}

/* The assert macro branches to a failure. As one check, passing it is no decision of the run's. */
static void fuse_assertion(struct preparation *preparation, function_id function,
                           location_id location)
{
    struct unit *unit = preparation->unit;
    struct operation branch = *unit_operation(unit, location);
    check_id if_set = doomed_assertion(unit, branch.next);
    check_id check = if_set ? if_set : doomed_assertion(unit, branch.otherwise);
    if (!check || (if_set && doomed_assertion(unit, branch.otherwise)) ||
        !strcmp(unit_string(unit, unit_check(unit, check)->subject), "0") ||
        branch.detail != BRANCH_CONDITION)
        return;
    struct emitter out = emitter_replace(&preparation->base, function, location);
    out.position = unit_check(unit, check)->position;
    variable_id holds =
        if_set ? emit_value(&out, OP_NOT, out.bit, branch.operands[0], 0) : branch.operands[0];
    emit(&out, (struct operation){.opcode = OP_CHECK, .operands = {holds}, .detail = check});
    emit_jump(&out, if_set ? branch.otherwise : branch.next);
}

void select_checks(struct preparation *preparation, function_id function)
{
    g_autoptr(GArray) locations = flow_locations(preparation->unit, function);
    FOR_EACH(location_id, location, locations) {
        struct operation *operation = unit_operation(preparation->unit, *location);
        bool is_choice = operation->opcode == OP_HAVOC || operation->opcode == OP_SCRAMBLE;
        if (operation->opcode == OP_CHECK)
            select_check(preparation, function, *location);
        else if (operation->opcode == OP_LABEL)
            select_label(preparation, function, *location);
        else if (operation->opcode == OP_BRANCH)
            fuse_assertion(preparation, function, *location);
        else if (is_choice && operation->detail == ORIGIN_OUTSIDE && preparation->options->svcomp &&
                 !is_pointer(preparation->unit, operation->result))
            operation->detail = ORIGIN_INPUT;
    }
}

void list_selected_checks(struct preparation *preparation)
{
    const struct unit *unit = preparation->unit;
    g_autofree bool *is_present = g_new0(bool, unit->checks->len);
    FOR_EACH_ID(function, unit->functions) {
        g_autoptr(GArray) locations = flow_locations(unit, function);
        FOR_EACH(location_id, location, locations) {
            const struct operation *operation = unit_operation(unit, *location);
            if (operation->opcode == OP_CHECK)
                is_present[operation->detail] = true;
            if (operation->opcode == OP_ALLOCATE) {
                is_present[unit_object(unit, operation->detail)->leak_check] = true;
                is_present[unit_object(unit, operation->detail)->cleanup_check] = true;
            }
        }
    }
    FOR_EACH_ID(check, unit->checks)
        if (is_present[check])
            g_array_append_val(preparation->program->selected, check);
}

bool is_discarded(const struct preparation *preparation, variable_id variable)
{
    const struct variable *record = unit_variable(preparation->unit, variable);
    return variable < preparation->is_read->len && record->storage == STORAGE_LOCAL &&
           !record->name && !g_array_index(preparation->is_read, bool, variable);
}
