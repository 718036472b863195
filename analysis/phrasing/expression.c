#include "analysis/phrasing/expression.h"

#include <inttypes.h>

#include "analysis/phrasing/names.h"

enum {
    MOST_PHRASES = 120
};

enum binding {
    BINDS_AS_OR,
    BINDS_AS_AND,
    BINDS_AS_BITS,
    BINDS_AS_RELATION,
    BINDS_AS_SUM,
    BINDS_AS_PRODUCT,
    BINDS_AS_OPERAND
};

/* An expression, its type after promotion, and bounds on its value. `text` is NULL for a failure.
 */
struct phrase {
    const char *text;
    enum binding binding;
    bool is_long, is_unsigned;
    wide_signed low, high;
};

struct speaker {
    const struct model *model;
    struct terms *terms;
    node_id loop;
    GPtrArray *texts;
};

static const struct phrase failure;

static G_GNUC_PRINTF(2, 3) const char *say(struct speaker *speaker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(speaker->texts, text);
    return text;
}

static const char *bound_by(struct speaker *speaker, struct phrase phrase, enum binding binding)
{
    return phrase.binding < binding ? say(speaker, "(%s)", phrase.text) : phrase.text;
}

static struct phrase any_of(const char *text, uint32_t width, bool is_signed)
{
    wide_signed count = (wide_signed)1 << MIN(width, 126);
    return (struct phrase){text,
                           BINDS_AS_OPERAND,
                           width > 32,
                           !is_signed && width >= 32,
                           is_signed ? -count / 2 : 0,
                           is_signed ? count / 2 - 1 : count - 1};
}

static bool fits(struct phrase phrase, uint32_t width, bool is_signed)
{
    struct phrase range = any_of(NULL, width, is_signed);
    return phrase.low >= range.low && phrase.high <= range.high;
}

static struct phrase cast(struct speaker *speaker, struct phrase phrase, uint32_t width,
                          bool is_signed)
{
    const char *type = width == 8    ? "char"
                       : width == 16 ? "short"
                       : width == 32 ? "int"
                                     : "long long";
    const char *sign = !is_signed ? "unsigned " : width == 8 ? "signed " : "";
    if (!phrase.text || width < 8 || width > 64 || width & (width - 1))
        return failure;
    struct phrase result =
        any_of(say(speaker, "(%s%s)%s", sign, type, bound_by(speaker, phrase, BINDS_AS_OPERAND)),
               width, is_signed);
    if (fits(phrase, width, is_signed)) {
        result.low = phrase.low;
        result.high = phrase.high;
    }
    return result;
}

static struct phrase literal(struct speaker *speaker, wide_signed value)
{
    struct phrase phrase = {.binding = BINDS_AS_OPERAND, .low = value, .high = value};
    phrase.is_long = value > INT32_MAX || value <= INT32_MIN;
    phrase.is_unsigned = value > INT64_MAX;
    if (value > UINT64_MAX || value <= INT64_MIN)
        return failure;
    phrase.text = phrase.is_unsigned
                      ? say(speaker, "%" PRIu64 "ULL", (uint64_t)value)
                      : say(speaker, "%" PRId64 "%s", (int64_t)value, phrase.is_long ? "LL" : "");
    return phrase;
}

static struct phrase join(struct speaker *speaker, struct phrase left, const char *symbol,
                          struct phrase right, enum binding binding)
{
    if (!left.text || !right.text)
        return failure;
    enum binding inner = binding == BINDS_AS_BITS ? BINDS_AS_OPERAND : binding;
    const char *text = say(
        speaker, "%s %s %s", bound_by(speaker, left, inner + (binding == BINDS_AS_RELATION)),
        symbol, bound_by(speaker, right, MIN(inner + (binding > BINDS_AS_AND), BINDS_AS_OPERAND)));
    bool is_unsigned = (left.is_unsigned && left.is_long >= right.is_long) ||
                       (right.is_unsigned && right.is_long >= left.is_long);
    return (struct phrase){text, binding, left.is_long || right.is_long, is_unsigned, 0, 1};
}

static struct phrase congruent(struct speaker *speaker, term_id term);
static struct phrase truth(struct speaker *speaker, term_id term, bool is_negated);

/* The term's value, read as signed or as unsigned. */
static struct phrase exact(struct speaker *speaker, term_id term, bool is_signed)
{
    struct term node = term_get(speaker->terms, term);
    if (node.op == TERM_CONSTANT && (is_signed || node.width < 128))
        return literal(speaker, is_signed ? wide_sign_extend(node.value, node.width)
                                          : (wide_signed)node.value);
    struct phrase phrase = congruent(speaker, term);
    if (!phrase.text || fits(phrase, node.width, is_signed))
        return phrase;
    if (is_signed || node.width >= 8)
        return cast(speaker, phrase, node.width, is_signed);
    phrase = join(speaker, phrase, "&", literal(speaker, (wide_signed)wide_mask(node.width)),
                  BINDS_AS_BITS);
    phrase.high = (wide_signed)wide_mask(node.width);
    return phrase;
}

/* Keeps C from converting a negative operand to unsigned. */
static struct phrase join_exactly(struct speaker *speaker, struct phrase left, const char *symbol,
                                  struct phrase right, enum binding binding)
{
    struct phrase result = join(speaker, left, symbol, right, binding);
    if (!result.is_unsigned || (left.low >= 0 && right.low >= 0))
        return result;
    if (result.is_long)
        return failure;
    return join(speaker, cast(speaker, left, 64, true), symbol, right, binding);
}

static void bound_result(struct phrase *result, enum term_operator op, struct phrase left,
                         struct phrase right)
{
    wide_signed corners[] = {left.low, left.low, left.high, left.high};
    for (int index = 0; index < 4; index++) {
        wide_signed other = index % 2 ? right.high : right.low;
        if (op != TERM_MULTIPLY)
            corners[index] += op == TERM_ADD ? other : -other;
        else if (__builtin_mul_overflow(corners[index], other, &corners[index]))
            corners[index] = (wide_signed)1 << 126;
    }
    result->low = MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3]));
    result->high = MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]));
}

/* Computes in the first type in which the result either fits or wraps as the term does. */
static struct phrase ring_operation(struct speaker *speaker, enum term_operator op, uint32_t width,
                                    struct phrase left, struct phrase right)
{
    if (op == TERM_ADD && right.low == right.high && right.low < 0)
        return ring_operation(speaker, TERM_SUBTRACT, width, left, literal(speaker, -right.low));
    const char *symbol = op == TERM_ADD ? "+" : op == TERM_SUBTRACT ? "-" : "*";
    struct phrase result =
        join(speaker, left, symbol, right, op == TERM_MULTIPLY ? BINDS_AS_PRODUCT : BINDS_AS_SUM);
    bound_result(&result, op, left, right);
    uint32_t bits = result.is_long ? 64 : 32;
    if (!result.text || fits(result, bits, !result.is_unsigned))
        return result;
    if (result.is_unsigned && width <= bits) {
        result.low = 0;
        result.high = (wide_signed)wide_mask(bits);
        return result;
    }
    if (result.is_long && (result.is_unsigned || width > 64))
        return failure;
    return ring_operation(speaker, op, width, cast(speaker, left, 64, !result.is_long), right);
}

static struct phrase division(struct speaker *speaker, struct term node)
{
    struct phrase left = exact(speaker, node.operands[0], node.value);
    struct phrase right = exact(speaker, node.operands[1], node.value);
    if (right.low <= 0)
        return failure;
    bool is_quotient = node.op == TERM_DIVIDE;
    struct phrase result =
        join_exactly(speaker, left, is_quotient ? "/" : "%", right, BINDS_AS_PRODUCT);
    result.low = is_quotient ? MIN(left.low, 0) : left.low < 0 ? -right.high : 0;
    result.high = is_quotient ? MAX(left.high, 0) : right.high;
    return result;
}

static struct phrase bitwise(struct speaker *speaker, struct term node)
{
    const char *symbol = node.op == TERM_AND ? "&" : node.op == TERM_OR ? "|" : "^";
    struct phrase result = join(speaker, exact(speaker, node.operands[0], false), symbol,
                                exact(speaker, node.operands[1], false), BINDS_AS_BITS);
    result.high = (wide_signed)wide_mask(MIN(node.width, 64));
    return result;
}

static struct phrase variable(struct speaker *speaker, term_id term)
{
    struct lvalue name = name_at_loop(speaker->model, speaker->loop, term);
    if (!name.text)
        return failure;
    g_ptr_array_add(speaker->texts, name.text);
    return name.type->bits > 64 ? failure
                                : any_of(name.text, name.type->bits, name.type->is_signed);
}

static struct phrase extraction(struct speaker *speaker, struct term node)
{
    if (!node.value)
        return congruent(speaker, node.operands[0]);
    struct phrase whole = exact(speaker, node.operands[0], false);
    if (node.value >= (whole.is_long ? 64 : 32))
        return failure;
    struct phrase result =
        join(speaker, whole, ">>", literal(speaker, (wide_signed)node.value), BINDS_AS_BITS);
    result.high = whole.high >> node.value;
    return result;
}

static struct phrase concatenation(struct speaker *speaker, struct term node)
{
    uint32_t low_width = term_width(speaker->terms, node.operands[1]);
    struct phrase high =
        ring_operation(speaker, TERM_MULTIPLY, node.width, congruent(speaker, node.operands[0]),
                       literal(speaker, (wide_signed)1 << MIN(low_width, 126)));
    struct phrase low = exact(speaker, node.operands[1], false);
    return low.text && !low.high ? high : ring_operation(speaker, TERM_ADD, node.width, high, low);
}

/* A value that equals the term modulo 2 to its width. */
static struct phrase congruent(struct speaker *speaker, term_id term)
{
    struct term node = term_get(speaker->terms, term);
    if (speaker->texts->len > MOST_PHRASES)
        return failure;
    if (node.width == 1 && node.op != TERM_VARIABLE && node.op != TERM_EXTRACT)
        return truth(speaker, term, false);
    switch (node.op) {
    case TERM_CONSTANT:
        return exact(speaker, term, true);
    case TERM_VARIABLE:
        return variable(speaker, term);
    case TERM_ADD:
    case TERM_SUBTRACT:
    case TERM_MULTIPLY:
        return ring_operation(speaker, node.op, node.width, congruent(speaker, node.operands[0]),
                              congruent(speaker, node.operands[1]));
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return division(speaker, node);
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
        return bitwise(speaker, node);
    case TERM_EXTEND:
        return exact(speaker, node.operands[0], node.value);
    case TERM_EXTRACT:
        return extraction(speaker, node);
    case TERM_CONCAT:
        return concatenation(speaker, node);
    default:
        return failure;
    }
}

static struct phrase relation(struct speaker *speaker, struct term node, bool is_negated)
{
    bool is_signed = node.value;
    if (node.op == TERM_EQUAL)
        is_signed = congruent(speaker, node.operands[0]).low < 0 && node.width >= 8;
    struct phrase left = exact(speaker, node.operands[0], is_signed);
    struct phrase right = exact(speaker, node.operands[1], is_signed);
    if (node.op == TERM_EQUAL)
        return join_exactly(speaker, left, is_negated ? "!=" : "==", right, BINDS_AS_RELATION);
    if (left.low == left.high)
        return join_exactly(speaker, right, is_negated ? "<=" : ">", left, BINDS_AS_RELATION);
    return join_exactly(speaker, left, is_negated ? ">=" : "<", right, BINDS_AS_RELATION);
}

static struct phrase connect(struct speaker *speaker, struct term node, bool is_negated)
{
    if (node.op == TERM_XOR)
        return join(speaker, truth(speaker, node.operands[0], false),
                    is_negated ? "==" : "!=", truth(speaker, node.operands[1], false),
                    BINDS_AS_RELATION);
    bool is_both = (node.op == TERM_AND) != is_negated;
    return join(speaker, truth(speaker, node.operands[0], is_negated), is_both ? "&&" : "||",
                truth(speaker, node.operands[1], is_negated), is_both ? BINDS_AS_AND : BINDS_AS_OR);
}

static struct phrase truth(struct speaker *speaker, term_id term, bool is_negated)
{
    struct term node = term_get(speaker->terms, term);
    struct phrase phrase = failure;
    if (speaker->texts->len > MOST_PHRASES)
        return failure;
    if (node.op == TERM_NOT)
        return truth(speaker, node.operands[0], !is_negated);
    if (node.op == TERM_CONSTANT)
        return literal(speaker, (term == TERM_TRUE) != is_negated);
    if (node.op == TERM_AND || node.op == TERM_OR || node.op == TERM_XOR)
        phrase = connect(speaker, node, is_negated);
    else if (node.op == TERM_EQUAL || node.op == TERM_LESS)
        phrase = relation(speaker, node, is_negated);
    else if (node.op == TERM_VARIABLE || node.op == TERM_EXTRACT)
        phrase = join(speaker, exact(speaker, term, false),
                      is_negated ? "==" : "!=", literal(speaker, 0), BINDS_AS_RELATION);
    return (struct phrase){phrase.text, phrase.binding, .high = 1};
}

char *expression_at_loop(const struct model *model, node_id loop, term_id fact)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    struct speaker speaker = {model, model->terms, loop, texts};
    struct phrase phrase = truth(&speaker, fact, false);
    return phrase.text ? g_strdup(bound_by(&speaker, phrase, BINDS_AS_AND)) : NULL;
}
