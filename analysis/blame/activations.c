/* Calls and returns during a search. */
#include "analysis/blame/walker.h"

enum {
    MOST_ACTIVATIONS = 2 /* of one function */
};

void walker_enter(struct walker *walker, struct activation activation)
{
    walker->now.activation = track_keep(walker->track, &activation, sizeof activation);
    walker->now.location = unit_function(walker->unit, activation.function)->entry;
    if (activation.leg == walker->suspect_leg && !walker->suspect->origin)
        walker->now.has_passed_origin = true;
    goal_enter_function(walker);
}

static void save_variable(struct track *track, variable_id variable,
                          const struct saved_value **saved)
{
    struct saved_value entry = {*saved, variable, track->values[variable]};
    if (entry.value.bits && unit_variable(track->unit, variable)->storage == STORAGE_LOCAL)
        *saved = track_keep(track, &entry, sizeof entry);
}

static const struct saved_value *save_activation(struct walker *walker, function_id function)
{
    const struct unit *unit = walker->unit;
    const struct shape *shape = shape_of(walker->shapes, function);
    struct span parameters = unit_function(unit, function)->parameters;
    const struct saved_value *saved = NULL;
    for (uint32_t index = 0; index < parameters.count; index++)
        save_variable(walker->track, unit_list_item(unit, parameters, index), &saved);
    for (uint32_t index = 0; index < shape->count; index++)
        FOR_EACH_LOCATION(location, unit, &shape->blocks[index])
    save_variable(walker->track, unit_operation(unit, location)->result, &saved);
    budget_spend(walker->track->budget, shape->length / 8);
    return saved;
}

static void pass_arguments(struct walker *walker, const struct operation *call, function_id callee)
{
    const struct unit *unit = walker->unit;
    struct span parameters = unit_function(unit, callee)->parameters;
    bool is_entry = !walker->now.activation->caller && walker->quest->route;
    g_autofree struct symbol *arguments = g_new0(struct symbol, parameters.count + 1);
    for (uint32_t index = 0; index < parameters.count; index++) {
        arguments[index] = track_read(walker->track, unit_list_item(unit, call->arguments, index));
        if (is_entry && !arguments[index].region && arguments[index].provenance == FROM_ELSEWHERE)
            arguments[index].provenance = FROM_ARGUMENT;
    }
    for (uint32_t index = 0; index < parameters.count; index++)
        track_write(walker->track, unit_list_item(unit, parameters, index), arguments[index]);
}

void walker_call(struct walker *walker, const struct operation *call)
{
    struct activation callee = {walker->now.activation, unit_callee(walker->unit, call),
                                walker->now.location, OFF_ROUTE, NULL};
    uint32_t leg = callee.caller->leg, earlier = 0;
    if (leg != OFF_ROUTE && walker->legs[leg].goal == callee.call && !walker_seeks_origin(walker))
        callee.leg = leg + 1;
    for (const struct activation *active = callee.caller; active; active = active->caller)
        earlier += active->function == callee.function;
    walker->track->is_impossible |= earlier >= MOST_ACTIVATIONS;
    if (earlier)
        callee.saved = save_activation(walker, callee.function);
    pass_arguments(walker, call, callee.function);
    walker_enter(walker, callee);
}

void walker_return(struct walker *walker, const struct operation *operation)
{
    const struct activation *activation = walker->now.activation;
    if (!activation->caller ||
        (activation->leg != OFF_ROUTE && !walker->legs[activation->leg].may_come_again)) {
        walker->track->is_impossible = true;
        return;
    }
    if (activation->leg == walker->origin_leg)
        walker->now.has_passed_origin = false;
    const struct operation *call = unit_operation(walker->unit, activation->call);
    struct symbol result = track_read(walker->track, operation->operands[0]);
    for (const struct saved_value *saved = activation->saved; saved; saved = saved->next)
        track_write(walker->track, saved->variable, saved->value);
    for (uint32_t index = 0; index < call->arguments.count; index++) {
        variable_id argument = unit_list_item(walker->unit, call->arguments, index);
        result.provenance |= walker->track->values[argument].provenance & FROM_TEST;
    }
    track_write(walker->track, call->result, result);
    walker->now.activation = activation->caller;
    walker->now.location = call->next;
}
