/* Which checks each entry point's call graph reaches. */
#ifndef VOUCH_PORTFOLIO_REACH_H
#define VOUCH_PORTFOLIO_REACH_H

#include "analysis/cfa/unit.h"

struct call_graph;

struct call_graph *call_graph_new(const struct unit *unit);
void call_graph_free(struct call_graph *graph);

/* A new array of check_id, each once. */
GArray *call_graph_checks(struct call_graph *graph, function_id root);

/* The root, if exactly one call of call_graph_checks has reached the function; else none. */
function_id call_graph_sole_root(const struct call_graph *graph, function_id function);

#endif
