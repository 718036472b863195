/* What the parts that translate formulas share. */
#ifndef VOUCH_DEDUCTION_SCOPE_H
#define VOUCH_DEDUCTION_SCOPE_H

#include "analysis/deduction/generator.h"

enum polarity {
    PROVED = -1,
    EITHER,
    ASSUMED
};

struct bound_symbol {
    const struct bound_symbol *outer;
    const struct formula *bound;
    struct symbol value;
};

struct scope {
    struct generator *generator;
    const struct activation *activation; /* or NULL */
    const struct state *state;
    const struct bound_symbol *bound;
};

/* meaning.c */
struct symbol scope_translate(const struct scope *scope, const struct formula *formula,
                              enum polarity polarity);
expression scope_value(const struct scope *scope, const struct formula *formula,
                       enum polarity polarity);
const struct state *scope_state(const struct scope *scope, state_label label);
bool formula_has_part(const struct formula *formula, bool (*is_wanted)(const struct formula *));

/* triggers.c */
struct symbol symbol_bound(struct logic *logic, enum sort sort, expression *names, uint32_t *count);
expression scope_quantify(const struct scope *scope, const struct formula *formula,
                          enum polarity polarity);

/* definitions.c */
struct symbol scope_apply(const struct scope *scope, const struct formula *formula);
expression symbols_are_equal(struct logic *logic, struct symbol left, struct symbol right);

#endif
