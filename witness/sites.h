/* The moments of a run that a witness can speak of, and which of them a GraphML edge means. */
#ifndef VOUCH_WITNESS_SITES_H
#define VOUCH_WITNESS_SITES_H

#include "witness/outline/outline.h"
#include "witness/witness.h"

/* Where two cover the same tokens, the earlier kind encloses the later. */
enum site_kind {
    SITE_START,  /* the entry function's body is about to run; `first` is its brace */
    SITE_ENTRY,  /* any function's body is; likewise */
    SITE_BEFORE, /* the statement at `first` is about to run, or the block that it closes ends */
    SITE_AFTER,  /* a declaration or an expression statement has run */
    SITE_LOOP,   /* the loop at `first` is about to test its condition */
    SITE_VALUE,  /* an expression has been evaluated */
    SITE_TEST,   /* a condition has been evaluated */
    SITE_ENTER,  /* a call's arguments have been evaluated */
    SITE_RETURN  /* a call has returned */
};

struct site {
    enum site_kind kind;
    uint32_t first, last; /* tokens */
};

/* The site before a statement, past its labels. */
struct site site_before(const struct outline *outline, uint32_t token);

/* The sites (struct site) that the edge may stand for. Tools divide a line into operations in their
   own ways, so there may be several. Offsets count only if `trusts_offsets`. */
GArray *sites_of_edge(const struct outline *outline, const struct witness_edge *edge,
                      bool trusts_offsets);

/* The heads of the loops that an edge with enterLoopHead leads to. */
GArray *loops_of_edge(const struct outline *outline, const struct witness_edge *edge,
                      bool trusts_offsets);

/* Whether the edge has no guard, so that any operation matches it. */
bool edge_is_unguarded(const struct witness_edge *edge);

#endif
