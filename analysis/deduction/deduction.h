/* Modular deduction: verification conditions for each function on its own, in the logic of integers
   with quantifiers. A loop is cut at its invariant and a call is replaced by its contract; a callee
   without one is inlined. It only ever proves. */
#ifndef VOUCH_DEDUCTION_DEDUCTION_H
#define VOUCH_DEDUCTION_DEDUCTION_H

#include "analysis/contracts/contracts.h"
#include "analysis/prepare/program.h"

struct conclusion {
    bool is_proved; /* for every entry point */
    check_id given; /* an unproved check on which the proof rests, or none */
    char *reason;   /* the clause that was too weak, or NULL */
    /* It turns on a call's result, and the callee's `ensures` allow a result that fails it. */
    bool needs_stronger_contract;
};

struct deduction {
    struct conclusion *conclusions; /* by check */
    uint32_t check_count, proved_count;
    GArray *contradictions; /* of struct objection */
    uint64_t work;
    double cpu_seconds;
    bool met_clock; /* see logic_met_clock */
};

/* `effort` multiplies the budgets of a build. */
struct deduction deduce(const struct program *program, uint32_t effort, const gint *stop);
void deduction_clear(struct deduction *deduction);

#endif
