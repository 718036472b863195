/* Evaluates terms on concrete values without building any, and only the operands that matter. */
#ifndef VOUCH_GUESS_EVALUATOR_H
#define VOUCH_GUESS_EVALUATOR_H

#include "analysis/term/walk.h"

/* Gives a value to a variable that has none, or to an element of such an array. */
typedef wide_bits evaluator_source(void *data, term_id variable);

/* The value of an array is a handle, which lasts until evaluator_drop_arrays. */
struct evaluator {
    const struct terms *terms;
    evaluator_source *source; /* NULL makes a term with an unbound variable fail */
    void *source_data;
    struct term_map known; /* positions in `values`, plus 1 */
    GArray *values, *arrays;
    uint64_t steps;
    uint32_t depth;
    bool has_failed; /* a value since the last clearing is meaningless */
};

void evaluator_init(struct evaluator *evaluator, const struct terms *terms);
void evaluator_release(struct evaluator *evaluator);

/* Forgets all bindings and results. */
void evaluator_clear(struct evaluator *evaluator);
void evaluator_drop_arrays(struct evaluator *evaluator);

/* Any term can be bound, not only a variable. */
void evaluator_bind(struct evaluator *evaluator, term_id term, wide_bits value);
/* Clears, and binds each of an array of term_id. */
void evaluator_load(struct evaluator *evaluator, const GArray *terms, const wide_bits *values);
wide_bits evaluator_value(struct evaluator *evaluator, term_id term);

/* Whether the term is bound or has been evaluated. */
static inline bool evaluator_knows(const struct evaluator *evaluator, term_id term)
{
    return term_map_get(&evaluator->known, term) != 0;
}

#endif
