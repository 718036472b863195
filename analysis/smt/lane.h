/* A lane is one Z3 solver with one encoding. Not for use outside this folder. */
#ifndef VOUCH_SMT_LANE_H
#define VOUCH_SMT_LANE_H

#include "analysis/smt/encoding.h"
#include "analysis/smt/solver.h"

enum lane_kind {
    LANE_INTEGERS,    /* incremental; nonlinear terms are opaque */
    LANE_BIT_VECTORS, /* incremental */
    LANE_WHOLE,       /* bit-vectors and floats, simplified as a whole and solved from scratch */
    LANE_COUNT
};

struct query {
    const term_id *conjuncts, *assumptions;
    uint32_t count, assumption_count;
};

struct lane;

struct lane *lane_new(struct smt *smt, struct terms *terms, enum lane_kind kind);
void lane_free(struct lane *lane);

/* About how much work it is to take in the query. Z3 heeds no limit meanwhile. */
uint64_t lane_intake(struct lane *lane, const struct query *query);

/* Works for about `limit` units and adds what it used to `*spent`. A satisfiable answer may rest on
   what the encoding leaves open. */
enum answer lane_check(struct lane *lane, const struct query *query, uint64_t limit,
                       uint64_t *spent);

/* After an unsatisfiable answer. */
void lane_core(struct lane *lane, const struct query *query, GArray *core);

/* After a satisfiable one: the query's terms, operands first, and the value of a variable or a
   TERM_SELECT, which is 0 unless the query has it. */
const GArray *lane_terms(const struct lane *lane);
wide_bits lane_value(struct lane *lane, term_id leaf);

#endif
