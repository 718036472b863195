/* A build's results as one whole: what every form of the report renders.

   A check that several units hold, in a header or in a file compiled twice, counts once, with the
   worst of its verdicts. Stale results count for nothing, and are listed among the gaps. */
#ifndef VOUCH_REPORT_PROJECT_H
#define VOUCH_REPORT_PROJECT_H

#include "analysis/results/record.h"
#include "analysis/triage/warnings.h"

struct tally {
    unsigned verdicts[VERDICT_COUNT];
    unsigned total;
};

struct function_summary {
    const char *name;
    uint32_t line; /* of its first check */
    struct tally tally;
};

struct project_check {
    const struct finding *finding;
    const struct record *record;
};

struct project_file {
    char *path;                  /* absolute */
    char *name;                  /* as it is shown: from the root, if it is below that */
    GArray *checks;              /* of struct project_check, in source order */
    GArray *functions;           /* of struct function_summary, likewise */
    const struct record *record; /* one whose main file it is, or NULL */
    struct tally tally;
};

struct project_warning {
    const struct warning *warning;
    const struct record *record;
};

enum gap_kind {
    GAP_STALE,
    GAP_UNREADABLE,
    GAP_UNVERIFIED, /* the worker failed */
    GAP_INCOMPLETE, /* from here on, the kinds leave the exit status alone */
    GAP_SKIPPED,
    GAP_LEFT_OVER, /* its source is gone */
    GAP_NO_RESULTS,
    GAP_KIND_COUNT
};

/* Something that the figures do not cover. */
struct gap {
    enum gap_kind kind;
    char *path;
    char *reason;
};

struct frequency {
    char *text;
    unsigned count;
};

struct project {
    char *root;
    GPtrArray *records;  /* the fresh ones */
    GPtrArray *files;    /* of struct project_file, by name */
    GArray *warnings;    /* of struct project_warning, by place */
    GArray *gaps;        /* of struct gap */
    GArray *reasons;     /* of struct frequency, commonest first: checks that are unknown */
    GArray *assumptions; /* likewise: units whose proofs assume it */
    struct tally tally;
    unsigned new_warnings, known_warnings, suppressed_warnings;
    char *baseline_file; /* the first that is in force, or NULL */
    bool has_several_baselines;
    bool fails_on_new; /* a new warning is one that the options make an error */

    GPtrArray *warning_arrays;
    GHashTable *files_by_path;
    struct listings *listings; /* of absolute paths */
};

/* `paths` holds folders and records. The options are the command's; each source's settings are
   added. Fails if there is no record at all, or settings or a baseline cannot be read. */
struct project *project_load(const GPtrArray *paths, const struct options *options, GError **error);
void project_free(struct project *project);

/* The file that a place in that record names. It is added if need be. */
struct project_file *project_file_of(struct project *project, const struct record *record,
                                     const char *file);
/* The same, or NULL. */
struct project_file *project_find_file(const struct project *project, const struct record *record,
                                       const char *file);
/* The caller frees it. */
char *project_name_of(const struct project *project, const char *path);

/* Whether a gap leaves it open that there are more warnings. */
bool project_is_in_doubt(const struct project *project);

const char *gap_name(enum gap_kind kind);
/* "new", "known" or "suppressed". */
const char *waiver_name(const struct waiver *waiver);

/* The order in which the verdicts are shown. */
extern const enum verdict shown_verdicts[VERDICT_COUNT];

#endif
