/* The steps that make a model. Only for the code that builds one. */
#ifndef VOUCH_MODEL_CONSTRUCTION_H
#define VOUCH_MODEL_CONSTRUCTION_H

#include "analysis/model/model.h"
#include "analysis/model/order.h"

enum {
    END_NODE = 1 /* where runs end */
};

struct model *model_new(const struct program *program, struct terms *terms);
node_id model_add_node(struct model *model, location_id location, uint32_t context);
void model_add_variable(struct model *model, struct state_variable variable);

struct transition transition_new(node_id source, node_id target);
struct transition transition_copy(const struct transition *transition);
void transition_clear(struct transition *transition);
/* Puts assignments in the order of their variables, which the other steps rely on. */
void assignments_sort(GArray *assignments);
/* NO_TERM when there is none for the variable. */
term_id assignments_find(const GArray *assignments, term_id variable);

/* Drops the transitions whose `conditions` are NULL, and lists each node's own. */
void model_link(struct model *model);
struct order *model_order(const struct model *model);
/* The order when every cut point is entered from the start alone. */
struct order *model_order_between_cuts(const struct model *model);

/* Finds what is live where, and drops the assignments to all else. What a shared exit lists as live
   stays so. `spares_named` keeps those to the user's variables, which propagation must see. */
void model_find_live(struct model *model, bool spares_named, struct budget *budget);

/* Replaces variables that are known to be constants or copies, and drops what cannot run. */
void model_propagate(struct model *model, struct budget *budget);

void model_mark_cut_points(struct model *model);
/* Forgets the variables that are live nowhere. */
void model_compact_variables(struct model *model);

/* The position of a variable among those live at the node, or -1. */
int32_t node_live_position(const struct node *node, term_id variable);

#endif
