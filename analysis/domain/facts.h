/* Ranges and congruences as truth values. */
#ifndef VOUCH_DOMAIN_FACTS_H
#define VOUCH_DOMAIN_FACTS_H

#include "analysis/domain/range.h"

/* The term's reading is `residue` plus a multiple of `modulus`, which is not negative. */
term_id congruence_fact(struct terms *terms, term_id term, bool is_signed, wide_signed modulus,
                        wide_signed residue);

/* Append, as term_id, facts that together say that the variable lies in the range. */
void range_facts(struct terms *terms, term_id variable, const struct range *range, GArray *facts);

#endif
