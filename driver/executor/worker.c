#include <stdio.h>
#include <unistd.h>

#include "analysis/cache/key.h"
#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/commands.h"
#include "driver/executor/service.h"
#include "driver/installation.h"
#include "driver/verify.h"
#include "witness/parcel.h"

static GBytes *parcel_of_refusal(const GError *error)
{
    struct results *results = results_new();
    results_add_note(results, "vouch-worker", "this file is not verified: %s", error->message);
    GBytes *parcel = parcel_new(results, NULL);
    results_free(results);
    return parcel;
}

static bool reply(const struct options *options, const char *trace, const char *key, GBytes *parcel)
{
    g_autofree char *installation = installed_path(NULL);
    g_autofree char *view = trace && *trace ? key_of_view(installation, options, trace) : NULL;
    g_autoptr(GVariant) whole = g_variant_ref_sink(
        g_variant_new("(ss@ay)", view ?: "", key ?: "",
                      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, parcel, TRUE)));
    return fwrite(g_variant_get_data(whole), g_variant_get_size(whole), 1, stdout) == 1 &&
           fflush(stdout) == 0;
}

enum exit_status command_worker(struct arguments *arguments)
{
    const struct options *options = &arguments->options;
    if (!arguments->flags[0] && !arguments->files->len)
        return serve_standard_streams();
    if (!arguments->flags[0] || arguments->files->len != 1)
        return refuse_call("'vouch worker' is run by the plugin; try 'vouch check FILE'");
    const char *source = arguments->files->pdata[0];
    g_autofree char *trace = NULL, *key = NULL;
    struct job job = {.options = options,
                      .source = names_standard_input(source) ? NULL : source,
                      .witness_folder = options->witness_folder,
                      .compiler = arguments->flags,
                      .input = MAX(copy_standard_input(), 0),
                      .deadline = options->timeout_seconds,
                      .trace = &trace};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) parcel = verify_to_parcel(&job, &key, &error) ?: parcel_of_refusal(error);
    return reply(options, trace, key, parcel) ? STATUS_YES : STATUS_UNKNOWN;
}
