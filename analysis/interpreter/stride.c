/* Loop acceleration. When the latest steps repeat one path that writes no memory, and each value on
   it moves by a fixed amount a round, the rounds until a comparison turns or a value wraps are done
   in one stride. They count as steps, but not against the run's limit. */
#include "analysis/interpreter/machine.h"

enum {
    TRACE_LENGTH = 768,
    ROUNDS_COMPARED = 3
};

#define MOST_ROUNDS ((wide_signed)1 << 40)
#define MOST_STEPS ((uint64_t)1 << 60)

struct footprint {
    location_id location;
    uint32_t depth;
    uint32_t first_write;
    struct value operands[3];
};

struct write {
    variable_id variable;
    struct value value;
};

struct trace {
    struct interpreter *machine;
    struct footprint steps[TRACE_LENGTH];
    GArray *writes;
    uint32_t period, writes_per_round;
};

static bool may_repeat(const struct interpreter *machine, const struct operation *operation)
{
    enum opcode opcode = operation->opcode;
    if (opcode == OP_CALL)
        return !machine->routines[unit_callee(machine->unit, operation)].latest;
    if (opcode == OP_RETURN)
        return !machine_frame(machine)->earlier &&
               machine_frame(machine)->first_local == machine->locals->len;
    return opcode <= OP_LOAD || opcode == OP_VALID || opcode == OP_INITIALISED ||
           (opcode >= OP_BRANCH && opcode <= OP_CHECK);
}

static void note_write(struct trace *trace, variable_id variable)
{
    if (variable)
        g_array_append_val(trace->writes,
                           ((struct write){variable, trace->machine->values[variable]}));
}

static bool record_step(struct trace *trace, struct footprint *step)
{
    struct interpreter *machine = trace->machine;
    const struct unit *unit = machine->unit;
    const struct operation *operation = machine_operation(machine);
    if (!may_repeat(machine, operation))
        return false;
    *step =
        (struct footprint){machine->location, machine->depth, .first_write = trace->writes->len};
    for (int index = 0; index < 3; index++)
        step->operands[index] = machine->values[operation->operands[index]];
    location_id call = machine_frame(machine)->call;
    machine_step(machine);
    if (operation->opcode != OP_CALL) {
        note_write(
            trace,
            (operation->opcode == OP_RETURN ? unit_operation(unit, call) : operation)->result);
        return !machine->is_over;
    }
    struct span parameters = unit_function(unit, unit_callee(unit, operation))->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        note_write(trace, unit_list_item(unit, parameters, index));
    return !machine->is_over;
}

static bool has_period(const struct trace *trace, uint32_t period)
{
    for (uint32_t index = period; index < TRACE_LENGTH; index++)
        if (trace->steps[index].location != trace->steps[index - period].location ||
            trace->steps[index].depth != trace->steps[index - period].depth)
            return false;
    return trace->steps[TRACE_LENGTH - period].location == trace->machine->location;
}

static struct write write_before(const struct trace *trace, uint32_t index, uint32_t rounds)
{
    return g_array_index(trace->writes, struct write, index - rounds * trace->writes_per_round);
}

static bool is_same(struct value left, struct value right)
{
    return left.low == right.low && left.high == right.high && left.shadow == right.shadow;
}

static bool is_counter(const struct type *type, struct value value)
{
    return type->kind == TYPE_INTEGER && type->bits > 1 && type->bits <= 64 && !value.instance;
}

static bool writes_are_steady(const struct trace *trace)
{
    for (uint32_t index = trace->writes->len - trace->writes_per_round; index < trace->writes->len;
         index++) {
        struct write last = write_before(trace, index, 0);
        struct value middle = write_before(trace, index, 1).value;
        struct value first = write_before(trace, index, 2).value;
        const struct type *type = unit_type_of(trace->machine->unit, last.variable);
        if (is_same(first, middle) && is_same(middle, last.value))
            continue;
        if (!is_counter(type, first) || first.shadow != middle.shadow ||
            first.shadow != last.value.shadow ||
            (last.value.low - 2 * middle.low + first.low) & wide_mask(type->bits))
            return false;
    }
    return true;
}

/* A number as its type reads it, and how far it moved in the latest round. */
struct motion {
    wide_signed value, slope;
};

static wide_signed reading(const struct type *type, struct value value)
{
    return type->is_signed ? wide_sign_extend(value.low, type->bits) : (wide_signed)value.low;
}

/* For how many more rounds it stays within the bounds; 0 if it is not within them now. */
static wide_signed rounds_within(struct motion motion, wide_signed low, wide_signed high)
{
    if (motion.value < low || motion.value > high)
        return 0;
    if (!motion.slope)
        return MOST_ROUNDS;
    return ((motion.slope > 0 ? high : low) - motion.value) / motion.slope;
}

static wide_signed rounds_in_type(struct motion motion, const struct type *type)
{
    wide_signed low = type->is_signed ? -((wide_signed)1 << (type->bits - 1)) : 0;
    return rounds_within(motion, low, low + (wide_signed)wide_mask(type->bits));
}

static wide_signed rounds_with_sign(struct motion motion)
{
    wide_signed far = (wide_signed)1 << 100;
    return rounds_within(motion,
                         motion.value > 0 ? 1
                         : motion.value   ? -far
                                          : 0,
                         motion.value < 0 ? -1
                         : motion.value   ? far
                                          : 0);
}

/* For how many more rounds the operation's result goes on as it has, given moving operands. */
static wide_signed rounds_of_arithmetic(const struct unit *unit, const struct operation *operation,
                                        struct motion left, struct motion right)
{
    const struct type *type = unit_type_of(unit, operation->operands[0]);
    struct motion sum = {left.value + right.value, left.slope + right.slope};
    struct motion difference = {left.value - right.value, left.slope - right.slope};
    wide_signed unwrapped = MIN(rounds_in_type(left, type), rounds_in_type(right, type));
    switch (operation->opcode) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_NEGATE:
    case OP_RETURN:
        return MOST_ROUNDS;
    case OP_MULTIPLY:
        return left.slope && right.slope ? 0 : MOST_ROUNDS;
    case OP_CONVERT:
        return unit_type_of(unit, operation->result)->kind == TYPE_INTEGER ? unwrapped : 0;
    case OP_EQUAL ... OP_LESS_EQUAL:
        return MIN(unwrapped, rounds_with_sign(difference));
    case OP_ADD_FITS:
        return MIN(unwrapped, rounds_in_type(sum, type));
    case OP_SUBTRACT_FITS:
        return MIN(unwrapped, rounds_in_type(difference, type));
    default:
        return 0;
    }
}

static wide_signed rounds_of_step(const struct trace *trace, uint32_t index)
{
    const struct unit *unit = trace->machine->unit;
    const struct footprint *now = &trace->steps[index];
    const struct footprint *before = now - trace->period;
    const struct operation *operation = unit_operation(unit, now->location);
    /* The other operands of a check only serve its message. */
    int count = operation->opcode == OP_CHECK ? 1 : 3;
    struct motion motions[3] = {0};
    bool moves = false;
    bool are_counters = true;
    for (int operand = 0; operand < count && operation->operands[operand]; operand++) {
        const struct type *type = unit_type_of(unit, operation->operands[operand]);
        moves |= !is_same(now->operands[operand], before->operands[operand]);
        are_counters &= is_counter(type, now->operands[operand]);
        motions[operand].value = reading(type, now->operands[operand]);
        motions[operand].slope = motions[operand].value - reading(type, before->operands[operand]);
    }
    if (!moves)
        return MOST_ROUNDS;
    return are_counters ? rounds_of_arithmetic(unit, operation, motions[0], motions[1]) : 0;
}

static void take_stride(struct trace *trace, uint64_t rounds)
{
    struct interpreter *machine = trace->machine;
    for (uint32_t index = trace->writes->len - trace->writes_per_round; index < trace->writes->len;
         index++) {
        struct write write = write_before(trace, index, 0);
        uint64_t slope = write.value.low - write_before(trace, index, 1).value.low;
        if (slope)
            write.value.low =
                (write.value.low + rounds * slope) &
                (uint64_t)wide_mask(unit_type_of(machine->unit, write.variable)->bits);
        machine->values[write.variable] = write.value;
    }
    uint64_t steps = rounds * trace->period;
    machine->steps += steps;
    machine->strided_steps += steps;
    machine->step_limit += MIN(steps, G_MAXUINT64 - machine->step_limit);
}

static void stride_by_trace(struct trace *trace, uint64_t horizon)
{
    for (uint32_t index = 0; index < TRACE_LENGTH; index++)
        if (!record_step(trace, &trace->steps[index]))
            return;
    for (trace->period = 1; !has_period(trace, trace->period); trace->period++)
        if (trace->period == TRACE_LENGTH / ROUNDS_COMPARED)
            return;
    trace->writes_per_round =
        trace->writes->len - trace->steps[TRACE_LENGTH - trace->period].first_write;
    wide_signed rounds =
        writes_are_steady(trace) ? (horizon - trace->machine->steps) / trace->period : 0;
    for (uint32_t index = TRACE_LENGTH - trace->period; index < TRACE_LENGTH; index++)
        rounds = MIN(rounds, rounds_of_step(trace, index));
    take_stride(trace, (uint64_t)rounds);
}

void machine_stride(struct interpreter *machine, uint64_t horizon)
{
    horizon = MIN(horizon, MOST_STEPS);
    if (machine->is_observed || machine->is_watching ||
        machine->steps + TRACE_LENGTH >= MIN(horizon, machine->step_limit))
        return;
    g_autofree struct trace *trace = g_new(struct trace, 1);
    g_autoptr(GArray) writes = g_array_new(FALSE, FALSE, sizeof(struct write));
    trace->machine = machine;
    trace->writes = writes;
    stride_by_trace(trace, horizon);
}
