#include "ide/dap/stack.h"

#include <string.h>

#include "ide/dap/lines.h"

struct activation {
    uint32_t level;
    uint32_t first_flag;
};

struct stack {
    struct interpreter *machine;
    GArray *activations;   /* one for each of the machine's frames */
    GByteArray *unwritten; /* for each activation, one flag for each named variable */
    uint32_t *slots;       /* by variable: 1 + the index of its flag, or 0 */
};

struct stack *stack_new(struct interpreter *machine)
{
    struct stack *stack = g_new(struct stack, 1);
    *stack = (struct stack){machine, g_array_new(FALSE, FALSE, sizeof(struct activation)),
                            g_byte_array_new(), g_new0(uint32_t, machine->unit->variables->len)};
    FOR_EACH_ID(function, machine->unit->functions) {
        const GArray *named = machine->routines[function].named;
        for (guint index = 0; named && index < named->len; index++)
            stack->slots[g_array_index(named, variable_id, index)] = index + 1;
    }
    return stack;
}

void stack_free(struct stack *stack)
{
    g_array_unref(stack->activations);
    g_byte_array_unref(stack->unwritten);
    g_free(stack->slots);
    g_free(stack);
}

static struct activation *activation_of(const struct stack *stack, uint32_t frame)
{
    return &g_array_index(stack->activations, struct activation, frame);
}

static uint8_t *flag_of(const struct stack *stack, uint32_t frame, variable_id variable)
{
    return &stack->unwritten
                ->data[activation_of(stack, frame)->first_flag + stack->slots[variable] - 1];
}

static void mark(struct stack *stack, variable_id variable, bool is_unwritten)
{
    if (stack->slots[variable])
        *flag_of(stack, stack->activations->len - 1, variable) = is_unwritten;
}

static void push(struct stack *stack, bool is_fresh)
{
    const struct unit *unit = stack->machine->unit;
    function_id function = stack->machine->frames[stack->activations->len].function;
    const GArray *named = stack->machine->routines[function].named;
    struct activation activation = {stack_level(stack) + function_is_users(unit, function),
                                    stack->unwritten->len};
    g_array_append_val(stack->activations, activation);
    if (!named)
        return;
    g_byte_array_set_size(stack->unwritten, activation.first_flag + named->len);
    memset(stack->unwritten->data + activation.first_flag, is_fresh, named->len);
    struct span parameters = unit_function(unit, function)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        mark(stack, unit_list_item(unit, parameters, index), false);
}

static void pop(struct stack *stack)
{
    g_byte_array_set_size(stack->unwritten,
                          activation_of(stack, --stack->activations->len)->first_flag);
}

void stack_rebuild(struct stack *stack)
{
    g_array_set_size(stack->activations, 0);
    g_byte_array_set_size(stack->unwritten, 0);
    while (stack->activations->len < stack->machine->depth)
        push(stack, false);
}

void stack_step(struct stack *stack)
{
    struct interpreter *machine = stack->machine;
    const struct operation *operation = machine_operation(machine);
    location_id call = machine_frame(machine)->call;
    machine_step(machine);
    if (machine->depth > stack->activations->len) {
        push(stack, true);
    } else if (machine->depth < stack->activations->len) {
        pop(stack);
        mark(stack, unit_operation(machine->unit, call)->result, false);
    } else {
        mark(stack, operation->result,
             operation->opcode == OP_HAVOC && operation->detail == ORIGIN_UNINITIALISED);
    }
}

uint32_t stack_level(const struct stack *stack)
{
    return stack->activations->len ? activation_of(stack, stack->activations->len - 1)->level : 0;
}

bool stack_is_in_users_code(const struct stack *stack)
{
    return function_is_users(stack->machine->unit, machine_frame(stack->machine)->function);
}

bool stack_is_unwritten(const struct stack *stack, uint32_t frame, variable_id variable)
{
    return *flag_of(stack, frame, variable);
}

/* The next activation of the same function has saved this one's variables, the named ones first. */
struct value stack_value(const struct stack *stack, uint32_t frame, variable_id variable)
{
    const struct interpreter *machine = stack->machine;
    for (uint32_t later = frame + 1; later < machine->depth; later++)
        if (machine->frames[later].earlier == frame + 1)
            return machine->saved[machine->frames[later].first_saved + stack->slots[variable] - 1];
    return machine->values[variable];
}
