/* Making values, and reasoning from them. What takes a state may add to its facts. */
#ifndef VOUCH_INFERENCE_VALUES_H
#define VOUCH_INFERENCE_VALUES_H

#include "analysis/inference/pass.h"

/* values.c */
const struct form *value_any(struct pass *pass, struct scalar shape, target_set targets);
const struct form *value_any_within(struct pass *pass, struct scalar shape, struct interval range);
/* A number about which nothing is known stands in for a draft that is too large. */
const struct form *value_of_draft(struct pass *pass, struct form draft);
/* The number of that shape with the form's low bits. */
const struct form *value_exact(struct pass *pass, struct state *state, const struct form *form,
                               struct scalar shape);
/* The same low bits, with the wraps to `bits` or more taken out. */
struct form value_unwrapped(const struct form *form, uint32_t bits);
/* For the kinds from ATOM_DISTANCE to ATOM_SHIFT_RIGHT. A count must not be negative. */
const struct form *value_compute(struct pass *pass, struct state *state, enum atom_kind kind,
                                 const struct form *left, const struct form *right);
const struct form *value_advance(struct pass *pass, const struct form *pointer,
                                 const struct form *bytes);

typedef const struct form *leaf_function(void *data, struct atom *leaf);
/* Computes the form anew, with what `replace` gives for each atom up to ATOM_INITIAL. NULL if
   that gives NULL, or if the form is too large. */
const struct form *value_rebuild(struct pass *pass, struct state *state, const struct form *form,
                                 leaf_function *replace, void *data);

/* truths.c */
const struct form *truth_any(struct pass *pass);
const struct form *truth_at_most(struct pass *pass, struct form number);
const struct form *truth_zero(struct pass *pass, struct form number);
const struct form *truth_nonzero(struct pass *pass, const struct form *number);
const struct form *truth_both(struct pass *pass, const struct form *left, const struct form *right);
const struct form *truth_either(struct pass *pass, const struct form *left,
                                const struct form *right);
const struct form *truth_null(struct pass *pass, const struct form *pointer);
const struct form *truth_same_pointer(struct pass *pass, const struct form *left,
                                      const struct form *right);
const struct form *truth_same_object(struct pass *pass, const struct form *left,
                                     const struct form *right);
const struct form *truth_apart(struct pass *pass, const struct form *const parts[4]);
/* For the kinds from ATOM_VALID on. `size` is NULL for ATOM_FREEABLE. */
const struct form *truth_of_memory(struct pass *pass, const struct state *state,
                                   enum atom_kind kind, const struct form *pointer,
                                   const struct form *size);

/* A truth that is not constant is one atom, or its negation. */
static inline struct atom *truth_atom(const struct form *truth)
{
    return truth->summands[0].atom;
}

static inline bool truth_is_positive(const struct form *truth)
{
    return truth->summands[0].factor > 0;
}

/* assume.c */
bool truth_follows(struct pass *pass, const struct fact *facts, const struct form *truth);
/* The facts with `claim.form`, or NULL if they refute it. `claim` also says where it comes from. */
const struct fact *assume_truth(struct pass *pass, const struct fact *facts, struct fact claim);
/* Draws what now follows from the alternatives that mention these atoms. */
const struct fact *assume_consequences(struct pass *pass, const struct fact *facts,
                                       uint64_t signature);

/* joins.c */
struct join *join_states(struct pass *pass, const struct state *ways, uint32_t count,
                         struct state *joined);
/* It keeps `values`, one for each way, which must live in the store. */
const struct form *join_values(struct pass *pass, struct join *join, uint32_t site,
                               struct scalar shape, const struct form **values);
/* The newest join that the form depends on, that the path went through by an unknown way. */
struct join *join_to_split(const struct fact *facts, const struct form *form);
/* The facts if the path came that way, or NULL if it cannot have. */
const struct fact *join_take_way(struct pass *pass, const struct fact *facts, struct join *join,
                                 uint32_t way);
/* The facts with the way that the path took, if `truth` has just left only one. */
const struct fact *join_narrow(struct pass *pass, const struct fact *facts,
                               const struct form *truth);
/* The way that the path is known to have taken, or -1. */
int join_way_taken(const struct fact *facts, const struct join *join);
/* The pointer, with a joined base replaced by the one on the way that was taken. */
const struct form *join_resolve(struct pass *pass, const struct fact *facts,
                                const struct form *pointer);

#endif
