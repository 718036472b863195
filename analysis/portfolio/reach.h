/* Which checks each entry point's call graph reaches. */
#ifndef VOUCH_PORTFOLIO_REACH_H
#define VOUCH_PORTFOLIO_REACH_H

#include "analysis/cfa/unit.h"

struct call_graph;

struct call_graph *call_graph_new(const struct unit *unit);
void call_graph_free(struct call_graph *graph);

/* A new array of check_id, each once. It also counts the visit to each function that it reaches. */
GArray *call_graph_checks(struct call_graph *graph, function_id root);

/* How many calls of call_graph_checks have reached the function. */
uint32_t call_graph_visits(const struct call_graph *graph, function_id function);

#endif
