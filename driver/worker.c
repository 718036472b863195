#include <stdio.h>
#include <unistd.h>

#include "analysis/results/json.h"
#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/commands.h"
#include "driver/verify.h"

enum exit_status command_worker(struct arguments *arguments)
{
    const struct options *options = &arguments->options;
    if (!arguments->flags[0] || arguments->files->len != 1)
        return refuse_call("'vouch worker' is run by the plugin; try 'vouch check FILE'");
    const char *source = arguments->files->pdata[0];
    struct job job = {.options = options,
                      .source = names_standard_input(source) ? NULL : source,
                      .witness_folder = options->witness_folder,
                      .compiler = arguments->flags,
                      .input = MAX(copy_standard_input(), 0),
                      .deadline = options->timeout_seconds};
    g_autoptr(GError) error = NULL;
    struct results *results = verify(&job, &error);
    if (!results) {
        results = results_new();
        results_add_note(results, "vouch-worker", "this file is not verified: %s", error->message);
    }
    g_autofree char *json = results_to_json(results);
    results_free(results);
    return puts(json) >= 0 && fflush(stdout) == 0 ? STATUS_YES : STATUS_UNKNOWN;
}
