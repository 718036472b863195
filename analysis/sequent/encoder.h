/* Forms as deduction's expressions: a version becomes a constant, and an epoch a layer of memory.
   What defines those is noted among the generator's facts. */
#ifndef VOUCH_SEQUENT_ENCODER_H
#define VOUCH_SEQUENT_ENCODER_H

#include "analysis/deduction/scope.h"
#include "analysis/sequent/paths.h"

struct encoder {
    struct symbolic *symbolic;
    struct generator generator;
    struct activation activation; /* its labels are the epochs that have been made */
    struct state *start;
    GHashTable *prepared;
    GPtrArray *bit_operations; /* the closed ones, of which the solver knows only a little */
};

void encoder_init(struct encoder *encoder, const struct execution *execution);
void encoder_clear(struct encoder *encoder);
/* Afterwards, generator.has_quantified tells whether the result has a quantifier. */
struct symbol encoder_encode(struct encoder *encoder, form any, enum polarity polarity);

#endif
