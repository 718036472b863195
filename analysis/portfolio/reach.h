/* Which checks each entry point's call graph reaches. */
#ifndef VOUCH_PORTFOLIO_REACH_H
#define VOUCH_PORTFOLIO_REACH_H

#include "analysis/cfa/unit.h"

struct call_graph;

struct call_graph *call_graph_new(const struct unit *unit);
void call_graph_free(struct call_graph *graph);

/* A new array of check_id, each once. */
GArray *call_graph_checks(struct call_graph *graph, function_id root);
/* The same for an array of function_id, in one search. It makes none of them a sole root. */
GArray *call_graph_checks_of_all(struct call_graph *graph, const GArray *roots);

/* Of the code that calls reach. */
struct extent {
    uint32_t operations;
    bool calls_outside; /* other than in the root itself */
};

/* The search ends once it has counted more than `most` operations. */
struct extent call_graph_extent(struct call_graph *graph, function_id root, uint32_t most);
/* How much of the user's code an array of function_id reaches. */
uint32_t call_graph_operations(struct call_graph *graph, const GArray *roots);

/* The root, if exactly one search for checks has reached the function; else none. */
function_id call_graph_sole_root(const struct call_graph *graph, function_id function);

#endif
