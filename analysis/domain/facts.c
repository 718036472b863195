#include "analysis/domain/facts.h"

#include "analysis/term/walk.h"

term_id congruence_fact(struct terms *terms, term_id term, bool is_signed, wide_signed modulus,
                        wide_signed residue)
{
    uint32_t width = term_width(terms, term);
    if (!modulus)
        return term_equal_constant(terms, term, (wide_bits)residue);
    residue -= wide_floor_divide(residue, modulus) * modulus;
    if (!(modulus & (modulus - 1))) {
        uint32_t bits = 1;
        while (modulus >> bits > 1)
            bits++;
        return term_equal_constant(terms, term_extract(terms, term, 0, bits), (wide_bits)residue);
    }
    if (width < 128 && modulus > type_greatest(width, is_signed)) {
        width = width < 64 ? 64 : 128;
        term = term_resize(terms, term, width, is_signed);
    }
    term_id rest =
        term_remainder(terms, term, term_constant(terms, width, (wide_bits)modulus), is_signed);
    term_id fact = term_equal_constant(terms, rest, (wide_bits)residue);
    if (!is_signed || !residue)
        return fact;
    return term_or(terms, fact, term_equal_constant(terms, rest, (wide_bits)(residue - modulus)));
}

static term_id at_most(struct terms *terms, term_id variable, bool is_signed, wide_signed limit)
{
    return term_less_equal(terms, variable,
                           term_constant(terms, term_width(terms, variable), (wide_bits)limit),
                           is_signed);
}

static term_id at_least(struct terms *terms, term_id variable, bool is_signed, wide_signed limit)
{
    return term_less_equal(terms,
                           term_constant(terms, term_width(terms, variable), (wide_bits)limit),
                           variable, is_signed);
}

static void add_fact(GArray *facts, term_id fact)
{
    if (fact != TERM_TRUE)
        term_array_add(facts, fact);
}

void range_facts(struct terms *terms, term_id variable, const struct range *range, GArray *facts)
{
    bool is_signed = term_prefers_signed(terms, variable);
    struct progression hull = range_hull(range, is_signed);
    if (hull.low == hull.high) {
        add_fact(facts, term_equal_constant(terms, variable, (wide_bits)hull.low));
        return;
    }
    add_fact(facts, at_least(terms, variable, is_signed, hull.low));
    add_fact(facts, at_most(terms, variable, is_signed, hull.high));
    if (hull.stride > 1)
        add_fact(facts,
                 congruence_fact(terms, variable, is_signed, (wide_signed)hull.stride, hull.low));
    struct progression pieces[2];
    if (range_read(range, is_signed, pieces) < 2)
        return;
    term_id in_first = at_most(terms, variable, is_signed, pieces[0].high);
    term_id in_second = at_least(terms, variable, is_signed, pieces[1].low);
    if ((wide_bits)(pieces[1].low - pieces[0].high) > hull.stride)
        add_fact(facts, term_or(terms, in_first, in_second));
    for (int index = 0; index < 2; index++)
        if (pieces[index].stride > hull.stride)
            add_fact(facts, term_or(terms, index ? in_first : in_second,
                                    congruence_fact(terms, variable, is_signed,
                                                    (wide_signed)pieces[index].stride,
                                                    pieces[index].low)));
}
