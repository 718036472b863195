#include "analysis/lpi/steps.h"

#include "analysis/domain/evaluator.h"
#include "analysis/engine/pool.h"

enum {
    DEEPEST_CHOICE = 6,
    LARGEST_STEP = 1 << 20
};

struct search {
    struct terms *terms;
    struct evaluator *evaluator;
    term_id variable;
    struct steps *steps;
};

static void add_step(struct steps *steps, wide_signed size)
{
    for (uint32_t index = 0; index < steps->count; index++)
        if (steps->sizes[index] == size)
            return;
    if (size && wide_magnitude(size) <= LARGEST_STEP && steps->count < MOST_STEPS)
        steps->sizes[steps->count++] = (int32_t)size;
}

/* The variable becomes `value` plus `rest`. */
static void follow(struct search *search, term_id value, term_id rest, uint32_t depth)
{
    struct term node = term_get(search->terms, value);
    if (depth && node.op == TERM_IF) {
        follow(search, node.operands[1], rest, depth - 1);
        follow(search, node.operands[2], rest, depth - 1);
    } else if (depth && node.op == TERM_ADD && term_is_constant(search->terms, node.operands[1])) {
        follow(search, node.operands[0], term_add(search->terms, rest, node.operands[1]),
               depth - 1);
    } else if (node.op != TERM_CONSTANT) {
        term_id change = term_subtract(search->terms, value, search->variable);
        struct range range =
            evaluator_range(search->evaluator, term_add(search->terms, change, rest));
        if (range_is_empty(&range))
            return;
        add_step(search->steps, range_hull(&range, true).high);
        add_step(search->steps, range_hull(&range, true).low);
    }
}

void steps_find(struct task *task, uint32_t block, const term_id *variables, uint32_t count,
                struct steps *steps)
{
    struct evaluator *evaluator = evaluator_new(task->terms, &task->budget);
    for (uint32_t index = 0; index < count; index++)
        steps[index] = (struct steps){0};
    FOR_EACH(struct block_exit, exit, blocks_at(task->blocks, block)->exits) {
        evaluator_reset(evaluator, NULL, NULL);
        FOR_EACH(term_id, fact, pool_facts(task->pool, block))
            evaluator_assume(evaluator, *fact, true);
        evaluator_assume(evaluator, exit->guard, true);
        FOR_EACH(struct assignment, assignment, exit->assignments)
            for (uint32_t index = 0; index < count; index++)
                if (assignment->variable == variables[index])
                    follow(
                        &(struct search){task->terms, evaluator, variables[index], &steps[index]},
                        assignment->value,
                        term_constant(task->terms, term_width(task->terms, variables[index]), 0),
                        DEEPEST_CHOICE);
    }
    evaluator_free(evaluator);
}
