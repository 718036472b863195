#include "analysis/lpi/lineariser.h"

#include "analysis/domain/range.h"
#include "analysis/term/walk.h"

enum {
    /* Larger numbers are left out, so that no sum of products can overflow. */
    VALUE_BITS = 80,
    COEFFICIENT_BITS = 40
};

struct lineariser {
    struct terms *terms;
    struct solver *solver;
    struct polyhedron *polyhedron;
    struct term_map explained;
    struct term_map readings[2]; /* a position in `forms`, plus 1 */
    GArray *forms;
};

struct lineariser *lineariser_new(struct terms *terms, struct solver *solver)
{
    struct lineariser *lineariser = g_new0(struct lineariser, 1);
    lineariser->terms = terms;
    lineariser->solver = solver;
    lineariser->forms = g_array_new(FALSE, FALSE, sizeof(struct form));
    return lineariser;
}

void lineariser_free(struct lineariser *lineariser)
{
    term_map_release(&lineariser->explained);
    term_map_release(&lineariser->readings[0]);
    term_map_release(&lineariser->readings[1]);
    g_array_unref(lineariser->forms);
    g_free(lineariser);
}

void lineariser_begin(struct lineariser *lineariser, struct polyhedron *polyhedron)
{
    lineariser->polyhedron = polyhedron;
    term_map_clear(&lineariser->explained);
    term_map_clear(&lineariser->readings[0]);
    term_map_clear(&lineariser->readings[1]);
    g_array_set_size(lineariser->forms, 0);
}

static bool is_small(wide_signed value, int bits)
{
    return wide_magnitude(value) >> bits == 0;
}

/* False when the value is too large to work with. */
static bool model_value(struct lineariser *lineariser, term_id term, bool is_signed,
                        wide_signed *value)
{
    wide_bits bits = solver_value(lineariser->solver, term);
    *value = is_signed ? wide_sign_extend(bits, term_width(lineariser->terms, term))
                       : (wide_signed)(bits & wide_mask(127));
    return is_small(*value, VALUE_BITS) && (is_signed || bits >> 127 == 0);
}

static wide_signed form_value(const struct lineariser *lineariser, const struct form *form)
{
    wide_signed value = form->constant;
    for (uint32_t index = 0; index < form->count; index++)
        value += form->sum[index].coefficient *
                 polyhedron_dimension(lineariser->polyhedron, form->sum[index].column)->value;
    return value;
}

/* Adds a multiple of another form. False when the result would be too large. */
static bool accumulate(struct form *form, const struct form *other, wide_signed factor)
{
    if (!is_small(factor, COEFFICIENT_BITS) || !is_small(other->constant, VALUE_BITS))
        return false;
    form->constant += factor * other->constant;
    for (uint32_t index = 0; index < other->count; index++) {
        uint32_t place = 0;
        while (place < form->count && form->sum[place].column != other->sum[index].column)
            place++;
        if (place == FORM_SIZE)
            return false;
        if (place == form->count)
            form->sum[form->count++] = (struct summand){other->sum[index].column, 0};
        wide_signed sum = form->sum[place].coefficient + factor * other->sum[index].coefficient;
        if (!is_small(sum, COEFFICIENT_BITS))
            return false;
        form->sum[place].coefficient = (int64_t)sum;
        if (!sum)
            form->sum[place] = form->sum[--form->count];
    }
    return is_small(form->constant, VALUE_BITS);
}

/* Whether the columns' own limits keep the sum within the constraint. */
static bool is_evident(const struct polyhedron *polyhedron, const struct form *form,
                       const struct constraint *constraint)
{
    wide_signed low = 0;
    wide_signed high = 0;
    for (uint32_t index = 0; index < form->count; index++) {
        const struct dimension *column = polyhedron_dimension(polyhedron, form->sum[index].column);
        int64_t factor = form->sum[index].coefficient;
        if (column->high >= UNLIMITED)
            return false;
        low += factor * (factor > 0 ? column->low : column->high);
        high += factor * (factor > 0 ? column->high : column->low);
    }
    return constraint->low <= low && high <= constraint->high;
}

/* Columns are integers, so the limits are rounded to multiples of the common factor. */
static void constrain(struct lineariser *lineariser, struct form form, wide_signed low,
                      wide_signed high, bool is_comparison)
{
    struct polyhedron *polyhedron = lineariser->polyhedron;
    wide_bits common = 0;
    for (uint32_t index = 0; index < form.count; index++)
        common = wide_gcd(common, wide_magnitude(form.sum[index].coefficient));
    if (!common)
        return;
    for (uint32_t index = 0; index < form.count; index++)
        form.sum[index].coefficient /= (int64_t)common;
    struct constraint constraint = {
        low <= -UNLIMITED ? low : -wide_floor_divide(form.constant - low, (wide_signed)common),
        high >= UNLIMITED ? high : wide_floor_divide(high - form.constant, (wide_signed)common),
        {polyhedron->summands->len, form.count},
        is_comparison};
    if (is_evident(polyhedron, &form, &constraint))
        return;
    g_array_append_vals(polyhedron->summands, form.sum, form.count);
    g_array_append_val(polyhedron->constraints, constraint);
}

/* low <= left - factor * right <= high */
static void relate(struct lineariser *lineariser, struct form left, wide_signed factor,
                   struct form right, wide_signed low, wide_signed high)
{
    if (accumulate(&left, &right, -factor))
        constrain(lineariser, left, low, high, true);
}

static struct dimension limits_of(uint32_t width, bool is_signed)
{
    if (width > RANGE_WIDEST)
        return (struct dimension){.low = is_signed ? -UNLIMITED : 0, .high = UNLIMITED};
    return (struct dimension){.low = type_least(width, is_signed),
                              .high = type_greatest(width, is_signed)};
}

static struct form new_column(struct lineariser *lineariser, struct dimension dimension)
{
    GArray *dimensions = lineariser->polyhedron->dimensions;
    g_array_append_val(dimensions, dimension);
    return (struct form){.count = 1, .sum = {{dimensions->len - 1, 1}}};
}

static struct form column_for(struct lineariser *lineariser, term_id term, bool is_signed)
{
    struct dimension dimension = limits_of(term_width(lineariser->terms, term), is_signed);
    dimension.term = term;
    if (!model_value(lineariser, term, is_signed, &dimension.value))
        dimension.value = 0;
    return new_column(lineariser, dimension);
}

static struct form preferred(struct lineariser *lineariser, term_id term)
{
    const struct terms *terms = lineariser->terms;
    return lineariser_form(lineariser, term,
                           term_is_constant(terms, term) || term_prefers_signed(terms, term));
}

/* Rounds down, or else towards zero. The divisor is positive. */
static struct form quotient(struct lineariser *lineariser, struct form dividend,
                            wide_signed divisor, bool truncates)
{
    if (divisor == 1)
        return dividend;
    wide_signed value = form_value(lineariser, &dividend);
    bool rounds_up = truncates && value < 0;
    struct dimension dimension = limits_of(128, true);
    dimension.value = rounds_up ? value / divisor : wide_floor_divide(value, divisor);
    if (!dividend.count)
        return (struct form){.constant = dimension.value};
    struct form result = new_column(lineariser, dimension);
    relate(lineariser, dividend, divisor, result, rounds_up ? 1 - divisor : 0,
           rounds_up ? 0 : divisor - 1);
    if (truncates)
        constrain(lineariser, result, rounds_up ? -UNLIMITED : 0, rounds_up ? 0 : UNLIMITED, false);
    return result;
}

static bool divide(struct lineariser *lineariser, const struct term *node, struct form *result)
{
    struct form dividend = lineariser_form(lineariser, node->operands[0], node->value);
    struct form divisor = lineariser_form(lineariser, node->operands[1], node->value);
    if (divisor.count || divisor.constant <= 0 || !is_small(divisor.constant, COEFFICIENT_BITS))
        return false;
    struct form whole = quotient(lineariser, dividend, divisor.constant, node->value);
    *result = node->op == TERM_DIVIDE ? whole : dividend;
    return node->op == TERM_DIVIDE || accumulate(result, &whole, -divisor.constant);
}

static bool combine(enum term_operator op, struct form left, struct form right, struct form *result)
{
    if (op != TERM_MULTIPLY) {
        *result = left;
        return accumulate(result, &right, op == TERM_ADD ? 1 : -1);
    }
    *result = (struct form){0};
    return right.count ? !left.count && accumulate(result, &right, left.constant)
                       : accumulate(result, &left, right.constant);
}

static bool extract(struct lineariser *lineariser, const struct term *node, bool is_signed,
                    struct form *result)
{
    if (node->value >= COEFFICIENT_BITS)
        return false;
    *result = quotient(lineariser, preferred(lineariser, node->operands[0]),
                       (wide_signed)1 << node->value, false);
    wide_signed least = type_least(MIN(node->width, RANGE_WIDEST), is_signed);
    if (node->width >= 8 || !result->count)
        return true;
    /* A few low bits wrap too often to treat each turn as a case. */
    struct form shifted = *result;
    shifted.constant -= least;
    struct form turns = quotient(lineariser, shifted, (wide_signed)1 << node->width, false);
    return accumulate(result, &turns, -((wide_signed)1 << node->width));
}

static term_id taken_branch(struct lineariser *lineariser, const struct term *node)
{
    lineariser_explain(lineariser, node->operands[0]);
    return node->operands[solver_value(lineariser->solver, node->operands[0]) ? 1 : 2];
}

/* A form that equals the term but for wrapping; false when there is none. */
static bool congruent_form(struct lineariser *lineariser, const struct term *node, bool is_signed,
                           struct form *result)
{
    struct form left;
    switch (node->op) {
    case TERM_NOT:
        return combine(TERM_SUBTRACT, (struct form){.constant = -1},
                       preferred(lineariser, node->operands[0]), result);
    case TERM_ADD:
    case TERM_SUBTRACT:
    case TERM_MULTIPLY:
        left = preferred(lineariser, node->operands[0]);
        return combine(node->op, left, preferred(lineariser, node->operands[1]), result);
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return divide(lineariser, node, result);
    case TERM_IF:
        *result = lineariser_form(lineariser, taken_branch(lineariser, node), is_signed);
        return true;
    case TERM_EXTEND:
        *result = lineariser_form(lineariser, node->operands[0], node->value);
        return true;
    case TERM_EXTRACT:
        return extract(lineariser, node, is_signed, result);
    case TERM_CONCAT:
        left = lineariser_form(lineariser, node->operands[0], false);
        *result = lineariser_form(lineariser, node->operands[1], false);
        return accumulate(result, &left,
                          (wide_signed)1 << MIN(term_width(lineariser->terms, node->operands[1]),
                                                COEFFICIENT_BITS));
    default:
        return false;
    }
}

/* What holds of an operator that is not linear, as long as its operands are not negative. */
static void enclose(struct lineariser *lineariser, const struct term *node, struct form result)
{
    bool divides = node->op == TERM_DIVIDE || node->op == TERM_REMAINDER;
    if (!divides && node->op != TERM_SHIFT_RIGHT && (node->op < TERM_AND || node->op > TERM_XOR))
        return;
    struct form left = preferred(lineariser, node->operands[0]);
    struct form right = preferred(lineariser, node->operands[1]);
    if (form_value(lineariser, &left) < 0 || form_value(lineariser, &right) < divides)
        return;
    constrain(lineariser, left, 0, UNLIMITED, false);
    constrain(lineariser, right, divides, UNLIMITED, false);
    constrain(lineariser, result, 0, UNLIMITED, false);
    if (node->op == TERM_AND || node->op == TERM_REMAINDER)
        relate(lineariser, result, 1, right, -UNLIMITED, -divides);
    if ((node->op != TERM_OR && node->op != TERM_XOR) || accumulate(&left, &right, 1))
        relate(lineariser, result, 1, left, -UNLIMITED, 0);
}

static struct form read_anew(struct lineariser *lineariser, term_id term, bool is_signed)
{
    struct term node = term_get(lineariser->terms, term);
    wide_signed value;
    if (!model_value(lineariser, term, is_signed, &value))
        return column_for(lineariser, term, is_signed);
    if (node.op == TERM_CONSTANT)
        return (struct form){.constant = value};
    if (node.width == 1 && node.op != TERM_VARIABLE && node.op != TERM_SELECT &&
        node.op != TERM_EXTRACT) {
        lineariser_explain(lineariser, term);
        return (struct form){.constant = value};
    }
    struct form form;
    if (!congruent_form(lineariser, &node, is_signed, &form)) {
        if (is_signed == term_prefers_signed(lineariser->terms, term)) {
            form = column_for(lineariser, term, is_signed);
            enclose(lineariser, &node, form);
            return form;
        }
        form = preferred(lineariser, term);
    }
    form.constant += value - form_value(lineariser, &form);
    struct dimension limits = limits_of(node.width, is_signed);
    constrain(lineariser, form, limits.low, limits.high, false);
    return form;
}

struct form lineariser_form(struct lineariser *lineariser, term_id term, bool is_signed)
{
    uint32_t known = term_map_get(&lineariser->readings[is_signed], term);
    if (known)
        return g_array_index(lineariser->forms, struct form, known - 1);
    struct form form = read_anew(lineariser, term, is_signed);
    g_array_append_val(lineariser->forms, form);
    term_map_set(&lineariser->readings[is_signed], term, lineariser->forms->len);
    return form;
}

uint32_t lineariser_column(struct lineariser *lineariser, term_id term, bool is_signed)
{
    struct form form = lineariser_form(lineariser, term, is_signed);
    if (form.count == 1 && form.sum[0].coefficient == 1 && !form.constant)
        return form.sum[0].column;
    struct form column = column_for(lineariser, term, is_signed);
    if (accumulate(&form, &column, -1))
        constrain(lineariser, form, 0, 0, false);
    return column.sum[0].column;
}

static void explain_connective(struct lineariser *lineariser, const struct term *node, bool value)
{
    bool needs_both = node->op == TERM_XOR || value == (node->op == TERM_AND);
    term_id reason = NO_TERM;
    for (int side = 0; side < 2; side++) {
        term_id operand = node->operands[side];
        if (needs_both)
            lineariser_explain(lineariser, operand);
        else if (solver_value(lineariser->solver, operand) == value &&
                 (!reason || term_map_get(&lineariser->explained, operand)))
            reason = operand;
    }
    if (reason)
        lineariser_explain(lineariser, reason);
}

/* Keeps the form on the same side of the limits as it is in the model. */
static void keep_side(struct lineariser *lineariser, struct form form, wide_signed low,
                      wide_signed high, bool is_comparison)
{
    wide_signed value = form_value(lineariser, &form);
    if (value < low)
        constrain(lineariser, form, -UNLIMITED, low - 1, true);
    else if (value > high)
        constrain(lineariser, form, high + 1, UNLIMITED, true);
    else
        constrain(lineariser, form, low, high, is_comparison);
}

static void explain_relation(struct lineariser *lineariser, const struct term *node)
{
    const struct terms *terms = lineariser->terms;
    bool is_signed =
        node->op == TERM_EQUAL ? term_prefers_signed(terms, node->operands[0]) : node->value;
    struct form left = lineariser_form(lineariser, node->operands[0], is_signed);
    struct form right = lineariser_form(lineariser, node->operands[1], is_signed);
    struct dimension limits = limits_of(term_width(terms, node->operands[0]), is_signed);
    bool is_test = node->op >= TERM_ADD_FITS;
    struct form form;
    if (!combine(is_test ? node->op - TERM_ADD_FITS + TERM_ADD : TERM_SUBTRACT, left, right, &form))
        return;
    if (is_test)
        keep_side(lineariser, form, limits.low, limits.high, false);
    else
        keep_side(lineariser, form, 0, node->op == TERM_EQUAL ? 0 : UNLIMITED, true);
}

void lineariser_explain(struct lineariser *lineariser, term_id truth)
{
    if (term_map_get(&lineariser->explained, truth))
        return;
    term_map_set(&lineariser->explained, truth, 1);
    struct term node = term_get(lineariser->terms, truth);
    bool value = solver_value(lineariser->solver, truth);
    if (node.op == TERM_NOT)
        lineariser_explain(lineariser, node.operands[0]);
    else if (node.op >= TERM_AND && node.op <= TERM_XOR)
        explain_connective(lineariser, &node, value);
    else if (node.op == TERM_IF)
        lineariser_explain(lineariser, taken_branch(lineariser, &node));
    else if (node.op >= TERM_EQUAL && node.op <= TERM_MULTIPLY_FITS)
        explain_relation(lineariser, &node);
    else if (node.op == TERM_VARIABLE || node.op == TERM_SELECT || node.op == TERM_EXTRACT)
        constrain(lineariser, lineariser_form(lineariser, truth, false), value, value, true);
}
