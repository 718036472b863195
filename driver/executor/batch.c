#include "driver/executor/batch.h"

#include "analysis/system/process.h"
#include "driver/executor/chores.h"
#include "driver/executor/delegation.h"
#include "driver/shadow.h"
#include "driver/verify.h"
#include "witness/parcel.h"

/* Whether the asserts were lost, the CPU seconds, and the unit. */
#define TRANSLATION_TYPE "(bday)"

struct piece {
    struct job job;
    struct translation translation;
    struct delegation *delegation; /* while workers have it */
    /* It is done once it has either. */
    GBytes *parcel;
    GError *refusal;
};

struct batch {
    const struct execution *execution;
    struct piece *pieces;
    guint count; /* which a refusal cuts short */
    guint told;
    GPtrArray *delegated; /* of struct piece */
    batch_listener *listener;
    void *data;
};

guint local_width(const struct execution *execution)
{
    guint jobs = execution->jobs ?: 1;
    return execution->executor == EXECUTOR_LOCAL ? jobs : MIN(jobs, g_get_num_processors());
}

static bool is_delegated(const struct batch *batch, const struct piece *piece)
{
    return batch->execution->executor != EXECUTOR_LOCAL || piece->job.share_count > 1;
}

/* Returns whether any piece is left to tell of. */
static bool tell_in_order(struct batch *batch)
{
    for (; batch->told < batch->count; batch->told++) {
        struct piece *piece = &batch->pieces[batch->told];
        if (!piece->parcel && !piece->refusal)
            return true;
        g_autoptr(GBytes) parcel = g_steal_pointer(&piece->parcel);
        struct results *results =
            parcel ? parcel_open(parcel, piece->job.source, piece->job.witness_folder) : NULL;
        batch->listener(batch->data, batch->told, results, piece->refusal);
    }
    return false;
}

static bool finish_piece(struct batch *batch, struct piece *piece, GBytes *parcel,
                         const GError *error)
{
    piece->parcel =
        parcel ? g_bytes_ref(parcel) : verify_failed(g_error_copy(error), &piece->refusal);
    if (piece->refusal)
        batch->count = MIN(batch->count, (guint)(piece - batch->pieces) + 1);
    return tell_in_order(batch);
}

static GBytes *translate(const struct job *job, GError **error)
{
    bool lost_asserts = false;
    g_autoptr(GBytes) unit = shadow_compile(job, &lost_asserts, error);
    if (!unit)
        return NULL;
    return g_variant_get_data_as_bytes(
        g_variant_new("(bd*)", (gboolean)lost_asserts, cpu_seconds_used(),
                      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, unit, TRUE)));
}

/* A piece that stays on this machine is done in one go. */
static GBytes *begin_piece(void *data, guint index, GError **error)
{
    const struct batch *batch = data;
    const struct piece *piece = &batch->pieces[index];
    if (index >= batch->count || (is_delegated(batch, piece) && piece->translation.unit))
        return g_bytes_new(NULL, 0);
    if (is_delegated(batch, piece))
        return translate(&piece->job, error);
    return piece->translation.unit ? verify_translated(&piece->job, &piece->translation, error)
                                   : verify_to_parcel(&piece->job, &(char *){NULL}, error);
}

static struct translation unpack_translation(GBytes *bytes)
{
    g_autoptr(GVariant) whole = g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(TRANSLATION_TYPE), bytes, FALSE));
    g_autoptr(GVariant) unit = NULL;
    gboolean lost_asserts = FALSE;
    double cpu_seconds = 0;
    g_variant_get(whole, "(bd*)", &lost_asserts, &cpu_seconds, &unit);
    return (struct translation){.unit = g_variant_get_data_as_bytes(unit),
                                .lost_asserts = lost_asserts,
                                .cpu_seconds = cpu_seconds};
}

static bool hear_beginning(void *data, guint index, GBytes *value, const GError *error)
{
    struct batch *batch = data;
    struct piece *piece = &batch->pieces[index];
    if (index >= batch->count)
        return true;
    if (!value || !is_delegated(batch, piece))
        return finish_piece(batch, piece, value, error);
    if (!piece->translation.unit)
        piece->translation = unpack_translation(value);
    piece->parcel = verify_recalled(&piece->job, &piece->translation);
    return tell_in_order(batch);
}

static GBytes *complete_piece(void *data, guint index, GError **error)
{
    struct piece *piece = ((struct batch *)data)->delegated->pdata[index];
    piece->job.delegation = piece->delegation;
    piece->job.adopt = delegation_adopt;
    return verify_translated(&piece->job, &piece->translation, error);
}

static bool hear_completion(void *data, guint index, GBytes *parcel, const GError *error)
{
    struct batch *batch = data;
    return finish_piece(batch, batch->delegated->pdata[index], parcel, error);
}

static void delegate_rest(struct batch *batch, bool shows_progress)
{
    g_autoptr(GPtrArray) delegated = batch->delegated = g_ptr_array_new();
    g_autoptr(GPtrArray) delegations = g_ptr_array_new_with_free_func((void *)delegation_retire);
    for (guint index = batch->told; index < batch->count; index++) {
        struct piece *piece = &batch->pieces[index];
        if (piece->parcel || piece->refusal)
            continue;
        piece->delegation = delegation_new(&piece->job, piece->translation.unit);
        g_ptr_array_add(delegations, piece->delegation);
        g_ptr_array_add(delegated, piece);
    }
    delegations_await(batch->execution, delegations, shows_progress);
    chores_run(&(struct chores){delegated->len, local_width(batch->execution), batch,
                                complete_piece, hear_completion, NULL});
}

void batch_verify(const struct execution *execution, const GArray *items, batch_listener *listener,
                  void *data)
{
    g_autofree struct piece *pieces = g_new0(struct piece, items->len);
    struct batch batch = {execution, pieces, items->len, .listener = listener, .data = data};
    bool shows_progress = false;
    for (guint index = 0; index < items->len; index++) {
        const struct batch_item *item = &g_array_index(items, struct batch_item, index);
        pieces[index].job = item->job;
        pieces[index].job.deadline = item->job.options->timeout_seconds;
        pieces[index].job.shows_progress &= items->len == 1;
        pieces[index].translation.unit = item->unit ? g_bytes_ref(item->unit) : NULL;
        shows_progress |= item->job.shows_progress;
    }
    chores_run(&(struct chores){items->len, local_width(execution), &batch, begin_piece,
                                hear_beginning, NULL});
    if (batch.told < batch.count)
        delegate_rest(&batch, shows_progress);
    for (guint index = 0; index < items->len; index++) {
        g_bytes_unref(pieces[index].translation.unit);
        g_bytes_unref(pieces[index].parcel);
        g_clear_error(&pieces[index].refusal);
    }
}

struct outcome {
    struct results *results;
    GError **error;
};

static void keep_outcome(void *data, G_GNUC_UNUSED guint index, struct results *results,
                         const GError *error)
{
    struct outcome *outcome = data;
    outcome->results = results;
    if (error)
        g_propagate_error(outcome->error, g_error_copy(error));
}

struct results *verify_on_executor(const struct job *job, GError **error)
{
    struct execution execution = execution_of(job->options);
    if (execution.executor == EXECUTOR_LOCAL)
        return verify(job, error);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    g_array_append_vals(items, &(struct batch_item){*job, NULL}, 1);
    struct outcome outcome = {NULL, error};
    batch_verify(&execution, items, keep_outcome, &outcome);
    return outcome.results;
}
