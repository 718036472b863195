/* Constrained Horn clauses, solved over the integers by Z3's Spacer. Arrays and nonlinear terms are
   left open, so all that comes back is a suggestion: nothing may rest on it unchecked. */
#ifndef VOUCH_SMT_HORN_H
#define VOUCH_SMT_HORN_H

#include "analysis/smt/solver.h"

struct horn_settings {
    /* Sums and products never wrap. That is often true, and makes lemmas much easier to find. */
    bool is_idealised;
    /* Picks among ways to generalise a lemma; each diverges on other clauses. */
    uint32_t strategy;
};

/* A relation applied to terms, one for each of its parameters. */
struct horn_atom {
    uint32_t relation;
    const term_id *arguments;
};

struct horn;

struct horn *horn_new(struct terms *terms, struct horn_settings settings);
void horn_free(struct horn *horn);

/* Relations are numbered from 0. The parameters are variables, as term_id, and not arrays. */
uint32_t horn_add_relation(struct horn *horn, const GArray *parameters);

/* For all values of the variables, the premises and the constraint imply the head. Without a head
   they must never hold together. */
void horn_add_clause(struct horn *horn, const struct horn_atom *premises, uint32_t premise_count,
                     term_id constraint, const struct horn_atom *head);

/* Satisfiable when some relations make every clause true. It can be called once. */
enum answer horn_solve(struct horn *horn, struct budget *budget);

/* Appends, as term_id over the parameters, what Spacer holds to be true of the relation. */
void horn_lemmas(struct horn *horn, uint32_t relation, GArray *lemmas);

#endif
