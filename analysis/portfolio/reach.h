/* Which checks each entry point's call graph reaches. */
#ifndef VOUCH_PORTFOLIO_REACH_H
#define VOUCH_PORTFOLIO_REACH_H

#include "analysis/cfa/unit.h"

struct call_graph;

struct call_graph *call_graph_new(const struct unit *unit);
void call_graph_free(struct call_graph *graph);

/* A new array of check_id, each once. */
GArray *call_graph_checks(struct call_graph *graph, function_id root);

/* Of the code that calls reach. */
struct extent {
    uint32_t operations;
    bool calls_outside; /* other than in the root itself */
};

/* What the latest call of call_graph_checks reached, and how much of the user's code all of them did. */
struct extent call_graph_latest_extent(const struct call_graph *graph);
uint32_t call_graph_operations(const struct call_graph *graph);

/* The root, if exactly one call of call_graph_checks has reached the function; else none. */
function_id call_graph_sole_root(const struct call_graph *graph, function_id function);

#endif
