#include "analysis/engine/invariants.h"

#include "analysis/engine/pool.h"
#include "analysis/phrasing/expression.h"

enum {
    MOST_FACTS_IN_MESSAGE = 6,
    MOST_CONTEXTS = 8 /* of one loop */
};

static void add_once(GPtrArray *texts, char *text)
{
    if (text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, text);
    else
        g_free(text);
}

static void add_facts(const struct task *task, uint32_t block, guint most, GPtrArray *texts)
{
    node_id node = blocks_at(task->blocks, block)->node;
    location_id location = model_node(task->model, node)->location;
    const GArray *facts = pool_facts(task->pool, block);
    if (unit_operation(task->program->unit, location)->opcode != OP_LOOP)
        return;
    for (guint index = facts->len; index-- > 0 && texts->len < most;)
        add_once(texts, expression_at_loop(task->model, node, term_array_at(facts, index)));
}

static char *joined(GPtrArray *texts, const char *separator)
{
    if (!texts->len)
        return NULL;
    g_ptr_array_add(texts, NULL);
    return g_strjoinv(separator, (char **)texts->pdata);
}

static bool has_obligation(const struct block *block, check_id check)
{
    FOR_EACH(struct obligation, obligation, block->obligations)
        if (obligation->check == check)
            return true;
    return false;
}

char *invariant_of_check(const struct task *task, check_id check)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t block = task->blocks->items->len; block-- > 1 && !texts->len;)
        if (has_obligation(blocks_at(task->blocks, block), check))
            add_facts(task, block, MOST_FACTS_IN_MESSAGE, texts);
    return joined(texts, " && ");
}

/* A loop in a function that is inlined several times has one case for each copy. */
char *invariant_of_loop(const struct task *task, location_id loop)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(g_free);
    for (node_id node = 0; node < task->model->nodes->len; node++) {
        if (model_node(task->model, node)->location != loop)
            continue;
        uint32_t block = task->blocks->block_of_node[node];
        g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
        if (block)
            add_facts(task, block - 1, G_MAXUINT, texts);
        if (!texts->len || cases->len == MOST_CONTEXTS)
            return NULL;
        add_once(cases, joined(texts, " && "));
    }
    return joined(cases, " || ");
}
