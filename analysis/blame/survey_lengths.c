/* Reads past the length that guards a buffer: `i < n` guards `p[i]`, and `p[j]` is read too. */
#include "analysis/blame/survey.h"

void survey_note_read(struct visit *visit, const struct operation *check)
{
    const struct estimate *pointer = survey_read(visit, check->operands[1]);
    struct visit *owner = survey_outermost(visit);
    if (!pointer->buffer || !owner->guards || !check->operands[2])
        return;
    const struct estimate *size = survey_read(visit, check->operands[2]);
    struct buffer_read read = {
        .suspect = survey_suspect(visit, check->detail, BASIS_LENGTH, 0),
        .index = {pointer->sum.atom + size->sum.atom -
                      owner->arguments[pointer->buffer - 1]->sum.atom,
                  wrapping_add(pointer->sum.offset, wrapping_subtract(size->sum.offset, 1))},
        .block = owner->block,
        .follows_index = pointer->sources & SOURCE_INDEX && !((pointer->sources | size->sources) &
                                                              (SOURCE_ARGUMENT | SOURCE_OUTSIDE))};
    read.suspect.buffer = pointer->buffer - 1U;
    append_to(&owner->reads, &read, sizeof read);
}

/* The parameter that is never assigned and has this value; or the number of parameters. */
static uint32_t find_length(const struct visit *visit, const struct estimate *value)
{
    const struct unit *unit = visit->surveyor->unit;
    struct span parameters = unit_function(unit, visit->function)->parameters;
    uint32_t index = 0;
    while (index < parameters.count &&
           (visit->surveyor->slot_of[unit_list_item(unit, parameters, index)] ||
            !sums_agree(visit->arguments[index]->sum, value->sum)))
        index++;
    return index;
}

/* Marks the variables that hold the value; false when there is none. */
static bool mark_index(struct visit *visit, const struct estimate *index)
{
    struct surveyor *surveyor = visit->surveyor;
    struct span parameters = unit_function(surveyor->unit, visit->function)->parameters;
    const GArray *locals = surveyor->profiles[visit->function].named;
    bool is_found = false;
    for (uint32_t item = 0; item < parameters.count + locals->len; item++) {
        variable_id variable = item < locals->len
                                   ? g_array_index(locals, variable_id, item)
                                   : unit_list_item(surveyor->unit, parameters, item - locals->len);
        uint32_t slot = surveyor->slot_of[variable];
        const struct estimate **home =
            slot ? &visit->now->slots[slot - 1] : &surveyor->value_of[variable];
        if (!*home || !unit_variable(surveyor->unit, variable)->name ||
            !sums_agree((*home)->sum, index->sum))
            continue;
        struct estimate *marked = pool_copy(&surveyor->pool, *home);
        marked->sources |= SOURCE_INDEX;
        *home = marked;
        is_found = true;
    }
    return is_found;
}

static bool has_buffer(const struct visit *visit)
{
    uint32_t count = unit_function(visit->surveyor->unit, visit->function)->parameters.count;
    for (uint32_t index = 0; index < count; index++)
        if (visit->arguments[index]->buffer)
            return true;
    return false;
}

void survey_note_guard(struct visit *visit, const struct estimate *condition, bool holds,
                       uint32_t block)
{
    const struct unit *unit = visit->surveyor->unit;
    if (visit->caller ||
        unit_operation(unit, condition->test)->opcode != (holds ? OP_LESS : OP_LESS_EQUAL) ||
        visit->surveyor->shapes->arrivals[visit->shape->blocks[block].first] > 1 ||
        !has_buffer(visit))
        return;
    const struct estimate *index = holds ? condition->left : condition->right;
    struct length_guard guard = {index->sum, block,
                                 find_length(visit, holds ? condition->right : condition->left),
                                 condition->test};
    if (guard.length < unit_function(unit, visit->function)->parameters.count &&
        !index->is_pointer && mark_index(visit, index))
        append_to(&visit->guards, &guard, sizeof guard);
}

static bool is_read_at_index(const struct visit *visit, const struct length_guard *guard,
                             uint32_t buffer)
{
    FOR_EACH(const struct buffer_read, read, visit->reads)
        if (read->suspect.buffer == buffer && sums_agree(read->index, guard->index) &&
            shape_dominates(visit->shape, guard->block, read->block))
            return true;
    return false;
}

static bool is_covered(const struct visit *visit, const struct buffer_read *read)
{
    FOR_EACH(const struct length_guard, guard, visit->guards)
        if (guard->index.atom == read->index.atom && read->index.offset <= guard->index.offset &&
            shape_dominates(visit->shape, guard->block, read->block))
            return true;
    return false;
}

void survey_judge_reads(struct visit *visit)
{
    if (!visit->reads)
        return;
    FOR_EACH(struct buffer_read, read, visit->reads) {
        if (!visit->surveyor->is_open[read->suspect.check] || is_covered(visit, read))
            continue;
        FOR_EACH(const struct length_guard, guard, visit->guards) {
            if ((!read->follows_index && read->index.atom != guard->index.atom) ||
                !shape_dominates(visit->shape, guard->block, read->block) ||
                !is_read_at_index(visit, guard, read->suspect.buffer))
                continue;
            read->suspect.origin = guard->test;
            read->suspect.length = guard->length;
            survey_report(visit->surveyor, &read->suspect);
        }
    }
}
