/* From the operands' ranges to the result's. Within one half of each operand an operator is mostly
   monotone, so its extremes lie at the corners. */
#include "analysis/domain/transfer.h"
#include "analysis/term/walk.h"

typedef struct progression piece_operator(const struct term *node, struct progression left,
                                          struct progression right);

static struct progression spanning(const wide_signed corners[4], wide_bits stride)
{
    struct progression result = {corners[0], corners[0], stride};
    for (int index = 1; index < 4; index++) {
        result.low = MIN(result.low, corners[index]);
        result.high = MAX(result.high, corners[index]);
    }
    return result;
}

/* Only two unsigned 64-bit factors can saturate, and their product is then far out of range. */
static wide_signed product(wide_signed left, wide_signed right)
{
    wide_signed result;
    return __builtin_mul_overflow(left, right, &result) ? (wide_signed)wide_mask(127) : result;
}

static struct progression exactly(const struct term *node, struct progression left,
                                  struct progression right)
{
    if (node->op == TERM_ADD)
        return (struct progression){left.low + right.low, left.high + right.high,
                                    wide_gcd(left.stride, right.stride)};
    if (node->op == TERM_SUBTRACT)
        return (struct progression){left.low - right.high, left.high - right.low,
                                    wide_gcd(left.stride, right.stride)};
    wide_signed corners[] = {product(left.low, right.low), product(left.low, right.high),
                             product(left.high, right.low), product(left.high, right.high)};
    wide_bits stride =
        wide_gcd(left.stride * wide_magnitude(right.low), right.stride * wide_magnitude(left.low));
    return spanning(corners, wide_gcd(stride, left.stride * right.stride));
}

static struct progression fitting(const struct term *node, struct progression left,
                                  struct progression right)
{
    struct progression result = exactly(node, left, right);
    wide_signed least = type_least(node->width, node->value);
    wide_signed stride = (wide_signed)CLAMP(result.stride, 1, wide_mask(126));
    if (result.low < least && result.high >= least)
        result.low = least + (result.high - least) % stride;
    else if (result.low < least)
        result.low = result.high + 1;
    result.high = MIN(result.high, type_greatest(node->width, node->value));
    return result;
}

static struct progression quotient(const struct term *node, struct progression left,
                                   struct progression right)
{
    (void)node;
    if (right.high == 0)
        return (struct progression){0, 0, 0};
    wide_signed least = right.low ? right.low : 1;
    wide_signed corners[] = {left.low / least, left.low / right.high, left.high / least,
                             left.high / right.high};
    bool divides = !right.stride && left.stride % wide_magnitude(least) == 0;
    struct progression result =
        spanning(corners, divides ? left.stride / wide_magnitude(least) : 1);
    if (right.low == 0)
        result = (struct progression){MIN(result.low, 0), MAX(result.high, 0), 1};
    return result;
}

static struct progression remainder_of(const struct term *node, struct progression left,
                                       struct progression right)
{
    (void)node;
    wide_signed smallest = right.low < 0 ? -right.high : right.low;
    wide_signed largest = right.low < 0 ? -right.low : right.high;
    if (left.high < smallest && -left.low < smallest)
        return left;
    if (smallest == 0)
        return (struct progression){MIN(left.low, 0), MAX(left.high, 0), 1};
    if (!right.stride && left.low / smallest == left.high / smallest)
        return (struct progression){left.low % smallest, left.high % smallest, left.stride};
    wide_signed stride =
        (wide_signed)wide_gcd(wide_gcd(left.stride, right.stride), (wide_bits)smallest);
    wide_signed low = left.low < 0 ? MAX(left.low, 1 - largest) : 0;
    low = left.low - wide_floor_divide(left.low - low, stride) * stride;
    return (struct progression){low, left.low < 0 ? 0 : MIN(left.high, largest - 1),
                                (wide_bits)stride};
}

static struct progression shifted_right(const struct term *node, struct progression left,
                                        struct progression right)
{
    (void)node;
    int least = (int)MIN(right.low, RANGE_WIDEST);
    int most = (int)MIN(right.high, RANGE_WIDEST);
    wide_signed corners[] = {left.low >> least, left.low >> most, left.high >> least,
                             left.high >> most};
    bool divides = least == most && !(left.stride & wide_mask(least));
    return spanning(corners, divides ? left.stride >> least : 1);
}

/* The bits that are set in every value, and those that are set in some. */
static void known_bits(struct progression piece, uint64_t *surely, uint64_t *possibly)
{
    uint64_t differing = (uint64_t)(piece.low ^ piece.high);
    uint64_t stride = (uint64_t)piece.stride;
    uint64_t open =
        differing ? (UINT64_MAX >> __builtin_clzll(differing)) & -(stride & -stride) : 0;
    *surely = (uint64_t)piece.low & ~open;
    *possibly = (uint64_t)piece.low | open;
}

static struct progression bitwise(const struct term *node, struct progression left,
                                  struct progression right)
{
    uint64_t surely[2];
    uint64_t possibly[2];
    known_bits(left, &surely[0], &possibly[0]);
    known_bits(right, &surely[1], &possibly[1]);
    uint64_t open = (surely[0] ^ possibly[0]) | (surely[1] ^ possibly[1]);
    uint64_t low = (surely[0] ^ surely[1]) & ~open;
    uint64_t high = low | open;
    wide_signed limit = left.high + right.high;
    if (node->op == TERM_AND) {
        low = surely[0] & surely[1];
        high = possibly[0] & possibly[1];
        limit = MIN(left.high, right.high);
    } else if (node->op == TERM_OR) {
        low = surely[0] | surely[1];
        high = possibly[0] | possibly[1];
    }
    open = low ^ high;
    return (struct progression){low, MIN(high, limit), open & -open};
}

static struct progression joined(const struct term *node, struct progression high,
                                 struct progression low)
{
    int seam = (int)node->value;
    return (struct progression){(high.low << seam) + low.low, (high.high << seam) + low.high,
                                wide_gcd(high.stride << seam, low.stride)};
}

static struct range by_pieces(piece_operator *apply, const struct term *node,
                              const struct range *left, bool left_signed, const struct range *right,
                              bool right_signed)
{
    struct progression lefts[2];
    struct progression rights[2];
    uint32_t left_count = range_read(left, left_signed, lefts);
    uint32_t right_count = range_read(right, right_signed, rights);
    struct range result = range_empty(node->width);
    for (uint32_t first = 0; first < left_count; first++)
        for (uint32_t second = 0; second < right_count; second++)
            range_include(&result, apply(node, lefts[first], rights[second]));
    return result;
}

struct range range_wrapping(enum term_operator op, const struct range *left,
                            const struct range *right)
{
    struct term node = {.op = op, .width = left->width};
    return by_pieces(exactly, &node, left, true, right, true);
}

enum term_operator fits_operation(const struct term *node)
{
    return node->op - TERM_ADD_FITS + TERM_ADD;
}

struct range range_fitting(const struct term *node, const struct range operands[2])
{
    struct term tested = {
        .op = fits_operation(node), .width = operands[0].width, .value = node->value};
    return by_pieces(fitting, &tested, &operands[0], node->value, &operands[1], node->value);
}

bool range_may_overflow(enum term_operator op, bool is_signed, const struct range operands[2])
{
    struct progression result =
        exactly(&(struct term){.op = op}, range_hull(&operands[0], is_signed),
                range_hull(&operands[1], is_signed));
    return result.low < type_least(operands[0].width, is_signed) ||
           result.high > type_greatest(operands[0].width, is_signed);
}

struct range range_resize(const struct range *range, uint32_t width, bool is_signed)
{
    struct progression pieces[2];
    struct range result = range_empty(width);
    for (uint32_t index = range_read(range, is_signed, pieces); index-- > 0;)
        range_include(&result, pieces[index]);
    return result;
}

struct range range_extract(const struct range *range, uint32_t low, uint32_t width)
{
    struct range count = range_constant(8, low);
    return by_pieces(shifted_right, &(struct term){.width = width}, range, false, &count, false);
}

static struct range shifted_left(const struct range operands[2])
{
    uint32_t width = operands[0].width;
    struct progression count = range_hull(&operands[1], false);
    struct range factor = count.high >= width ? range_constant(width, 0) : range_empty(width);
    if (count.low < width) {
        wide_signed least = (wide_signed)1 << count.low;
        wide_signed most = (wide_signed)1 << MIN(count.high, width - 1);
        range_include(&factor, (struct progression){least, most, (wide_bits)least});
    }
    return range_wrapping(TERM_MULTIPLY, &operands[0], &factor);
}

static struct range compared(const struct term *node, const struct range operands[2])
{
    if (node->op == TERM_EQUAL) {
        struct range common = range_meet(&operands[0], &operands[1]);
        return range_truth(true, !range_is_empty(&common));
    }
    if (node->op == TERM_LESS) {
        struct progression left = range_hull(&operands[0], node->value);
        struct progression right = range_hull(&operands[1], node->value);
        return range_truth(left.high >= right.low, left.low < right.high);
    }
    if (!range_may_overflow(fits_operation(node), node->value, operands))
        return range_truth(false, true);
    struct range results = range_fitting(node, operands);
    return range_truth(true, !range_is_empty(&results));
}

static bool folds(const struct terms *terms, const struct term *node,
                  const struct range operands[2], struct range *result)
{
    uint64_t left;
    uint64_t right = 0;
    if (!range_is_constant(&operands[0], &left) ||
        (node->operands[1] && !range_is_constant(&operands[1], &right)))
        return false;
    *result = range_constant(node->width, term_fold(terms, node, (wide_bits[3]){left, right}));
    return true;
}

struct range range_forward(const struct terms *terms, const struct term *node,
                           const struct range operands[2])
{
    const struct range *left = &operands[0];
    const struct range *right = &operands[1];
    struct range result;
    if (node->op >= TERM_FLOAT_ADD)
        return float_forward(terms, node, operands);
    if (folds(terms, node, operands, &result))
        return result;
    switch (node->op) {
    case TERM_NOT:
        result = range_constant(node->width, wide_mask(node->width));
        return range_wrapping(TERM_SUBTRACT, &result, left);
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
        return by_pieces(bitwise, node, left, false, right, false);
    case TERM_ADD:
    case TERM_SUBTRACT:
    case TERM_MULTIPLY:
        return range_wrapping(node->op, left, right);
    case TERM_DIVIDE:
        return by_pieces(quotient, node, left, node->value, right, node->value);
    case TERM_REMAINDER:
        return by_pieces(remainder_of, node, left, node->value, right, node->value);
    case TERM_SHIFT_LEFT:
        return shifted_left(operands);
    case TERM_SHIFT_RIGHT:
        return by_pieces(shifted_right, node, left, node->value, right, false);
    case TERM_EXTEND:
        return range_resize(left, node->width, node->value);
    case TERM_EXTRACT:
        return range_extract(left, (uint32_t)node->value, node->width);
    case TERM_CONCAT:
        return by_pieces(joined, &(struct term){.width = node->width, .value = right->width}, left,
                         false, right, false);
    default:
        return compared(node, operands);
    }
}
