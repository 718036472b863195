#include "driver/executor/dispatch.h"

#include <stdio.h>

#include "driver/executor/chores.h"
#include "driver/executor/launcher.h"
#include "driver/executor/request.h"
#include "driver/executor/slurm.h"

enum {
    MOST_ATTEMPTS = 3,
    PAUSE_MICROSECONDS = 300 * G_TIME_SPAN_MILLISECOND /* for each earlier loss */
};

struct dispatcher {
    const struct execution *execution;
    const GPtrArray *all;
    GPtrArray *round;
    guint width;
    guint losses_in_a_row;
    GError *latest_loss;
};

static void show_progress(void *data)
{
    const GPtrArray *all = ((const struct dispatcher *)data)->all;
    guint answered = 0;
    for (guint index = 0; index < all->len; index++)
        answered += ((const struct assignment *)all->pdata[index])->is_answered;
    fprintf(stderr, "\r%u of %u tasks answered\033[K", answered, all->len);
}

/* A host that is down would otherwise use up everybody's patience, three times for each task. */
static bool is_hopeless(const struct dispatcher *dispatcher)
{
    return dispatcher->losses_in_a_row >= MOST_ATTEMPTS * (dispatcher->width + 1);
}

/* An empty value says that it was not tried. */
static GBytes *attempt(void *data, guint index, GError **error)
{
    const struct dispatcher *dispatcher = data;
    const struct assignment *assignment = dispatcher->round->pdata[index];
    if (is_hopeless(dispatcher))
        return g_bytes_new(NULL, 0);
    GBytes *request = assignment_request(assignment);
    if (dispatcher->execution->executor == EXECUTOR_LOCAL)
        return request_serve(request, error);
    g_usleep((gulong)assignment->losses * PAUSE_MICROSECONDS);
    return launcher_ask(dispatcher->execution, request, assignment->job->options->timeout_seconds,
                        error);
}

static bool finish_attempt(void *data, guint index, GBytes *answer, const GError *error)
{
    struct dispatcher *dispatcher = data;
    struct assignment *assignment = dispatcher->round->pdata[index];
    if (answer && !g_bytes_get_size(answer))
        return true;
    assignment_hear(assignment, answer, error);
    dispatcher->losses_in_a_row = assignment->is_answered ? 0 : dispatcher->losses_in_a_row + 1;
    if (!assignment->is_answered) {
        g_clear_error(&dispatcher->latest_loss);
        dispatcher->latest_loss = g_error_copy(assignment->problem);
    }
    return true;
}

static bool plan_round(struct dispatcher *dispatcher)
{
    g_ptr_array_set_size(dispatcher->round, 0);
    for (guint index = 0; index < dispatcher->all->len; index++) {
        struct assignment *assignment = dispatcher->all->pdata[index];
        if (!assignment->is_answered && assignment->losses < MOST_ATTEMPTS)
            g_ptr_array_add(dispatcher->round, assignment);
    }
    return dispatcher->round->len && !is_hopeless(dispatcher);
}

static void explain_loss(const struct dispatcher *dispatcher, struct assignment *assignment)
{
    if (!assignment->problem)
        assignment->problem = g_error_copy(dispatcher->latest_loss);
    GError **problem = &assignment->problem;
    if ((*problem)->code == JOB_REFUSED)
        g_prefix_error(problem, "no worker can be used: ");
    else if (assignment->losses == MOST_ATTEMPTS)
        g_prefix_error(problem, "no answer came in %d attempts: ", MOST_ATTEMPTS);
    else
        g_prefix_error(problem,
                       "%u attempts in a row brought no answer: ", dispatcher->losses_in_a_row);
}

void dispatch(const struct execution *execution, const GPtrArray *assignments, bool shows_progress)
{
    g_autoptr(GPtrArray) round = g_ptr_array_new();
    struct dispatcher dispatcher = {execution, assignments, round, .width = execution->jobs ?: 1};
    void (*tick)(void *) = shows_progress ? show_progress : NULL;
    while (plan_round(&dispatcher)) {
        if (execution->executor == EXECUTOR_SLURM)
            slurm_attempt(execution, round, tick, &dispatcher);
        else
            chores_run(&(struct chores){round->len, dispatcher.width, &dispatcher, attempt,
                                        finish_attempt, tick});
    }
    if (shows_progress)
        fputs("\r\033[K", stderr);
    for (guint index = 0; index < assignments->len; index++)
        if (!((struct assignment *)assignments->pdata[index])->is_answered)
            explain_loss(&dispatcher, assignments->pdata[index]);
    g_clear_error(&dispatcher.latest_loss);
}
