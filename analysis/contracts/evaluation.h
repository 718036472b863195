/* Emits operations that compute formulas. Each integer gets a machine type that holds all its
   values, and a quantifier becomes a loop between the bounds that its guard gives. Where that does
   not suffice, the run leaves for `doubt`: the whole formula is then not known. */
#ifndef VOUCH_CONTRACTS_EVALUATION_H
#define VOUCH_CONTRACTS_EVALUATION_H

#include "analysis/prepare/emit.h"
#include "analysis/specification/formula.h"

/* A place to which code can be added for as long as its function is being woven. */
struct anchor {
    struct emitter out;
    location_id next;
};

/* An integer lies between `low` and `high`. */
struct quantity {
    variable_id variable;
    wide_signed low, high;
};

struct bound_quantity {
    const struct bound_quantity *outer;
    const struct formula *bound;
    struct quantity value;
};

struct evaluation {
    GPtrArray *owner;
    struct emitter *out;
    struct emitter doubt;
    location_id doubt_start;
    state_label now;
    GHashTable *anchors; /* state_label to struct anchor; or NULL */
    const variable_id *arguments;
    uint32_t argument_count;
    variable_id result;
    variable_id depth; /* of the recursion, in a logic function */
    const struct bound_quantity *bound;
};

/* evaluation.c */
struct evaluation evaluation_begin(GPtrArray *owner, struct emitter *out, state_label now);
/* The run goes on here after a doubt too. */
void evaluation_end(struct evaluation *evaluation);
struct quantity evaluate_formula(struct evaluation *evaluation, const struct formula *formula);
/* Leaves for `doubt` unless the bit is set. */
void evaluation_require(struct evaluation *evaluation, variable_id bit);
/* Always leaves for `doubt`, and gives a stand-in. */
struct quantity evaluation_give_up(struct evaluation *evaluation, enum sort sort);
/* An emitter for code that nothing leads to yet. */
struct emitter emitter_aside(const struct emitter *model);
/* Starts after the operation at `location`, or with LABEL_PRE at the function's entry. */
struct anchor *anchor_at(GHashTable *anchors, const struct emitter *model, state_label label);

/* quantities.c */
struct quantity quantity_of(const struct unit *unit, variable_id variable);
struct quantity quantity_constant(struct emitter *out, wide_signed value);
type_id quantity_type(struct unit *unit, wide_signed low, wide_signed high);
variable_id quantity_as(struct emitter *out, struct quantity quantity, type_id type);
variable_id quantity_compare(struct emitter *out, enum opcode opcode, struct quantity left,
                             struct quantity right);
struct quantity quantity_extreme(struct emitter *out, struct quantity left, struct quantity right,
                                 bool wants_least);
/* For the kinds from FORMULA_ADD to FORMULA_SHIFT_RIGHT. */
struct quantity quantity_compute(struct evaluation *evaluation, enum formula_kind kind,
                                 struct quantity left, struct quantity right);
/* A number of bytes, which must fit, as a word. */
variable_id quantity_bytes(struct evaluation *evaluation, struct quantity bytes);

/* enumeration.c */
struct quantity evaluate_quantifier(struct evaluation *evaluation, const struct formula *formula);
struct quantity evaluate_application(struct evaluation *evaluation, const struct formula *formula);

#endif
