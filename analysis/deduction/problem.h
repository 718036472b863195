/* The verification conditions of one function or lemma: facts in the order in which a run meets
   them, and goals that must each follow from the facts before them. */
#ifndef VOUCH_DEDUCTION_PROBLEM_H
#define VOUCH_DEDUCTION_PROBLEM_H

#include "analysis/deduction/deduction.h"
#include "analysis/smt/logic.h"

struct fact {
    expression claim;
    bool is_quantified;
    check_id check;     /* it holds because that check has passed; or none */
    uint32_t candidate; /* it holds if that guessed invariant does; or 0 */
};

/* The last place on a path at which something was summarised rather than followed. */
struct summary_point {
    enum {
        SUMMARY_NONE,
        SUMMARY_INVARIANT,
        SUMMARY_BARE_LOOP,
        SUMMARY_CONTRACT,
        SUMMARY_UNSEEN /* it stays, for then no clause is to blame */
    } kind;
    uint32_t line;
    function_id callee;
    expression result; /* of that callee, unless a loop came before */
    bool follows_loop;
};

struct goal {
    expression failure; /* must be impossible */
    bool is_quantified;
    uint32_t fact_count;
    check_id check; /* or else, */
    uint32_t candidate;
    struct summary_point summary;
};

/* A stated assumption. It is contradictory if a run can come `before` it but not `after`. */
struct premise {
    struct position position;
    const char *what;
    struct goal before, after;
    const struct premise *earlier; /* on every path to it */
    bool is_used;                  /* every path to some check passes it */
};

struct problem {
    GArray *facts, *goals;
    GPtrArray *premises;
    GHashTable *switches; /* check_id to the name that stands for its having passed */
    uint32_t candidate_count;
    bool *is_refuted; /* by candidate */
};

struct solving {
    struct logic *logic;
    struct budget budget;
    uint32_t effort;
};

/* solve.c */
struct problem *problem_new(void);
void problem_free(gpointer problem);
/* Drops the guessed invariants that are not inductive. It comes before the rest. */
void solve_candidates(struct solving *solving, struct problem *problem);
/* One answer for each goal that has a check. ANSWER_UNSATISFIABLE is a proof. */
enum answer *solve_goals(struct solving *solving, const struct problem *problem,
                         const bool *is_lost);
/* For a goal that is proved: one of the `is_lost` checks that its proof needs, or none. */
check_id solve_given(struct solving *solving, const struct problem *problem,
                     const struct goal *goal, const bool *is_lost);
bool solve_is_impossible(struct solving *solving, const struct problem *problem,
                         const struct goal *goal);

#endif
