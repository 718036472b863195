/* Linear dependence among vectors, computed modulo a large prime and read back as small integers.
 */
#ifndef VOUCH_GUESS_FIELD_H
#define VOUCH_GUESS_FIELD_H

#include "analysis/cfa/identifiers.h"
#include "analysis/smt/budget.h"

uint64_t field_element(int64_t value);
uint64_t field_multiply(uint64_t left, uint64_t right);

/* Holds at most `capacity` independent vectors of `length` elements, numbered as they are added. */
struct basis *basis_new(uint32_t length, uint32_t capacity, struct budget *budget);
void basis_free(struct basis *basis);

/* Adds the vector if it is independent, and says so. */
bool basis_add(struct basis *basis, const uint64_t *vector);

/* Looks for small integers that make 0 the sum of each basis vector, and then `vector`, times its
   coefficient. There is one coefficient more than basis vectors, and that one is positive. */
bool basis_relate(struct basis *basis, const uint64_t *vector, int64_t *coefficients);

#endif
