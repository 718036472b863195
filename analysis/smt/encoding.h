/* Translations of terms into Z3's language. Not for use outside this folder. */
#ifndef VOUCH_SMT_ENCODING_H
#define VOUCH_SMT_ENCODING_H

#include <z3.h>

#include "analysis/term/walk.h"

/* Z3 4.8 builds deeper terms in quadratic time, so a term this deep is given a name. */
enum {
    NAMING_DEPTH = 40
};

/* Law: where the side constraints hold, each truth value's translation has its value in some model,
   for every valuation of the variables. A translation may allow more, but never less. */
struct encoding {
    void *(*create)(Z3_context context, struct terms *terms);
    void (*destroy)(void *encoder);
    /* Translates a term whose operands are translated, unless that is done already. Returns what
       must be asserted wherever the term is used, or NULL. */
    Z3_ast (*define)(void *encoder, term_id term);
    Z3_ast (*translation)(void *encoder, term_id term);
    /* Whether the term is translated as a free value. */
    bool (*is_opaque)(const struct terms *terms, term_id term);
};

extern const struct encoding integer_encoding, bit_vector_encoding;

/* A true statement, in linear arithmetic, about a term that the integers leave opaque. */
term_id opaque_facts(struct terms *terms, term_id term);

static inline Z3_ast z3_both(Z3_context context, Z3_ast left, Z3_ast right)
{
    return left && right ? Z3_mk_and(context, 2, (Z3_ast[]){left, right}) : left ? left : right;
}

#endif
