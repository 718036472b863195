#include "ide/dap/playback.h"

#include "analysis/interpreter/choices.h"
#include "ide/dap/lines.h"

enum {
    STEPS_WATCHED = 1 << 18, /* before a moment that is jumped to */
    STEPS_BETWEEN_POLLS = 1 << 18
};

static void restart(const struct playback *playback)
{
    choices_follow(playback->machine, playback->scenario);
    machine_start(playback->machine, playback->scenario->harness, playback->step_limit);
}

static void jump(struct playback *playback, uint64_t moment)
{
    struct interpreter *machine = playback->machine;
    if (machine->steps > moment || machine->is_over) {
        restart(playback);
        stack_rebuild(playback->stack);
    }
    if (moment - machine->steps > STEPS_WATCHED) {
        machine_advance(machine, moment - STEPS_WATCHED);
        stack_rebuild(playback->stack);
    }
    while (machine->steps < moment && !machine->is_over)
        stack_step(playback->stack);
}

static bool is_at_line(const struct playback *playback)
{
    return playback->starts_line[playback->machine->location];
}

static bool breaks(const struct playback *playback, const struct pilot *pilot)
{
    return is_at_line(playback) && pilot->breaks && pilot->breaks(pilot->data);
}

static enum halt go_forwards(struct playback *playback, enum motion motion,
                             const struct pilot *pilot)
{
    if (motion == MOTION_CONTINUE && !pilot->breaks)
        jump(playback, playback->last);
    uint32_t lowest = stack_level(playback->stack);
    bool is_pausing = false;
    while (!playback_is_at_failure(playback)) {
        stack_step(playback->stack);
        if (playback_is_at_failure(playback))
            break;
        uint32_t level = stack_level(playback->stack);
        if (breaks(playback, pilot))
            return HALT_BREAKPOINT;
        if (motion == MOTION_OUT && level < lowest) {
            if (stack_is_in_users_code(playback->stack))
                return HALT_STEP;
            motion = MOTION_OVER;
        }
        lowest = MIN(lowest, level);
        if (is_at_line(playback) &&
            (motion == MOTION_IN || (motion == MOTION_OVER && level <= MAX(lowest, 1))))
            return HALT_STEP;
        if (playback->machine->steps % STEPS_BETWEEN_POLLS == 0)
            is_pausing = is_pausing || pilot->interrupts(pilot->data);
        if (is_pausing && stack_is_in_users_code(playback->stack))
            return HALT_PAUSE;
    }
    return HALT_FAILURE;
}

struct visit {
    uint64_t moment;
    uint32_t level;
};

/* A search for the latest moment at which a backward motion stops. */
struct retreat {
    enum motion motion;
    uint32_t lowest; /* level, from the end of the stretch in hand to where the motion began */
    uint64_t moment; /* 0 until one is found */
    enum halt halt;
};

static void drop_visits(GArray *visits, uint32_t level)
{
    while (visits->len && g_array_index(visits, struct visit, visits->len - 1).level > level)
        visits->len--;
}

/* `visits` holds the latest line of each call that has not returned. */
static void search_stretch(struct playback *playback, struct retreat *retreat, uint64_t end,
                           const struct pilot *pilot)
{
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(struct visit));
    uint32_t lowest = retreat->lowest;
    for (; playback->machine->steps < end && !playback->machine->is_over;
         stack_step(playback->stack)) {
        struct visit visit = {playback->machine->steps, MAX(stack_level(playback->stack), 1)};
        lowest = MIN(lowest, visit.level);
        drop_visits(visits, visit.level - is_at_line(playback));
        if (is_at_line(playback) && retreat->motion == MOTION_BACK)
            g_array_append_val(visits, visit);
        if (breaks(playback, pilot))
            retreat->moment = visit.moment;
    }
    drop_visits(visits, retreat->lowest);
    uint64_t line = visits->len ? g_array_index(visits, struct visit, visits->len - 1).moment : 0;
    retreat->halt = line > retreat->moment ? HALT_STEP : HALT_BREAKPOINT;
    retreat->moment = MAX(retreat->moment, line);
    retreat->lowest = lowest;
}

/* The stretches double, so that a long way back takes few restarts. */
static enum halt go_backwards(struct playback *playback, enum motion motion,
                              const struct pilot *pilot)
{
    struct retreat retreat = {motion, MAX(stack_level(playback->stack), 1), 0, HALT_ENTRY};
    uint64_t origin = playback->machine->steps;
    uint64_t end = motion == MOTION_BACK || pilot->breaks ? origin : playback->first;
    for (uint64_t length = STEPS_WATCHED; end > playback->first && !retreat.moment; length *= 2) {
        if (end < origin && pilot->interrupts(pilot->data)) {
            jump(playback, end);
            return HALT_PAUSE;
        }
        uint64_t start = end - MIN(length, end - playback->first);
        jump(playback, start);
        search_stretch(playback, &retreat, end, pilot);
        end = start;
    }
    jump(playback, retreat.moment ?: playback->first);
    return retreat.moment ? retreat.halt : HALT_ENTRY;
}

enum halt playback_move(struct playback *playback, enum motion motion, const struct pilot *pilot)
{
    bool is_backward = motion == MOTION_BACK || motion == MOTION_REVERSE;
    return (is_backward ? go_backwards : go_forwards)(playback, motion, pilot);
}

/* A leak is noticed some time after the last pointer is lost. What is lost stays lost. */
static uint64_t moment_of_loss(const struct playback *playback)
{
    struct interpreter *machine = playback->machine;
    uint64_t kept = 0;
    for (uint64_t lost = machine->steps; lost - kept > 1;) {
        uint64_t middle = kept + (lost - kept) / 2;
        restart(playback);
        machine_advance(machine, middle);
        reach_test_leaks(machine, false);
        *(machine->is_over ? &lost : &kept) = middle;
    }
    return kept;
}

/* A failure in a harness, such as at the program's exit, is shown where the user's code left off.
 */
static void find_ends(struct playback *playback)
{
    struct interpreter *machine = playback->machine;
    restart(playback);
    stack_rebuild(playback->stack);
    while (!is_at_line(playback) && !playback_is_at_failure(playback))
        stack_step(playback->stack);
    playback->first = machine->steps;
    uint64_t end = playback->last;
    for (jump(playback, end - MIN(end - playback->first, STEPS_WATCHED)); !machine->is_over;
         stack_step(playback->stack)) {
        if (stack_level(playback->stack))
            playback->last = machine->steps;
        if (machine->steps >= end)
            break;
    }
}

struct playback *playback_new(struct interpreter *machine, const struct scenario *scenario,
                              uint64_t steps)
{
    machine->stop = NULL;
    interpreter_observe(machine, NULL, NULL, NULL);
    machine->is_settled[machine->latest_leak] = false;
    if (interpreter_run(machine, scenario, steps).end != RUN_FAILED)
        return NULL;
    struct playback *playback = g_new(struct playback, 1);
    *playback = (struct playback){.machine = machine,
                                  .scenario = scenario,
                                  .stack = stack_new(machine),
                                  .starts_line = lines_find_starts(machine->unit),
                                  .last = machine->steps - 1,
                                  .step_limit = machine->steps + 1,
                                  .check = machine->run.check};
    if (unit_check(machine->unit, playback->check)->kind == CHECK_LEAK)
        playback->last = moment_of_loss(playback);
    find_ends(playback);
    jump(playback, playback->first);
    return playback;
}

void playback_free(struct playback *playback)
{
    if (!playback)
        return;
    stack_free(playback->stack);
    g_free(playback->starts_line);
    g_free(playback);
}
