/* Every option, as the plugin, the command and the worker share them. */
#ifndef VOUCH_OPTIONS_OPTIONS_H
#define VOUCH_OPTIONS_OPTIONS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

enum property {
    PROPERTY_ASSERT = 1 << 0,
    PROPERTY_UNREACH_CALL = 1 << 1,
    PROPERTY_UNREACH_LABEL = 1 << 2,
    PROPERTY_NO_OVERFLOW = 1 << 3,
    PROPERTY_DIV_BY_ZERO = 1 << 4,
    PROPERTY_SHIFT = 1 << 5,
    PROPERTY_VALID_DEREF = 1 << 6,
    PROPERTY_VALID_FREE = 1 << 7,
    PROPERTY_VALID_MEMTRACK = 1 << 8,
    PROPERTY_VALID_MEMCLEANUP = 1 << 9,
    PROPERTY_UNINITIALISED = 1 << 10,
    PROPERTY_FLOAT_CONVERSION = 1 << 11,
    PROPERTY_POINTER_COMPARE = 1 << 12,
    PROPERTY_OVERLAP = 1 << 13,
    PROPERTY_ACSL = 1 << 14,
};

enum engine_choice {
    ENGINE_AUTO,
    ENGINE_BMC,
    ENGINE_KIND,
    ENGINE_LPI,
    ENGINE_PREDICATE,
    ENGINE_SYMEX,
    ENGINE_INTERVALS,
    ENGINE_GUESS,
    ENGINE_ARRAYS,
    ENGINE_INFERENCE
};

enum effort {
    EFFORT_BUILD,
    EFFORT_DEEP
};

enum report {
    REPORT_VIOLATED,
    REPORT_UNPROVED,
    REPORT_ALL
};

enum data_model {
    DATA_MODEL_NATIVE,
    DATA_MODEL_ILP32,
    DATA_MODEL_LP64
};

enum dump_format {
    DUMP_NONE,
    DUMP_DOT,
    DUMP_TEXT,
    DUMP_PREPARED
};

enum extracted_format {
    FORMAT_YAML,
    FORMAT_GRAPHML
};

enum report_format {
    REPORT_AS_TEXT,
    REPORT_AS_JSON,
    REPORT_AS_SARIF,
    REPORT_AS_HTML
};

enum witness_format {
    WITNESS_GRAPHML = 1 << 0,
    WITNESS_YAML = 1 << 1,
};

/* Where options are given. It decides which keys exist and what their defaults are. */
enum option_scope {
    SCOPE_COMPILE = 1 << 0,
    SCOPE_CHECK = 1 << 1,
    SCOPE_REPLAY = 1 << 2,
    SCOPE_REPORT = 1 << 6,
    SCOPE_VALIDATE = 1 << 7,
    SCOPE_ANNOTATE = 1 << 8,
    SCOPE_EXTRACT = 1 << 9,
    SCOPE_EXPLAIN = 1 << 12,
    SCOPE_COVERAGE = 1 << 13,
};

/* What concerns the analyses must also be in the cache's key: see analysis/cache/key.c. */
struct options {
    uint32_t properties;  /* enum property */
    char *error_function; /* for unreach-call, from a .prp file; NULL for the usual two */
    char *error_label;    /* for unreach-label */
    char **entries;       /* NULL-terminated, or NULL for the default entry points */
    enum engine_choice engine;
    enum effort effort;
    uint32_t timeout_seconds;
    uint32_t memory_mebibytes;
    bool svcomp;
    bool whole_program;    /* not a build: main, if there is one, is the only entry point */
    bool wants_invariants; /* the engines also try what inference has proved without any */
    const struct monitoring *monitoring; /* for a source with a witness written into it */

    /* The rest does not concern the analyses. */
    enum option_scope scope;
    GPtrArray *given; /* each key that options_set took, followed by its value; or NULL */
    bool ignores_settings, skip, no_record;
    char *baseline_file;
    enum report_format report_format;
    char *output_file;
    bool update_baseline, by_function;
    uint32_t detail_seconds;
    bool properties_chosen, witnesses_chosen; /* given by the user, rather than by default */
    enum report report;
    bool error, no_error;
    bool embed;
    uint32_t witness_formats; /* enum witness_format */
    char *witness_folder;
    char *cache_folder;       /* "off", or NULL for the default */
    uint32_t cache_mebibytes; /* 0 for the default */
    enum data_model data_model;
    bool stats;
    enum dump_format dump_cfa;
    char *witness_file; /* the one to read */
    bool keep;
    bool in_place;
    bool keeps_outline; /* prepare `contracts` even without annotations */
    bool all_givens, derivation, step, smt, json;
    enum extracted_format format;
    bool coverage; /* adds notes, and so is in the cache's key */
    char *function, *compared_file;
    uint32_t least_strength;
};

/* One row of the option table. */
struct option_row {
    const char *key;
    uint32_t scopes;    /* enum option_scope */
    const char *values; /* as the help shows them; NULL for a switch */
    const char *help;
    bool (*set)(struct options *options, const struct option_row *row, const char *value,
                GError **error);
};

/* Ends with a row whose key is NULL. */
extern const struct option_row option_table[];

#define OPTIONS_ERROR g_quark_from_static_string("vouch-options")

struct options options_default(enum option_scope scope);
void options_clear(struct options *options);

/* The row for that key, or NULL with a message that suggests a near one. */
const struct option_row *options_find(enum option_scope scope, const char *key, GError **error);

/* `value` is NULL for a switch. Fails with a message for the user. */
bool options_set(struct options *options, enum option_scope scope, const char *key,
                 const char *value, GError **error);

G_END_DECLS

#endif
