#include "driver/executor/assignment.h"

#include "analysis/cache/key.h"
#include "analysis/cache/store.h"
#include "driver/executor/request.h"

struct assignment *assignment_new(const struct job *job, GBytes *unit, GBytes *library,
                                  struct share share)
{
    g_autoptr(GChecksum) key = job_key(job, "answer");
    key_add_bytes(key, g_bytes_get_data(unit, NULL), g_bytes_get_size(unit));
    key_add_number(key, share.index);
    key_add_number(key, share.count);
    key_add_bytes(key, &share.own_seconds, sizeof share.own_seconds);
    struct assignment *assignment = g_new(struct assignment, 1);
    *assignment = (struct assignment){job, unit, library, share,
                                      .ticket = g_strdup(g_checksum_get_string(key))};
    g_autoptr(GBytes) kept = store_read(job->options, assignment->ticket);
    assignment->is_answered =
        kept && answer_unpack(kept, assignment->ticket, &assignment->dossier, &assignment->problem);
    return assignment;
}

void assignment_retire(struct assignment *assignment)
{
    store_remove(assignment->job->options, assignment->ticket);
    g_free(assignment->ticket);
    g_bytes_unref(assignment->dossier);
    g_clear_error(&assignment->problem);
    g_free(assignment);
}

GBytes *assignment_request(const struct assignment *assignment)
{
    return request_pack(assignment->ticket, assignment->job->options, assignment->unit,
                        assignment->library, &assignment->share);
}

void assignment_hear(struct assignment *assignment, GBytes *answer, const GError *loss)
{
    g_clear_error(&assignment->problem);
    assignment->is_answered = answer && answer_unpack(answer, assignment->ticket,
                                                      &assignment->dossier, &assignment->problem);
    if (assignment->dossier)
        store_write(assignment->job->options, assignment->ticket, answer);
    if (assignment->is_answered)
        return;
    assignment->losses++;
    assignment->problem =
        loss ? g_error_copy(loss)
             : g_error_new_literal(JOB_ERROR, JOB_GAVE_UP,
                                   "the answer is malformed, or is that of another request");
}
