#include "analysis/sharing/share.h"

#include "analysis/sharing/counterexample.h"
#include "analysis/system/process.h"

static void keep_counterexample(void *data, const struct finding *finding,
                                G_GNUC_UNUSED struct interpreter *interpreter,
                                const struct scenario *scenario, uint64_t steps)
{
    struct share *share = data;
    const struct finding *first = &g_array_index(share->results->findings, struct finding, 0);
    GVariant *packed = counterexample_pack((uint32_t)(finding - first), scenario, steps);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(share->lock);
    g_ptr_array_add(share->counterexamples, g_variant_ref_sink(packed));
}

const struct spectator *share_start(struct share *share, const struct results *results,
                                    GMutex *lock)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(lock);
    share->results = results;
    share->lock = lock;
    share->counterexamples = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    share->spectator = (struct spectator){keep_counterexample, share};
    return &share->spectator;
}

/* Neighbours stay together, since they need the same entry points and invariants. */
void share_divide(struct share *share, struct ledger *ledger, bool *is_open, uint32_t count)
{
    uint64_t total = 0, seen = 0;
    for (check_id check = 0; check < count; check++)
        total += is_open[check];
    for (check_id check = 0; check < count; check++) {
        if (!is_open[check] || seen++ * share->count / total == share->index)
            continue;
        is_open[check] = false;
        ledger_explain(ledger, check, SHARE_FOREIGN_REASON, false);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(share->lock);
    share->modelled = g_array_new(FALSE, FALSE, sizeof(function_id));
}

bool share_deal_entry(struct share *share, struct ledger *ledger, uint32_t entry,
                      const GArray *unproved)
{
    g_mutex_lock(share->lock);
    share->is_by_entry = true;
    share->common_seconds = cpu_seconds_used();
    g_mutex_unlock(share->lock);
    if (entry % share->count == share->index)
        return true;
    FOR_EACH(const check_id, check, unproved)
        ledger_prove(ledger, *check, SHARE_FOREIGN_ENGINE, NULL);
    return false;
}

void share_note_model(struct share *share, function_id harness, bool is_built)
{
    if (!share->modelled)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(share->lock);
    share->common_seconds = share->common_seconds ?: cpu_seconds_used();
    if (is_built)
        g_array_append_val(share->modelled, harness);
}

void share_keep_givens(struct share *share, const check_id *given, uint32_t count)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(share->lock);
    share->given = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *given), given, count);
}
