#include "witness/publish.h"

#include <errno.h>
#include <unistd.h>

#include "analysis/results/wording.h"
#include "witness/build.h"
#include "witness/files.h"
#include "witness/graphml.h"

/* Takes over the witness. */
static bool write_file(struct witness *witness, const char *folder, unsigned number, GError **error)
{
    g_autofree char *path = witness_path(folder, witness->program_file, number, "graphml");
    bool written = graphml_write(witness, path, error);
    witness_free(witness);
    return written;
}

static bool write_files(const struct results *results, const struct source *source,
                        const char *folder, const struct options *options, GError **error)
{
    if (results_verdict(results) == VERDICT_PROVED)
        return write_file(witness_of_proof(results, source, options), folder, 0, error);
    unsigned number = 0;
    FOR_EACH(struct finding, finding, results->findings)
        if (finding->verdict == VERDICT_VIOLATED &&
            !write_file(witness_of_violation(finding, results, source, options), folder, ++number,
                        error))
            return false;
    return true;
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
