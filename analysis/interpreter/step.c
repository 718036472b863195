/* Runs any one operation on any values. */
#include "analysis/interpreter/choices.h"
#include "analysis/interpreter/order.h"

static void follow(struct interpreter *machine, struct value condition)
{
    machine->path = taint_join(machine->path, number_taint(condition, machine->location));
}

static void assume(struct interpreter *machine, const struct operation *operation,
                   struct value condition)
{
    if (!condition.low) {
        reach_test_leaks(machine, false);
        machine_end(machine, operation->detail == ASSUME_DEFINED ? RUN_UNDEFINED : RUN_DISCARDED, 0,
                    number_taint(condition, machine->location));
    } else if (operation->detail == ASSUME_STATED ||
               (operation->detail == ASSUME_MODEL && condition.taint & TAINT_RELATES)) {
        follow(machine, condition);
    }
}

static void stop(struct interpreter *machine, const struct operation *operation)
{
    if (machine->next_harness && machine->depth == 1) {
        calls_unwind(machine);
        calls_enter(machine, machine->next_harness, NULL);
        machine->next_harness = 0;
        return;
    }
    if (operation->detail != ENDING_DISCARD)
        reach_test_leaks(machine, operation->detail == ENDING_EXIT);
    machine_end(machine, RUN_FINISHED, 0, 0);
}

static void choose(struct interpreter *machine, const struct operation *operation)
{
    if (operation->result)
        machine->values[operation->result] =
            choices_take(machine, unit_type_of(machine->unit, operation->result));
}

static void pass_mark(struct interpreter *machine, const struct operation *mark)
{
    bool is_unordered =
        !machine->caller && (order_pass_mark(machine, mark) || choices_insist(machine));
    machine->values[mark->result] = value_of(is_unordered, 0, 0);
}

static void compute(struct interpreter *machine, const struct operation *operation)
{
    struct value result = evaluate(machine, operation);
    wide_bits mask = wide_mask(unit_type_of(machine->unit, operation->result)->bits);
    machine->values[operation->result] =
        value_of(value_bits(result) & mask, result.instance, result.taint);
}

/* Gives the location at which the run goes on. */
static location_id perform(struct interpreter *machine, const struct operation *operation)
{
    struct value first = machine->values[operation->operands[0]];
    switch ((enum opcode)operation->opcode) {
    case OP_NOTHING:
    case OP_LOOP:
    case OP_LABEL:
        break;
    case OP_LOAD ... OP_REMAINING:
        access_memory(machine, operation);
        break;
    case OP_HAVOC:
        (origin_marks_operands(operation->detail) ? pass_mark : choose)(machine, operation);
        break;
    case OP_BRANCH:
        blame_branch(machine, operation, first);
        return first.low ? operation->next : operation->otherwise;
    case OP_ASSUME:
        assume(machine, operation, first);
        break;
    case OP_CHECK:
        if (!first.low)
            machine_end(machine, RUN_FAILED, operation->detail,
                        number_taint(first, machine->location));
        if (operation->detail == machine->doubted)
            machine->doubt = taint_join(machine->doubt, number_taint(first, machine->location));
        machine->may_vary |= first.shadow != 0;
        break;
    case OP_CALL:
        calls_enter(machine, unit_callee(machine->unit, operation), operation);
        return machine->location;
    case OP_RETURN:
        calls_return(machine, first);
        return machine->location;
    case OP_STOP:
        stop(machine, operation);
        return machine->location;
    case OP_OUTSIDE:
        outside_run(machine, operation);
        break;
    case OP_UNMODELLED:
        outside_run_unmodelled(machine, operation);
        choose(machine, operation);
        break;
    default:
        compute(machine, operation);
    }
    return operation->next;
}

void machine_step(struct interpreter *machine)
{
    if (machine->is_observed && machine->is_observed[machine->location])
        machine->observer(machine->observer_data, machine, machine->location);
    machine->steps++;
    if (machine->is_watching)
        order_watch_step(machine, machine_operation(machine));
    if (machine->is_over)
        return;
    location_id location = machine->location;
    location_id next = perform(machine, machine_operation(machine));
    machine->previous_location = location;
    if (machine->is_over)
        return;
    /* Control falls off only where the compiler knew that it cannot arrive. */
    if (!next)
        machine_end(machine, RUN_UNDEFINED, 0, 0);
    else if (machine_is_out_of_memory(machine))
        machine_end(machine, RUN_EXHAUSTED, 0, 0);
    else
        machine->location = next;
}
