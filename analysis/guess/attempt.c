#include "analysis/guess/attempt.h"

#include "analysis/engine/pool.h"
#include "analysis/guess/conjecture.h"

struct attempt {
    struct task *task;
    const struct vocabulary *vocabulary;
    struct sampler *sampler;
    struct solver *solver;
    struct conjecture **conjectures; /* by block; none for the start */
    /* By block: how many of its exits are known to keep the conjectures as they now are. */
    uint32_t *kept_exits;
    bool is_linear;
    struct term_map map;
};

struct attempt *attempt_new(struct task *task, const struct vocabulary *vocabulary,
                            struct sampler *sampler, uint32_t expressiveness)
{
    struct attempt *attempt = g_new0(struct attempt, 1);
    attempt->task = task;
    attempt->vocabulary = vocabulary;
    attempt->sampler = sampler;
    attempt->is_linear = !(expressiveness & SPEAK_NONLINEARLY);
    attempt->solver = solver_new(task->smt, task->terms, &task->budget);
    attempt->conjectures = g_new0(struct conjecture *, vocabulary->count);
    attempt->kept_exits = g_new0(uint32_t, vocabulary->count);
    bool is_distinctive = !(expressiveness & (SPEAK_OF_CASES | SPEAK_OF_MODES | SPEAK_OF_VALUES));
    for (uint32_t block = 1; block < vocabulary->count; block++) {
        struct language *language =
            language_new(task->blocks, vocabulary, sampler, block, expressiveness);
        is_distinctive |= language->keys->len > 1;
        attempt->conjectures[block] =
            conjecture_new(language, vocabulary->words[block].leaves,
                           sampler_samples(sampler, block), &task->budget);
    }
    if (!is_distinctive)
        g_clear_pointer(&attempt, attempt_free);
    return attempt;
}

void attempt_free(struct attempt *attempt)
{
    if (!attempt)
        return;
    for (uint32_t block = 1; block < attempt->vocabulary->count; block++)
        conjecture_free(attempt->conjectures[block]);
    g_free(attempt->conjectures);
    g_free(attempt->kept_exits);
    solver_free(attempt->solver);
    term_map_release(&attempt->map);
    g_free(attempt);
}

/* The conjunction of a block's conjecture, with its variables replaced. It leaves the map set. */
static term_id instantiate(struct attempt *attempt, uint32_t block, const GArray *assignments)
{
    struct terms *terms = attempt->task->terms;
    term_id all = TERM_TRUE;
    assignments_to_map(assignments, &attempt->map);
    FOR_EACH(term_id, fact, conjecture_facts(attempt->conjectures[block]))
        all = term_and(terms, all, term_substitute(terms, *fact, &attempt->map));
    return all;
}

static void add_hypotheses(struct attempt *attempt, uint32_t block, GArray *conjuncts)
{
    struct task *task = attempt->task;
    if (block) {
        const GArray *facts = conjecture_facts(attempt->conjectures[block]);
        g_array_append_vals(conjuncts, facts->data, facts->len);
    }
    FOR_EACH(struct application, call, blocks_at(task->blocks, block)->applications) {
        uint32_t exit = task->blocks->block_of_node[call->exit];
        if (exit)
            term_array_add(conjuncts, term_implies(task->terms, call->guard,
                                                   instantiate(attempt, exit - 1, call->actuals)));
    }
}

/* Assuming less keeps the result inductive. */
static term_id linear_part(struct terms *terms, term_id assumption)
{
    if (!(term_get(terms, assumption).flags & TERM_HAS_NONLINEAR))
        return assumption;
    g_autoptr(GArray) parts = term_array_new();
    term_conjuncts(terms, assumption, parts);
    term_id rest = TERM_TRUE;
    FOR_EACH(term_id, part, parts)
        if (!(term_get(terms, *part).flags & TERM_HAS_NONLINEAR))
            rest = term_and(terms, rest, *part);
    return rest;
}

static enum answer find_escape(struct attempt *attempt, uint32_t block,
                               const struct block_exit *exit)
{
    struct task *task = attempt->task;
    uint64_t steps = task->terms->steps;
    g_autoptr(GArray) conjuncts = term_array_new();
    pool_assumptions(task->pool, block, conjuncts);
    term_array_add(conjuncts, exit->guard);
    if (attempt->is_linear)
        FOR_EACH(term_id, conjunct, conjuncts)
            *conjunct = linear_part(task->terms, *conjunct);
    add_hypotheses(attempt, block, conjuncts);
    term_array_add(conjuncts,
                   term_not(task->terms, instantiate(attempt, exit->target, exit->assignments)));
    budget_spend(&task->budget, (task->terms->steps - steps) / 4);
    return solver_check(attempt->solver, (const term_id *)(void *)conjuncts->data, conjuncts->len);
}

static bool cover(void *data, uint32_t block, const wide_bits *values)
{
    struct attempt *attempt = data;
    const struct blocks *blocks = attempt->task->blocks;
    if (!conjecture_add(attempt->conjectures[block], values))
        return false;
    attempt->kept_exits[block] = 0;
    node_id node = blocks_at(blocks, block)->node;
    if (model_node(blocks->model, node)->is_shared_exit)
        for (uint32_t caller = 0; caller < blocks->items->len; caller++)
            FOR_EACH(struct application, call, blocks_at(blocks, caller)->applications)
                if (call->exit == node)
                    attempt->kept_exits[caller] = 0;
    return true;
}

/* Covers the state that the solver's step leads to, and those that come after it. */
static bool cover_escape(struct attempt *attempt, uint32_t target)
{
    const GArray *leaves = attempt->vocabulary->words[target].leaves;
    g_autofree wide_bits *values = g_new(wide_bits, leaves->len + 1);
    for (uint32_t index = 0; index < leaves->len; index++)
        values[index] = solver_value(
            attempt->solver,
            term_substitute(attempt->task->terms, term_array_at(leaves, index), &attempt->map));
    if (!cover(attempt, target, values))
        return false;
    sampler_follow(attempt->sampler, target, values, cover, attempt);
    return true;
}

/* The first block in order with an exit left to test, or NOT_REACHED. */
static uint32_t next_block(const struct attempt *attempt)
{
    const struct blocks *blocks = attempt->task->blocks;
    for (uint32_t position = 0; position < blocks->order->count; position++) {
        uint32_t block = blocks->order->vertex[position];
        if (attempt->kept_exits[block] < blocks_at(blocks, block)->exits->len)
            return block;
    }
    return NOT_REACHED;
}

/* Exits back into the loop come first: the others would be tested again after each weakening. */
static const struct block_exit *next_exit(const struct attempt *attempt, uint32_t block)
{
    const struct blocks *blocks = attempt->task->blocks;
    const uint32_t *position = blocks->order->position;
    uint32_t skipped = attempt->kept_exits[block];
    for (int is_forward = 0; is_forward < 2; is_forward++)
        FOR_EACH(struct block_exit, exit, blocks_at(blocks, block)->exits)
            if ((position[exit->target] > position[block]) == is_forward && !skipped--)
                return exit;
    g_assert_not_reached();
}

enum progress attempt_weaken(struct attempt *attempt)
{
    for (uint32_t block; (block = next_block(attempt)) != NOT_REACHED;) {
        if (!budget_left(&attempt->task->budget))
            return PROGRESS_PAUSED;
        const struct block_exit *exit = next_exit(attempt, block);
        enum answer answer = find_escape(attempt, block, exit);
        if (answer == ANSWER_UNSATISFIABLE)
            attempt->kept_exits[block]++;
        else if (answer == ANSWER_UNKNOWN)
            return budget_left(&attempt->task->budget) ? PROGRESS_FAILED : PROGRESS_PAUSED;
        else if (!cover_escape(attempt, exit->target))
            return PROGRESS_FAILED;
    }
    return PROGRESS_DONE;
}

void attempt_candidates(struct attempt *attempt, GArray *candidates)
{
    for (uint32_t block = 1; block < attempt->vocabulary->count; block++) {
        FOR_EACH(term_id, fact, conjecture_facts(attempt->conjectures[block])) {
            struct candidate candidate = {block, *fact};
            g_array_append_val(candidates, candidate);
        }
    }
}
