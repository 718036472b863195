#include "analysis/smt/horn_lemma.h"

enum {
    MOST_SUMMANDS = 24,
    FACTOR_BITS = 56
};

struct reader {
    Z3_context context;
    struct terms *terms;
    const GArray *parameters;
};

struct summand {
    term_id term;
    bool is_signed;
    wide_signed factor;
};

/* A sum of integers, which never wraps. */
struct sum {
    struct summand summands[MOST_SUMMANDS];
    uint32_t count;
    wide_signed constant;
};

static term_id read_truth(const struct reader *reader, Z3_ast formula);
static bool read_sum(const struct reader *reader, Z3_ast number, wide_signed factor,
                     struct sum *sum);

static uint32_t bits_of(wide_signed value)
{
    uint32_t bits = 0;
    for (wide_bits rest = value < 0 ? -(wide_bits)value : (wide_bits)value; rest; rest >>= 1)
        bits++;
    return bits;
}

static Z3_decl_kind kind_of(Z3_context context, Z3_ast formula)
{
    if (Z3_get_ast_kind(context, formula) != Z3_APP_AST)
        return Z3_OP_UNINTERPRETED;
    return Z3_get_decl_kind(context, Z3_get_app_decl(context, Z3_to_app(context, formula)));
}

static unsigned arity(Z3_context context, Z3_ast formula)
{
    return Z3_get_app_num_args(context, Z3_to_app(context, formula));
}

static Z3_ast operand(Z3_context context, Z3_ast formula, unsigned index)
{
    return Z3_get_app_arg(context, Z3_to_app(context, formula), index);
}

static term_id read_parameter(const struct reader *reader, Z3_ast variable)
{
    unsigned index = Z3_get_index_value(reader->context, variable);
    return index < reader->parameters->len ? term_array_at(reader->parameters, index) : NO_TERM;
}

static bool read_numeral(Z3_context context, Z3_ast number, wide_signed *value)
{
    if (Z3_get_ast_kind(context, number) != Z3_NUMERAL_AST)
        return false;
    const char *digits = Z3_get_numeral_string(context, number);
    *value = 0;
    for (const char *digit = digits + (*digits == '-'); *digit; digit++) {
        if (!g_ascii_isdigit(*digit) || bits_of(*value) > 100)
            return false;
        *value = *value * 10 + (*digits == '-' ? '0' - *digit : *digit - '0');
    }
    return true;
}

static bool add_summand(struct sum *sum, term_id term, bool is_signed, wide_signed factor)
{
    if (!term || sum->count == MOST_SUMMANDS)
        return false;
    sum->summands[sum->count++] = (struct summand){term, is_signed, factor};
    return true;
}

/* A width in which no part of the sum wraps, or 0. */
static uint32_t roomy_width(const struct terms *terms, const struct sum *sum)
{
    uint32_t bits = bits_of(sum->constant);
    for (uint32_t index = 0; index < sum->count; index++) {
        const struct summand *summand = &sum->summands[index];
        bits = MAX(bits, term_width(terms, summand->term) + bits_of(summand->factor));
    }
    bits += bits_of(sum->count) + 1;
    return bits <= 32 ? 32 : bits <= 64 ? 64 : bits <= 128 ? 128 : 0;
}

/* The summands whose factor has this sign, without that sign. */
static term_id side_of(struct terms *terms, const struct sum *sum, int sign, uint32_t width)
{
    term_id total = term_constant(terms, width, 0);
    for (uint32_t index = 0; index < sum->count; index++) {
        const struct summand *summand = &sum->summands[index];
        if (summand->factor * sign <= 0)
            continue;
        term_id wide = term_resize(terms, summand->term, width, summand->is_signed);
        term_id factor = term_constant(terms, width, (wide_bits)(summand->factor * sign));
        total = term_add(terms, total, term_multiply(terms, wide, factor));
    }
    return total;
}

static term_id read_number(const struct reader *reader, Z3_ast number)
{
    struct terms *terms = reader->terms;
    struct sum sum = {0};
    uint32_t width = read_sum(reader, number, 1, &sum) ? roomy_width(terms, &sum) : 0;
    if (!width)
        return NO_TERM;
    term_id positive = side_of(terms, &sum, 1, width);
    term_id total = term_subtract(terms, positive, side_of(terms, &sum, -1, width));
    return term_add_constant(terms, total, (wide_bits)sum.constant);
}

/* Z3 rounds down, so that a remainder is never negative. */
static bool read_division(const struct reader *reader, Z3_ast number, wide_signed factor,
                          struct sum *sum)
{
    struct terms *terms = reader->terms;
    bool divides = kind_of(reader->context, number) == Z3_OP_IDIV;
    term_id left = read_number(reader, operand(reader->context, number, 0));
    wide_signed divisor;
    if (!left || !read_numeral(reader->context, operand(reader->context, number, 1), &divisor) ||
        divisor < 2 || bits_of(divisor) >= term_width(terms, left))
        return false;
    uint32_t width = term_width(terms, left);
    if (!(divisor & (divisor - 1))) {
        uint32_t low = bits_of(divisor) - 1;
        term_id part = term_extract(terms, left, divides ? low : 0, divides ? width - low : low);
        return add_summand(sum, part, divides, factor);
    }
    term_id right = term_constant(terms, width, (wide_bits)divisor);
    term_id rest = term_remainder(terms, left, right, true);
    term_id rounded_up = term_less(terms, rest, term_constant(terms, width, 0), true);
    term_id result = divides ? term_divide(terms, left, right, true) : rest;
    term_id corrected = term_add_constant(terms, result, (wide_bits)(divides ? -1 : divisor));
    return add_summand(sum, term_if(terms, rounded_up, corrected, result), true, factor);
}

static term_id read_choice(const struct reader *reader, Z3_ast number)
{
    struct terms *terms = reader->terms;
    term_id condition = read_truth(reader, operand(reader->context, number, 0));
    term_id then = read_number(reader, operand(reader->context, number, 1));
    term_id otherwise = read_number(reader, operand(reader->context, number, 2));
    if (!condition || !then || !otherwise)
        return NO_TERM;
    uint32_t width = MAX(term_width(terms, then), term_width(terms, otherwise));
    then = term_resize(terms, then, width, true);
    return term_if(terms, condition, then, term_resize(terms, otherwise, width, true));
}

static bool read_product(const struct reader *reader, Z3_ast number, wide_signed factor,
                         struct sum *sum)
{
    Z3_context context = reader->context;
    wide_signed value;
    for (unsigned index = 0; index < 2 && arity(context, number) == 2; index++)
        if (read_numeral(context, operand(context, number, index), &value))
            return bits_of(value) + bits_of(factor) <= FACTOR_BITS &&
                   read_sum(reader, operand(context, number, 1 - index), factor * value, sum);
    return false;
}

/* Adds `factor` times the number to the sum. */
static bool read_sum(const struct reader *reader, Z3_ast number, wide_signed factor,
                     struct sum *sum)
{
    Z3_context context = reader->context;
    wide_signed value;
    if (read_numeral(context, number, &value))
        return !__builtin_mul_overflow(value, factor, &value) && bits_of(value) < 120 &&
               !__builtin_add_overflow(sum->constant, value, &sum->constant);
    if (Z3_get_ast_kind(context, number) == Z3_VAR_AST) {
        term_id variable = read_parameter(reader, number);
        return add_summand(sum, variable, term_prefers_signed(reader->terms, variable), factor);
    }
    Z3_decl_kind kind = kind_of(context, number);
    switch (kind) {
    case Z3_OP_ADD:
    case Z3_OP_SUB:
        for (unsigned index = 0; index < arity(context, number); index++)
            if (!read_sum(reader, operand(context, number, index),
                          kind == Z3_OP_SUB && index ? -factor : factor, sum))
                return false;
        return true;
    case Z3_OP_UMINUS:
        return read_sum(reader, operand(context, number, 0), -factor, sum);
    case Z3_OP_MUL:
        return read_product(reader, number, factor, sum);
    case Z3_OP_MOD:
    case Z3_OP_IDIV:
        return read_division(reader, number, factor, sum);
    case Z3_OP_ITE:
        return add_summand(sum, read_choice(reader, number), true, factor);
    default:
        return false;
    }
}

/* left - right + constant is 0, or at most 0. The constant goes where it reads best, which also
   lets a comparison of plain variables shrink back to their own width. */
static term_id compare_with_zero(struct terms *terms, const struct sum *sum, bool is_equality)
{
    uint32_t width = roomy_width(terms, sum);
    if (!width)
        return NO_TERM;
    term_id left = side_of(terms, sum, 1, width);
    term_id right = side_of(terms, sum, -1, width);
    if (!is_equality && sum->constant == 1)
        return term_less(terms, left, right, true);
    if (term_is_constant(terms, left) || (sum->constant > 0 && !term_is_constant(terms, right)))
        left = term_add_constant(terms, left, (wide_bits)sum->constant);
    else
        right = term_add_constant(terms, right, -(wide_bits)sum->constant);
    return is_equality ? term_equal(terms, left, right) : term_less_equal(terms, left, right, true);
}

static term_id read_comparison(const struct reader *reader, Z3_ast formula, Z3_decl_kind kind)
{
    int sign = kind == Z3_OP_GE || kind == Z3_OP_GT ? -1 : 1;
    struct sum sum = {.constant = kind == Z3_OP_LT || kind == Z3_OP_GT};
    if (!read_sum(reader, operand(reader->context, formula, 0), sign, &sum) ||
        !read_sum(reader, operand(reader->context, formula, 1), -sign, &sum))
        return NO_TERM;
    return compare_with_zero(reader->terms, &sum, kind == Z3_OP_EQ);
}

static term_id connect(struct terms *terms, Z3_decl_kind kind, term_id left, term_id right)
{
    switch (kind) {
    case Z3_OP_AND:
        return term_and(terms, left, right);
    case Z3_OP_OR:
        return term_or(terms, left, right);
    case Z3_OP_IMPLIES:
        return term_implies(terms, left, right);
    case Z3_OP_XOR:
        return term_xor(terms, left, right);
    default:
        return term_equal(terms, left, right);
    }
}

static term_id read_connective(const struct reader *reader, Z3_ast formula, Z3_decl_kind kind)
{
    term_id result = NO_TERM;
    for (unsigned index = 0; index < arity(reader->context, formula); index++) {
        term_id part = read_truth(reader, operand(reader->context, formula, index));
        if (!part)
            return NO_TERM;
        result = index ? connect(reader->terms, kind, result, part) : part;
    }
    return kind == Z3_OP_NOT ? term_not(reader->terms, result) : result;
}

static term_id read_truth(const struct reader *reader, Z3_ast formula)
{
    Z3_context context = reader->context;
    if (Z3_get_ast_kind(context, formula) == Z3_VAR_AST)
        return read_parameter(reader, formula);
    Z3_decl_kind kind = kind_of(context, formula);
    switch (kind) {
    case Z3_OP_TRUE:
        return TERM_TRUE;
    case Z3_OP_FALSE:
        return TERM_FALSE;
    case Z3_OP_EQ:
        if (Z3_get_sort(context, operand(context, formula, 0)) == Z3_mk_bool_sort(context))
            return read_connective(reader, formula, kind);
        return read_comparison(reader, formula, kind);
    case Z3_OP_LE:
    case Z3_OP_LT:
    case Z3_OP_GE:
    case Z3_OP_GT:
        return read_comparison(reader, formula, kind);
    case Z3_OP_NOT:
    case Z3_OP_AND:
    case Z3_OP_OR:
    case Z3_OP_XOR:
    case Z3_OP_IFF:
    case Z3_OP_IMPLIES:
        return read_connective(reader, formula, kind);
    default:
        return NO_TERM;
    }
}

term_id lemma_to_term(Z3_context context, struct terms *terms, const GArray *parameters,
                      Z3_ast formula)
{
    struct reader reader = {context, terms, parameters};
    return read_truth(&reader, formula);
}
