/* A program's ACSL, in the two forms in which it is verified.

   Woven into the CFAs as ordinary checks and assumptions, it serves every engine and the
   interpreter; there a call runs the callee's body. The outline keeps the CFAs as they were before,
   for deduction, which reads the formulas themselves and replaces a call by its contract. */
#ifndef VOUCH_CONTRACTS_CONTRACTS_H
#define VOUCH_CONTRACTS_CONTRACTS_H

#include "analysis/specification/specification.h"

struct emitter;
struct preparation;

/* What some code may change, apart from the locals of the functions that it calls. */
struct change {
    GArray *variables; /* of variable_id, each once */
    bool writes, copies, allocates, frees;
    bool is_unbounded; /* any global variable too */
};

/* A harness that makes some of the inputs that a function's `requires` allow. Its failures are
   real, but it proves nothing. */
struct probe {
    function_id function, harness;
    bool serves_own_clauses, serves_other_checks;
};

struct contracts {
    struct specification *specification;
    struct unit outline;      /* has its own operations, functions and lists */
    struct change *changes;   /* by function of the outline */
    location_id *definitions; /* by variable of the outline: a temporary's only assignment */
    GHashTable *call_checks;  /* location_id to the first check_id of those for each `requires` */
    GHashTable *write_checks; /* location_id to the check_id for the function's `assigns` */
    GArray *probes;           /* of struct probe */
    /* Of check_id. No operation tells whether another file's memory is read-only, so the woven form
       of these cannot prove them. */
    GArray *about_writing;
    bool is_concurrent; /* then the outline lacks what other threads and handlers do */
};

/* The steps of preparation, in order. They do nothing when the program has no contracts. */
void contracts_start(struct preparation *preparation);
void contracts_weave(struct preparation *preparation);
void contracts_assume(const struct preparation *preparation, struct emitter *out,
                      function_id function, const variable_id *arguments);
void contracts_add_probes(struct preparation *preparation, function_id function,
                          const GArray *hidden);
void contracts_free(struct contracts *contracts);

/* changes.c */
void changes_summarise(struct contracts *contracts);
void change_init(struct change *change);
/* Adds what the outline's operation does. */
void change_add(const struct contracts *contracts, struct change *change, location_id location);
/* The local object into which a pointer plainly points, or none. */
object_id contracts_local_target(const struct contracts *contracts, variable_id pointer);
/* The footprint that always applies, or NULL. */
const struct footprint *contract_footprint(const struct contract *contract);
/* Whether the bytes lie within one of the footprint's regions. */
const struct formula *footprint_covers(GPtrArray *owner, const struct footprint *footprint,
                                       const struct formula *pointer, const struct formula *length);
/* Whether a run of `function` in the outline can enter `target`, which it may be itself. */
bool contracts_reaches(const struct contracts *contracts, function_id function, function_id target);

#endif
