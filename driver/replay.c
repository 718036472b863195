/* `vouch replay`: from a violation witness to a real run of the program. */
#include <stdio.h>

#include "analysis/cfa/storage.h"
#include "driver/commands.h"
#include "driver/installation.h"
#include "driver/shadow.h"
#include "driver/trial.h"
#include "witness/convert.h"
#include "witness/read.h"
#include "witness/replay/evidence.h"

enum {
    SECONDS_TO_READ = 60
};

static bool require_violation(const struct witness *witness, const char *path, GError **error)
{
    if (!witness->is_violation)
        g_set_error(error, WITNESS_ERROR, 0,
                    "'%s' is a correctness witness, which has no run to replay", path);
    return witness->is_violation;
}

/* The unit tells which functions and variables the harness has to define, and their types. */
static struct unit *read_unit(const struct arguments *arguments, const char *file, GError **error)
{
    g_auto(GStrv) compiler = compiler_command_for(&arguments->options, arguments->flags, file);
    struct job job = {
        .options = &arguments->options, .compiler = compiler, .deadline = SECONDS_TO_READ};
    bool lost_asserts = false;
    g_autoptr(GBytes) bytes = shadow_compile(&job, &lost_asserts, error);
    return bytes ? unit_deserialise(bytes, error) : NULL;
}

static bool replay(struct witness *witness, const struct arguments *arguments, bool *reproduced,
                   GError **error)
{
    const char *file = arguments->files->pdata[0];
    if (!evidence_is_possible(arguments->options.properties)) {
        puts("GCC has no sanitizer that sees this kind of failure");
        return true;
    }
    struct source *source = source_read(file, error);
    struct unit *unit = source ? read_unit(arguments, file, error) : NULL;
    if (unit && !witness->nodes->len)
        automaton_from_waypoints(witness, source);
    struct plan *plan = unit ? plan_new(witness, source, unit, &arguments->options, error) : NULL;
    if (plan)
        witness_note_stale_hash(witness, source);
    bool ran = plan && trial_run(plan, arguments, reproduced, error);
    plan_free(plan);
    g_clear_pointer(&unit, unit_free);
    source_free(source);
    return ran;
}

enum exit_status command_replay(struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    struct options *options = &arguments->options;
    if (!options->witness_file || arguments->files->len != 1)
        return refuse_call("'vouch replay' needs --witness WITNESS and one C file");
    if (!require_readable(options->witness_file, &error) ||
        !require_readable(arguments->files->pdata[0], &error))
        return refuse_call("%s", error->message);
    bool reproduced = false;
    struct witness *witness = witness_read(options->witness_file, &error);
    bool ran = witness && require_violation(witness, options->witness_file, &error) &&
               witness_adopt_settings(witness, options, &error) &&
               replay(witness, arguments, &reproduced, &error);
    witness_free(witness);
    if (!ran)
        return refuse_call("%s", error->message);
    printf("replay: %s\n", reproduced ? "reproduced" : "not-reproduced");
    return reproduced ? STATUS_YES : STATUS_NO;
}
