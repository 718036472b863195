/* A weak topological order (Bourdoncle) of the vertices that vertex 0 reaches. Each strongly
   connected component is a run of positions that starts with its head, and components nest. Every
   edge goes forward, or back to the head of a component that holds its source. No edge leads to
   vertex 0. */
#ifndef VOUCH_MODEL_ORDER_H
#define VOUCH_MODEL_ORDER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "analysis/cfa/identifiers.h"

#define NOT_REACHED UINT32_MAX

struct order {
    uint32_t count;
    uint32_t *vertex;   /* by position */
    uint32_t *end;      /* by position: for a head, the position after its component; else 0 */
    uint32_t *position; /* by vertex, or NOT_REACHED */
    bool *in_cycle;     /* by vertex */
};

struct graph_edge {
    uint32_t source, target;
};

/* `edges` holds struct graph_edge. */
struct order *order_new(uint32_t vertex_count, const GArray *edges);
void order_free(struct order *order);

#endif
