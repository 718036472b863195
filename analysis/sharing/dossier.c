#include "analysis/sharing/dossier.h"

#include "analysis/results/packing.h"
#include "analysis/sharing/counterexample.h"
#include "analysis/system/process.h"

#define DOSSIER_TYPE "(aybudda" COUNTEREXAMPLE_TYPE "auau)"

static GVariant *pack_numbers(const GArray *numbers)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, numbers ? numbers->data : NULL,
                                     numbers ? numbers->len : 0, sizeof(uint32_t));
}

GBytes *dossier_pack(const struct share *share, const struct results *results, bool is_repeatable)
{
    g_autoptr(GBytes) packed = results_pack(results);
    const GPtrArray *found = share->counterexamples;
    double used = cpu_seconds_used();
    double common = share->common_seconds ?: used;
    g_autoptr(GVariant) dossier = g_variant_ref_sink(g_variant_new(
        "(*budd***)", g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, packed, TRUE),
        (gboolean)is_repeatable, share->is_by_entry ? share->count : 0, common, used - common,
        g_variant_new_array(G_VARIANT_TYPE(COUNTEREXAMPLE_TYPE),
                            found ? (GVariant **)found->pdata : NULL, found ? found->len : 0),
        pack_numbers(share->given), pack_numbers(share->modelled)));
    return g_variant_get_data_as_bytes(dossier);
}

struct dossier *dossier_unpack(GBytes *bytes)
{
    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(DOSSIER_TYPE), bytes, FALSE));
    struct dossier *dossier = g_new(struct dossier, 1);
    g_autoptr(GVariant) results = NULL;
    gboolean is_repeatable = FALSE;
    g_variant_get(whole, "(*budd***)", &results, &is_repeatable, &dossier->partners,
                  &dossier->common_seconds, &dossier->own_seconds, &dossier->counterexamples,
                  &dossier->given, &dossier->modelled);
    g_autoptr(GBytes) packed = g_variant_get_data_as_bytes(results);
    dossier->results = results_unpack(packed);
    dossier->is_repeatable = is_repeatable;
    if (!dossier->results)
        g_clear_pointer(&dossier, dossier_free);
    return dossier;
}

void dossier_free(struct dossier *dossier)
{
    if (!dossier)
        return;
    results_free(dossier->results);
    g_variant_unref(dossier->counterexamples);
    g_variant_unref(dossier->given);
    g_variant_unref(dossier->modelled);
    g_free(dossier);
}
