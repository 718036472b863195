/* `vouch extract`: prints the witness that a file's ACSL amounts to. */
#include <stdio.h>

#include "analysis/results/wording.h"
#include "driver/commands.h"
#include "driver/installation.h"
#include "driver/shadow.h"
#include "witness/build.h"
#include "witness/clauses/extract.h"
#include "witness/graphml.h"
#include "witness/yaml.h"

/* The entry points are those of `vouch check`. */
static void specify(struct witness *witness, const struct unit *unit, const struct options *options)
{
    for (char **entry = options->entries; entry && *entry; entry++)
        witness_specify(witness, *entry, options);
    bool has_main = unit_function(unit, unit_find_function(unit, "main"))->entry;
    FOR_EACH(const struct function, function, unit->functions)
        if (!options->entries && !has_main && function->entry &&
            function->linkage & LINKAGE_EXPORTED)
            witness_specify(witness, unit_string(unit, function->name), options);
    if (!witness->specifications->len)
        witness_specify(witness, "main", options);
}

static char *witness_text(const struct source *source, const struct unit *unit,
                          const struct options *options)
{
    bool is_graphml = options->format == FORMAT_GRAPHML;
    struct outline *outline = outline_new(source);
    struct witness *witness = witness_for_source(source, unit->header.pointer_bits);
    specify(witness, unit, options);
    g_autoptr(GPtrArray) notes = extract_invariants(witness, unit, outline, is_graphml);
    for (guint index = 0; index < notes->len; index++) {
        g_autofree char *line = printable_line(notes->pdata[index]);
        fprintf(stderr, "%s\n", line);
    }
    char *text = is_graphml ? graphml_text(witness) : yaml_text(witness);
    witness_free(witness);
    outline_free(outline);
    return text;
}

enum exit_status command_extract(struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    const struct options *options = &arguments->options;
    if (arguments->files->len != 1)
        return refuse_call("'vouch extract' needs one C file");
    const char *file = arguments->files->pdata[0];
    g_auto(GStrv) compiler = compiler_command_for(options, arguments->flags, file);
    struct source *source = require_readable(file, &error) ? source_read(file, &error) : NULL;
    struct unit *unit = source ? shadow_unit(options, compiler, &error) : NULL;
    g_autofree char *text = unit ? witness_text(source, unit, options) : NULL;
    g_clear_pointer(&unit, unit_free);
    source_free(source);
    if (!text)
        return refuse_call("%s", error->message);
    return fputs(text, stdout) >= 0 && fflush(stdout) == 0
               ? STATUS_YES
               : refuse_call("cannot write the witness");
}
