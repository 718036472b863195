#include "analysis/portfolio/summary.h"

#include "analysis/cfa/flow.h"
#include "analysis/engine/givens.h"
#include "analysis/engine/invariants.h"
#include "analysis/engine/ledger.h"
#include "analysis/engine/pool.h"

void summary_blame_loops(struct task *task)
{
    if (!task->blocks)
        return;
    FOR_EACH(struct block, block, task->blocks->items) {
        const struct operation *loop =
            unit_operation(task->program->unit, model_node(task->model, block->node)->location);
        if (loop->opcode != OP_LOOP)
            continue;
        g_autofree char *reason =
            g_strdup_printf("the budget ran out in the loop at line %u", loop->position.line);
        FOR_EACH(struct obligation, obligation, block->obligations)
            if (task->open[obligation->check])
                ledger_explain(task->ledger, obligation->check, reason, false);
    }
}

void summary_find_givens(const struct task *task, const bool *is_doubtful, check_id *given)
{
    bool has_doubts = false;
    FOR_EACH_ID(check, task->program->unit->checks)
        has_doubts |= is_doubtful[check];
    if (has_doubts && task->whole_model)
        givens_find(task->whole_model, is_doubtful, given);
}

static void add_invariants_of(const struct task *task, function_id function,
                              struct results *results)
{
    const struct unit *unit = task->program->unit;
    g_autoptr(GArray) locations = flow_locations(unit, function);
    FOR_EACH(location_id, location, locations) {
        const struct operation *loop = unit_operation(unit, *location);
        char *expression = loop->opcode == OP_LOOP ? invariant_of_loop(task, *location) : NULL;
        if (!expression)
            continue;
        struct loop_invariant invariant = {
            {g_strdup(unit_string(unit, loop->position.file)), loop->position.line,
             loop->position.column},
            g_strdup(unit_string(unit, unit_function(unit, function)->name)),
            expression};
        g_array_append_val(results->invariants, invariant);
    }
}

void summary_add_invariants(const struct task *task, const struct call_graph *call_graph,
                            struct results *results)
{
    const struct unit *unit = task->program->unit;
    if (!task->pool || !pool_size(task->pool))
        return;
    FOR_EACH_ID(function, unit->functions)
        if (call_graph_sole_root(call_graph, function) == task->harness &&
            !(unit_function(unit, function)->flags & FUNCTION_SYNTHETIC))
            add_invariants_of(task, function, results);
}
