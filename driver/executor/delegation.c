#include "driver/executor/delegation.h"

#include <math.h>
#include <signal.h>
#include <sys/time.h>

#include "analysis/cfa/storage.h"
#include "analysis/pipeline/prepare.h"
#include "analysis/results/wording.h"
#include "analysis/portfolio/merge.h"
#include "driver/executor/dispatch.h"
#include "driver/installation.h"

/* A second turn starts afresh, so it must be this much longer to be worth it. */
static const double least_growth = 2;

struct delegation {
    const struct job *job;
    GBytes *unit, *library;
    GError *problem;        /* why nothing is assigned */
    GPtrArray *assignments; /* the first turn of each share in order, and then any second turns */
};

static guint share_count(const struct delegation *delegation)
{
    return MAX(delegation->job->share_count, 1);
}

static void assign(struct delegation *delegation, guint index, double own_seconds)
{
    struct share share = {index, share_count(delegation), .own_seconds = own_seconds};
    g_ptr_array_add(delegation->assignments,
                    assignment_new(delegation->job, delegation->unit, delegation->library, share));
}

struct delegation *delegation_new(const struct job *job, GBytes *unit)
{
    struct delegation *delegation = g_new(struct delegation, 1);
    *delegation = (struct delegation){
        job, unit, .assignments = g_ptr_array_new_with_free_func((void *)assignment_retire)};
    g_autoptr(GError) problem = NULL;
    struct unit *read = unit_deserialise(unit, &problem);
    delegation->library = read ? installed_library_bytes(read, &problem) : NULL;
    if (problem)
        delegation->problem =
            g_error_new_literal(JOB_ERROR, read ? JOB_REFUSED : JOB_FAULT, problem->message);
    g_clear_pointer(&read, unit_free);
    guint count = share_count(delegation);
    for (guint index = 0; !problem && index < count; index++)
        assign(delegation, index, count > 1 ? (double)job->options->timeout_seconds / count : 0);
    return delegation;
}

void delegation_retire(struct delegation *delegation)
{
    g_ptr_array_unref(delegation->assignments);
    g_bytes_unref(delegation->library);
    g_clear_error(&delegation->problem);
    g_free(delegation);
}

static bool has_violation(const struct results *results)
{
    return results_verdict(results) == VERDICT_VIOLATED;
}

/* The shares that ran out of time divide what the others have left of the program's. */
static void assign_second_turns(struct delegation *delegation)
{
    const struct options *options = delegation->job->options;
    g_autofree char *out_of_time = job_time_reason(delegation->job);
    g_autoptr(GArray) late = g_array_new(FALSE, FALSE, sizeof(guint));
    double left = options->timeout_seconds;
    for (guint index = 0; index < delegation->assignments->len; index++) {
        const struct assignment *first = delegation->assignments->pdata[index];
        struct dossier *dossier = first->dossier ? dossier_unpack(first->dossier) : NULL;
        if (!dossier)
            continue;
        if (dossier->own_seconds > 0 && g_strcmp0(dossier->results->incomplete, out_of_time) == 0)
            g_array_append_val(late, index);
        left -= options->svcomp && has_violation(dossier->results) ? left : dossier->own_seconds;
        dossier_free(dossier);
    }
    double first_turn = (double)options->timeout_seconds / share_count(delegation);
    if (late->len && left / late->len >= least_growth * first_turn)
        FOR_EACH(guint, index, late)
            assign(delegation, *index, left / late->len);
}

void delegations_await(const struct execution *execution, const GPtrArray *delegations,
                       bool shows_progress)
{
    g_autoptr(GPtrArray) turns = g_ptr_array_new();
    for (guint index = 0; index < delegations->len; index++)
        g_ptr_array_extend(turns, ((struct delegation *)delegations->pdata[index])->assignments,
                           NULL, NULL);
    dispatch(execution, turns, shows_progress);
    g_ptr_array_set_size(turns, 0);
    for (guint index = 0; index < delegations->len; index++) {
        struct delegation *delegation = delegations->pdata[index];
        if (share_count(delegation) > 1)
            assign_second_turns(delegation);
        for (guint turn = share_count(delegation); turn < delegation->assignments->len; turn++)
            g_ptr_array_add(turns, delegation->assignments->pdata[turn]);
    }
    dispatch(execution, turns, shows_progress);
}

static const struct assignment *best_turn(const struct delegation *delegation, guint share)
{
    for (guint index = delegation->assignments->len; index-- > share_count(delegation);) {
        const struct assignment *second = delegation->assignments->pdata[index];
        if (second->share.index == share && second->dossier)
            return second;
    }
    return delegation->assignments->pdata[share];
}

/* Returns the problem of a share without a dossier, if there is one; a refusal before any other. */
static const GError *gather(const struct delegation *delegation, GPtrArray *dossiers)
{
    const GError *problem = delegation->problem;
    for (guint share = 0; !delegation->problem && share < share_count(delegation); share++) {
        const struct assignment *turn = best_turn(delegation, share);
        if (turn->dossier)
            g_ptr_array_add(dossiers, dossier_unpack(turn->dossier));
        else if (!problem || turn->problem->code == JOB_REFUSED)
            problem = turn->problem;
    }
    return problem;
}

static gint is_out_of_time;

static void stop_replays(G_GNUC_UNUSED int signal_number)
{
    g_atomic_int_set(&is_out_of_time, 1);
}

static void limit_replays(double seconds)
{
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = stop_replays, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)ceil(seconds)}, NULL);
}

struct results *delegation_adopt(const struct job *job, GBytes *stored_unit, double seconds,
                                 bool *is_repeatable, GError **error)
{
    GPtrArray *dossiers = g_ptr_array_new();
    const GError *problem = gather(job->delegation, dossiers);
    if (problem && (!dossiers->len || problem->code == JOB_REFUSED)) {
        g_propagate_error(error, g_error_copy(problem));
        return NULL;
    }
    g_autoptr(GError) refusal = NULL;
    struct unit *unit = unit_deserialise(stored_unit, &refusal);
    struct unit *library = unit ? installed_library(unit, &refusal) : NULL;
    struct program *program = library ? prepare(unit, library, job->options, &refusal) : NULL;
    if (!program) {
        g_set_error_literal(error, JOB_ERROR, JOB_REFUSED, refusal->message);
        return NULL;
    }
    limit_replays(seconds);
    *is_repeatable = !problem;
    struct results *results =
        merge_dossiers(program, job->options, dossiers, &is_out_of_time, is_repeatable);
    if (problem) {
        g_free(results->incomplete);
        results->incomplete = g_strconcat(problem->code == JOB_FAULT ? "internal error: " : "",
                                          problem->message, NULL);
    }
    return results;
}
