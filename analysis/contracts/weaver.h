/* What the parts that weave one function's annotations into its CFA share. They read the outline,
   whose locations the unit still has, and write the unit. */
#ifndef VOUCH_CONTRACTS_WEAVER_H
#define VOUCH_CONTRACTS_WEAVER_H

#include "analysis/contracts/evaluation.h"
#include "analysis/contracts/shape.h"
#include "analysis/prepare/preparation.h"

struct weaver {
    struct preparation *preparation;
    struct contracts *contracts;
    struct unit *unit;
    GPtrArray *owner;
    struct emitter base;
    const struct contract *contract; /* or NULL */
    struct shape *shape;
    GHashTable *anchors;
    GHashTable *preludes;  /* location_id to a struct anchor that runs before its operation */
    GArray *arguments;     /* of variable_id: copies made at the entry */
    GArray *local_objects; /* of variable_id: the latest instance of each site, or null */
    bool makes_other_objects;
};

/* weave.c */
void weave_function(struct preparation *preparation, function_id function);
struct emitter *weaver_before(struct weaver *weaver, location_id location);
struct emitter *weaver_after(struct weaver *weaver, state_label label);
struct evaluation weaver_evaluation(struct weaver *weaver, struct emitter *out, state_label now);
/* A temporary that holds 0 from the function's entry on. */
variable_id weaver_ghost(struct weaver *weaver, type_id type);
/* The formula's present value, as a formula. */
const struct formula *evaluation_capture(struct evaluation *evaluation,
                                         const struct formula *formula);
/* These end the evaluation. Without a formula, nothing is known. */
void evaluation_check(struct evaluation *evaluation, const struct formula *formula, check_id check);
void evaluation_assume(struct evaluation *evaluation, const struct formula *formula);
check_id weaver_new_check(struct weaver *weaver, enum check_kind kind, string_id subject,
                          location_id location);

/* writes.c */
void weave_write(struct weaver *weaver, location_id location);
void weave_loop_footprint(struct weaver *weaver, struct loop_annotation *loop);

#endif
