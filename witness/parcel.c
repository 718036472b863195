#include "witness/parcel.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "analysis/results/packing.h"
#include "analysis/results/wording.h"
#include "analysis/system/side_file.h"
#include "witness/files.h"

#define FORMAT_NAME "vouch-parcel"
#define PARCEL_TYPE "(say" WITNESS_LIST_TYPE ")"

GBytes *parcel_new(const struct results *results, GVariant *witnesses)
{
    g_autoptr(GBytes) packed = results_pack(results);
    g_autoptr(GVariant) parcel = g_variant_ref_sink(
        g_variant_new("(s@ay@" WITNESS_LIST_TYPE ")", FORMAT_NAME,
                      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, packed, TRUE),
                      witnesses ?: g_variant_new(WITNESS_LIST_TYPE, NULL)));
    return g_variant_get_data_as_bytes(parcel);
}

static bool prepare_folder(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) == 0 && access(folder, W_OK) == 0)
        return true;
    g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
    return false;
}

static bool write_witnesses(GVariant *witnesses, const char *source, const char *folder,
                            GError **error)
{
    bool written = !g_variant_n_children(witnesses) || prepare_folder(folder, error);
    for (gsize index = 0; written && index < g_variant_n_children(witnesses); index++) {
        guint32 number = 0;
        const char *extension = NULL, *text = NULL;
        g_variant_get_child(witnesses, index, "(u&s^&ay)", &number, &extension, &text);
        g_autofree char *path = witness_path(folder, source, number, extension);
        written = side_file_write(path, text, strlen(text), error);
    }
    return written;
}

static struct results *unwrap(GBytes *parcel, GVariant **witnesses)
{
    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PARCEL_TYPE), parcel, FALSE));
    const char *name = NULL;
    g_autoptr(GVariant) packed = NULL;
    g_variant_get(whole, "(&s@ay@" WITNESS_LIST_TYPE ")", &name, &packed, witnesses);
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(packed);
    return g_str_equal(name, FORMAT_NAME) ? results_unpack(bytes) : NULL;
}

struct results *parcel_open(GBytes *parcel, const char *source, const char *folder)
{
    g_autoptr(GVariant) witnesses = NULL;
    struct results *results = unwrap(parcel, &witnesses);
    g_autoptr(GError) problem = NULL;
    if (results && source && folder && !write_witnesses(witnesses, source, folder, &problem))
        results_add_note(results, "vouch-witness", "cannot write witnesses in '%s': %s", folder,
                         problem->message);
    return results;
}

void results_mark_recalled(struct results *results, const char *stage, double cpu_seconds)
{
    struct stage_cost cost = {.name = g_strdup(stage), .cpu_seconds = cpu_seconds};
    FOR_EACH(struct finding, finding, results->findings)
        cost.decided +=
            finding->verdict != VERDICT_UNKNOWN && finding->verdict != VERDICT_NOT_ANALYSED;
    g_array_set_size(results->costs, 0);
    g_array_append_val(results->costs, cost);
}

GBytes *parcel_recalled(GBytes *parcel, const char *stage, double cpu_seconds)
{
    g_autoptr(GVariant) witnesses = NULL;
    struct results *results = unwrap(parcel, &witnesses);
    if (!results)
        return NULL;
    results_mark_recalled(results, stage, cpu_seconds);
    GBytes *recalled = parcel_new(results, witnesses);
    results_free(results);
    return recalled;
}
