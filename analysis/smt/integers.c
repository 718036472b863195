/* Terms as mathematical integers, exactly. A term's raw form is congruent to it modulo 2 to its
   width; a reading wraps that into the signed or unsigned range. Bounds are tracked so that a wrap
   costs nothing where it cannot happen, and a choice where it can happen once or twice. */
#include <gmp.h>

#include "analysis/smt/encoding.h"

enum {
    MOST_WRAPS_BY_CHOICE = 4
};

struct number {
    Z3_ast ast;
    mpz_t least, greatest;
};

struct image {
    struct number raw;
    struct number readings[2]; /* unsigned, signed; made on demand */
    Z3_ast truth;              /* in place of `raw` when the width is 1 */
    Z3_func_decl function;     /* for an array variable */
    Z3_ast side;
    uint32_t depth;
};

struct encoder {
    Z3_context context;
    Z3_sort sort;
    struct terms *terms;
    struct term_map index;
    GPtrArray *images;
    bool is_idealised;
};

static void free_image(gpointer pointer)
{
    struct image *image = pointer;
    mpz_clears(image->raw.least, image->raw.greatest, image->readings[0].least,
               image->readings[0].greatest, image->readings[1].least, image->readings[1].greatest,
               NULL);
    g_free(image);
}

static struct image *add_image(struct encoder *encoder)
{
    struct image *image = g_new0(struct image, 1);
    mpz_inits(image->raw.least, image->raw.greatest, image->readings[0].least,
              image->readings[0].greatest, image->readings[1].least, image->readings[1].greatest,
              NULL);
    g_ptr_array_add(encoder->images, image);
    return image;
}

static void *create(Z3_context context, struct terms *terms)
{
    struct encoder *encoder = g_new0(struct encoder, 1);
    encoder->context = context;
    encoder->sort = Z3_mk_int_sort(context);
    encoder->terms = terms;
    encoder->images = g_ptr_array_new_with_free_func(free_image);
    add_image(encoder);
    return encoder;
}

static void destroy(void *state)
{
    struct encoder *encoder = state;
    term_map_release(&encoder->index);
    g_ptr_array_unref(encoder->images);
    g_free(encoder);
}

static struct image *image_of(const struct encoder *encoder, term_id term)
{
    return g_ptr_array_index(encoder->images, term_map_get(&encoder->index, term));
}

static Z3_ast numeral(const struct encoder *encoder, const mpz_t value)
{
    if (mpz_fits_slong_p(value))
        return Z3_mk_int64(encoder->context, mpz_get_si(value), encoder->sort);
    g_autofree char *digits = g_malloc(mpz_sizeinbase(value, 10) + 2);
    return Z3_mk_numeral(encoder->context, mpz_get_str(digits, 10, value), encoder->sort);
}

static Z3_ast power_of_two(const struct encoder *encoder, uint32_t exponent)
{
    mpz_t power;
    mpz_init(power);
    mpz_setbit(power, exponent);
    Z3_ast result = numeral(encoder, power);
    mpz_clear(power);
    return result;
}

static void set_range(struct number *number, uint32_t width, bool is_signed)
{
    mpz_set_si(number->least, -(int)is_signed);
    mpz_mul_2exp(number->least, number->least, width - 1);
    mpz_ui_pow_ui(number->greatest, 2, width - is_signed);
    mpz_sub_ui(number->greatest, number->greatest, 1);
}

static void copy_number(struct number *target, const struct number *source)
{
    target->ast = source->ast;
    mpz_set(target->least, source->least);
    mpz_set(target->greatest, source->greatest);
}

static Z3_ast within(const struct encoder *encoder, Z3_ast value, const struct number *range)
{
    Z3_context context = encoder->context;
    return z3_both(context, Z3_mk_ge(context, value, numeral(encoder, range->least)),
                   Z3_mk_le(context, value, numeral(encoder, range->greatest)));
}

static Z3_ast minus(const struct encoder *encoder, Z3_ast left, const mpz_t right)
{
    if (!mpz_sgn(right))
        return left;
    return Z3_mk_sub(encoder->context, 2, (Z3_ast[]){left, numeral(encoder, right)});
}

/* `shift` starts as the multiple of the period that the least raw value needs. */
static Z3_ast wrap_by_choice(const struct encoder *encoder, const struct number *raw,
                             const struct number *range, mpz_t shift, const mpz_t period)
{
    Z3_ast here = minus(encoder, raw->ast, shift);
    mpz_t top;
    mpz_init(top);
    mpz_add(top, range->greatest, shift);
    if (mpz_cmp(raw->greatest, top) > 0) {
        mpz_add(shift, shift, period);
        here =
            Z3_mk_ite(encoder->context, Z3_mk_le(encoder->context, raw->ast, numeral(encoder, top)),
                      here, wrap_by_choice(encoder, raw, range, shift, period));
    }
    mpz_clear(top);
    return here;
}

static void wrap(const struct encoder *encoder, const struct number *raw, uint32_t width,
                 bool is_signed, struct number *result)
{
    Z3_context context = encoder->context;
    set_range(result, width, is_signed);
    mpz_t period, shift, wraps;
    mpz_inits(period, shift, wraps, NULL);
    mpz_setbit(period, width);
    mpz_sub(shift, raw->least, result->least);
    mpz_fdiv_q_2exp(shift, shift, width);
    mpz_sub(wraps, raw->greatest, result->least);
    mpz_fdiv_q_2exp(wraps, wraps, width);
    mpz_sub(wraps, wraps, shift);
    mpz_mul_2exp(shift, shift, width);
    if (!mpz_sgn(wraps)) {
        mpz_sub(result->least, raw->least, shift);
        mpz_sub(result->greatest, raw->greatest, shift);
        bool is_constant = mpz_cmp(raw->least, raw->greatest) == 0;
        result->ast =
            is_constant ? numeral(encoder, result->least) : minus(encoder, raw->ast, shift);
    } else if (width > 1 && mpz_cmp_ui(wraps, MOST_WRAPS_BY_CHOICE) <= 0) {
        result->ast = wrap_by_choice(encoder, raw, result, shift, period);
    } else {
        Z3_ast rest =
            Z3_mk_mod(context, minus(encoder, raw->ast, result->least), numeral(encoder, period));
        mpz_neg(shift, result->least);
        result->ast = minus(encoder, rest, shift);
    }
    mpz_clears(period, shift, wraps, NULL);
}

static bool is_taken_to_fit(const struct encoder *encoder, term_id term, bool is_signed)
{
    enum term_operator op = term_get(encoder->terms, term).op;
    return encoder->is_idealised && op >= TERM_ADD && op <= TERM_MULTIPLY &&
           is_signed == term_prefers_signed(encoder->terms, term);
}

static const struct number *reading(const struct encoder *encoder, term_id term, bool is_signed)
{
    struct image *image = image_of(encoder, term);
    struct number *result = &image->readings[is_signed];
    if (!result->ast && image->truth) {
        set_range(result, 1, is_signed);
        result->ast = Z3_mk_ite(encoder->context, image->truth,
                                Z3_mk_int(encoder->context, is_signed ? -1 : 1, encoder->sort),
                                Z3_mk_int(encoder->context, 0, encoder->sort));
    } else if (!result->ast && is_taken_to_fit(encoder, term, is_signed)) {
        set_range(result, term_width(encoder->terms, term), is_signed);
        result->ast = image->raw.ast;
    } else if (!result->ast) {
        wrap(encoder, &image->raw, term_width(encoder->terms, term), is_signed, result);
    }
    return result;
}

/* An operand of modular arithmetic, where any reading will do; a constant is smallest signed. */
static const struct number *residue(const struct encoder *encoder, term_id term)
{
    const struct terms *terms = encoder->terms;
    return reading(encoder, term,
                   term_is_constant(terms, term) || term_prefers_signed(terms, term));
}

static void combine(const struct encoder *encoder, enum term_operator op, const struct number *left,
                    const struct number *right, struct number *result)
{
    Z3_ast pair[] = {left->ast, right->ast};
    if (op == TERM_ADD) {
        result->ast = Z3_mk_add(encoder->context, 2, pair);
        mpz_add(result->least, left->least, right->least);
        mpz_add(result->greatest, left->greatest, right->greatest);
    } else if (op == TERM_SUBTRACT) {
        result->ast = Z3_mk_sub(encoder->context, 2, pair);
        mpz_sub(result->least, left->least, right->greatest);
        mpz_sub(result->greatest, left->greatest, right->least);
    } else {
        result->ast = Z3_mk_mul(encoder->context, 2, pair);
        mpz_mul(result->least, left->least, right->least);
        mpz_mul(result->greatest, left->greatest, right->least);
        if (mpz_sgn(right->least) < 0)
            mpz_swap(result->least, result->greatest);
    }
}

/* C truncates where Z3 rounds down. The divisor is a constant other than 0. */
static void divide(const struct encoder *encoder, const struct term *node, struct number *result)
{
    Z3_context context = encoder->context;
    const struct number *left = reading(encoder, node->operands[0], node->value);
    const struct number *right = reading(encoder, node->operands[1], node->value);
    bool divides = node->op == TERM_DIVIDE;
    mpz_abs(result->greatest, right->least);
    Z3_ast magnitude = numeral(encoder, result->greatest);
    result->ast = (divides ? Z3_mk_div : Z3_mk_mod)(context, left->ast, magnitude);
    if (mpz_sgn(left->least) < 0) {
        Z3_ast mirrored = (divides ? Z3_mk_div : Z3_mk_mod)(
            context, Z3_mk_unary_minus(context, left->ast), magnitude);
        result->ast =
            Z3_mk_ite(context, Z3_mk_ge(context, left->ast, Z3_mk_int(context, 0, encoder->sort)),
                      result->ast, Z3_mk_unary_minus(context, mirrored));
    }
    if (!divides) {
        mpz_sub_ui(result->greatest, result->greatest, 1);
        mpz_mul_si(result->least, result->greatest, -(mpz_sgn(left->least) < 0));
        return;
    }
    mpz_tdiv_q(result->least, left->least, right->least);
    mpz_tdiv_q(result->greatest, left->greatest, right->least);
    if (mpz_sgn(right->least) < 0) {
        result->ast = Z3_mk_unary_minus(context, result->ast);
        mpz_swap(result->least, result->greatest);
    }
}

static void choose(const struct encoder *encoder, const struct term *node, struct number *result)
{
    bool is_signed = node->flags & TERM_PREFERS_SIGNED;
    const struct number *then = reading(encoder, node->operands[1], is_signed);
    const struct number *otherwise = reading(encoder, node->operands[2], is_signed);
    result->ast = Z3_mk_ite(encoder->context, image_of(encoder, node->operands[0])->truth,
                            then->ast, otherwise->ast);
    mpz_set(result->least,
            mpz_cmp(then->least, otherwise->least) < 0 ? then->least : otherwise->least);
    mpz_set(result->greatest, mpz_cmp(then->greatest, otherwise->greatest) > 0
                                  ? then->greatest
                                  : otherwise->greatest);
}

static void drop_low_bits(const struct encoder *encoder, const struct term *node,
                          struct number *result)
{
    const struct number *whole = residue(encoder, node->operands[0]);
    uint32_t low = (uint32_t)node->value;
    result->ast =
        low ? Z3_mk_div(encoder->context, whole->ast, power_of_two(encoder, low)) : whole->ast;
    mpz_fdiv_q_2exp(result->least, whole->least, low);
    mpz_fdiv_q_2exp(result->greatest, whole->greatest, low);
}

static void join_parts(const struct encoder *encoder, const struct term *node,
                       struct number *result)
{
    uint32_t seam = term_width(encoder->terms, node->operands[1]);
    const struct number *high = residue(encoder, node->operands[0]);
    result->ast =
        Z3_mk_mul(encoder->context, 2, (Z3_ast[]){power_of_two(encoder, seam), high->ast});
    mpz_mul_2exp(result->least, high->least, seam);
    mpz_mul_2exp(result->greatest, high->greatest, seam);
    combine(encoder, TERM_ADD, result, reading(encoder, node->operands[1], false), result);
}

static void complement(const struct encoder *encoder, const struct term *node,
                       struct number *result)
{
    const struct number *operand = residue(encoder, node->operands[0]);
    result->ast =
        Z3_mk_sub(encoder->context, 2,
                  (Z3_ast[]){Z3_mk_int(encoder->context, -1, encoder->sort), operand->ast});
    mpz_com(result->least, operand->greatest);
    mpz_com(result->greatest, operand->least);
}

static void translate_number(const struct encoder *encoder, const struct term *node,
                             struct number *result)
{
    switch (node->op) {
    case TERM_CONSTANT:
        mpz_import(result->least, 1, 1, sizeof node->value, 0, 0, &node->value);
        mpz_set(result->greatest, result->least);
        result->ast = numeral(encoder, result->least);
        break;
    case TERM_NOT:
        complement(encoder, node, result);
        break;
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        divide(encoder, node, result);
        break;
    case TERM_IF:
        choose(encoder, node, result);
        break;
    case TERM_EXTEND:
        copy_number(result, reading(encoder, node->operands[0], node->value));
        break;
    case TERM_EXTRACT:
        drop_low_bits(encoder, node, result);
        break;
    case TERM_CONCAT:
        join_parts(encoder, node, result);
        break;
    default:
        combine(encoder, node->op, residue(encoder, node->operands[0]),
                residue(encoder, node->operands[1]), result);
    }
}

static Z3_ast fits(const struct encoder *encoder, const struct term *node, struct image *scratch)
{
    enum term_operator op = node->op == TERM_ADD_FITS        ? TERM_ADD
                            : node->op == TERM_SUBTRACT_FITS ? TERM_SUBTRACT
                                                             : TERM_MULTIPLY;
    combine(encoder, op, reading(encoder, node->operands[0], node->value),
            reading(encoder, node->operands[1], node->value), &scratch->raw);
    set_range(&scratch->raw, term_width(encoder->terms, node->operands[0]), node->value);
    return within(encoder, scratch->raw.ast, &scratch->raw);
}

static Z3_ast translate_truth(const struct encoder *encoder, const struct term *node,
                              struct image *scratch)
{
    Z3_context context = encoder->context;
    Z3_ast truths[3];
    for (int index = 0; index < 3; index++)
        truths[index] = image_of(encoder, node->operands[index])->truth;
    bool is_signed = node->op == TERM_EQUAL ? term_prefers_signed(encoder->terms, node->operands[0])
                                            : node->value;
    switch (node->op) {
    case TERM_CONSTANT:
        return node->value ? Z3_mk_true(context) : Z3_mk_false(context);
    case TERM_NOT:
        return Z3_mk_not(context, truths[0]);
    case TERM_AND:
        return Z3_mk_and(context, 2, truths);
    case TERM_OR:
        return Z3_mk_or(context, 2, truths);
    case TERM_XOR:
        return Z3_mk_xor(context, truths[0], truths[1]);
    case TERM_IF:
        return Z3_mk_ite(context, truths[0], truths[1], truths[2]);
    case TERM_EQUAL:
    case TERM_LESS:
        return (node->op == TERM_EQUAL ? Z3_mk_eq : Z3_mk_lt)(
            context, reading(encoder, node->operands[0], is_signed)->ast,
            reading(encoder, node->operands[1], is_signed)->ast);
    case TERM_EXTRACT:
        drop_low_bits(encoder, node, &scratch->raw);
        return Z3_mk_eq(context, Z3_mk_mod(context, scratch->raw.ast, power_of_two(encoder, 1)),
                        power_of_two(encoder, 0));
    default:
        return fits(encoder, node, scratch);
    }
}

static bool is_opaque(const struct terms *terms, term_id term)
{
    const struct term *node = &terms->nodes[term];
    if (node->op >= TERM_AND && node->op <= TERM_XOR)
        return node->width > 1;
    if (node->op == TERM_MULTIPLY || node->op == TERM_MULTIPLY_FITS || node->op == TERM_DIVIDE ||
        node->op == TERM_REMAINDER)
        return !term_is_constant(terms, node->operands[1]);
    return node->op == TERM_SHIFT_LEFT || node->op == TERM_SHIFT_RIGHT ||
           node->op >= TERM_FLOAT_ADD;
}

static void translate_leaf(const struct encoder *encoder, const struct term *node,
                           struct image *image)
{
    Z3_context context = encoder->context;
    Z3_sort sort = node->width == 1 ? Z3_mk_bool_sort(context) : encoder->sort;
    if (node->index_width) {
        image->function = Z3_mk_fresh_func_decl(context, "a", 1, &encoder->sort, sort);
        return;
    }
    Z3_ast value = node->op != TERM_SELECT
                       ? Z3_mk_fresh_const(context, "i", sort)
                       : Z3_mk_app(context, image_of(encoder, node->operands[0])->function, 1,
                                   &reading(encoder, node->operands[1], true)->ast);
    if (node->width == 1) {
        image->truth = value;
        return;
    }
    image->raw.ast = value;
    set_range(&image->raw, node->width, node->flags & TERM_PREFERS_SIGNED);
    image->side = within(encoder, value, &image->raw);
}

static void limit_depth(const struct encoder *encoder, const struct term *node, struct image *image)
{
    for (int index = 0; index < 3; index++)
        image->depth = MAX(image->depth, image_of(encoder, node->operands[index])->depth + 1);
    if (image->depth <= NAMING_DEPTH)
        return;
    Z3_ast *value = image->truth ? &image->truth : &image->raw.ast;
    Z3_ast name = Z3_mk_fresh_const(encoder->context, "n", Z3_get_sort(encoder->context, *value));
    image->side = Z3_mk_eq(encoder->context, name, *value);
    image->depth = 0;
    *value = name;
}

static Z3_ast define(void *state, term_id term)
{
    struct encoder *encoder = state;
    if (term_map_get(&encoder->index, term))
        return image_of(encoder, term)->side;
    struct term node = term_get(encoder->terms, term);
    term_map_set(&encoder->index, term, encoder->images->len);
    struct image *image = add_image(encoder);
    if (node.op == TERM_VARIABLE || node.op == TERM_SELECT || is_opaque(encoder->terms, term)) {
        translate_leaf(encoder, &node, image);
        return image->side;
    }
    if (node.width == 1)
        image->truth = translate_truth(encoder, &node, image);
    else
        translate_number(encoder, &node, &image->raw);
    limit_depth(encoder, &node, image);
    return image->side;
}

static Z3_ast translation(void *state, term_id term)
{
    const struct image *image = image_of(state, term);
    return image->truth ? image->truth : image->raw.ast;
}

const struct encoding integer_encoding = {create, destroy, define, translation, is_opaque};

static void *create_idealised(Z3_context context, struct terms *terms)
{
    struct encoder *encoder = create(context, terms);
    encoder->is_idealised = true;
    return encoder;
}

const struct encoding idealised_encoding = {create_idealised, destroy, define, translation,
                                            is_opaque};

Z3_ast integer_reading(void *encoder, term_id term, bool is_signed)
{
    return reading(encoder, term, is_signed)->ast;
}
