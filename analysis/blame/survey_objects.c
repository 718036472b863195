/* The objects that a function makes itself: bytes that it never writes, and blocks that it loses.
 */
#include "analysis/blame/survey.h"

void survey_note_write(struct visit *visit, const struct estimate *pointer, uint64_t size)
{
    bool is_known = pointer->is_exact && size;
    struct own_write write = {pointer->object, is_known ? pointer->low.value : G_MININT64,
                              is_known ? wrapping_add(pointer->low.value, (int64_t)size)
                                       : G_MAXINT64};
    if (pointer->object && !visit->caller)
        append_to(&visit->writes, &write, sizeof write);
}

bool survey_is_unwritten(const struct visit *visit, const struct estimate *pointer)
{
    if (!pointer->object || !pointer->is_exact || visit->caller)
        return false;
    for (guint index = visit->writes ? visit->writes->len : 0; index--;) {
        const struct own_write *write = &g_array_index(visit->writes, struct own_write, index);
        if (write->object == pointer->object && write->from <= pointer->low.value &&
            pointer->low.value < write->to)
            return false;
    }
    return true;
}

void survey_give_away(struct visit *visit, const struct estimate *pointer)
{
    survey_note_write(visit, pointer, 0);
    for (guint index = visit->blocks ? visit->blocks->len : 0; index--;)
        if (g_array_index(visit->blocks, struct own_block, index).pointer->sum.atom ==
            pointer->sum.atom)
            g_array_remove_index(visit->blocks, index);
}

void survey_judge_leaks(struct visit *visit, const struct estimate *result)
{
    if (!visit->blocks)
        return;
    FOR_EACH(const struct own_block, block, visit->blocks) {
        const struct estimate *pointer =
            knowledge_resolve(visit->now, &visit->surveyor->pool, block->pointer);
        if (pointer->is_sure_fault || pointer->sum.atom == result->sum.atom ||
            !shape_dominates(visit->shape, visit->surveyor->shapes->block_of[block->call],
                             visit->block))
            continue;
        struct suspect suspect = survey_suspect(visit, block->leak_check, BASIS_LEAK, block->call);
        survey_report(visit->surveyor, &suspect);
    }
}
