/* The convex piece of a formula around one model of it: each disjunction keeps a side that holds,
   each choice the branch taken, and each sum wraps as often as it does in the model. What is not
   linear becomes a column of its own. The polyhedron holds the model; nothing else about it
   matters to soundness. */
#ifndef VOUCH_LPI_LINEARISER_H
#define VOUCH_LPI_LINEARISER_H

#include "analysis/lpi/polyhedron.h"
#include "analysis/smt/solver.h"

enum {
    FORM_SIZE = 14
};

struct form {
    wide_signed constant;
    uint32_t count;
    struct summand sum[FORM_SIZE];
};

/* Reads the solver's current model. */
struct lineariser *lineariser_new(struct terms *terms, struct solver *solver);
void lineariser_free(struct lineariser *lineariser);

/* Everything that follows adds to this polyhedron. */
void lineariser_begin(struct lineariser *lineariser, struct polyhedron *polyhedron);

/* Adds why the truth value is what it is in the model. */
void lineariser_explain(struct lineariser *lineariser, term_id truth);

struct form lineariser_form(struct lineariser *lineariser, term_id term, bool is_signed);
/* A column that equals the term. */
uint32_t lineariser_column(struct lineariser *lineariser, term_id term, bool is_signed);

#endif
