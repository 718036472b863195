/* `vouch replay`: from a violation witness to a real run of the program. */
#include <stdio.h>
#include <string.h>

#include "analysis/cfa/storage.h"
#include "analysis/options/properties.h"
#include "driver/commands.h"
#include "driver/installation.h"
#include "driver/shadow.h"
#include "driver/trial.h"
#include "witness/graphml.h"
#include "witness/replay/evidence.h"

enum {
    SECONDS_TO_READ = 60
};

/* What the user chose stands; the witness fills in the rest. */
static bool adopt_settings(struct options *options, const struct witness *witness, GError **error)
{
    if (!witness->is_violation) {
        g_set_error(error, WITNESS_ERROR, 0,
                    "'%s' is a correctness witness, which has no run to replay",
                    options->witness_file);
        return false;
    }
    if (!options->data_model && witness->pointer_bits)
        options->data_model = witness->pointer_bits == 32 ? DATA_MODEL_ILP32 : DATA_MODEL_LP64;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned index = 0; index < witness->specifications->len; index++)
        g_string_append_printf(text, "%s\n", (const char *)witness->specifications->pdata[index]);
    /* Some tools state no specification, and mean that an error is reached. */
    struct options specified = {.properties = PROPERTY_UNREACH_CALL | PROPERTY_ASSERT};
    bool is_understood =
        !text->len || properties_from_specification(&specified, text->str,
                                                    options->properties_chosen ? NULL : error);
    if (!options->properties_chosen)
        options->properties = specified.properties;
    options->entries = options->entries ?: g_steal_pointer(&specified.entries);
    options->error_function = options->error_function ?: g_steal_pointer(&specified.error_function);
    options->error_label = options->error_label ?: g_steal_pointer(&specified.error_label);
    options_clear(&specified);
    g_prefix_error(error, "give --property, since the witness's specification cannot be read: ");
    return is_understood || options->properties_chosen;
}

static void compare_hashes(const struct witness *witness, const struct source *source)
{
    const char *stated = witness->program_hash;
    if (!stated)
        return;
    bool is_old = strlen(stated) == 2 * (size_t)g_checksum_type_get_length(G_CHECKSUM_SHA1);
    g_autofree char *hash =
        g_compute_checksum_for_bytes(is_old ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256, source->bytes);
    if (g_ascii_strcasecmp(hash, stated) != 0)
        fprintf(stderr, "vouch: note: '%s' has changed since the witness was written\n",
                source->path);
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

static bool replay(const struct witness *witness, const struct arguments *arguments,
                   bool *reproduced, GError **error)
{
    const char *file = arguments->files->pdata[0];
    if (!evidence_is_possible(arguments->options.properties)) {
        puts("GCC has no sanitizer that sees this kind of failure");
        return true;
    }
    struct source *source = source_read(file, error);
    struct unit *unit = source ? read_unit(arguments, file, error) : NULL;
    struct plan *plan = unit ? plan_new(witness, source, unit, &arguments->options, error) : NULL;
    if (plan)
        compare_hashes(witness, source);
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
    struct witness *witness = graphml_read(options->witness_file, &error);
    bool ran = witness && adopt_settings(options, witness, &error) &&
               replay(witness, arguments, &reproduced, &error);
    witness_free(witness);
    if (!ran)
        return refuse_call("%s", error->message);
    printf("replay: %s\n", reproduced ? "reproduced" : "not-reproduced");
    return reproduced ? STATUS_YES : STATUS_NO;
}
