#include "driver/dump.h"

#include <stdio.h>

#include "analysis/cfa/dot.h"
#include "analysis/cfa/print.h"
#include "analysis/cfa/storage.h"
#include "analysis/pipeline/prepare.h"
#include "driver/installation.h"
#include "driver/shadow.h"

/* Takes over the unit. */
static char *prepared_text(struct unit *unit, const struct options *options, GError **error)
{
    struct unit *library = installed_library(unit, error);
    if (!library) {
        unit_free(unit);
        return NULL;
    }
    struct program *program = prepare(unit, library, options, error);
    char *text = program ? unit_to_text(program->unit) : NULL;
    if (program)
        program_free(program);
    unit_free(library);
    return text;
}

bool dump_automata(const struct job *job, GError **error)
{
    bool lost_asserts = false;
    g_autoptr(GBytes) bytes = shadow_compile(job, &lost_asserts, error);
    struct unit *unit = bytes ? unit_deserialise(bytes, error) : NULL;
    if (!unit)
        return false;
    g_autofree char *text = NULL;
    if (job->options->dump_cfa == DUMP_PREPARED) {
        text = prepared_text(unit, job->options, error);
    } else {
        text = job->options->dump_cfa == DUMP_DOT ? unit_to_dot(unit) : unit_to_text(unit);
        unit_free(unit);
    }
    if (text)
        fputs(text, stdout);
    return text != NULL;
}
