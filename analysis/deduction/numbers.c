/* The operations on values, exactly where linear arithmetic can say them, else as free functions.
 */
#include "analysis/deduction/generator.h"

static expression lowest(struct logic *logic, uint32_t bits, bool is_signed)
{
    return logic_number(logic, is_signed ? -(wide_signed)wide_mask(bits - 1) - 1 : 0);
}

expression number_fits(struct generator *generator, expression number, uint32_t bits,
                       bool is_signed)
{
    struct logic *logic = generator->logic;
    int64_t value;
    if (logic_is_number(logic, number, &value) && bits >= 64 - (uint32_t)!is_signed)
        return logic_truth(logic, is_signed || value >= 0);
    return logic_and(logic, logic_at_most(logic, lowest(logic, bits, is_signed), number),
                     logic_less(logic, number, logic_power(logic, bits - is_signed)));
}

expression number_wrap(struct generator *generator, expression number, uint32_t bits,
                       bool is_signed)
{
    struct logic *logic = generator->logic;
    expression low = lowest(logic, bits, is_signed);
    expression wrapped =
        logic_modulo(logic, logic_subtract(logic, number, low), logic_power(logic, bits));
    return logic_if(logic, number_fits(generator, number, bits, is_signed), number,
                    logic_add(logic, wrapped, low));
}

/* For a number that is out of range by less than the range's size. */
static expression wrap_once(struct generator *generator, expression number, const struct type *type)
{
    struct logic *logic = generator->logic;
    expression size = logic_power(logic, type->bits);
    expression is_low = logic_less(logic, number, lowest(logic, type->bits, type->is_signed));
    return logic_if(logic, number_fits(generator, number, type->bits, type->is_signed), number,
                    logic_if(logic, is_low, logic_add(logic, number, size),
                             logic_subtract(logic, number, size)));
}

struct symbol symbol_any(struct generator *generator, type_id id)
{
    const struct type *type = unit_type(generator->unit, id);
    bool is_pointer = type->kind == TYPE_POINTER;
    struct symbol value = {logic_fresh(generator->logic, type->bits == 1),
                           is_pointer ? logic_fresh(generator->logic, false) : NULL, NULL};
    if (type->bits > 1)
        generator_note(
            generator,
            number_fits(generator, value.number, type->bits, type->is_signed || is_pointer), false);
    return value;
}

expression symbol_number(struct generator *generator, struct symbol value)
{
    struct logic *logic = generator->logic;
    return logic_is_truth(logic, value.number)
               ? logic_if(logic, value.number, logic_number(logic, 1), logic_number(logic, 0))
               : value.number;
}

static expression free_result(struct generator *generator, enum formula_kind kind, expression left,
                              expression right)
{
    return logic_apply(generator->logic, "operator", kind, false, 2, (expression[]){left, right});
}

static expression truncating(struct generator *generator, enum formula_kind kind, expression left,
                             expression right)
{
    struct logic *logic = generator->logic;
    expression zero = logic_number(logic, 0);
    expression (*euclidean)(struct logic *, expression, expression) =
        kind == FORMULA_DIVIDE ? logic_divide : logic_modulo;
    expression mirrored =
        logic_subtract(logic, zero, euclidean(logic, logic_subtract(logic, zero, left), right));
    expression result =
        logic_if(logic, logic_at_most(logic, zero, left), euclidean(logic, left, right), mirrored);
    return logic_if(logic, logic_equal(logic, right, zero),
                    free_result(generator, kind, left, right), result);
}

static expression bitwise(struct generator *generator, enum formula_kind kind, expression left,
                          expression right)
{
    struct logic *logic = generator->logic;
    int64_t mask;
    if (logic_is_number(logic, left, &mask) && !logic_is_number(logic, right, &mask))
        return bitwise(generator, kind, right, left);
    expression zero = logic_number(logic, 0),
               both = free_result(generator, FORMULA_BIT_AND, left, right);
    /* A run of ones is the difference of two remainders. */
    uint64_t lowest_bit =
        logic_is_number(logic, right, &mask) && mask > 0 ? (uint64_t)(mask & -mask) : 0;
    uint64_t above = lowest_bit ? (uint64_t)mask + lowest_bit : 0;
    if (lowest_bit && !(above & (above - 1))) {
        both = logic_subtract(logic, logic_modulo(logic, left, logic_number(logic, above)),
                              logic_modulo(logic, left, logic_number(logic, lowest_bit)));
    } else if (!generator->bound_depth) {
        expression operands[] = {left, right};
        for (size_t index = 0; index < 2; index++)
            generator_note(generator,
                           logic_implies(logic, logic_at_most(logic, zero, operands[index]),
                                         logic_and(logic, logic_at_most(logic, zero, both),
                                                   logic_at_most(logic, both, operands[index]))),
                           generator->has_quantified);
    }
    if (kind == FORMULA_BIT_AND)
        return both;
    expression either = logic_subtract(logic, logic_add(logic, left, right), both);
    return kind == FORMULA_BIT_OR ? either : logic_subtract(logic, either, both);
}

expression number_compute(struct generator *generator, enum formula_kind kind, expression left,
                          expression right)
{
    struct logic *logic = generator->logic;
    int64_t count;
    if (kind <= FORMULA_MULTIPLY)
        return (kind == FORMULA_ADD        ? logic_add
                : kind == FORMULA_SUBTRACT ? logic_subtract
                                           : logic_multiply)(logic, left, right);
    if (kind <= FORMULA_REMAINDER)
        return truncating(generator, kind, left, right);
    if (kind <= FORMULA_BIT_XOR)
        return bitwise(generator, kind, left, right);
    if (!logic_is_number(logic, right, &count) || count < 0 || count > 128)
        return free_result(generator, kind, left, right);
    return (kind == FORMULA_SHIFT_LEFT ? logic_multiply : logic_divide)(
        logic, left, logic_power(logic, (uint32_t)count));
}

static expression loose_of(struct generator *generator, struct symbol value)
{
    return value.loose ?: symbol_number(generator, value);
}

static struct symbol convert(struct generator *generator, struct symbol value,
                             const struct type *from, type_id id)
{
    struct logic *logic = generator->logic;
    const struct type *to = unit_type(generator->unit, id);
    if (from->kind != to->kind || to->kind == TYPE_FLOAT || (from->bits == 1 && from->is_signed))
        return symbol_any(generator, id);
    if (to->kind == TYPE_POINTER || (from->bits == to->bits && from->is_signed == to->is_signed))
        return value;
    expression number = symbol_number(generator, value);
    if (to->bits == 1)
        return (struct symbol){
            .number = logic_equal(logic, logic_modulo(logic, number, logic_number(logic, 2)),
                                  logic_number(logic, 1))};
    if (to->bits < from->bits)
        return (struct symbol){number_wrap(generator, number, to->bits, to->is_signed),
                               .loose = loose_of(generator, value)};
    if (to->bits > from->bits && to->is_signed >= from->is_signed)
        return (struct symbol){.number = number};
    return (struct symbol){wrap_once(generator, number, to),
                           .loose = to->bits > from->bits ? number : loose_of(generator, value)};
}

static struct symbol compute_bit(struct generator *generator, const struct operation *operation,
                                 expression left, expression right)
{
    struct logic *logic = generator->logic;
    switch (operation->opcode) {
    case OP_AND:
        return (struct symbol){.number = logic_and(logic, left, right)};
    case OP_OR:
        return (struct symbol){.number = logic_or(logic, left, right)};
    case OP_XOR:
        return (struct symbol){.number = logic_not(logic, logic_equal(logic, left, right))};
    case OP_NOT:
        return (struct symbol){.number = logic_not(logic, left)};
    default:
        return (struct symbol){.number = logic_fresh(logic, true)};
    }
}

static struct symbol compute_ring(struct generator *generator, enum formula_kind kind,
                                  const struct type *type, struct symbol left, struct symbol right)
{
    expression exact = number_compute(generator, kind, left.number, right.number);
    return (struct symbol){kind == FORMULA_MULTIPLY
                               ? number_wrap(generator, exact, type->bits, type->is_signed)
                               : wrap_once(generator, exact, type),
                           .loose = number_compute(generator, kind, loose_of(generator, left),
                                                   loose_of(generator, right))};
}

static struct symbol compute_integer(struct generator *generator, const struct operation *operation,
                                     struct symbol left, struct symbol right)
{
    struct logic *logic = generator->logic;
    const struct type *type = unit_type_of(generator->unit, operation->result);
    enum opcode opcode = operation->opcode;
    expression zero = logic_number(logic, 0), result;
    if (opcode <= OP_MULTIPLY)
        return compute_ring(generator, FORMULA_ADD + (opcode - OP_ADD), type, left, right);
    if (opcode == OP_NEGATE || opcode == OP_NOT)
        return compute_ring(generator, FORMULA_SUBTRACT, type,
                            (struct symbol){.number = logic_number(logic, -(opcode == OP_NOT))},
                            left);
    expression second = symbol_number(generator, right);
    if (opcode == OP_DIVIDE || opcode == OP_REMAINDER) {
        result = truncating(generator, opcode == OP_DIVIDE ? FORMULA_DIVIDE : FORMULA_REMAINDER,
                            left.number, second);
        result = logic_if(logic, logic_equal(logic, second, zero),
                          opcode == OP_DIVIDE ? zero : left.number, result);
        return (struct symbol){.number = opcode == OP_DIVIDE && type->is_signed
                                             ? wrap_once(generator, result, type)
                                             : result};
    }
    if (opcode <= OP_XOR) {
        result = bitwise(generator, FORMULA_BIT_AND + (opcode - OP_AND), left.number, second);
        generator_note(generator, number_fits(generator, result, type->bits, type->is_signed),
                       false);
        return (struct symbol){.number = result};
    }
    result = number_compute(generator,
                            opcode == OP_SHIFT_LEFT ? FORMULA_SHIFT_LEFT : FORMULA_SHIFT_RIGHT,
                            left.number, second);
    return (struct symbol){
        .number = logic_if(
            logic, logic_at_most(logic, zero, second),
            number_wrap(generator, result, type->bits, type->is_signed),
            symbol_any(generator, unit_variable(generator->unit, operation->result)->type).number)};
}

static expression compare(struct generator *generator, enum opcode opcode, const struct type *type,
                          struct symbol left, struct symbol right)
{
    struct logic *logic = generator->logic;
    if (type->kind == TYPE_FLOAT || (type->bits == 1 && type->is_signed))
        return logic_fresh(logic, true);
    expression first = symbol_number(generator, left), second = symbol_number(generator, right);
    expression same =
        left.object ? logic_equal(logic, left.object, right.object) : logic_truth(logic, true);
    if (opcode >= OP_ADD_FITS)
        return number_fits(
            generator,
            number_compute(generator, FORMULA_ADD + (opcode - OP_ADD_FITS), first, second),
            type->bits, type->is_signed);
    if (opcode >= OP_LESS) {
        /* Plain addresses are ordered without a sign. */
        expression is_ordered =
            left.object ? logic_and(logic, same,
                                    logic_not(logic, logic_equal(logic, left.object,
                                                                 logic_number(logic, 0))))
                        : same;
        is_ordered =
            logic_or(logic, is_ordered,
                     logic_and(logic, same,
                               logic_and(logic, logic_at_most(logic, logic_number(logic, 0), first),
                                         logic_at_most(logic, logic_number(logic, 0), second))));
        return logic_if(logic, is_ordered,
                        (opcode == OP_LESS ? logic_less : logic_at_most)(logic, first, second),
                        logic_fresh(logic, true));
    }
    expression equal = logic_and(logic, same, logic_equal(logic, first, second));
    return opcode == OP_EQUAL ? equal : logic_not(logic, equal);
}

static struct symbol compute_pointer(struct generator *generator, const struct operation *operation,
                                     struct symbol left, struct symbol right)
{
    struct logic *logic = generator->logic;
    type_id result = unit_variable(generator->unit, operation->result)->type;
    if (operation->opcode == OP_POINTER_ADD) {
        expression offset = logic_add(logic, loose_of(generator, left), loose_of(generator, right));
        return (struct symbol){
            number_wrap(generator, offset, generator->unit->header.pointer_bits, true), left.object,
            offset};
    }
    expression same = logic_equal(logic, left.object, right.object);
    if (operation->opcode == OP_SAME_OBJECT)
        return (struct symbol){.number = same};
    expression difference = wrap_once(generator, logic_subtract(logic, left.number, right.number),
                                      unit_type(generator->unit, result));
    return (struct symbol){
        .number = logic_if(logic, same, difference, symbol_any(generator, result).number)};
}

struct symbol symbol_compute(struct generator *generator, const struct state *state,
                             const struct operation *operation)
{
    struct logic *logic = generator->logic;
    const struct type *type = unit_type_of(generator->unit, operation->operands[0]);
    type_id result = unit_variable(generator->unit, operation->result)->type;
    enum opcode opcode = operation->opcode;
    struct symbol operands[3] = {0};
    for (size_t index = 0; index < 3 && operation->operands[index]; index++)
        operands[index] = state_get(generator, state, operation->operands[index]);
    if (opcode >= OP_POINTER_ADD)
        return compute_pointer(generator, operation, operands[0], operands[1]);
    if (opcode == OP_SELECT)
        return (struct symbol){
            logic_if(logic, operands[0].number, operands[1].number, operands[2].number),
            operands[1].object
                ? logic_if(logic, operands[0].number, operands[1].object, operands[2].object)
                : NULL,
            NULL};
    if (opcode == OP_CONVERT)
        return convert(generator, operands[0], type, result);
    if (opcode >= OP_EQUAL && opcode <= OP_MULTIPLY_FITS)
        return (struct symbol){.number =
                                   compare(generator, opcode, type, operands[0], operands[1])};
    if (type->kind == TYPE_FLOAT || opcode > OP_CONVERT)
        return symbol_any(generator, result);
    return type->bits == 1
               ? compute_bit(generator, operation, operands[0].number, operands[1].number)
               : compute_integer(generator, operation, operands[0], operands[1]);
}
