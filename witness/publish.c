#include "witness/publish.h"

#include <errno.h>
#include <unistd.h>

#include "analysis/results/wording.h"
#include "witness/build.h"
#include "witness/files.h"
#include "witness/graphml.h"
#include "witness/yaml.h"

/* Takes over the text. Replaces the file in one step, so that no reader sees half a witness. */
static bool write_file(char *text, const char *path, GError **error)
{
    bool written =
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
    g_free(text);
    return written;
}

/* Takes over the witness. YAML cannot hold a violation that has no place in the source, or too many
 * inputs. */
static bool write_witness(struct witness *witness, const char *folder, unsigned number,
                          uint32_t formats, GError **error)
{
    g_autofree char *graphml = witness_path(folder, witness->program_file, number, "graphml");
    g_autofree char *yaml = witness_path(folder, witness->program_file, number, "yml");
    if (witness->is_violation && !witness->waypoints->len)
        formats &= ~WITNESS_YAML;
    bool written =
        (!(formats & WITNESS_GRAPHML) || write_file(graphml_text(witness), graphml, error)) &&
        (!(formats & WITNESS_YAML) || write_file(yaml_text(witness), yaml, error));
    witness_free(witness);
    return written;
}

static bool write_files(const struct results *results, const struct source *source,
                        const char *folder, const struct options *options, GError **error)
{
    struct outline *outline = outline_new(source);
    uint32_t formats = options->witness_formats;
    bool written =
        results_verdict(results) != VERDICT_PROVED ||
        write_witness(witness_of_proof(results, outline, options), folder, 0, formats, error);
    unsigned number = 0;
    FOR_EACH(struct finding, finding, results->findings)
        if (written && finding->verdict == VERDICT_VIOLATED)
            written = write_witness(witness_of_violation(finding, results, outline, options),
                                    folder, ++number, formats, error);
    outline_free(outline);
    return written;
}

static bool prepare_folder(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) == 0 && access(folder, W_OK) == 0)
        return true;
    g_set_error_literal(error, WITNESS_ERROR, 0, g_strerror(errno));
    return false;
}

bool witness_publish(const struct results *results, const char *source_path, const char *folder,
                     const struct options *options, GError **error)
{
    if (!options->witness_formats || results_verdict(results) == VERDICT_UNKNOWN)
        return true;
    struct source *source = source_read(source_path, error);
    bool written = source && prepare_folder(folder, error) &&
                   write_files(results, source, folder, options, error);
    source_free(source);
    g_prefix_error(error, "cannot write witnesses in '%s': ", folder);
    return written;
}
