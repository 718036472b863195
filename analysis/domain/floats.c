/* Floats as ranges of their bits. A number's rank orders it: its magnitude's bits with its sign,
   and one less when negative, so that -0 lies just below +0. Rounding is monotone, so within one
   sign of each operand the extremes of an operator lie at the corners. */
#include <math.h>

#include "analysis/domain/transfer.h"
#include "analysis/term/walk.h"

static uint64_t sign_bit(uint32_t width)
{
    return (uint64_t)1 << (width - 1);
}

static bool is_nan(uint64_t bits, uint32_t width)
{
    return (bits & ~sign_bit(width)) > float_infinity(width);
}

static int64_t rank(uint64_t bits, uint32_t width)
{
    return bits & sign_bit(width) ? -(int64_t)(bits & ~sign_bit(width)) - 1 : (int64_t)bits;
}

static double value_of(uint64_t bits, uint32_t width)
{
    union {
        uint32_t bits;
        float value;
    } narrow = {.bits = (uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {.bits = bits};
    return width == 32 ? narrow.value : wide.value;
}

/* The numbers with ranks from `low` to `high`. */
static struct range ranked(uint32_t width, int64_t low, int64_t high)
{
    wide_signed infinity = float_infinity(width);
    struct range result = range_between(width, MAX(low, 0), MIN(high, infinity));
    wide_signed sign = sign_bit(width);
    range_include(&result, (struct progression){sign + MAX(-(wide_signed)high - 1, 0),
                                                sign + MIN(-(wide_signed)low - 1, infinity), 1});
    return result;
}

static struct range all_nans(uint32_t width)
{
    wide_signed first = (wide_signed)float_infinity(width) + 1;
    wide_signed sign = sign_bit(width);
    struct range result = range_between(width, first, sign - 1);
    range_include(&result, (struct progression){sign + first, 2 * sign - 1, 1});
    return result;
}

static struct range numbers_of(const struct range *range)
{
    struct range numbers = ranked(range->width, INT64_MIN, INT64_MAX);
    return range_meet(range, &numbers);
}

static bool may_be_nan(const struct range *range)
{
    for (int sign = 0; sign < 2; sign++)
        if (!half_is_empty(&range->halves[sign]) && is_nan(range->halves[sign].high, range->width))
            return true;
    return false;
}

/* The least and the greatest rank of the numbers, where either zero stands for both. False when
   there are none. */
static bool extremes(const struct range *range, int64_t ranks[2])
{
    struct range numbers = numbers_of(range);
    const struct half *positive = &numbers.halves[0];
    const struct half *negative = &numbers.halves[1];
    ranks[0] = rank(half_is_empty(negative) ? positive->low : negative->high, range->width);
    ranks[1] = rank(half_is_empty(positive) ? negative->low : positive->high, range->width);
    ranks[0] -= ranks[0] == 0;
    ranks[1] += ranks[1] == -1;
    return !range_is_empty(&numbers);
}

static bool is_comparison(const struct term *node)
{
    return node->op >= TERM_FLOAT_EQUAL && node->op <= TERM_FLOAT_LESS_EQUAL;
}

/* The numbers that are below, or at most, some number up to this rank; and their mirror image. */
static struct range below(uint32_t width, int64_t limit, bool is_strict)
{
    return ranked(width, INT64_MIN, limit - (is_strict ? 1 + (limit == 0) : 0));
}

static struct range above(uint32_t width, int64_t limit, bool is_strict)
{
    return ranked(width, limit + (is_strict ? 1 + (limit == -1) : 0), INT64_MAX);
}

/* The numbers that give the comparison this outcome with some number on the other side. */
static struct range partners(const struct term *node, bool outcome, int side,
                             const struct range *other)
{
    uint32_t width = other->width;
    int64_t ranks[2];
    if (!extremes(other, ranks))
        return range_empty(width);
    if (node->op != TERM_FLOAT_EQUAL) {
        bool is_strict = (node->op == TERM_FLOAT_LESS) == outcome;
        return (side == 0) == outcome ? below(width, ranks[1], is_strict)
                                      : above(width, ranks[0], is_strict);
    }
    if (outcome)
        return ranked(width, ranks[0], ranks[1]);
    if (ranks[0] != ranks[1] && !(ranks[0] == -1 && ranks[1] == 0))
        return ranked(width, INT64_MIN, INT64_MAX);
    struct range lesser = below(width, ranks[1], true);
    struct range greater = above(width, ranks[0], true);
    return range_join(&lesser, &greater);
}

static struct range comparable(const struct term *node, bool outcome, int side,
                               const struct range operands[2])
{
    if (!outcome && may_be_nan(&operands[!side]))
        return operands[side];
    struct range allowed = partners(node, outcome, side, &operands[!side]);
    struct range result = range_meet(&operands[side], &allowed);
    if (outcome || !may_be_nan(&operands[side]))
        return result;
    struct range nans = all_nans(result.width);
    nans = range_meet(&operands[side], &nans);
    return range_join(&result, &nans);
}

static struct range compared(const struct term *node, const struct range operands[2])
{
    uint64_t left;
    uint64_t right;
    uint32_t width = operands[0].width;
    bool is_fixed =
        range_is_constant(&operands[0], &left) && range_is_constant(&operands[1], &right);
    bool is_same = (node->operands[0] == node->operands[1] && !may_be_nan(&operands[0])) ||
                   (is_fixed && value_of(left, width) == value_of(right, width));
    if (is_same)
        return range_constant(1, node->op != TERM_FLOAT_LESS);
    struct range failing = comparable(node, false, 0, operands);
    struct range passing = comparable(node, true, 0, operands);
    return range_truth(!range_is_empty(&failing), !range_is_empty(&passing));
}

static struct range truncated(const struct term *node, const struct range *operand)
{
    struct progression pieces[2];
    struct range result = range_empty(node->width);
    double limit = ldexp(1, node->width - (int)node->value);
    for (uint32_t index = range_read(operand, false, pieces); index-- > 0;) {
        double near = trunc(value_of((uint64_t)pieces[index].low, operand->width));
        double far = trunc(value_of((uint64_t)pieces[index].high, operand->width));
        if (!(far < limit && far >= (node->value ? -limit : 0)))
            return range_full(node->width);
        range_include(&result, (struct progression){(wide_signed)MIN(near, far),
                                                    (wide_signed)MAX(near, far), 1});
    }
    return result;
}

/* An invalid operation needs a zero, an infinity or a sign, so it shows at a corner too. */
static struct range between_corners(const struct terms *terms, const struct term *node,
                                    struct progression left, struct progression right)
{
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    wide_bits mask = wide_mask(term_width(terms, node->operands[0]));
    for (int corner = 0; corner < 4; corner++) {
        wide_bits values[3] = {(wide_bits)(corner / 2 ? left.high : left.low) & mask,
                               (wide_bits)(corner % 2 ? right.high : right.low)};
        uint64_t bits = (uint64_t)term_fold(terms, node, values);
        if (is_nan(bits, node->width))
            return range_full(node->width);
        low = MIN(low, rank(bits, node->width));
        high = MAX(high, rank(bits, node->width));
    }
    return ranked(node->width, low, high);
}

struct range float_forward(const struct terms *terms, const struct term *node,
                           const struct range operands[2])
{
    if (is_comparison(node))
        return compared(node, operands);
    if (node->op == TERM_FLOAT_TO_INTEGER)
        return truncated(node, &operands[0]);
    bool from_integer = node->op == TERM_FLOAT_FROM_INTEGER;
    struct progression pieces[2][2] = {0};
    uint32_t counts[2] = {0, 1};
    struct range result = range_empty(node->width);
    for (int side = 0; side < 2 && node->operands[side]; side++) {
        struct range numbers = from_integer ? operands[side] : numbers_of(&operands[side]);
        counts[side] = range_read(&numbers, from_integer && node->value, pieces[side]);
        if (!from_integer && may_be_nan(&operands[side]))
            result = all_nans(node->width);
    }
    bool is_square = node->operands[0] == node->operands[1];
    for (uint32_t left = 0; left < counts[0]; left++)
        for (uint32_t right = 0; right < counts[1]; right++) {
            if (is_square && left != right)
                continue;
            struct range part = between_corners(terms, node, pieces[0][left], pieces[1][right]);
            result = range_join(&result, &part);
        }
    return result;
}

/* The bits of the first binary32 magnitude that is at least this one, or else of the last that is
   at most this one. */
static wide_signed narrowed(double magnitude, bool upward)
{
    union {
        float value;
        uint32_t bits;
    } nearest = {.value = (float)magnitude};
    return (wide_signed)nearest.bits +
           (upward ? nearest.value < magnitude : -(nearest.value > magnitude));
}

static void unwiden(const struct range *result, struct range *operand)
{
    struct range numbers = numbers_of(result);
    struct range allowed = may_be_nan(result) ? all_nans(32) : range_empty(32);
    for (int sign = 0; sign < 2; sign++) {
        const struct half *half = &numbers.halves[sign];
        wide_signed base = sign ? sign_bit(32) : 0;
        if (!half_is_empty(half))
            range_include(&allowed, (struct progression){
                                        base + narrowed(fabs(value_of(half->low, 64)), true),
                                        base + narrowed(fabs(value_of(half->high, 64)), false), 1});
    }
    *operand = range_meet(operand, &allowed);
}

void float_backward(const struct term *node, const struct range *result, struct range operands[2])
{
    uint64_t outcome;
    if (node->op == TERM_FLOAT_RESIZE && node->width > operands[0].width)
        unwiden(result, &operands[0]);
    if (!is_comparison(node) || !range_is_constant(result, &outcome))
        return;
    for (int side = 0; side < 2; side++)
        operands[side] = comparable(node, outcome, side, operands);
    if (node->operands[0] == node->operands[1] && !outcome && node->op != TERM_FLOAT_LESS) {
        struct range nans = all_nans(operands[0].width);
        operands[0] = operands[1] = range_meet(&operands[0], &nans);
    }
}
