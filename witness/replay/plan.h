/* What a violation witness asks of a real run: the values to supply, and the failure to expect. */
#ifndef VOUCH_REPLAY_PLAN_H
#define VOUCH_REPLAY_PLAN_H

#include "analysis/cfa/unit.h"
#include "analysis/options/options.h"
#include "witness/outline/source.h"
#include "witness/witness.h"

enum feed_kind {
    FEED_CALL,      /* what a function without a body returns */
    FEED_LOCAL,     /* what a local variable holds before it is written */
    FEED_MEMORY,    /* the bytes of a local object: see struct input */
    FEED_BLOCK,     /* likewise, of a block from malloc */
    FEED_STREAM,    /* what the C library reads into memory */
    FEED_PARAMETER, /* of the entry function */
    FEED_GLOBAL,    /* a variable that another unit defines */
    FEED_CALLER,    /* a list of numbers that describes a library function's caller */
};

/* The values that one place in the program gets, one each time that the run comes there. */
struct feed {
    enum feed_kind kind;
    char *name;
    struct place place; /* as the compiler reports it; line 0 stands for every place */
    uint32_t last_line;
    GPtrArray *values; /* of strings: C constant expressions */
};

/* Borrows the unit, the options and the source's file names. */
struct plan {
    const struct unit *unit;
    const struct options *options;
    function_id entry;
    struct place failure; /* line 0 when the witness does not say where */
    GPtrArray *feeds;     /* of struct feed */
    char *calls;          /* statements that take the place of the entry's call, or NULL */
};

/* The options must already hold the witness's specification. */
struct plan *plan_new(const struct witness *witness, const struct source *source,
                      const struct unit *unit, const struct options *options, GError **error);
void plan_free(struct plan *plan);

/* The first such feed, or NULL. Without a name, any of that kind will do. */
const struct feed *plan_find_feed(const struct plan *plan, enum feed_kind kind, const char *name);

/* The values, with commas between them. The caller frees the text. */
char *feed_list(const struct feed *feed);

/* Whether a call of that function breaks unreach-call. */
bool plan_is_error_function(const struct plan *plan, const char *name);

/* Whether the unit needs that function from elsewhere. */
static inline bool lacks_body(const struct function *function)
{
    return !function->entry && function->name;
}

#endif
