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
    ENGINE_PREDICATE
};

enum effort {
    EFFORT_BUILD,
    EFFORT_DEEP
};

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
    bool whole_program; /* not a build: main, if there is one, is the only entry point */
};

G_END_DECLS

#endif
