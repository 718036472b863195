/* Sequents, and how they are decided: by deduction's encoding of formulas and memory. */
#ifndef VOUCH_SEQUENT_SEQUENT_H
#define VOUCH_SEQUENT_SEQUENT_H

#include "analysis/sequent/paths.h"
#include "analysis/smt/solver.h"

struct given {
    form formula; /* one conjunct, unfolded */
    enum given_kind kind;
    const char *origin;
    uint32_t line;
    const struct statement *source; /* NULL for a lemma or a case */
    bool is_hidden;                 /* pruned, though the solver may fall back on it */
    bool is_spent;                  /* it has been substituted or rewritten */
    bool is_needed;
    form written; /* the conjunct that it was unfolded from */
};

/* givens.c */
/* A new array of struct given: all that is assumed up to and with `last`, which may be NULL, and
   the lemmas. `goal` tells in which states of memory those are wanted. */
GArray *givens_before(const struct execution *execution, const struct statement *last, form goal);
/* A new array of their formulas. */
GPtrArray *givens_formulas(const GArray *givens, bool with_hidden);

/* decide.c. A decider remembers what it has encoded, so one should serve related questions. */
struct decider;

enum rigour {
    RIGOUR_QUICK, /* quantified premises are left out */
    RIGOUR_FULL
};

struct decider *decider_new(const struct execution *execution);
void decider_free(struct decider *decider);
/* Whether the premises can hold while the goal does not: ANSWER_UNSATISFIABLE is a proof. All are
   unfolded forms. ANSWER_UNKNOWN also stands for values that may not fit a quantified premise. */
enum answer decider_check(struct decider *decider, const GPtrArray *premises, form goal,
                          enum rigour rigour);
/* After a proof: whether it used that premise. */
bool decider_used(const struct decider *decider, form premise);
/* After any other answer: the value of a closed form, if values were found. A truth is 0 or 1, and
   a pointer gives its offset and, unless that is NULL, its object's number. */
bool decider_value(struct decider *decider, form any, wide_signed *value, wide_signed *object);
/* Declarations and assertions in SMT-LIB that are unsatisfiable when the goal follows. The caller
   frees them. NULL if the budget is spent. */
char *sequent_script(const struct execution *execution, const GPtrArray *premises, form goal);

/* Whether `goal`, which need not be unfolded, follows from what is assumed up to `last`. */
enum answer sequent_decide(struct decider *decider, const struct statement *last, form goal,
                           enum rigour rigour);

#endif
