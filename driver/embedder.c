#include <stdio.h>

#include "analysis/system/process.h"
#include "driver/commands.h"
#include "driver/embedded.h"
#include "driver/shadow.h"

enum exit_status command_embedder(struct arguments *arguments)
{
    if (!arguments->flags[0] || arguments->files->len != 2)
        return refuse_call("'vouch embedder' is run by the plugin, under its option 'embed'");
    struct job job = {.options = &arguments->options,
                      .compiler = arguments->flags,
                      .input = MAX(copy_standard_input(), 0),
                      .deadline = arguments->options.timeout_seconds};
    g_autoptr(GError) error = NULL;
    bool lost_asserts = false;
    g_autoptr(GBytes) unit = shadow_compile(&job, &lost_asserts, &error);
    if (!unit) {
        fputs(error->message, stderr);
        return STATUS_UNKNOWN;
    }
    g_autofree char *assembly = embedded_assembly(unit, arguments->files->pdata[1]);
    return fputs(assembly, stdout) >= 0 && fflush(stdout) == 0 ? STATUS_YES : STATUS_UNKNOWN;
}
