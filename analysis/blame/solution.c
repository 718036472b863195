/* From a path's facts to a scenario: the solver finds the values, and places the caller's memory.
 */
#include "analysis/blame/track.h"
#include "analysis/cfa/id_set.h"

enum {
    /* Each of the caller's objects lies around the middle of a slot of its own. */
    FIRST_SLOT = 0x40000000,
    SLOT_SIZE = 8 * REACH_AFTER,
    MOST_STRETCHES_KEPT_APART = 24
};

struct solution {
    struct track *track;
    struct solver *solver;
    GPtrArray *regions; /* the caller's, oldest first */
    struct scenario *scenario;
};

static term_id placement(struct track *track, const struct region *region, uint64_t middle)
{
    struct terms *terms = track->terms;
    term_id is_null = term_equal_constant(terms, region->address, 0);
    if (!track_may_hold(track, term_not(terms, is_null)))
        return is_null;
    if (!region->neighbour)
        return term_equal_constant(terms, region->address, middle);
    return term_and(
        terms, term_less(terms, track_word(track, middle - REACH_AFTER), region->address, false),
        term_less(terms, region->address, track_word(track, middle + REACH_AFTER), false));
}

static term_id stretch_address(struct track *track, const struct stretch *stretch, int64_t offset)
{
    term_id base = stretch->region->address;
    base = stretch->shift ? term_add(track->terms, base, stretch->shift) : base;
    return term_add_constant(track->terms, base, (wide_bits)offset);
}

/* The path took different stretches for different places. */
static void keep_apart(struct solution *solution, struct region *root, GArray *wishes)
{
    struct track *track = solution->track;
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    for (guint index = 0; index < solution->regions->len; index++) {
        struct region *region = solution->regions->pdata[index];
        for (struct stretch *stretch = region_root(region) == root ? region->stretches : NULL;
             stretch && seen->len < MOST_STRETCHES_KEPT_APART; stretch = stretch->next)
            g_ptr_array_add(seen, stretch);
    }
    for (guint one = 0; one < seen->len; one++) {
        for (guint other = 0; other < one; other++) {
            const struct stretch *first = seen->pdata[one], *second = seen->pdata[other];
            term_array_add(
                wishes,
                term_or(track->terms,
                        term_less_equal(track->terms, stretch_address(track, first, first->high),
                                        stretch_address(track, second, second->low), false),
                        term_less_equal(track->terms, stretch_address(track, second, second->high),
                                        stretch_address(track, first, first->low), false)));
        }
    }
}

static uint64_t value_of_word(const struct solution *solution, term_id term)
{
    return (uint64_t)solver_value(solution->solver, term);
}

static void cover(struct caller_block *block, uint64_t from, uint64_t size)
{
    uint64_t end = MAX(block->address + block->size, from + size);
    block->address = MIN(block->address, from);
    block->size = end - block->address;
}

static void add_block(struct solution *solution, struct region *root)
{
    struct track *track = solution->track;
    struct caller_block block = {value_of_word(solution, root->address), 0, root->name};
    if (!block.address || root->is_function)
        return;
    for (guint index = 0; index < solution->regions->len; index++) {
        struct region *region = solution->regions->pdata[index];
        uint64_t address = value_of_word(solution, region->address);
        if (region_root(region) != root || !address)
            continue;
        cover(&block, address,
              region->size ? value_of_word(solution, region->size) : region->least_size);
        for (const struct stretch *stretch = region->stretches; stretch; stretch = stretch->next)
            cover(&block, value_of_word(solution, stretch_address(track, stretch, stretch->low)),
                  (uint64_t)(stretch->high - stretch->low));
    }
    for (const struct note *touch = track->history.touches; touch; touch = touch->next)
        if (region_root(touch->region) == root && !touch->region->size &&
            value_of_word(solution, touch->second))
            cover(&block, value_of_word(solution, touch->term),
                  value_of_word(solution, touch->second));
    if (block.size < SLOT_SIZE)
        g_array_append_val(solution->scenario->caller->blocks, block);
}

static void add_input(struct solution *solution, const struct stretch *stretch,
                      const struct write *input)
{
    struct track *track = solution->track;
    const struct region *region = stretch->region;
    wide_bits bits = solver_value(solution->solver, input->value.bits);
    if (unit_object(track->unit, region->object)->kind != OBJECT_STATIC) {
        for (uint64_t index = 0; index < input->size; index++) {
            struct initial_byte byte = {(uint64_t)input->offset + index, region->allocation,
                                        (uint8_t)(bits >> 8 * index)};
            if (byte.value)
                g_array_append_val(solution->scenario->initial_bytes, byte);
        }
        return;
    }
    struct caller_value value = {
        .bits = bits,
        .address = region->object
                       ? (uint64_t)input->offset
                       : value_of_word(solution, stretch_address(track, stretch, input->offset)),
        .object = region->object,
        .size = (uint32_t)input->size,
        .is_pointer = g_hash_table_contains(track->region_at, GUINT_TO_POINTER(input->value.bits))};
    g_array_append_val(solution->scenario->caller->values, value);
}

static void fill_scenario(struct solution *solution)
{
    const struct track *track = solution->track;
    struct scenario *scenario = solution->scenario;
    struct caller *caller = scenario_caller(scenario);
    for (guint index = 0; index < solution->regions->len; index++)
        if (!((struct region *)solution->regions->pdata[index])->neighbour)
            add_block(solution, solution->regions->pdata[index]);
    for (const struct region *region = track->history.regions; region; region = region->next)
        for (const struct stretch *stretch = region->stretches; stretch; stretch = stretch->next)
            for (const struct write *input = stretch->inputs; input; input = input->next)
                add_input(solution, stretch, input);
    for (const struct note *global = track->history.globals; global; global = global->next) {
        struct caller_value value = {
            .bits = solver_value(solution->solver, global->term),
            .global = global->number,
            .is_pointer = unit_type_of(track->unit, global->number)->kind == TYPE_POINTER};
        g_array_append_val(caller->values, value);
    }
    guint count = 0;
    for (const struct note *choice = track->history.choices; choice; choice = choice->next)
        count++;
    g_array_set_size(scenario->choices, count);
    for (const struct note *choice = track->history.choices; choice; choice = choice->next)
        g_array_index(scenario->choices, struct choice, --count) =
            (struct choice){solver_value(solution->solver, choice->term), choice->number};
}

static void state_placements(struct solution *solution, GArray *conjuncts, GArray *wishes)
{
    GPtrArray *regions = solution->regions;
    for (struct region *region = solution->track->history.regions; region; region = region->next)
        if (!region->object)
            g_ptr_array_insert(regions, 0, region);
    for (guint index = 0; index < regions->len; index++) {
        struct region *region = regions->pdata[index];
        guint slot = 0;
        g_ptr_array_find(regions, region_root(region), &slot);
        term_array_add(conjuncts,
                       placement(solution->track, region, FIRST_SLOT + (uint64_t)slot * SLOT_SIZE));
        if (!region->neighbour)
            keep_apart(solution, region, wishes);
    }
}

/* False when the core has none of them. */
static bool drop_wishes(GArray *assumptions, guint first_wish, const GArray *core)
{
    guint before = assumptions->len;
    for (guint index = before; index-- > first_wish;)
        if (id_set_has(core, term_array_at(assumptions, index)))
            g_array_remove_index(assumptions, index);
    return assumptions->len < before;
}

enum answer track_solve(struct track *track, struct smt *smt, struct scenario *scenario,
                        uint32_t *decision)
{
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    g_autoptr(GArray) conjuncts = term_array_new();
    g_autoptr(GArray) assumptions = term_array_new();
    g_autoptr(GArray) core = term_array_new();
    struct solution solution = {track, solver_new(smt, track->terms, track->budget), regions,
                                scenario};
    for (const struct note *fact = track->history.facts; fact; fact = fact->next)
        term_array_add(fact->number ? assumptions : conjuncts, fact->term);
    guint first_wish = assumptions->len;
    state_placements(&solution, conjuncts, assumptions);
    enum answer answer;
    do {
        g_array_set_size(core, 0);
        answer = solver_check_assuming(solution.solver, (term_id *)(void *)conjuncts->data,
                                       conjuncts->len, (term_id *)(void *)assumptions->data,
                                       assumptions->len, core);
    } while (answer == ANSWER_UNSATISFIABLE && drop_wishes(assumptions, first_wish, core));
    if (answer == ANSWER_SATISFIABLE)
        fill_scenario(&solution);
    *decision = 0;
    for (const struct note *fact = track->history.facts; fact; fact = fact->next)
        if (id_set_has(core, fact->term))
            *decision = MAX(*decision, fact->number);
    solver_free(solution.solver);
    return answer;
}
