/* First-order formulas over mathematical integers and uninterpreted functions, proved with Z3.
   Expressions are shared and live as long as their logic. Constructors fold constants. */
#ifndef VOUCH_SMT_LOGIC_H
#define VOUCH_SMT_LOGIC_H

#include "analysis/smt/solver.h"

struct logic;
typedef struct expression *expression;

struct logic *logic_new(void);
void logic_free(struct logic *logic);
/* Whether a clock ended some query, so that its answer may not repeat. */
bool logic_met_clock(const struct logic *logic);

expression logic_number(struct logic *logic, wide_signed value);
/* 2 to that power. */
expression logic_power(struct logic *logic, uint32_t exponent);
expression logic_truth(struct logic *logic, bool value);
expression logic_fresh(struct logic *logic, bool is_truth);
/* The function of integers with that name and number, which says nothing else about it. */
expression logic_apply(struct logic *logic, const char *name, uint32_t number, bool is_truth,
                       uint32_t count, const expression *arguments);

/* Whether it is a constant of at most 63 bits. */
bool logic_is_number(struct logic *logic, expression number, int64_t *value);
bool logic_is_truth(struct logic *logic, expression any);
/* Whether it is a constant or a name. */
bool logic_is_atom(struct logic *logic, expression any);
bool logic_mentions(struct logic *logic, expression whole, expression part);

expression logic_add(struct logic *logic, expression left, expression right);
expression logic_subtract(struct logic *logic, expression left, expression right);
expression logic_multiply(struct logic *logic, expression left, expression right);
/* Euclidean; not specified for the divisor 0. */
expression logic_divide(struct logic *logic, expression left, expression right);
expression logic_modulo(struct logic *logic, expression left, expression right);
expression logic_equal(struct logic *logic, expression left, expression right);
expression logic_less(struct logic *logic, expression left, expression right);
expression logic_at_most(struct logic *logic, expression left, expression right);
expression logic_not(struct logic *logic, expression truth);
expression logic_and(struct logic *logic, expression left, expression right);
expression logic_or(struct logic *logic, expression left, expression right);
expression logic_implies(struct logic *logic, expression premise, expression conclusion);
expression logic_if(struct logic *logic, expression condition, expression then,
                    expression otherwise);
/* `bound` are fresh names. Instances are made where `trigger` matches; NULL lets Z3 choose. */
expression logic_for_all(struct logic *logic, uint32_t count, const expression *bound,
                         expression trigger, expression body);

/* A growing set of facts. */
struct prover;

enum instantiation {
    INSTANTIATE_BY_TRIGGERS,
    INSTANTIATE_BY_MODELS /* as well */
};

struct prover *prover_new(struct logic *logic, enum instantiation instantiation);
void prover_free(struct prover *prover);
void prover_add(struct prover *prover, expression fact);
/* Whether the facts, the names in `assumed` and `extra` can all hold. It works for about `limit`.
   When they cannot, `*needed` (if not NULL) receives one of those names that is needed, or NULL. */
enum answer prover_check(struct prover *prover, expression extra, const GPtrArray *assumed,
                         uint64_t limit, struct budget *budget, expression *needed);
/* Makes each later check keep what the next two need. */
void prover_keep_evidence(struct prover *prover);
/* After a check that found no way: those of the assumed names that it needed. */
const GPtrArray *prover_core(const struct prover *prover);
/* After any other: the constant that the way found, or the last one tried, gives; or NULL. */
expression prover_value(const struct prover *prover, expression any);
/* The facts as SMT-LIB declarations and assertions. The caller frees the text. */
char *prover_script(const struct prover *prover);
/* Whether it is a constant that fits. */
bool logic_is_wide_number(struct logic *logic, expression number, wide_signed *value);

#endif
