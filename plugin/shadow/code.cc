#include "plugin/shadow/code.h"

#include "plugin/shadow/source.h"
#include "plugin/shadow/symbols.h"

namespace vouch
{

function_code code;

void code_start(function_id function)
{
    code = {};
    code.function = function;
    code.here = code.statement = unit_function(the_unit, function)->position;
    code.argument_lists.emplace_back();
}

variable_id temporary(type_id type)
{
    code.temporaries.push_back(type);
    return FIRST_TEMPORARY + code.temporaries.size() - 1;
}

type_id type_of(variable_id variable)
{
    return is_temporary(variable) ? code.temporaries[variable - FIRST_TEMPORARY]
                                  : unit_variable(the_unit, variable)->type;
}

type shape_of(variable_id variable)
{
    return *unit_type(the_unit, type_of(variable));
}

type_id integer_type(uint32_t bits, bool is_signed)
{
    return type_for(build_nonstandard_integer_type(bits, !is_signed));
}

type_id bit_type()
{
    static const type_id type = type_for(boolean_type_node);
    return type;
}

type_id word_type()
{
    static const type_id type = type_for(size_type_node);
    return type;
}

type_id pointer_type()
{
    static const type_id type = type_for(ptr_type_node);
    return type;
}

variable_id number(type_id type, wide_bits value)
{
    return unit_constant(the_unit, type, value);
}

variable_id number_like(variable_id model, wide_bits value)
{
    return number(type_of(model), value);
}

variable_id word(uint64_t value)
{
    return number(word_type(), value);
}

variable_id truth(bool value)
{
    return number(bit_type(), value);
}

variable_id address_of_object(object_id object)
{
    return unit_address_constant(the_unit, pointer_type(), object, 0);
}

bool is_constant(variable_id variable)
{
    return !is_temporary(variable) &&
           unit_variable(the_unit, variable)->storage == STORAGE_CONSTANT;
}

wide_signed constant_value(variable_id variable)
{
    wide_bits bits = variable_value(unit_variable(the_unit, variable));
    type shape = shape_of(variable);
    return shape.is_signed ? wide_sign_extend(bits, shape.bits) : (wide_signed)bits;
}

operation &emit(opcode kind, variable_id result, variable_id a, variable_id b, variable_id c)
{
    code.steps.push_back({kind, result, {a, b, c}, {}, 0, 0, 0, 0, code.here});
    return code.steps.back();
}

void set_arguments(operation &step, const std::vector<variable_id> &arguments)
{
    step.arguments.first = code.argument_lists.size();
    code.argument_lists.push_back(arguments);
}

/* Small enough that arithmetic on two of them is exact in 128 bits, or wraps as it should. */
static bool is_small_integer(variable_id variable)
{
    return variable && is_constant(variable) && shape_of(variable).kind == TYPE_INTEGER &&
           shape_of(variable).bits <= 64;
}

static variable_id fold_constants(opcode kind, type_id type, wide_signed a, wide_signed b)
{
    switch (kind) {
    case OP_ADD:
        return number(type, a + b);
    case OP_SUBTRACT:
        return number(type, a - b);
    case OP_MULTIPLY:
        return number(type, (wide_bits)a * (wide_bits)b);
    case OP_AND:
        return number(type, a & b);
    case OP_OR:
        return number(type, a | b);
    case OP_EQUAL:
        return truth(a == b);
    case OP_NOT_EQUAL:
        return truth(a != b);
    case OP_LESS:
        return truth(a < b);
    case OP_LESS_EQUAL:
        return truth(a <= b);
    default:
        return 0;
    }
}

static bool is_neutral(opcode kind, variable_id operand)
{
    if (!is_small_integer(operand))
        return false;
    wide_signed value = constant_value(operand);
    if (kind == OP_MULTIPLY || (kind == OP_AND && shape_of(operand).bits == 1))
        return value == 1;
    return value == 0 &&
           (kind == OP_ADD || kind == OP_OR || kind == OP_SHIFT_LEFT || kind == OP_SHIFT_RIGHT);
}

variable_id compute(opcode kind, type_id type, variable_id a, variable_id b, variable_id c)
{
    if (is_small_integer(a) && is_small_integer(b))
        if (variable_id folded = fold_constants(kind, type, constant_value(a), constant_value(b)))
            return folded;
    if (is_neutral(kind, b))
        return a;
    if ((kind == OP_ADD || kind == OP_AND || kind == OP_OR) && is_neutral(kind, a))
        return b;
    return emit(kind, temporary(type), a, b, c).result;
}

variable_id combine(opcode kind, variable_id a, variable_id b)
{
    bool shifts = kind == OP_SHIFT_LEFT || kind == OP_SHIFT_RIGHT;
    return compute(kind, type_of(a), a, b && !shifts ? converted(b, type_of(a)) : b);
}

variable_id test(opcode kind, variable_id a, variable_id b)
{
    bool is_comparison = kind >= OP_EQUAL && kind <= OP_MULTIPLY_FITS;
    return compute(kind, bit_type(), a, is_comparison ? converted(b, type_of(a)) : b);
}

variable_id converted(variable_id value, type_id target)
{
    type from = shape_of(value), to = *unit_type(the_unit, target);
    if (types_agree(&from, &to))
        return value;
    bool has_pointer = from.kind == TYPE_POINTER || to.kind == TYPE_POINTER;
    if (has_pointer && (from.bits != to.bits || from.kind == TYPE_FLOAT || to.kind == TYPE_FLOAT)) {
        /* GCC extends a pointer by its sign. */
        return converted(converted(value, type_for(ptrdiff_type_node)), target);
    }
    if (is_constant(value) && from.kind != TYPE_FLOAT && to.kind != TYPE_FLOAT &&
        !unit_variable(the_unit, value)->value_object)
        return number(target, constant_value(value));
    return compute(OP_CONVERT, target, value);
}

variable_id reinterpreted(variable_id value, type_id target)
{
    type from = shape_of(value), to = *unit_type(the_unit, target);
    if ((from.kind == TYPE_FLOAT) == (to.kind == TYPE_FLOAT))
        return converted(value, target);
    if (to.kind == TYPE_FLOAT)
        return compute(OP_REINTERPRET, target, converted(value, integer_type(to.bits, false)));
    return converted(compute(OP_REINTERPRET, integer_type(from.bits, false), value), target);
}

variable_id choice(variable_id bit, variable_id when_set, variable_id when_clear)
{
    type_id type = type_of(when_set);
    return compute(OP_SELECT, type, bit, when_set, converted(when_clear, type));
}

variable_id advanced(variable_id pointer, variable_id bytes)
{
    if (shape_of(bytes).bits != the_unit->header.pointer_bits)
        bytes = converted(bytes, word_type());
    if (is_constant(bytes) && !constant_value(bytes))
        return pointer;
    if (!is_constant(bytes) || !is_constant(pointer))
        return compute(OP_POINTER_ADD, type_of(pointer), pointer, bytes);
    return unit_address_constant(the_unit, type_of(pointer),
                                 unit_variable(the_unit, pointer)->value_object,
                                 (uint64_t)(constant_value(pointer) + constant_value(bytes)));
}

variable_id arbitrary(type_id type, origin source, string_id text)
{
    operation &havoc = emit(OP_HAVOC, temporary(type));
    havoc.detail = source;
    havoc.text = text;
    return havoc.result;
}

variable_id unmodelled(type_id type, const std::string &construct)
{
    operation &step = emit(OP_UNMODELLED, temporary(type));
    step.text = add_text(construct);
    return step.result;
}

void unmodelled_state(const std::string &construct, const std::vector<variable_id> &escaping)
{
    operation &step = emit(OP_UNMODELLED);
    step.text = add_text(construct);
    step.detail = UNMODELLED_STATE;
    set_arguments(step, escaping);
}

void let_escape(variable_id value)
{
    type shape = shape_of(value);
    if (shape.kind != TYPE_FLOAT && shape.bits >= the_unit->header.pointer_bits)
        set_arguments(emit(OP_UNMODELLED), {value});
}

void assign(variable_id target, variable_id value)
{
    emit(OP_CONVERT, target, converted(value, type_of(target)));
}

label_id new_label()
{
    return ++code.labels;
}

void define_label(label_id label)
{
    emit(OP_NOTHING).detail = label;
}

void emit_jump(label_id label)
{
    emit(OP_NOTHING).next = label;
}

void emit_branch(variable_id bit, label_id when_set, label_id when_clear, branch_role role,
                 string_id text)
{
    operation &branch = emit(OP_BRANCH, 0, bit);
    branch.next = when_set;
    branch.otherwise = when_clear;
    branch.detail = role;
    branch.text = text;
}

check_id check_for(check_kind kind, const site &place, uint32_t flags)
{
    static std::map<std::array<uint32_t, 7>, check_id> known;
    position where = place.where.line ? place.where : code.here;
    check_id &id = known[{where.line, where.column, kind, flags & ~CHECK_WRITES, code.function,
                          place.subject, where.file}];
    if (!id)
        id = unit_add_check(the_unit,
                            {kind, flags, code.function, place.subject, where, code.statement});
    return id;
}

void emit_check(check_kind kind, const site &place, variable_id holds, variable_id b, variable_id c,
                uint32_t flags)
{
    operation &step = emit(OP_CHECK, 0, holds, b, c);
    step.detail = check_for(kind, place, flags);
    step.position = unit_check(the_unit, step.detail)->position;
}

void emit_undecided(check_kind kind, const site &place, const std::string &construct)
{
    emit_check(kind, place, unmodelled(bit_type(), construct));
}

void emit_read(variable_id variable)
{
    emit(OP_CHECK, 0, 0, variable).text = code.read_statements.size();
    code.read_statements.push_back(code.statement);
}

} // namespace vouch
