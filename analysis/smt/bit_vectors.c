/* Terms as Z3's bit-vectors and floats. An array's element is a free value here; the solver adds
   what ties elements together when a model breaks it. */
#include "analysis/cfa/operation.h"
#include "analysis/smt/encoding.h"

struct image {
    Z3_ast bits;     /* a Boolean when the width is 1 */
    Z3_ast floating; /* the same value as a float, where it was computed as one */
    Z3_ast side;
    uint32_t depth;
};

struct encoder {
    Z3_context context;
    struct terms *terms;
    struct term_map index;
    GArray *images;
};

static void *create(Z3_context context, struct terms *terms)
{
    struct encoder *encoder = g_new0(struct encoder, 1);
    encoder->context = context;
    encoder->terms = terms;
    encoder->images = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct image)), 1);
    return encoder;
}

static void destroy(void *state)
{
    struct encoder *encoder = state;
    term_map_release(&encoder->index);
    g_array_unref(encoder->images);
    g_free(encoder);
}

static struct image *image_of(const struct encoder *encoder, term_id term)
{
    return &g_array_index(encoder->images, struct image, term_map_get(&encoder->index, term));
}

static Z3_ast numeral(Z3_context context, uint32_t width, wide_bits value)
{
    Z3_ast low =
        Z3_mk_unsigned_int64(context, (uint64_t)value, Z3_mk_bv_sort(context, MIN(width, 64)));
    return width <= 64 ? low
                       : Z3_mk_concat(context, numeral(context, width - 64, value >> 64), low);
}

static Z3_ast fresh(Z3_context context, uint32_t width)
{
    return Z3_mk_fresh_const(context, "b",
                             width == 1 ? Z3_mk_bool_sort(context) : Z3_mk_bv_sort(context, width));
}

static Z3_ast vector_of(const struct encoder *encoder, term_id term)
{
    Z3_context context = encoder->context;
    Z3_ast bits = image_of(encoder, term)->bits;
    if (term_width(encoder->terms, term) > 1)
        return bits;
    return Z3_mk_ite(context, bits, numeral(context, 1, 1), numeral(context, 1, 0));
}

static Z3_sort float_sort(Z3_context context, uint32_t width)
{
    return width == 32 ? Z3_mk_fpa_sort_32(context) : Z3_mk_fpa_sort_64(context);
}

static Z3_ast float_of(const struct encoder *encoder, term_id term)
{
    const struct image *image = image_of(encoder, term);
    if (image->floating || !term)
        return image->floating;
    Z3_sort sort = float_sort(encoder->context, term_width(encoder->terms, term));
    return Z3_mk_fpa_to_fp_bv(encoder->context, image->bits, sort);
}

static Z3_ast extend(Z3_context context, Z3_ast value, uint32_t extra, bool is_signed)
{
    return is_signed ? Z3_mk_sign_ext(context, extra, value)
                     : Z3_mk_zero_ext(context, extra, value);
}

/* Computed with room to spare: the solver's own overflow predicates are wrong in some releases. */
static Z3_ast fits(Z3_context context, const struct term *node, uint32_t width, Z3_ast left,
                   Z3_ast right)
{
    bool is_signed = node->value;
    uint32_t extra = node->op == TERM_MULTIPLY_FITS ? width : 1;
    left = extend(context, left, extra, is_signed);
    right = extend(context, right, extra, is_signed);
    Z3_ast exact = node->op == TERM_ADD_FITS        ? Z3_mk_bvadd(context, left, right)
                   : node->op == TERM_SUBTRACT_FITS ? Z3_mk_bvsub(context, left, right)
                                                    : Z3_mk_bvmul(context, left, right);
    Z3_ast cut = Z3_mk_extract(context, width - 1, 0, exact);
    return Z3_mk_eq(context, exact, extend(context, cut, extra, is_signed));
}

static Z3_ast quotient(const struct encoder *encoder, const struct term *node, Z3_ast left,
                       Z3_ast right)
{
    Z3_context context = encoder->context;
    bool divides = node->op == TERM_DIVIDE;
    Z3_ast result = divides ? (node->value ? Z3_mk_bvsdiv : Z3_mk_bvudiv)(context, left, right)
                            : (node->value ? Z3_mk_bvsrem : Z3_mk_bvurem)(context, left, right);
    Z3_ast zero = numeral(context, node->width, 0);
    return Z3_mk_ite(context, Z3_mk_eq(context, right, zero), divides ? zero : left, result);
}

static Z3_ast translate_logic(const struct encoder *encoder, const struct term *node)
{
    Z3_context context = encoder->context;
    Z3_ast pair[] = {image_of(encoder, node->operands[0])->bits,
                     image_of(encoder, node->operands[1])->bits};
    bool is_truth = node->width == 1;
    switch (node->op) {
    case TERM_NOT:
        return (is_truth ? Z3_mk_not : Z3_mk_bvnot)(context, pair[0]);
    case TERM_AND:
        return is_truth ? Z3_mk_and(context, 2, pair) : Z3_mk_bvand(context, pair[0], pair[1]);
    case TERM_OR:
        return is_truth ? Z3_mk_or(context, 2, pair) : Z3_mk_bvor(context, pair[0], pair[1]);
    default:
        return (is_truth ? Z3_mk_xor : Z3_mk_bvxor)(context, pair[0], pair[1]);
    }
}

static Z3_ast translate_integer(const struct encoder *encoder, const struct term *node)
{
    Z3_context context = encoder->context;
    uint32_t width = term_width(encoder->terms, node->operands[0]);
    Z3_ast left = vector_of(encoder, node->operands[0]);
    Z3_ast right = node->operands[1] ? vector_of(encoder, node->operands[1]) : NULL;
    switch (node->op) {
    case TERM_ADD:
        return Z3_mk_bvadd(context, left, right);
    case TERM_SUBTRACT:
        return Z3_mk_bvsub(context, left, right);
    case TERM_MULTIPLY:
        return Z3_mk_bvmul(context, left, right);
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return quotient(encoder, node, left, right);
    case TERM_SHIFT_LEFT:
        return Z3_mk_bvshl(context, left, right);
    case TERM_SHIFT_RIGHT:
        return (node->value ? Z3_mk_bvashr : Z3_mk_bvlshr)(context, left, right);
    case TERM_EQUAL:
        return Z3_mk_eq(context, left, right);
    case TERM_LESS:
        return (node->value ? Z3_mk_bvslt : Z3_mk_bvult)(context, left, right);
    case TERM_EXTEND:
        return extend(context, left, node->width - width, node->value);
    case TERM_EXTRACT:
        left = Z3_mk_extract(context, (unsigned)node->value + node->width - 1,
                             (unsigned)node->value, left);
        return node->width == 1 ? Z3_mk_eq(context, left, numeral(context, 1, 1)) : left;
    case TERM_CONCAT:
        return Z3_mk_concat(context, left, right);
    default:
        return fits(context, node, width, left, right);
    }
}

static Z3_ast rounding_mode(Z3_context context, enum rounding rounding)
{
    static Z3_ast (*const modes[ROUNDING_COUNT])(Z3_context) = {
        [ROUND_NEAREST_EVEN] = Z3_mk_fpa_rne,
        [ROUND_NEAREST_AWAY] = Z3_mk_fpa_rna,
        [ROUND_UP] = Z3_mk_fpa_rtp,
        [ROUND_DOWN] = Z3_mk_fpa_rtn,
        [ROUND_TOWARD_ZERO] = Z3_mk_fpa_rtz};
    return modes[rounding](context);
}

/* Z3 converts integers of a few bits wrongly, so they go through a wider vector. */
static Z3_ast float_from_integer(const struct encoder *encoder, const struct term *node)
{
    Z3_context context = encoder->context;
    uint32_t width = term_width(encoder->terms, node->operands[0]);
    Z3_ast value = extend(context, vector_of(encoder, node->operands[0]),
                          MAX(width, 32) + 1 - width, node->value);
    return Z3_mk_fpa_to_fp_signed(context, Z3_mk_fpa_rne(context), value,
                                  float_sort(context, node->width));
}

static Z3_ast float_to_integer(const struct encoder *encoder, const struct term *node)
{
    Z3_context context = encoder->context;
    Z3_sort sort = float_sort(context, 64);
    Z3_ast value = float_of(encoder, node->operands[0]);
    Z3_ast widened = term_width(encoder->terms, node->operands[0]) == 64
                         ? value
                         : Z3_mk_fpa_to_fp_float(context, Z3_mk_fpa_rne(context), value, sort);
    double limit = __builtin_ldexp(1, node->width - (int)node->value);
    double least = node->value ? -limit : 0;
    /* Where least - 1 rounds back to least, no float lies between the two. */
    Z3_ast floor = Z3_mk_fpa_numeral_double(context, least - 1, sort);
    Z3_ast in_range = z3_both(
        context, (least - 1 < least ? Z3_mk_fpa_gt : Z3_mk_fpa_geq)(context, widened, floor),
        Z3_mk_fpa_lt(context, widened, Z3_mk_fpa_numeral_double(context, limit, sort)));
    Z3_ast whole =
        Z3_mk_fpa_to_sbv(context, Z3_mk_fpa_rtz(context), value, MAX(node->width, 32) + 2);
    Z3_ast result = Z3_mk_ite(context, in_range, Z3_mk_extract(context, node->width - 1, 0, whole),
                              numeral(context, node->width, 0));
    return node->width == 1 ? Z3_mk_eq(context, result, numeral(context, 1, 1)) : result;
}

static Z3_ast translate_float(const struct encoder *encoder, const struct term *node)
{
    Z3_context context = encoder->context;
    if (node->op == TERM_FLOAT_FROM_INTEGER)
        return float_from_integer(encoder, node);
    Z3_ast nearest = Z3_mk_fpa_rne(context);
    Z3_ast left = float_of(encoder, node->operands[0]);
    Z3_ast right = float_of(encoder, node->operands[1]);
    switch (node->op) {
    case TERM_FLOAT_ADD:
        return Z3_mk_fpa_add(context, nearest, left, right);
    case TERM_FLOAT_SUBTRACT:
        return Z3_mk_fpa_sub(context, nearest, left, right);
    case TERM_FLOAT_MULTIPLY:
        return Z3_mk_fpa_mul(context, nearest, left, right);
    case TERM_FLOAT_DIVIDE:
        return Z3_mk_fpa_div(context, nearest, left, right);
    case TERM_FLOAT_SQUARE_ROOT:
        return Z3_mk_fpa_sqrt(context, nearest, left);
    case TERM_FLOAT_ROUND:
        return Z3_mk_fpa_round_to_integral(context, rounding_mode(context, node->value), left);
    case TERM_FLOAT_EQUAL:
        return Z3_mk_fpa_eq(context, left, right);
    case TERM_FLOAT_LESS:
        return Z3_mk_fpa_lt(context, left, right);
    case TERM_FLOAT_LESS_EQUAL:
        return Z3_mk_fpa_leq(context, left, right);
    case TERM_FLOAT_RESIZE:
        return Z3_mk_fpa_to_fp_float(context, nearest, left, float_sort(context, node->width));
    default:
        return float_to_integer(encoder, node);
    }
}

/* A float's bits are any that denote it, which leaves a NaN's sign and payload open. */
static void translate_float_result(const struct encoder *encoder, const struct term *node,
                                   struct image *image)
{
    Z3_context context = encoder->context;
    image->bits = translate_float(encoder, node);
    if (node->width == 1 || node->op == TERM_FLOAT_TO_INTEGER)
        return;
    Z3_ast value = image->bits;
    image->bits = fresh(context, node->width);
    image->floating = Z3_mk_fpa_to_fp_bv(context, image->bits, float_sort(context, node->width));
    image->side = Z3_mk_eq(context, image->floating, value);
}

static struct image translate(const struct encoder *encoder, const struct term *node)
{
    Z3_context context = encoder->context;
    struct image image = {0};
    if (node->op == TERM_CONSTANT && node->width == 1)
        image.bits = node->value ? Z3_mk_true(context) : Z3_mk_false(context);
    else if (node->op == TERM_CONSTANT)
        image.bits = numeral(context, node->width, node->value);
    else if (node->op == TERM_VARIABLE || node->op == TERM_SELECT)
        image.bits = fresh(context, node->width);
    else if (node->op == TERM_IF)
        image.bits = Z3_mk_ite(context, image_of(encoder, node->operands[0])->bits,
                               image_of(encoder, node->operands[1])->bits,
                               image_of(encoder, node->operands[2])->bits);
    else if (node->op >= TERM_NOT && node->op <= TERM_XOR)
        image.bits = translate_logic(encoder, node);
    else if (node->op >= TERM_FLOAT_ADD)
        translate_float_result(encoder, node, &image);
    else
        image.bits = translate_integer(encoder, node);
    return image;
}

static Z3_ast define(void *state, term_id term)
{
    struct encoder *encoder = state;
    struct term node = term_get(encoder->terms, term);
    if (node.index_width || term_map_get(&encoder->index, term))
        return image_of(encoder, term)->side;

    struct image image = translate(encoder, &node);
    for (int index = 0; index < 3 && node.op != TERM_SELECT && !image.side; index++)
        image.depth = MAX(image.depth, image_of(encoder, node.operands[index])->depth + 1);
    if (image.depth > NAMING_DEPTH) {
        Z3_ast name = fresh(encoder->context, node.width);
        image = (struct image){.bits = name, .side = Z3_mk_eq(encoder->context, name, image.bits)};
    }
    term_map_set(&encoder->index, term, encoder->images->len);
    g_array_append_val(encoder->images, image);
    return image.side;
}

static Z3_ast translation(void *state, term_id term)
{
    return image_of(state, term)->bits;
}

static bool is_opaque(const struct terms *terms G_GNUC_UNUSED, term_id term G_GNUC_UNUSED)
{
    return false;
}

const struct encoding bit_vector_encoding = {create, destroy, define, translation, is_opaque};
