#include "analysis/predicate/abstraction.h"

#include "analysis/engine/pool.h"

void abstraction_focus(struct abstraction *abstraction, const struct abstract_state *state)
{
    const GArray *live = block_live(abstraction->blocks, state->block);
    term_map_clear(&abstraction->values);
    for (uint32_t index = 0; index < state->count && state->literals[index].value; index++)
        term_map_set(&abstraction->values, term_array_at(live, state->literals[index].rank),
                     state->literals[index].value);
}

term_id abstraction_specialise(struct abstraction *abstraction, term_id term)
{
    uint64_t before = abstraction->terms->steps;
    term_id result = term_substitute(abstraction->terms, term, &abstraction->values);
    budget_spend(&abstraction->task->budget, 1 + (abstraction->terms->steps - before) / 8);
    return result;
}

term_id summarised_calls(const struct blocks *blocks, uint32_t block, const term_id *summaries,
                         struct term_map *scratch)
{
    struct terms *terms = blocks->model->terms;
    term_id all = TERM_TRUE;
    FOR_EACH(struct application, call, blocks_at(blocks, block)->applications) {
        assignments_to_map(call->actuals, scratch);
        term_id summary = summaries[blocks->block_of_node[call->exit] - 1];
        all = term_and(terms, all,
                       term_implies(terms, call->guard, term_substitute(terms, summary, scratch)));
    }
    return all;
}

term_id abstraction_calls(struct abstraction *abstraction, uint32_t block)
{
    return summarised_calls(abstraction->blocks, block, abstraction->summaries,
                            &abstraction->scratch);
}

uint32_t abstraction_pool_block(const struct abstraction *abstraction, uint32_t block)
{
    return abstraction->task->blocks->block_of_node[blocks_at(abstraction->blocks, block)->node] -
           1;
}

static void add_pool_facts(struct abstraction *abstraction, uint32_t block, GArray *conjuncts)
{
    struct task *task = abstraction->task;
    uint32_t large = abstraction_pool_block(abstraction, block);
    if (abstraction->blocks == task->blocks) {
        pool_assumptions(task->pool, block, conjuncts);
    } else if (large != NOT_REACHED) {
        const GArray *facts = pool_facts(task->pool, large);
        g_array_append_vals(conjuncts, facts->data, facts->len);
    }
}

void abstraction_assume(struct abstraction *abstraction, const struct abstract_state *state,
                        GArray *conjuncts)
{
    g_autoptr(GArray) general = term_array_new();
    add_pool_facts(abstraction, state->block, general);
    term_array_add(general, abstraction_calls(abstraction, state->block));
    term_array_add(general, state_predicates(abstraction->terms, state));
    abstraction_focus(abstraction, state);
    FOR_EACH(term_id, fact, general)
        term_array_add(conjuncts, abstraction_specialise(abstraction, *fact));
}

void abstraction_pull_back(struct abstraction *abstraction, const struct block_exit *exit,
                           const GArray *facts, GArray *found)
{
    struct terms *terms = abstraction->terms;
    g_autoptr(GArray) needed = term_array_new();
    term_map_clear(&abstraction->scratch);
    FOR_EACH(term_id, fact, facts)
        term_collect_variables(terms, *fact, &abstraction->scratch, needed);
    g_autoptr(GArray) assignments = g_array_new(FALSE, FALSE, sizeof(struct assignment));
    FOR_EACH(struct assignment, assignment, exit->assignments)
        if (term_map_get(&abstraction->scratch, assignment->variable)) {
            struct assignment special = {assignment->variable,
                                         abstraction_specialise(abstraction, assignment->value)};
            g_array_append_val(assignments, special);
        }
    assignments_to_map(assignments, &abstraction->scratch);
    FOR_EACH(term_id, fact, facts)
        term_array_add(found, term_substitute(terms, *fact, &abstraction->scratch));
}
