/* Whether a failure is the code's own doing, though outside values chose the way to it.

   An ordinary `if` on an outside value is a choice that the function offers, so it must cope with
   both sides. Every other use of such a value to steer the run excuses what follows: a loop count,
   a depth of recursion, a switch that takes no case, and a branch in a callee that has returned. */
#include "analysis/cfa/flow.h"
#include "analysis/interpreter/machine.h"
#include "analysis/model/order.h"

enum {
    HARNESS_AND_ENTRY = 2
};

static void find_cycles(struct interpreter *machine, function_id function)
{
    const struct unit *unit = machine->unit;
    g_autoptr(GArray) locations = flow_locations(unit, function);
    g_autoptr(GHashTable) vertices = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge));
    FOR_EACH(location_id, location, locations)
        g_hash_table_insert(vertices, GUINT_TO_POINTER(*location),
                            GUINT_TO_POINTER(g_hash_table_size(vertices) + 1));
    g_array_append_val(edges, ((struct graph_edge){0, 1}));
    for (guint index = 0; index < locations->len; index++) {
        const struct operation *operation =
            unit_operation(unit, g_array_index(locations, location_id, index));
        location_id targets[] = {operation->next, operation->otherwise};
        for (size_t side = 0; side < G_N_ELEMENTS(targets) && targets[side]; side++) {
            gpointer target = g_hash_table_lookup(vertices, GUINT_TO_POINTER(targets[side]));
            g_array_append_val(edges, ((struct graph_edge){index + 1, GPOINTER_TO_UINT(target)}));
        }
    }
    struct order *order = order_new(locations->len + 1, edges);
    for (guint index = 0; index < locations->len; index++)
        machine->is_in_cycle[g_array_index(locations, location_id, index)] =
            order->in_cycle[index + 1];
    order_free(order);
    machine->routines[function].knows_cycles = true;
}

static bool is_offered_choice(struct interpreter *machine, const struct operation *branch,
                              bool is_taken)
{
    const struct frame *frame = machine_frame(machine);
    if (frame->earlier || branch->detail == BRANCH_INTERNAL ||
        unit_function(machine->unit, frame->function)->flags & FUNCTION_SYNTHETIC)
        return false;
    if (branch->detail == BRANCH_CASE && !is_taken &&
        !flow_leads_to_case(machine->unit, branch->otherwise))
        return false;
    if (!machine->routines[frame->function].knows_cycles)
        find_cycles(machine, frame->function);
    return !machine->is_in_cycle[machine->location];
}

/* A variable that was just found equal to a constant is as good as that constant. */
static void adopt_tested_value(struct interpreter *machine, const struct operation *branch,
                               bool is_taken)
{
    const struct operation *test = unit_operation(machine->unit, machine->previous_location);
    if (test->result != branch->operands[0] || test->next != machine->location ||
        test->opcode != (is_taken ? OP_EQUAL : OP_NOT_EQUAL))
        return;
    for (int side = 0; side < 2; side++)
        if (unit_variable(machine->unit, test->operands[side])->storage == STORAGE_CONSTANT &&
            !machine->values[test->operands[1 - side]].instance)
            machine->values[test->operands[1 - side]].taint = 0;
}

/* Two calls of one outside function may well have to agree, as two of `is_enabled()` would. */
static bool asks_again(const struct interpreter *machine, taint mark)
{
    const struct operation *first = unit_operation(machine->unit, machine->choice & TAINT_CULPRIT);
    const struct operation *second = unit_operation(machine->unit, mark & TAINT_CULPRIT);
    return first != second && first->opcode == OP_HAVOC && second->opcode == OP_HAVOC &&
           first->text && first->text == second->text;
}

void blame_branch(struct interpreter *machine, const struct operation *branch,
                  struct value condition)
{
    taint mark = number_taint(condition, machine->location);
    if (!mark)
        return;
    if (mark & TAINT_UNMODELLED || machine->path || asks_again(machine, mark) ||
        !is_offered_choice(machine, branch, condition.low)) {
        machine->path = taint_join(machine->path, mark);
        return;
    }
    machine->choice = taint_join(machine->choice, mark);
    machine->choice_depth = machine->depth;
    adopt_tested_value(machine, branch, condition.low);
}

void blame_leave_frame(struct interpreter *machine)
{
    if (machine->choice_depth == machine->depth && machine->depth > HARNESS_AND_ENTRY)
        machine->path = taint_join(machine->path, machine->choice);
}

/* A check that fails whenever it is reached has no operand but the branches that lead to it. */
taint blame_choices(const struct interpreter *machine, check_id check)
{
    enum check_kind kind = unit_check(machine->unit, check)->kind;
    bool has_operands = check && kind != CHECK_ASSERT && kind != CHECK_UNREACH_CALL &&
                        kind != CHECK_UNREACH_LABEL && kind != CHECK_UNREACHABLE;
    return has_operands ? 0 : machine->choice;
}
