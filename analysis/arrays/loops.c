#include "analysis/arrays/loops.h"

#include "analysis/arrays/cube.h"
#include "analysis/cfa/id_set.h"
#include "analysis/term/match.h"

enum {
    MOST_ACCESSES = 12,
    DEEPEST_CHOICE = 4,
    COMPARISONS_PER_WORK = 64,
    MOST_WORK_FOR_LOOP = 20000,
    LARGEST_TERM = 2000,
    LONGEST_STRIDE = 1 << 24
};

static struct terms *terms_of(const struct loop *loop)
{
    return loop->blocks->model->terms;
}

static const GArray *live_at_head(const struct loop *loop)
{
    return model_node(loop->blocks->model, blocks_at(loop->blocks, loop->head)->node)->live;
}

bool loop_contains(const struct loop *loop, uint32_t block)
{
    const struct order *order = loop->blocks->order;
    uint32_t first = order->position[loop->head];
    return first != NOT_REACHED && order->position[block] >= first &&
           order->position[block] < order->end[first];
}

bool loop_sets(const struct loop *loop, term_id term)
{
    g_autoptr(GArray) parts = parts_of(terms_of(loop), term);
    FOR_EACH(term_id, variable, loop->changed)
        if (!term_is_array(terms_of(loop), *variable) && id_set_has(parts, *variable))
            return true;
    return false;
}

bool loop_tallies(const struct loop *loop, term_id term)
{
    FOR_EACH(struct counter, counter, loop->counters)
        if (!counter->is_steady && mentions(terms_of(loop), term, counter->variable))
            return true;
    return false;
}

bool loop_reads_at_a_counter(const struct loop *loop, term_id term)
{
    g_autoptr(GArray) reads = reads_of(terms_of(loop), term);
    FOR_EACH(term_id, read, reads)
        if (mentions_any(terms_of(loop), *read, loop->counted))
            return true;
    return false;
}

/* The exits that stay in the loop, as pointers. */
static GPtrArray *inner_exits(const struct loop *loop)
{
    const struct order *order = loop->blocks->order;
    GPtrArray *exits = g_ptr_array_new();
    uint32_t first = order->position[loop->head];
    for (uint32_t position = first; position < order->end[first]; position++)
        FOR_EACH(struct block_exit, exit, blocks_at(loop->blocks, order->vertex[position])->exits)
            if (loop_contains(loop, exit->target))
                g_ptr_array_add(exits, exit);
    return exits;
}

/* Takes in one way of assigning the counter. False when it is no counter after all. */
static bool note_move(struct terms *terms, struct counter *counter, term_id value, uint32_t depth)
{
    struct term node = term_get(terms, value);
    if (node.op == TERM_IF && depth < DEEPEST_CHOICE)
        return note_move(terms, counter, node.operands[1], depth + 1) &&
               note_move(terms, counter, node.operands[2], depth + 1);
    term_id difference = term_subtract(terms, value, counter->variable);
    if (!term_is_constant(terms, difference))
        return false;
    wide_signed stride = wide_sign_extend(term_value(terms, difference), node.width);
    if (stride > LONGEST_STRIDE || stride < -LONGEST_STRIDE)
        return false;
    if ((depth && !stride) || (stride && counter->stride && stride != counter->stride))
        counter->is_steady = false;
    if (ABS(stride) > ABS(counter->stride) || (stride > 0 && stride == -counter->stride))
        counter->stride = (int64_t)stride;
    return true;
}

/* A counter that moves in an inner loop is not steady in this one. */
static void classify(struct loop *loop, const struct loop *loops, const GPtrArray *exits,
                     term_id variable)
{
    struct terms *terms = terms_of(loop);
    struct counter counter = {.variable = variable,
                              .is_signed = term_prefers_signed(terms, variable) ||
                                           model_variable(loop->blocks->model, variable)->role ==
                                               ROLE_OFFSET,
                              .is_steady = true};
    bool counts = !term_is_array(terms, variable) && term_width(terms, variable) > 1;
    bool changes = false;
    for (guint index = 0; index < exits->len; index++) {
        const struct block_exit *exit = g_ptr_array_index(exits, index);
        FOR_EACH(struct assignment, assignment, exit->assignments) {
            if (assignment->variable != variable || assignment->value == variable)
                continue;
            changes = true;
            counts = counts && note_move(terms, &counter, assignment->value, 0);
            if (exit != loop->round && exit == loops[exit->target].round)
                counter.is_steady = false;
        }
    }
    if (!changes)
        return;
    if (!counts || !counter.stride) {
        term_array_add(loop->changed, variable);
        return;
    }
    guint position = 0;
    FOR_EACH(struct counter, other, loop->counters)
        position += ABS(other->stride) <= ABS(counter.stride);
    g_array_insert_val(loop->counters, position, counter);
    term_array_add(loop->counted, variable);
}

static bool is_of_the_head(const struct loop *loop, term_id term)
{
    g_autoptr(GArray) parts = parts_of(terms_of(loop), term);
    FOR_EACH(term_id, part, parts)
        if (term_get(terms_of(loop), *part).op == TERM_VARIABLE &&
            !id_set_has(live_at_head(loop), *part))
            return false;
    return true;
}

static void add_access(struct loop *loop, struct access access)
{
    FOR_EACH(struct access, known, loop->accesses) {
        if (known->array == access.array && known->index == access.index) {
            known->is_store |= access.is_store;
            known->is_tested |= access.is_tested;
            return;
        }
    }
    if (loop->accesses->len >= MOST_ACCESSES || !is_of_the_head(loop, access.index))
        return;
    FOR_EACH(struct counter, counter, loop->counters) {
        if (term_coefficient(terms_of(loop), access.index, counter->variable)) {
            access.counter = *counter;
            g_array_append_val(loop->accesses, access);
            return;
        }
    }
}

/* `term` is the new value of `variable`, or else a guard. */
static void find_accesses(struct loop *loop, term_id term, term_id variable, struct budget *budget)
{
    uint32_t size = size_up_to(terms_of(loop), term, LARGEST_TERM);
    budget_spend(budget, size);
    if (size == LARGEST_TERM)
        return;
    g_autoptr(GArray) parts = parts_of(terms_of(loop), term);
    FOR_EACH(term_id, part, parts) {
        struct term node = term_get(terms_of(loop), *part);
        if (node.op == TERM_STORE)
            add_access(loop, (struct access){variable, node.operands[1], .is_store = true});
        else if (node.op == TERM_SELECT && !(node.flags & TERM_HAS_BOUND))
            add_access(loop,
                       (struct access){node.operands[0], node.operands[1], .is_tested = !variable});
    }
}

static void find_conditions(struct loop *loop)
{
    struct terms *terms = terms_of(loop);
    FOR_EACH(struct block_exit, exit, blocks_at(loop->blocks, loop->head)->exits)
        if (loop_contains(loop, exit->target) &&
            size_up_to(terms, exit->guard, LARGEST_TERM) < LARGEST_TERM)
            term_conjuncts(terms, exit->guard, loop->conditions);
    FOR_EACH(term_id, condition, loop->conditions)
        if (!has_reads(terms, *condition) && mentions_any(terms, *condition, loop->counted) &&
            !mentions_any(terms, *condition, loop->changed) && is_of_the_head(loop, *condition))
            term_array_add(loop->range, *condition);
}

static void describe(struct loop *loop, const struct loop *loops, struct budget *budget)
{
    g_autoptr(GPtrArray) exits = inner_exits(loop);
    uint64_t live_count = live_at_head(loop)->len;
    uint64_t work = live_count * live_count * exits->len / COMPARISONS_PER_WORK;
    if (work > MOST_WORK_FOR_LOOP)
        return;
    budget_spend(budget, work);
    FOR_EACH(term_id, variable, live_at_head(loop))
        classify(loop, loops, exits, *variable);
    for (guint index = 0; index < exits->len; index++) {
        const struct block_exit *exit = g_ptr_array_index(exits, index);
        find_accesses(loop, exit->guard, NO_TERM, budget);
        FOR_EACH(struct assignment, assignment, exit->assignments)
            if (assignment->value != assignment->variable)
                find_accesses(loop, assignment->value, assignment->variable, budget);
    }
    find_conditions(loop);
}

struct loop *loops_new(const struct blocks *blocks, struct budget *budget)
{
    struct loop *loops = g_new(struct loop, blocks->items->len);
    for (uint32_t block = 0; block < blocks->items->len; block++) {
        loops[block] = (struct loop){.blocks = blocks,
                                     .head = block,
                                     .counters = g_array_new(FALSE, FALSE, sizeof(struct counter)),
                                     .accesses = g_array_new(FALSE, FALSE, sizeof(struct access)),
                                     .counted = term_array_new(),
                                     .changed = term_array_new(),
                                     .conditions = term_array_new(),
                                     .range = term_array_new()};
        FOR_EACH(struct block_exit, exit, blocks_at(blocks, block)->exits)
            if (exit->target == block)
                loops[block].round = exit;
    }
    const struct order *order = blocks->order;
    for (uint32_t position = 0; position < order->count; position++) {
        struct loop *loop = &loops[order->vertex[position]];
        for (uint32_t inner = position + 1; inner < order->end[position]; inner++)
            loops[order->vertex[inner]].outer = loop;
        if (order->end[position])
            describe(loop, loops, budget);
    }
    return loops;
}

void loops_free(struct loop *loops)
{
    for (guint block = 0; block < loops->blocks->items->len; block++) {
        g_array_unref(loops[block].counters);
        g_array_unref(loops[block].accesses);
        g_array_unref(loops[block].counted);
        g_array_unref(loops[block].changed);
        g_array_unref(loops[block].conditions);
        g_array_unref(loops[block].range);
    }
    g_free(loops);
}

term_id counter_precedes(struct terms *terms, struct counter counter, term_id early, term_id late)
{
    return counter.stride > 0 ? term_less(terms, early, late, counter.is_signed)
                              : term_less(terms, late, early, counter.is_signed);
}

term_id counter_reaches(struct terms *terms, struct counter counter, term_id value)
{
    term_id is_ahead = term_not(terms, counter_precedes(terms, counter, value, counter.variable));
    if (!counter.is_steady)
        return is_ahead;
    term_id distance = counter.stride > 0 ? term_subtract(terms, value, counter.variable)
                                          : term_subtract(terms, counter.variable, value);
    term_id stride = term_constant(terms, term_width(terms, value), (wide_bits)ABS(counter.stride));
    term_id excess = term_remainder(terms, distance, stride, false);
    return term_and(terms, is_ahead, term_equal_constant(terms, excess, 0));
}

void loop_move(const struct loop *loop, struct counter leader, term_id value, struct term_map *map)
{
    struct terms *terms = terms_of(loop);
    term_map_clear(map);
    FOR_EACH(struct counter, counter, loop->counters) {
        if (!counter->is_steady || !leader.is_steady)
            continue;
        uint32_t width = term_width(terms, counter->variable);
        term_id distance =
            term_subtract(terms, term_resize(terms, value, width, leader.is_signed),
                          term_resize(terms, leader.variable, width, leader.is_signed));
        int64_t factor = counter->stride / leader.stride;
        if (counter->stride % leader.stride) {
            term_id stride = term_constant(terms, width, (wide_bits)leader.stride);
            distance = term_divide(terms, distance, stride, true);
            factor = counter->stride;
        }
        distance =
            term_multiply(terms, distance, term_constant(terms, width, (wide_bits)ABS(factor)));
        term_map_set(map, counter->variable,
                     (factor < 0 ? term_subtract : term_add)(terms, counter->variable, distance));
    }
    term_map_set(map, leader.variable, value);
}

term_id counter_limit(struct terms *terms, struct counter counter, term_id condition)
{
    struct term node = term_get(terms, condition);
    bool is_negated = node.op == TERM_NOT;
    if (is_negated)
        node = term_get(terms, node.operands[0]);
    if (node.op != TERM_LESS && (node.op != TERM_EQUAL || !is_negated))
        return NO_TERM;
    int side = mentions(terms, node.operands[0], counter.variable) ? 0 : 1;
    struct binding binding = {counter.variable, NO_TERM};
    if (mentions(terms, node.operands[1 - side], counter.variable) ||
        !term_match(terms, node.operands[side], node.operands[1 - side], &binding, 1))
        return NO_TERM;
    if (node.op == TERM_EQUAL)
        return binding.value;
    bool rises = (term_coefficient(terms, node.operands[side], counter.variable) > 0) ==
                 (counter.stride > 0);
    if (rises != (side == is_negated))
        return NO_TERM;
    return is_negated
               ? term_add_constant(terms, binding.value, counter.stride > 0 ? 1 : ~(wide_bits)0)
               : binding.value;
}
