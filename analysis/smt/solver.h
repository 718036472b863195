/* Decides conjunctions of terms with Z3, exactly: machine arithmetic is never approximated in an
   answer. It encodes them as integers or as bit-vectors, whichever has been answering, and checks
   every model against the terms themselves.

   A query states all of its conjuncts. The prefix that it shares with the previous query stays
   asserted, so put what changes last, and give each line of queries a solver of its own. */
#ifndef VOUCH_SMT_SOLVER_H
#define VOUCH_SMT_SOLVER_H

#include "analysis/smt/budget.h"
#include "analysis/term/term.h"

enum answer {
    ANSWER_UNKNOWN, /* the budget ran out, or Z3 gave up */
    ANSWER_SATISFIABLE,
    ANSWER_UNSATISFIABLE
};

/* Z3 itself, started by the first query that needs it, and shared by all solvers. */
struct smt;
struct smt *smt_new(void);
void smt_free(struct smt *smt);

struct solver;
struct solver *solver_new(struct smt *smt, struct terms *terms, struct budget *budget);
void solver_free(struct solver *solver);

/* Spends at most what is left of the budget. */
enum answer solver_check(struct solver *solver, const term_id *conjuncts, uint32_t count);

/* The same for the conjuncts and the assumptions together. When they are unsatisfiable, `core`
   receives, as term_id, assumptions that are enough to make them so. */
enum answer solver_check_assuming(struct solver *solver, const term_id *conjuncts, uint32_t count,
                                  const term_id *assumptions, uint32_t assumption_count,
                                  GArray *core);

/* After ANSWER_SATISFIABLE: the value of any term that is not an array, in one model of the query.
   What the query does not mention is 0. */
wide_bits solver_value(struct solver *solver, term_id term);

struct array_element {
    wide_bits index, value;
};

/* Appends the elements of an array variable that the model fixes; the others are 0. */
void solver_elements(struct solver *solver, term_id array, GArray *elements);

#endif
