/* What one attempt may say at one cut point. */
#ifndef VOUCH_GUESS_LANGUAGE_H
#define VOUCH_GUESS_LANGUAGE_H

#include "analysis/guess/sampler.h"

/* Equalities, congruences, bounds and the program's comparisons are always there. */
enum expressiveness {
    SPEAK_OF_PAIRS = 1 << 0,     /* bounds on sums and differences of variables */
    SPEAK_OF_COMPOUNDS = 1 << 1, /* the program's quotients and masks count as variables */
    SPEAK_OF_CASES = 1 << 2,     /* all that for each outcome of a comparison, one at a time */
    SPEAK_OF_MODES = 1 << 3,     /* all that for each joint value of the variables that have few */
    SPEAK_OF_VALUES = 1 << 4,    /* all that for each small value of a variable, one at a time */
    SPEAK_NONLINEARLY = 1 << 5,  /* also of what the solver finds hard, such as products */
};

/* A term read as a whole number; it is at most 64 bits wide. */
struct quantity {
    term_id term;
    bool is_signed;
};

/* The quantity `first`, plus `sign` times the quantity `second`, without wrapping. */
struct form {
    uint32_t first, second;
    int sign;
};

/* A point is an array with the value of each quantity. */
struct language {
    struct terms *terms;
    const GArray *constants;
    bool is_linear;
    GArray *quantities;
    uint32_t variable_count; /* the first quantities, which equalities and congruences relate */
    GArray *forms;           /* the first are those variables alone */
    GArray *atoms;           /* of uint32_t: quantities that are truth values */
    /* Of arrays of uint32_t: quantities whose joint values tell cases apart. The first is empty. */
    GPtrArray *keys;
};

struct language *language_new(const struct blocks *blocks, const struct vocabulary *vocabulary,
                              const struct sampler *sampler, uint32_t block,
                              uint32_t expressiveness);
void language_free(struct language *language);

static inline const struct quantity *language_quantity(const struct language *language,
                                                       uint32_t index)
{
    return &g_array_index(language->quantities, struct quantity, index);
}

static inline wide_signed quantity_read(const struct terms *terms, const struct quantity *quantity,
                                        wide_bits bits)
{
    return quantity->is_signed ? wide_sign_extend(bits, term_width(terms, quantity->term))
                               : (wide_signed)bits;
}

#endif
