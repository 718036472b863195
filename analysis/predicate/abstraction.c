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

term_id abstraction_calls(struct abstraction *abstraction, uint32_t block)
{
    struct terms *terms = abstraction->terms;
    term_id all = TERM_TRUE;
    FOR_EACH(struct application, call, blocks_at(abstraction->blocks, block)->applications) {
        uint32_t exit = abstraction->blocks->block_of_node[call->exit];
        if (!exit)
            continue;
        term_map_clear(&abstraction->scratch);
        assignments_to_map(call->actuals, &abstraction->scratch);
        term_id summary =
            term_substitute(terms, abstraction->summaries[exit - 1], &abstraction->scratch);
        all = term_and(terms, all, term_implies(terms, call->guard, summary));
    }
    return all;
}

void abstraction_assume(struct abstraction *abstraction, const struct abstract_state *state,
                        GArray *conjuncts)
{
    g_autoptr(GArray) general = term_array_new();
    pool_assumptions(abstraction->task->pool, state->block, general);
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
    term_map_clear(&abstraction->scratch);
    assignments_to_map(assignments, &abstraction->scratch);
    FOR_EACH(term_id, fact, facts)
        term_array_add(found, term_substitute(terms, *fact, &abstraction->scratch));
}
