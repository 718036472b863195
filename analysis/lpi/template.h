/* Templates: linear expressions over state variables, each read as signed or unsigned as it is
   declared, and summed without wrapping. */
#ifndef VOUCH_LPI_TEMPLATE_H
#define VOUCH_LPI_TEMPLATE_H

#include "analysis/model/model.h"

enum {
    TEMPLATE_SIZE = 10
};

/* Variables ascend, and unused parts are zero. */
struct linear {
    uint32_t count;
    struct template_part {
        term_id variable;
        int32_t coefficient;
    } parts[TEMPLATE_SIZE];
};

/* Whether templates can speak of the term. */
bool is_numeric_variable(const struct model *model, term_id term);

/* These return false when the result would not be a template. */
bool template_add_variable(struct linear *linear, term_id variable, wide_signed coefficient);
bool template_add(struct linear *linear, const struct linear *other, wide_signed factor);
/* Constants and wrapping are ignored. */
bool template_add_term(struct linear *linear, const struct model *model, term_id term,
                       wide_signed factor);
/* The difference of a comparison's sides, or the result whose overflow it tests. */
bool template_of_relation(struct linear *linear, const struct model *model, term_id relation);

/* Divides by the common factor and makes the first coefficient positive. */
void template_normalise(struct linear *linear);

/* The greatest value of sign * template that the variables' widths allow. */
wide_signed template_ceiling(const struct linear *linear, const struct terms *terms, int sign);

/* A normalised template as a number that never wraps. */
struct quantity {
    term_id term;
    bool is_signed;
};

struct quantity template_quantity(const struct linear *linear, struct terms *terms);

/* sign * quantity <= limit, for a limit that the quantity's type holds. */
term_id quantity_at_most(struct terms *terms, struct quantity quantity, int sign,
                         wide_signed limit);

#endif
