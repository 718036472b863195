/* Quantified facts for a solver that takes no quantifiers.

   A fact is quantified by mentioning index variables: it holds for all values of the universal
   ones, or for some values of the existential ones. No fact has both kinds.

                    assumed as                     shown by
     universal      some of its instances          showing it with the indices left free
     existential    an instance at new constants   showing one of some instances

   Each is sound whichever instances are chosen. They are chosen so that the fact's reads of an
   array meet the query's. */
#ifndef VOUCH_ENGINE_QUANTIFIERS_H
#define VOUCH_ENGINE_QUANTIFIERS_H

#include "analysis/term/walk.h"

enum quantifier {
    FOR_ALL = 1 << 0,
    FOR_SOME = 1 << 1
};

enum {
    MOST_INDICES = 3 /* in one fact */
};

struct quantifiers *quantifiers_new(struct terms *terms);
void quantifiers_free(struct quantifiers *quantifiers);

/* The first index variable of that kind and shape that `fact` does not mention; NO_TERM when the
   fact has enough. */
term_id quantifiers_index(struct quantifiers *quantifiers, enum quantifier kind, uint32_t width,
                          bool is_signed, term_id fact);

/* The kinds of index that the term mentions; 0 for none. */
uint32_t quantifiers_in(struct quantifiers *quantifiers, term_id term);

/* A term without quantifiers that may be assumed where the quantified ones among `facts` hold.
   They must all speak of one state. `topics` are the terms whose values will matter. */
term_id quantifiers_assume(struct quantifiers *quantifiers, const GArray *facts,
                           const GArray *topics);

/* Appends instances of an existential fact, each of which implies it. `known` is what the solver
   may assume. */
void quantifiers_witnesses(struct quantifiers *quantifiers, term_id fact, term_id known,
                           GArray *instances);

/* A term without quantifiers that is valid only if `fact` is. */
term_id quantifiers_goal(struct quantifiers *quantifiers, term_id fact, term_id known);

#endif
