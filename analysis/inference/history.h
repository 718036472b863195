/* Memory as a history. Each state has two chains of moments that fork and meet as its paths do: one
   of writes, and one of the ends of objects. A read looks back for the last write that matters. */
#ifndef VOUCH_INFERENCE_HISTORY_H
#define VOUCH_INFERENCE_HISTORY_H

#include "analysis/inference/form.h"

struct pass;
struct state;

enum moment_kind {
    MOMENT_ENTRY,
    MOMENT_JOIN,
    MOMENT_LOOP, /* `ways` are the ends of its rounds */
    MOMENT_WRITE,
    MOMENT_ALLOCATE,
    MOMENT_RELEASE,
    MOMENT_OUTSIDE,  /* outside code runs; in the chain of writes it is harmless if `is_idle` */
    MOMENT_ANYTHING, /* any object changes or ends */
};

/* Some bytes, or some object. */
struct area {
    const struct form *address; /* NULL when only `targets` is known */
    const struct form *size;    /* NULL for any part of the object */
    struct interval extent;     /* bounds the offsets of its first and last byte from the base */
    target_set targets;
};

struct moment {
    enum moment_kind kind;
    uint32_t site, time, scope, walk;
    struct moment *earlier;
    struct moment **ways;
    uint32_t way_count;
    struct join *join;
    struct loop *loop;
    struct area area;
    bool is_about_life; /* in a digest: which chain it belongs to */
    /* For a write. */
    const struct form *value; /* of `shape`, or NULL */
    struct scalar shape;
    bool is_certain;        /* it writes every byte of the area */
    bool may_uninitialise;  /* it copies bytes that may not be initialised */
    const struct form *aim; /* a callee's write goes to this address if `premises` hold */
    const struct premises *premises;
    /* For outside code. */
    function_id function; /* none when no contract could describe it */
    bool is_idle;
    const struct form **arguments; /* ends with NULL; or NULL */
};

/* A scalar in memory. Equal ones are the same pointer. */
struct cell {
    struct area area;
    struct scalar shape;
    uint32_t site;
};

struct moment *history_add(struct pass *pass, struct moment **chain, struct moment model);

typedef bool moment_test(void *data, const struct moment *moment);

/* The moments on the paths back from `from` to `until`, which may be NULL, without joins. A path
   also ends at, and includes, one that passes `stops`. NULL when there are more than `limit`, or a
   loop among them is still running. */
GPtrArray *history_between(struct pass *pass, struct moment *from, const struct moment *until,
                           moment_test *stops, void *data, uint32_t limit);

struct area area_new(struct pass *pass, const struct state *state, const struct form *address,
                     const struct form *size);
target_set area_targets(const struct form *address);
bool area_may_share_object(const struct pass *pass, const struct area *first,
                           const struct area *second);
bool area_may_overlap(const struct pass *pass, const struct area *first, const struct area *second);
/* Whether the two bases are certainly in different objects. */
bool bases_differ(const struct pass *pass, const struct atom *first, const struct atom *second);

bool moment_may_write(const struct pass *pass, const struct moment *moment,
                      const struct area *area);
bool moment_may_end(const struct pass *pass, const struct moment *moment, const struct area *area);

/* cells.c */
GHashTable *cells_new_table(void);
const struct cell *cell_at(struct pass *pass, const struct state *state, const struct form *address,
                           struct scalar shape);
target_set cell_targets(const struct pass *pass, const struct cell *cell);
bool moment_stores(const struct moment *moment, const struct cell *cell);
const struct form *cell_read(struct pass *pass, struct moment *latest, const struct cell *cell);
const struct form *cell_load(struct pass *pass, const struct state *state,
                             const struct form *address, struct scalar shape);
void cell_store(struct pass *pass, struct state *state, const struct form *address,
                struct scalar shape, const struct form *value);
const struct form *address_of_object(struct pass *pass, object_id object);
const struct form *address_of_global(struct pass *pass, variable_id variable);

#endif
