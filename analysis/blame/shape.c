#include "analysis/blame/shape.h"

#include "analysis/cfa/flow.h"

enum {
    LONGEST_FLAG_TEST = 6,
    /* A path is easier to find and to read without calls. */
    COST_OF_CALL = 30,
    COST_OF_OUTSIDE_CALL = 60
};

struct shapes *shapes_new(const struct unit *unit)
{
    struct shapes *shapes = g_new(struct shapes, 1);
    *shapes = (struct shapes){
        unit, g_new0(struct shape *, unit->functions->len), g_new0(uint32_t, unit->operations->len),
        g_new0(function_id, unit->operations->len), g_new0(uint8_t, unit->operations->len)};
    return shapes;
}

void shapes_free(struct shapes *shapes)
{
    FOR_EACH_ID(function, shapes->unit->functions) {
        struct shape *shape = shapes->of_function[function];
        if (!shape)
            continue;
        g_free(shape->blocks);
        g_free(shape->exit_distances);
        g_free(shape);
    }
    g_free(shapes->of_function);
    g_free(shapes->block_of);
    g_free(shapes->function_of);
    g_free(shapes->arrivals);
    g_free(shapes);
}

bool is_last_case(const struct unit *unit, const struct operation *branch)
{
    return branch->detail == BRANCH_CASE && !flow_leads_to_case(unit, branch->otherwise);
}

bool is_outside_call(const struct unit *unit, function_id function,
                     const struct operation *operation)
{
    return operation->opcode == OP_OUTSIDE &&
           (!(operation->detail & OUTSIDE_NO_CALLBACK) || !is_synthetic(unit, function));
}

static void count_arrivals(struct shapes *shapes, location_id entry)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(location_id));
    g_array_append_val(pending, entry);
    while (pending->len) {
        location_id location = g_array_index(pending, location_id, --pending->len);
        for (; location && !shapes->arrivals[location];) {
            const struct operation *operation = unit_operation(shapes->unit, location);
            shapes->arrivals[location] = 1;
            if (operation->otherwise)
                g_array_append_val(pending, operation->otherwise);
            location = operation->next;
        }
        shapes->arrivals[location] = 2;
    }
    shapes->arrivals[entry] = 2;
}

static uint32_t effects_of(const struct unit *unit, function_id function,
                           const struct operation *operation)
{
    uint32_t effects = is_outside_call(unit, function, operation) ? EFFECT_LEAVES : 0;
    if (unit_variable(unit, operation->result)->storage == STORAGE_GLOBAL)
        effects |= EFFECT_WRITES;
    for (int index = 0; index < 2; index++)
        if (unit_variable(unit, operation->operands[index])->storage == STORAGE_GLOBAL)
            effects |= EFFECT_READS;
    switch (operation->opcode) {
    case OP_LOAD:
        return effects | EFFECT_READS;
    case OP_STORE ... OP_SCRAMBLE:
    case OP_OUTSIDE:
        return effects | EFFECT_WRITES;
    case OP_CALL:
        return effects | EFFECT_CALLS;
    default:
        return effects;
    }
}

/* Its successors are locations until the blocks are numbered. */
static struct block scan_block(struct shapes *shapes, function_id function, location_id first)
{
    struct block block = {
        .first = first, .dominator = NO_BLOCK, .loop = NO_BLOCK, .outer = NO_BLOCK};
    for (location_id location = first;;) {
        const struct operation *operation = unit_operation(shapes->unit, location);
        shapes->block_of[location] = NO_BLOCK;
        shapes->function_of[location] = function;
        block.length++;
        block.effects |= effects_of(shapes->unit, function, operation);
        if (operation->otherwise || shapes->arrivals[operation->next] > 1) {
            block.last = location;
            block.successors[0] = operation->next;
            block.successors[1] = operation->otherwise;
            return block;
        }
        location = operation->next;
    }
}

static location_id unscanned_successor(const struct shapes *shapes, const struct block *block)
{
    for (int side = 1; side >= 0; side--)
        if (block->successors[side] && !shapes->block_of[block->successors[side]])
            return block->successors[side];
    return 0;
}

static void find_blocks(struct shapes *shapes, function_id function, struct shape *shape)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(struct block));
    g_autoptr(GArray) finished = g_array_new(FALSE, FALSE, sizeof(struct block));
    location_id next = unit_function(shapes->unit, function)->entry;
    count_arrivals(shapes, next);
    do {
        struct block block = next ? scan_block(shapes, function, next)
                                  : g_array_index(stack, struct block, --stack->len);
        next = unscanned_successor(shapes, &block);
        g_array_append_val(next ? stack : finished, block);
    } while (stack->len);
    shape->count = finished->len;
    shape->blocks = g_new0(struct block, shape->count);
    for (uint32_t index = 0; index < shape->count; index++) {
        shape->blocks[index] = g_array_index(finished, struct block, shape->count - 1 - index);
        shape->length += shape->blocks[index].length;
        FOR_EACH_LOCATION(location, shapes->unit, &shape->blocks[index])
        shapes->block_of[location] = index;
    }
    for (uint32_t index = 0; index < shape->count; index++) {
        uint32_t *successors = shape->blocks[index].successors;
        for (int side = 0; side < 2; side++)
            successors[side] = successors[side] ? shapes->block_of[successors[side]] : NO_BLOCK;
    }
}

static uint32_t common_dominator(const struct shape *shape, uint32_t first, uint32_t second)
{
    while (first != NO_BLOCK && first != second) {
        if (first > second)
            first = shape->blocks[first].dominator;
        else
            second = shape->blocks[second].dominator;
    }
    return second;
}

/* Back edges are left out, which is exact unless a jump enters a loop in its middle. */
static void find_dominators(struct shape *shape, const struct unit *unit)
{
    shape->blocks[0].dominator = 0;
    shape->exit_dominator = NO_BLOCK;
    for (uint32_t index = 0; index < shape->count; index++) {
        const struct block *block = &shape->blocks[index];
        if (unit_operation(unit, block->last)->opcode == OP_RETURN)
            shape->exit_dominator = common_dominator(shape, shape->exit_dominator, index);
        for (int side = 0; side < 2; side++) {
            uint32_t next = block->successors[side];
            if (next != NO_BLOCK && next > index)
                shape->blocks[next].dominator =
                    common_dominator(shape, shape->blocks[next].dominator, index);
        }
    }
}

/* A loop holds the blocks from its head to its end that lead back to the head. `heads` has, for
   each block, 1 + the head of the latest loop that took it in. Inner loops come first. */
static void gather_loop(struct shape *shape, uint32_t head, uint32_t *heads)
{
    shape->blocks[head].loop = head;
    heads[head] = head + 1;
    for (uint32_t index = shape->blocks[head].end - 1; index > head; index--) {
        struct block *block = &shape->blocks[index];
        for (int side = 0; side < 2; side++)
            if (block->successors[side] != NO_BLOCK && heads[block->successors[side]] == head + 1)
                heads[index] = head + 1;
        uint32_t *link = block->loop == index ? &block->outer : &block->loop;
        if (heads[index] == head + 1 && *link == NO_BLOCK)
            *link = head;
    }
}

static void find_loops(struct shape *shape)
{
    struct block *blocks = shape->blocks;
    g_autofree uint32_t *heads = g_new0(uint32_t, shape->count);
    for (uint32_t index = 0; index < shape->count; index++)
        for (int side = 0; side < 2; side++)
            if (blocks[index].successors[side] <= index)
                blocks[blocks[index].successors[side]].end = index + 1;
    for (uint32_t head = shape->count; head--;) {
        /* An inner loop's last block may come after the outer one's, and needs a second pass. */
        for (uint32_t inner = head + 1; inner < blocks[head].end; inner++)
            blocks[head].end = MAX(blocks[head].end, blocks[inner].end);
        for (int pass = 0; blocks[head].end && pass < 2; pass++)
            gather_loop(shape, head, heads);
    }
}

static void find_flag_tests(const struct shapes *shapes, struct shape *shape)
{
    for (uint32_t index = 1; index < shape->count; index++) {
        struct block *block = &shape->blocks[index];
        block->tests_flag = shapes->arrivals[block->first] > 1 && block->loop != index &&
                            block->length <= LONGEST_FLAG_TEST;
        FOR_EACH_LOCATION(location, shapes->unit, block)
        {
            enum opcode opcode = unit_operation(shapes->unit, location)->opcode;
            block->tests_flag &= location == block->last
                                     ? opcode == OP_BRANCH || opcode == OP_RETURN
                                     : opcode <= OP_CONVERT;
        }
    }
}

const struct shape *shape_of(struct shapes *shapes, function_id function)
{
    if (!shapes->of_function[function]) {
        struct shape *shape = shapes->of_function[function] = g_new0(struct shape, 1);
        find_blocks(shapes, function, shape);
        find_dominators(shape, shapes->unit);
        find_loops(shape);
        find_flag_tests(shapes, shape);
        shape->exit_distances = shape_distances(shape, shapes->unit, NO_BLOCK);
    }
    return shapes->of_function[function];
}

bool shape_dominates(const struct shape *shape, uint32_t dominator, uint32_t block)
{
    while (block != NO_BLOCK && block > dominator)
        block = shape->blocks[block].dominator;
    return block == dominator;
}

bool shape_is_in_loop(const struct shape *shape, uint32_t block, uint32_t head)
{
    uint32_t loop = shape->blocks[block].loop;
    while (loop != NO_BLOCK && loop > head)
        loop = shape->blocks[loop].outer;
    return loop == head;
}

static bool shorten(const struct block *block, uint32_t *distance, const uint32_t *distances)
{
    uint32_t best = NO_DISTANCE;
    for (int side = 0; side < 2; side++)
        if (block->successors[side] != NO_BLOCK)
            best = MIN(best, distances[block->successors[side]]);
    uint32_t cost = block->length + (block->effects & EFFECT_CALLS ? COST_OF_CALL : 0) +
                    (block->effects & EFFECT_LEAVES ? COST_OF_OUTSIDE_CALL : 0);
    if (best == NO_DISTANCE || best + cost >= *distance)
        return false;
    *distance = best + cost;
    return true;
}

uint32_t *shape_distances(const struct shape *shape, const struct unit *unit, uint32_t target)
{
    uint32_t *distances = g_new0(uint32_t, shape->count);
    for (uint32_t index = 0; index < shape->count; index++) {
        bool returns = unit_operation(unit, shape->blocks[index].last)->opcode == OP_RETURN;
        distances[index] = (target == NO_BLOCK ? returns : index == target) ? 0 : NO_DISTANCE;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t index = shape->count; index--;)
            has_changed |= shorten(&shape->blocks[index], &distances[index], distances);
    }
    return distances;
}
