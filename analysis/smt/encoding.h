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

/* The integers, but sums and products never wrap. It breaks the law, so it is only for guessing. */
extern const struct encoding idealised_encoding;

/* The number that a term stands for, once either integer encoding has defined it. */
Z3_ast integer_reading(void *encoder, term_id term, bool is_signed);

/* The resource units that the context has used so far, and how many its next search may use. */
uint64_t z3_resource_count(Z3_context context, Z3_solver solver);
void z3_set_limit(Z3_context context, uint64_t limit);

/* A true statement, in linear arithmetic, about a term that the integers leave opaque. */
term_id opaque_facts(struct terms *terms, term_id term);

static inline Z3_ast z3_both(Z3_context context, Z3_ast left, Z3_ast right)
{
    return left && right ? Z3_mk_and(context, 2, (Z3_ast[]){left, right}) : left ? left : right;
}

#endif
