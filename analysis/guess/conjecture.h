/* The strongest statement in a language that covers the states seen at one cut point: for each key,
   and each value of it that has occurred, a region. */
#ifndef VOUCH_GUESS_CONJECTURE_H
#define VOUCH_GUESS_CONJECTURE_H

#include "analysis/guess/language.h"

/* Covers the samples. Takes over the language. */
struct conjecture *conjecture_new(struct language *language, const GArray *leaves,
                                  const GPtrArray *samples, struct budget *budget);
void conjecture_free(struct conjecture *conjecture);

/* Covers one more state, given by the values of the leaves, and says whether that took a change. */
bool conjecture_add(struct conjecture *conjecture, const wide_bits *values);

/* Its conjuncts, as term_id, until the next change. */
const GArray *conjecture_facts(struct conjecture *conjecture);

#endif
