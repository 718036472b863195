#include "analysis/lpi/template.h"

#include <string.h>

#include "analysis/domain/range.h"

enum {
    LARGEST_COEFFICIENT = 1 << 20,
    DEEPEST_SUM = 12
};

bool is_numeric_variable(const struct model *model, term_id term)
{
    const struct state_variable *variable = model_variable(model, term);
    return variable && !variable->is_float && !term_is_array(model->terms, term) &&
           term_width(model->terms, term) <= RANGE_WIDEST;
}

bool template_add_variable(struct linear *linear, term_id variable, wide_signed coefficient)
{
    uint32_t place = 0;
    while (place < linear->count && linear->parts[place].variable < variable)
        place++;
    struct template_part *part = linear->parts + place;
    if (place == linear->count || part->variable != variable) {
        if (linear->count == TEMPLATE_SIZE)
            return false;
        memmove(part + 1, part, (linear->count++ - place) * sizeof *part);
        *part = (struct template_part){variable, 0};
    }
    if (wide_magnitude(coefficient + part->coefficient) > LARGEST_COEFFICIENT)
        return false;
    part->coefficient += (int32_t)coefficient;
    if (!part->coefficient) {
        memmove(part, part + 1, (--linear->count - place) * sizeof *part);
        linear->parts[linear->count] = (struct template_part){0};
    }
    return true;
}

bool template_add(struct linear *linear, const struct linear *other, wide_signed factor)
{
    for (uint32_t index = 0; index < other->count; index++)
        if (!template_add_variable(linear, other->parts[index].variable,
                                   factor * other->parts[index].coefficient))
            return false;
    return true;
}

static bool expand(struct linear *linear, const struct model *model, term_id term,
                   wide_signed factor, uint32_t depth);

static bool expand_operation(struct linear *linear, const struct model *model,
                             const struct term *node, wide_signed factor, uint32_t depth)
{
    struct term right = term_get(model->terms, node->operands[1]);
    if (node->op == TERM_MULTIPLY) {
        wide_signed scale = wide_sign_extend(right.value, right.width);
        return right.op == TERM_CONSTANT && wide_magnitude(scale) <= LARGEST_COEFFICIENT &&
               expand(linear, model, node->operands[0], factor * scale, depth);
    }
    return expand(linear, model, node->operands[0], factor, depth) &&
           expand(linear, model, node->operands[1], node->op == TERM_ADD ? factor : -factor, depth);
}

static bool expand(struct linear *linear, const struct model *model, term_id term,
                   wide_signed factor, uint32_t depth)
{
    struct term node = term_get(model->terms, term);
    if (node.op == TERM_CONSTANT)
        return true;
    if (node.op == TERM_VARIABLE)
        return is_numeric_variable(model, term) && template_add_variable(linear, term, factor);
    if (!depth || wide_magnitude(factor) > LARGEST_COEFFICIENT)
        return false;
    if (node.op == TERM_EXTEND || (node.op == TERM_EXTRACT && !node.value && node.width >= 8))
        return expand(linear, model, node.operands[0], factor, depth - 1);
    return node.op >= TERM_ADD && node.op <= TERM_MULTIPLY &&
           expand_operation(linear, model, &node, factor, depth - 1);
}

bool template_add_term(struct linear *linear, const struct model *model, term_id term,
                       wide_signed factor)
{
    return expand(linear, model, term, factor, DEEPEST_SUM);
}

bool template_of_relation(struct linear *linear, const struct model *model, term_id relation)
{
    struct term node = term_get(model->terms, relation);
    *linear = (struct linear){0};
    if (node.op < TERM_EQUAL || node.op > TERM_MULTIPLY_FITS)
        return false;
    node.op = node.op >= TERM_ADD_FITS ? node.op - TERM_ADD_FITS + TERM_ADD : TERM_SUBTRACT;
    return expand_operation(linear, model, &node, 1, DEEPEST_SUM) && linear->count;
}

void template_normalise(struct linear *linear)
{
    wide_bits common = 0;
    for (uint32_t index = 0; index < linear->count; index++)
        common = wide_gcd(common, wide_magnitude(linear->parts[index].coefficient));
    int32_t divisor = linear->parts[0].coefficient < 0 ? -(int32_t)common : (int32_t)common;
    for (uint32_t index = 0; divisor && index < linear->count; index++)
        linear->parts[index].coefficient /= divisor;
}

wide_signed template_ceiling(const struct linear *linear, const struct terms *terms, int sign)
{
    wide_signed ceiling = 0;
    for (uint32_t index = 0; index < linear->count; index++) {
        term_id variable = linear->parts[index].variable;
        wide_signed factor = (wide_signed)sign * linear->parts[index].coefficient;
        ceiling += factor * (factor > 0 ? type_greatest : type_least)(
                                term_width(terms, variable), term_prefers_signed(terms, variable));
    }
    return ceiling;
}

static term_id side_of(const struct linear *linear, struct terms *terms, uint32_t width, int sign)
{
    term_id sum = term_constant(terms, width, 0);
    for (uint32_t index = 0; index < linear->count; index++) {
        term_id variable = linear->parts[index].variable;
        int32_t factor = sign * linear->parts[index].coefficient;
        if (factor < 0)
            continue;
        term_id wide = term_resize(terms, variable, width, term_prefers_signed(terms, variable));
        sum = term_add(terms, sum, term_multiply(terms, wide, term_constant(terms, width, factor)));
    }
    return sum;
}

struct quantity template_quantity(const struct linear *linear, struct terms *terms)
{
    term_id first = linear->parts[0].variable;
    if (linear->count == 1)
        return (struct quantity){first, term_prefers_signed(terms, first)};
    wide_signed reach =
        MAX(template_ceiling(linear, terms, 1), template_ceiling(linear, terms, -1));
    uint32_t width = reach <= INT32_MAX ? 32 : reach <= INT64_MAX ? 64 : 128;
    term_id positive = side_of(linear, terms, width, 1);
    return (struct quantity){term_subtract(terms, positive, side_of(linear, terms, width, -1)),
                             true};
}

term_id quantity_at_most(struct terms *terms, struct quantity quantity, int sign, wide_signed limit)
{
    term_id constant =
        term_constant(terms, term_width(terms, quantity.term), (wide_bits)(sign * limit));
    return sign > 0 ? term_less_equal(terms, quantity.term, constant, quantity.is_signed)
                    : term_less_equal(terms, constant, quantity.term, quantity.is_signed);
}
