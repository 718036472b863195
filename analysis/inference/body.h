/* One function's basic blocks, in the order in which a pass visits them. */
#ifndef VOUCH_INFERENCE_BODY_H
#define VOUCH_INFERENCE_BODY_H

#include "analysis/cfa/unit.h"

struct stretch {
    location_id first, last;
    uint32_t next, otherwise; /* positions; 0 for none */
    uint32_t loop_end;        /* for the head of a loop, the position after the loop; else 0 */
    uint32_t enclosing;       /* the innermost head around it, other than itself; or 0 */
    bool has_side_entry;      /* for a head: its loop can be entered in the middle */
    /* Of variable_id: the live variables that have several assignments. The value of any other is
       simply the latest, since its one assignment comes before every read. */
    GArray *live;
    GArray *changed; /* for the head of a loop: one bool for each of `live` */
};

struct body {
    GArray *stretches; /* of struct stretch; position 0 is blank, and a run starts at 1 */
    GArray *inputs;    /* of variable_id: all that are live at the start */
    uint32_t size;     /* operations */
    bool has_loop;
};

struct body *body_new(const struct unit *unit, function_id function);
void body_free(struct body *body);

static inline struct stretch *body_stretch(const struct body *body, uint32_t position)
{
    return &g_array_index(body->stretches, struct stretch, position);
}

#endif
