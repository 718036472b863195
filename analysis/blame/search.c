#include "analysis/blame/walker.h"

enum {
    STEPS_PER_WORK = 3,
    MOST_SOLUTIONS = 6, /* queries to the solver */
    FAR = 1 << 28       /* the cost of having to leave a function and come back */
};

/* The side of a branch that has not been tried. */
struct decision {
    struct track_mark mark;
    struct progress progress;
    location_id branch;
    term_id condition;
};

static void plan_legs(struct walker *walker)
{
    const struct suspect *suspect = walker->suspect;
    const GArray *route = walker->quest->route;
    walker->origin_leg = walker->suspect_leg = route ? route->len : 0;
    walker->leg_count = walker->suspect_leg + suspect->call_count + 1;
    walker->legs = g_new0(struct leg, walker->leg_count);
    bool is_in_loop = false;
    for (uint32_t index = 0; index < walker->leg_count; index++) {
        struct leg *leg = &walker->legs[index];
        leg->goal = index < walker->suspect_leg     ? g_array_index(route, location_id, index)
                    : index + 1 < walker->leg_count ? suspect->calls[index - walker->suspect_leg]
                                                    : suspect->location;
        leg->function = walker->shapes->function_of[leg->goal];
        const struct shape *shape = shape_of(walker->shapes, leg->function);
        uint32_t block = walker->shapes->block_of[leg->goal];
        leg->distances = shape_distances(shape, walker->unit, block);
        leg->may_come_again = is_in_loop;
        is_in_loop |= shape->blocks[block].loop != NO_BLOCK;
        budget_spend(walker->track->budget, shape->count / 8);
        if (index >= walker->suspect_leg &&
            leg->function == walker->shapes->function_of[suspect->origin]) {
            walker->origin_leg = index;
            walker->origin_distances =
                shape_distances(shape, walker->unit, walker->shapes->block_of[suspect->origin]);
        }
    }
}

/* From the start of a block. */
static uint32_t distance_from(const struct walker *walker, location_id location)
{
    const struct activation *activation = walker->now.activation;
    uint32_t block = walker->shapes->block_of[location];
    uint32_t to_exit = shape_of(walker->shapes, activation->function)->exit_distances[block];
    if (activation->leg == OFF_ROUTE)
        return to_exit;
    const struct leg *leg = &walker->legs[activation->leg];
    uint32_t distance =
        walker_seeks_origin(walker) ? walker->origin_distances[block] : leg->distances[block];
    return distance == NO_DISTANCE && leg->may_come_again && to_exit < FAR ? FAR + to_exit
                                                                           : distance;
}

/* Assumes the condition, and keeps its opposite for later, with the location to go on from. */
static void decide(struct walker *walker, term_id condition, location_id otherwise)
{
    struct track *track = walker->track;
    struct decision decision = {track_mark(track), walker->now, walker->now.location,
                                term_not(track->terms, condition)};
    decision.progress.location = otherwise;
    g_array_append_val(walker->decisions, decision);
    track_assume(track, condition, walker->decisions->len);
}

/* An offset or a size that the step would fix is a decision too. */
static void decide_value(struct walker *walker, const struct operation *operation)
{
    struct track *track = walker->track;
    term_id open = track_open_operand(track, operation);
    if (!open)
        return;
    bool is_size = operation->opcode >= OP_COPY && operation->opcode <= OP_SCRAMBLE;
    term_id is_picked = term_equal_constant(track->terms, open, track_pick(track, open, is_size));
    /* What a library function reads does most harm when it fills its buffer. */
    const struct region *region = track_read(track, operation->operands[0]).region;
    if (operation->opcode == OP_SCRAMBLE && walker->suspect->basis == BASIS_INPUT && region &&
        region->size && track_may_hold(track, term_equal(track->terms, open, region->size)))
        is_picked = term_equal(track->terms, open, region->size);
    if (track_may_hold(track, term_not(track->terms, is_picked)))
        decide(walker, is_picked, walker->now.location);
}

static void branch(struct walker *walker, const struct operation *operation)
{
    struct track *track = walker->track;
    struct symbol condition = track_read(track, operation->operands[0]);
    term_id conditions[] = {condition.bits, term_not(track->terms, condition.bits)};
    location_id targets[] = {operation->next, operation->otherwise};
    bool may_go[] = {track_may_hold(track, conditions[0]), track_may_hold(track, conditions[1])};
    bool is_open = may_go[0] && may_go[1];
    uint32_t distances[2];
    for (int side = 0; side < 2; side++) {
        may_go[side] &= targets[side] && (!is_open || goal_allows_side(walker, operation, !side));
        distances[side] = may_go[side] ? distance_from(walker, targets[side]) : NO_DISTANCE;
    }
    int side = distances[1] < distances[0] ||
               (condition.provenance & FROM_ALLOCATOR && distances[1] != NO_DISTANCE);
    track->is_impossible |= distances[side] == NO_DISTANCE;
    if (track->is_impossible)
        return;
    if (distances[!side] != NO_DISTANCE)
        decide(walker, conditions[side], targets[!side]);
    else
        track_assume(track, conditions[side], 0);
    walker->now.location = targets[side];
}

/* False when no decision is left. */
static bool go_back(struct walker *walker)
{
    while (walker->decisions->len) {
        struct decision decision =
            g_array_index(walker->decisions, struct decision, --walker->decisions->len);
        void *key = GUINT_TO_POINTER(decision.branch);
        guint retries = GPOINTER_TO_UINT(g_hash_table_lookup(walker->retries, key));
        if (retries >= walker->quest->retries) {
            walker->is_cut_short = true;
            continue;
        }
        g_hash_table_insert(walker->retries, key, GUINT_TO_POINTER(retries + 1));
        track_undo(walker->track, &decision.mark);
        walker->now = decision.progress;
        /* What ruled out the first side may lie in any earlier decision. */
        track_assume(walker->track, decision.condition, walker->decisions->len);
        return true;
    }
    return false;
}

static bool solve(struct walker *walker)
{
    const struct quest *quest = walker->quest;
    struct scenario *scenario = scenario_new(walker->legs[0].function);
    scenario_caller(scenario)->earlier = quest->earlier;
    uint32_t decision = 0;
    enum answer answer = track_solve(walker->track, quest->smt, scenario, &decision);
    bool is_found = answer == ANSWER_SATISFIABLE && quest->judge(quest->data, scenario);
    scenario_free(scenario);
    walker->is_cut_short |= answer != ANSWER_UNSATISFIABLE;
    /* Later decisions have no part in the contradiction, but a later round of a loop may differ. */
    if (answer == ANSWER_UNSATISFIABLE && decision && walker->solutions) {
        g_array_set_size(walker->decisions, MIN(decision, walker->decisions->len));
        walker->track->is_impossible = true;
    }
    walker->solutions++;
    return is_found;
}

static bool try_failure(struct walker *walker, const struct operation *operation)
{
    struct track *track = walker->track;
    term_id failure = goal_failure(walker, operation);
    if (track->is_impossible || !track_may_hold(track, failure))
        return false;
    if (!walker->quest->route)
        return true;
    struct track_mark mark = track_mark(track);
    track_assume(track, failure, 0);
    bool is_found = solve(walker), is_abandoned = track->is_impossible;
    track_undo(track, &mark);
    track->is_impossible = is_abandoned;
    return is_found;
}

static void perform(struct walker *walker, const struct operation *operation)
{
    struct track *track = walker->track;
    const struct check *check = NULL;
    switch (operation->opcode) {
    case OP_BRANCH:
        branch(walker, operation);
        return;
    case OP_CALL:
        walker_call(walker, operation);
        return;
    case OP_RETURN:
        walker_return(walker, operation);
        return;
    case OP_STOP:
        track->is_impossible |=
            walker->now.activation->caller || walker->now.activation->leg != OFF_ROUTE;
        walker_enter(walker, (struct activation){.function = walker->legs[0].function});
        return;
    case OP_CHECK:
        check = unit_check(walker->unit, operation->detail);
        walker->now.access = check->kind == CHECK_DEREFERENCE ? check->subject : walker->now.access;
        if (!(check->flags & CHECK_GHOST))
            track_assume(track, track_read(track, operation->operands[0]).bits, 0);
        break;
    default:
        goal_see_operation(walker, operation);
        decide_value(walker, operation);
        track_step(track, walker->now.location,
                   is_synthetic(walker->unit, walker->now.activation->function),
                   walker->now.access);
        goal_see_result(walker, operation);
    }
    walker->now.location = operation->next;
}

/* True when the run is found. */
static bool advance(struct walker *walker)
{
    const struct operation *operation = unit_operation(walker->unit, walker->now.location);
    uint32_t leg = walker->now.activation->leg;
    if (walker->now.location == walker->suspect->origin &&
        (leg == walker->origin_leg || !walker->origin_distances))
        goal_pass_origin(walker);
    if (walker->now.location == walker->suspect->location && leg + 1 == walker->leg_count &&
        try_failure(walker, operation))
        return true;
    if (!walker->track->is_impossible)
        perform(walker, operation);
    walker->track->is_impossible |= !walker->now.location;
    return false;
}

static void start(struct walker *walker)
{
    const struct unit *unit = walker->unit;
    struct span parameters = unit_function(unit, walker->legs[0].function)->parameters;
    goal_start(walker);
    walker->track->has_caller = has_caller(unit, walker->legs[0].function);
    walker->track->has_any_state = !walker->quest->route;
    for (uint32_t index = 0; index < parameters.count; index++) {
        variable_id parameter = unit_list_item(unit, parameters, index);
        const struct type *type = unit_type_of(unit, parameter);
        track_write(walker->track, parameter,
                    track_unknown(walker->track, type,
                                  type->kind == TYPE_POINTER ? FROM_ELSEWHERE : FROM_ARGUMENT, 0));
    }
    if (walker->quest->earlier)
        walker_enter(walker,
                     (struct activation){.function = walker->quest->earlier, .leg = OFF_ROUTE});
    else
        walker_enter(walker, (struct activation){.function = walker->legs[0].function});
}

static enum search_end walk(struct walker *walker)
{
    struct budget *budget = walker->track->budget;
    start(walker);
    for (uint64_t steps = 0; budget_left(budget) && walker->solutions < MOST_SOLUTIONS; steps++) {
        budget_spend(budget, steps % STEPS_PER_WORK == 0);
        if (!walker->track->is_impossible) {
            if (advance(walker))
                return SEARCH_FOUND;
        } else if (!go_back(walker)) {
            return walker->is_cut_short ? SEARCH_CUT_SHORT : SEARCH_REFUTED;
        }
    }
    return SEARCH_CUT_SHORT;
}

enum search_end search_run(struct track *track, struct shapes *shapes, const struct quest *quest)
{
    g_autoptr(GArray) decisions = g_array_new(FALSE, FALSE, sizeof(struct decision));
    g_autoptr(GHashTable) retries = g_hash_table_new(NULL, NULL);
    struct walker walker = {track,
                            shapes,
                            track->unit,
                            quest,
                            quest->suspect,
                            .closest = G_MAXUINT64,
                            .decisions = decisions,
                            .retries = retries};
    plan_legs(&walker);
    enum search_end end = walk(&walker);
    track_clear(track);
    for (uint32_t index = 0; index < walker.leg_count; index++)
        g_free(walker.legs[index].distances);
    g_free(walker.legs);
    g_free(walker.origin_distances);
    return end;
}
