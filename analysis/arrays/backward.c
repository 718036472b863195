#include "analysis/arrays/backward.h"

#include "analysis/arrays/counting.h"
#include "analysis/arrays/cube.h"
#include "analysis/arrays/hazard.h"
#include "analysis/arrays/lead.h"
#include "analysis/arrays/pruning.h"
#include "analysis/cfa/id_set.h"
#include "analysis/engine/pool.h"

enum {
    MOST_GOALS = 400,
    MOST_LEADS = 3,
    LARGEST_GOAL = 200, /* in terms */
    LARGEST_GUARD = 600,
    WORK_PER_TERM = 4,
    TERM_STEPS_PER_WORK = 2
};

/* What remains to be done for a goal. */
enum phase {
    PHASE_WITHIN, /* it arises in some round of the block's loop */
    PHASE_AFTER,  /* it arises once the loop is over */
    PHASE_STATED, /* it is as it should be at this block, and only needs pulling back */
};

struct goal {
    struct hazard hazard;
    uint32_t block;
    enum phase phase;
    uint32_t parent;              /* its position, plus 1 */
    const struct block_exit *via; /* what leads to the parent's block, if it was pulled back */
};

struct backward {
    struct task *task;
    struct terms *terms;
    const struct loop *loops;
    enum aim aim;
    bool went_further;
    uint32_t leads;
    struct rules rules;
    struct pruner *pruner;

    GArray *goals;
    uint32_t seeded; /* blocks whose obligations have become goals */
    uint32_t done;   /* goals */
    GArray *candidates;
};

static struct goal goal_at(const struct backward *search, uint32_t number)
{
    return g_array_index(search->goals, struct goal, number - 1);
}

static GArray *hazards_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct hazard));
}

/* On the way to a failure, an input is a variable like any other. */
static bool mentions_input(const struct backward *search, uint32_t block, term_id term)
{
    return search->aim != AIM_FAILURE &&
           mentions_any(search->terms, term, blocks_at(search->task->blocks, block)->inputs);
}

static term_id without_inputs(struct backward *search, uint32_t block, term_id cube)
{
    g_autoptr(GArray) literals = cube_literals(search->terms, cube);
    FOR_EACH(term_id, literal, literals)
        if (mentions_input(search, block, *literal))
            *literal = TERM_TRUE;
    return cube_of(search->terms, literals);
}

static bool is_known(const struct backward *search, struct goal goal)
{
    FOR_EACH(struct goal, known, search->goals)
        if (known->block == goal.block && known->hazard.cube == goal.hazard.cube &&
            known->hazard.remedy == goal.hazard.remedy && known->phase == goal.phase)
            return true;
    return false;
}

/* Also pays for looking at the term. */
static bool has_room_for(struct backward *search, term_id term, uint32_t largest)
{
    if (search->goals->len >= MOST_GOALS)
        return false;
    uint32_t size = size_up_to(search->terms, term, largest + 1);
    budget_spend(&search->task->budget, (uint64_t)WORK_PER_TERM * size);
    return size <= largest;
}

/* No invariant rules out a hazard that says nothing of the state. */
static bool is_worth_pursuing(const struct backward *search, struct goal goal)
{
    const struct blocks *blocks = search->task->blocks;
    return search->aim == AIM_FAILURE ||
           mentions_any(search->terms, hazard_negation(search->terms, goal.hazard),
                        model_node(blocks->model, blocks_at(blocks, goal.block)->node)->live);
}

/* `context` also holds in the hazard's states, but is not worth stating. */
static void add_goal(struct backward *search, struct goal goal, term_id context)
{
    struct terms *terms = search->terms;
    struct hazard exact = {term_and(terms, context, goal.hazard.cube), goal.hazard.remedy};
    if (!has_room_for(search, hazard_negation(terms, goal.hazard), LARGEST_GOAL) ||
        mentions_input(search, goal.block, goal.hazard.remedy))
        return;
    if (search->aim != AIM_FAILURE)
        goal.hazard.cube = pruner_essentials(search->pruner, &search->loops[goal.block],
                                             without_inputs(search, goal.block, goal.hazard.cube));
    if (is_worth_pursuing(search, goal) && !is_known(search, goal) &&
        pruner_allows(search->pruner, goal.block, exact))
        g_array_append_val(search->goals, goal);
}

/* A hazard that an input decides cannot be ruled out any earlier. */
static bool is_up_to_input(struct backward *search, uint32_t block, term_id before, term_id after)
{
    return has_reads(search->terms, before) &&
           !has_reads(search->terms, without_inputs(search, block, after)) &&
           mentions_input(search, block, after);
}

static void add_restated(struct backward *search, uint32_t number, const GArray *hazards)
{
    struct goal goal = goal_at(search, number);
    FOR_EACH(struct hazard, hazard, hazards)
        if (!is_up_to_input(search, goal.block, goal.hazard.cube, hazard->cube))
            add_goal(search, (struct goal){*hazard, goal.block, PHASE_STATED, number, NULL},
                     TERM_TRUE);
}

/* Adds a goal that arises where `guard` ends the loop. How the loop ends says nothing of its
   earlier rounds, so the guard's literals about counters go. */
static void add_after_loop(struct backward *search, struct goal goal, term_id guard)
{
    struct terms *terms = search->terms;
    const struct loop *loop = &search->loops[goal.block];
    g_autoptr(GArray) literals = cube_literals(terms, guard);
    g_autoptr(GArray) at_limit = hazards_new();
    FOR_EACH(term_id, literal, literals)
        if (!mentions_any(terms, *literal, loop->counted))
            goal.hazard.cube = term_and(terms, goal.hazard.cube, *literal);
    add_goal(search, goal, guard);
    if (!mentions_any(terms, hazard_negation(terms, goal.hazard), loop->counted))
        return;
    FOR_EACH(term_id, literal, literals)
        if (id_set_has(loop->range, term_not(terms, *literal)))
            hazard_at_limit(&search->rules, loop, goal.hazard, *literal, at_limit);
    FOR_EACH(struct hazard, hazard, at_limit) {
        goal.hazard = *hazard;
        add_goal(search, goal, TERM_TRUE);
    }
}

static void seed_case(struct backward *search, uint32_t block, term_id cube)
{
    struct terms *terms = search->terms;
    const struct loop *loop = &search->loops[block];
    g_autoptr(GArray) literals = cube_literals(terms, cube);
    term_id ending = TERM_TRUE;
    bool goes_on = false;
    FOR_EACH(term_id, literal, literals) {
        goes_on |= id_set_has(loop->range, *literal);
        if (id_set_has(loop->range, term_not(terms, *literal))) {
            ending = *literal;
            *literal = TERM_TRUE;
        }
    }
    struct goal goal = {{cube_of(terms, literals), TERM_FALSE}, block, .phase = PHASE_AFTER};
    bool is_after = ending != TERM_TRUE && !goes_on &&
                    (has_reads(terms, goal.hazard.cube) || loop_sets(loop, goal.hazard.cube) ||
                     mentions_any(terms, goal.hazard.cube, loop->counted));
    if (is_after)
        add_after_loop(search, goal, ending);
    if (!is_after || !(loop_sets(loop, goal.hazard.cube) || loop_tallies(loop, goal.hazard.cube)))
        add_goal(search, (struct goal){{cube, TERM_FALSE}, block, .phase = PHASE_WITHIN},
                 TERM_TRUE);
}

static void seed(struct backward *search, uint32_t block)
{
    FOR_EACH(struct obligation, obligation, blocks_at(search->task->blocks, block)->obligations) {
        if (!search->task->open[obligation->check] ||
            !has_room_for(search, obligation->failure, LARGEST_GUARD))
            continue;
        g_autoptr(GArray) cases = cube_cases(search->terms, obligation->failure);
        FOR_EACH(term_id, cube, cases)
            seed_case(search, block, *cube);
    }
}

static bool descends_through(const struct backward *search, uint32_t number,
                             const struct block_exit *exit)
{
    for (; number; number = goal_at(search, number).parent)
        if (goal_at(search, number).via == exit)
            return true;
    return false;
}

static bool descends_from(const struct backward *search, uint32_t number, uint32_t block)
{
    for (; number; number = goal_at(search, number).parent)
        if (goal_at(search, number).block == block)
            return true;
    return false;
}

static void pull_through(struct backward *search, uint32_t number, uint32_t source,
                         const struct block_exit *exit)
{
    struct hazard hazard = goal_at(search, number).hazard;
    assignments_to_map(exit->assignments, &search->rules.map);
    struct goal goal = {hazard_substitute(&search->rules, hazard), source, PHASE_AFTER, number,
                        exit};
    cube_to_map(search->terms, exit->guard, &search->rules.map);
    goal.hazard = hazard_substitute(&search->rules, goal.hazard);
    if (!source) {
        search->leads += lead_follow(search->task, &search->rules, search->loops,
                                     term_and(search->terms, exit->guard, goal.hazard.cube));
        return;
    }
    if (is_up_to_input(search, source, hazard.cube, goal.hazard.cube))
        return;
    if (descends_from(search, number, source))
        goal.phase = PHASE_STATED;
    if (goal.phase == PHASE_STATED || !loop_contains(&search->loops[source], exit->target) ||
        !mentions_any(search->terms, hazard_negation(search->terms, goal.hazard),
                      search->loops[source].counted)) {
        add_after_loop(search, goal, exit->guard);
        return;
    }
    goal.phase = PHASE_WITHIN;
    goal.hazard.cube = term_and(search->terms, goal.hazard.cube, exit->guard);
    add_goal(search, goal, TERM_TRUE);
}

/* No chain of goals takes an exit twice. */
static void pull_back(struct backward *search, uint32_t number, bool leaves_loop)
{
    const struct blocks *blocks = search->task->blocks;
    uint32_t block = goal_at(search, number).block;
    for (uint32_t source = search->aim != AIM_FAILURE; source < blocks->items->len; source++)
        FOR_EACH(struct block_exit, exit, blocks_at(blocks, source)->exits)
            if (exit->target == block && source != block &&
                (leaves_loop || loop_contains(&search->loops[block], source)) &&
                !descends_through(search, number, exit) &&
                has_room_for(search, exit->guard, LARGEST_GUARD))
                pull_through(search, number, source, exit);
}

static bool is_overwritten_inside(const struct backward *search, const struct loop *loop,
                                  term_id cube)
{
    for (uint32_t block = 0; block < search->task->blocks->items->len; block++)
        FOR_EACH(struct access, access, search->loops[block].accesses)
            if (loop_contains(loop, block) && access->is_store && access->counter.is_steady &&
                mentions(search->terms, cube, access->array))
                return true;
    return false;
}

/* These multiply the candidates, and few programs need them. True when one applied. */
static bool apply_rare_rules(struct backward *search, struct goal goal, GArray *found)
{
    const struct loop *loop = &search->loops[goal.block];
    guint count = found->len;
    if (goal.phase != PHASE_STATED && goal.hazard.remedy != TERM_FALSE)
        hazard_unless_stopped(&search->rules, loop, goal.hazard, found);
    if (goal.phase == PHASE_WITHIN)
        hazard_past_a_test(&search->rules, loop, goal.hazard, found);
    search->went_further |= found->len > count;
    return found->len > count;
}

static void pursue(struct backward *search, uint32_t number)
{
    struct goal goal = goal_at(search, number);
    const struct loop *loop = &search->loops[goal.block];
    g_autoptr(GArray) found = hazards_new();
    bool is_replaced = false;
    bool leaves_loop = true;
    if (goal.phase != PHASE_STATED && search->aim != AIM_FAILURE &&
        goal.hazard.remedy == TERM_FALSE)
        hazard_unless_stopped(&search->rules, loop, goal.hazard, found);
    bool goes_further = search->aim == AIM_HARD_PROOF && apply_rare_rules(search, goal, found);
    if (goal.phase == PHASE_WITHIN) {
        hazard_in_any_round(&search->rules, loop, goal.hazard, found);
        is_replaced = found->len && (!goes_further || goal.hazard.remedy != TERM_FALSE) &&
                      !mentions_any(search->terms, goal.hazard.cube, loop->changed);
    } else if (goal.phase == PHASE_AFTER) {
        hazard_at_witnesses(&search->rules, loop, goal.hazard, found);
        is_replaced = hazard_by_progress(&search->rules, loop, goal.hazard, found);
        leaves_loop = !is_overwritten_inside(search, loop, goal.hazard.cube);
    }
    if (goal.phase != PHASE_WITHIN || !is_replaced)
        propose_throughout(loop, hazard_negation(search->terms, goal.hazard), search->candidates);
    if (goal.phase != PHASE_STATED)
        hazard_a_round_earlier(&search->rules, loop, goal.hazard, found);
    add_restated(search, number, found);
    if (!is_replaced)
        pull_back(search, number, leaves_loop);
}

struct backward *backward_new(struct task *task, const struct loop *loops, enum aim aim,
                              GArray *candidates)
{
    struct backward *search = g_new(struct backward, 1);
    *search = (struct backward){
        .task = task,
        .terms = task->terms,
        .loops = loops,
        .aim = aim,
        .rules = {.terms = task->terms, .quantifiers = pool_quantifiers(task->pool)},
        .pruner = pruner_new(task),
        .goals = g_array_new(FALSE, FALSE, sizeof(struct goal)),

        .seeded = 1,
        .candidates = candidates};
    if (aim == AIM_FAILURE) {
        search->rules.round_numbers = g_new(term_id, task->blocks->items->len);
        for (guint block = 0; block < task->blocks->items->len; block++)
            search->rules.round_numbers[block] =
                term_variable(task->terms, ROUND_NUMBER_BITS, true);
    }
    return search;
}

bool backward_went_further(const struct backward *search)
{
    return search->went_further;
}

void backward_free(struct backward *search)
{
    if (!search)
        return;
    term_map_release(&search->rules.map);
    g_free(search->rules.round_numbers);
    pruner_free(search->pruner);

    g_array_unref(search->goals);
    g_free(search);
}

bool backward_run(struct backward *search)
{
    struct task *task = search->task;
    while (budget_left(&task->budget)) {
        uint64_t steps = search->terms->steps;
        if (search->seeded < task->blocks->items->len)
            seed(search, search->seeded++);
        else if (search->done < search->goals->len && search->leads < MOST_LEADS)
            pursue(search, ++search->done);
        else
            return true;
        budget_spend(&task->budget, 1 + (search->terms->steps - steps) / TERM_STEPS_PER_WORK);
    }
    return false;
}
