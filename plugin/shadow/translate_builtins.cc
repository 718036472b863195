/* Builtins that no C function could stand for: they are generic in their types, or use the
   caller's frame. */
#include "plugin/shadow/translate.h"

#include <cmath>

namespace vouch
{

static variable_id argument(gcall *call, unsigned index)
{
    return value_of(gimple_call_arg(call, index));
}

static void ignore(gcall *)
{
}

static void first_argument(gcall *call)
{
    store(gimple_call_lhs(call), argument(call, 0));
}

static void stop(gcall *)
{
    emit(OP_STOP).detail = ENDING_DISCARD;
}

static void unreachable(gcall *call)
{
    emit_check(CHECK_UNREACHABLE, site_here("__builtin_unreachable"), truth(false));
    stop(call);
}

static void ghost_start(gcall *call)
{
    variable_id bit = arbitrary(bit_type(), ORIGIN_GHOST);
    body.ghost_bits.insert(bit);
    store(gimple_call_lhs(call), bit);
}

static void ghost_assert(gcall *call)
{
    const char *text = c_getstr(gimple_call_arg(call, 1));
    emit_check(CHECK_ASSERT, site_here(text ? text : ""), is_nonzero(gimple_call_arg(call, 0)), 0,
               0, CHECK_GHOST);
    stop(call);
}

static void constant_or_not(gcall *call)
{
    store(gimple_call_lhs(call), unmodelled(bit_type(), "__builtin_constant_p"));
}

static void compiler_dependent(gcall *call)
{
    store_unmodelled(gimple_call_lhs(call), name_of(gimple_call_fndecl(call)));
}

bool is_array_allocation(gimple *statement)
{
    gcall *call = dyn_cast<gcall *>(statement);
    return call && gimple_call_fndecl(call) && gimple_call_alloca_for_var_p(call) &&
           g_str_has_prefix(name_of(gimple_call_fndecl(call)), "__builtin_alloca");
}

/* The variable-length array whose address the call sets. */
static tree allocated_array(gcall *call)
{
    for (tree declaration : visible_declarations())
        if (VAR_P(declaration) && DECL_HAS_VALUE_EXPR_P(declaration) &&
            TREE_OPERAND(DECL_VALUE_EXPR(declaration), 0) == gimple_call_lhs(call))
            return declaration;
    return NULL_TREE;
}

static void allocate(gcall *call)
{
    auto slot = body.array_addresses.find(call);
    bool is_array = slot != body.array_addresses.end();
    tree array = is_array ? allocated_array(call) : NULL_TREE;
    object record = {};
    record.kind = is_array ? OBJECT_LOCAL : OBJECT_ALLOCA;
    record.alignment = array ? DECL_ALIGN_UNIT(array) : MALLOC_ABI_ALIGNMENT / 8;
    record.name = array ? add_text(name_of(array)) : 0;
    record.type = array ? type_for(TREE_TYPE(array)) : 0;
    record.function = code.function;
    record.position = code.here;
    variable_id address = is_array ? slot->second : temporary(pointer_type());
    /* A backward jump within the block reaches the declaration again. */
    if (is_array)
        emit(OP_RELEASE, 0, address);
    variable_id size = converted(argument(call, 0), word_type());
    emit(OP_ALLOCATE, address, size).detail = unit_add_object(the_unit, record);
    store(gimple_call_lhs(call), address);
}

/* A va_list starts with a pointer to the next slot. */
static void start_arguments(gcall *call)
{
    emit(OP_STORE, 0, argument(call, 0), body.extra_arguments ?: number(pointer_type(), 0));
}

static void copy_arguments(gcall *call)
{
    bool is_array = TREE_CODE(va_list_type_node) == ARRAY_TYPE;
    tree source = gimple_call_arg(call, 1);
    variable_id slot = is_array ? load_from(value_of(source), pointer_type())
                       : is_scalar_type(TREE_TYPE(source))
                           ? value_of(source)
                           : load_from(address_of_value(source), pointer_type());
    emit(OP_STORE, 0, argument(call, 0), slot);
}

static void next_argument(gcall *call)
{
    tree target = gimple_call_lhs(call);
    variable_id list = argument(call, 0), size = word(the_unit->header.pointer_bits / 8);
    site place = site_here("va_arg");
    check_access(place, list, size, 0);
    variable_id slot = load_from(list, pointer_type());
    check_access(place, slot, size, 0);
    emit(OP_STORE, 0, list, advanced(slot, word(VARIADIC_SLOT_SIZE)));
    if (target && is_scalar_type(TREE_TYPE(target))) {
        store(target, load_from(slot, type_for(TREE_TYPE(target))));
    } else if (target) {
        variable_id value = load_from(slot, pointer_type());
        check_access(place, value, size_of(target), 0);
        store_from(target, value, size_of(target));
    }
}

static variable_id classify(const std::string &name, variable_id value)
{
    uint32_t bits = shape_of(value).bits;
    if (name == "signbit") {
        variable_id pattern = reinterpreted(value, integer_type(bits, true));
        return test(OP_LESS, pattern, number_like(pattern, 0));
    }
    if (name == "isnan")
        return test(OP_NOT_EQUAL, value, value);
    variable_id size = apply(ABS_EXPR, type_of(value), value, 0);
    if (name == "isinf")
        return test(OP_EQUAL, size, float_like(value, INFINITY));
    variable_id is_finite = test(OP_LESS, size, float_like(value, INFINITY));
    if (name == "isfinite")
        return is_finite;
    variable_id least = float_like(value, bits == 32 ? FLT_MIN : DBL_MIN);
    return combine(OP_AND, is_finite, test(OP_LESS_EQUAL, least, size));
}

/* These promise zero or not, and which other value they give depends on the compiler. */
static bool translate_classification(gcall *call, const std::string &name)
{
    static const std::set<std::string> names = {"isnan", "isinf", "isfinite", "isnormal",
                                                "signbit"};
    std::string generic = name == "signbitf" ? "signbit" : name;
    if (!names.count(generic) || gimple_call_num_args(call) != 1 ||
        !SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))))
        return false;
    std::string obstacle = unmodelled_part(integer_type_node, {gimple_call_arg(call, 0)});
    if (obstacle.empty())
        store(gimple_call_lhs(call), classify(generic, argument(call, 0)));
    else
        store_unmodelled(gimple_call_lhs(call), obstacle);
    return true;
}

static variable_id checked_pointer(gcall *call, unsigned index, variable_id size, uint32_t flags)
{
    variable_id pointer = argument(call, index);
    check_access(site_here(name_of(gimple_call_fndecl(call))), pointer, size, flags);
    return pointer;
}

static void forget_contents(variable_id pointer, variable_id size)
{
    operation &step = emit(OP_SCRAMBLE, 0, pointer, size);
    step.detail = ORIGIN_OUTSIDE;
    step.text = add_text("an atomic object");
}

static void let_atomic_values_escape(gcall *call, variable_id object, int bytes)
{
    for (int offset = 0; offset < bytes; offset += POINTER_SIZE_UNITS)
        let_escape(load_from(advanced(object, word(offset)), pointer_type()));
    for (unsigned index = 1; index < gimple_call_num_args(call); index++)
        let_operand_escape(gimple_call_arg(call, index));
}

/* Like a volatile object, an atomic one holds anything. The name ends in its size. */
static bool translate_atomic(gcall *call, const std::string &name)
{
    auto has = [&](const char *part) { return name.find(part) != name.npos; };
    if (name.rfind("__atomic_", 0) && name.rfind("__sync_", 0))
        return false;
    if (has("fence") || has("synchronize") || has("feraiseexcept"))
        return true;
    int bytes = has("lock_free") ? 0 : atoi(name.c_str() + name.rfind('_') + 1);
    if (name == "__atomic_test_and_set" || name == "__atomic_clear")
        bytes = 1;
    if (!bytes)
        return false;
    variable_id size = word(bytes),
                pointer = checked_pointer(call, 0, size, has("load") ? 0 : CHECK_WRITES);
    if (bytes >= (int)POINTER_SIZE_UNITS)
        let_atomic_values_escape(call, pointer, bytes);
    if (has("store") || has("exchange_") || has("lock_test_and_set") || has("and_swap"))
        emit(OP_STORE, 0, pointer, argument(call, has("compare") ? 2 : 1));
    if (!has("load") && !has("store"))
        forget_contents(pointer, size);
    if (has("compare_exchange"))
        forget_contents(checked_pointer(call, 1, size, CHECK_WRITES), size);
    if (tree target = gimple_call_lhs(call))
        store(target,
              arbitrary(type_for(TREE_TYPE(target)), ORIGIN_OUTSIDE, add_text("an atomic object")));
    return true;
}

bool translate_builtin(gcall *call)
{
    static const std::map<std::string, void (*)(gcall *)> translations = {
        {"alloca", allocate},
        {"alloca_with_align", allocate},
        {"alloca_with_align_and_max", allocate},
        {"assume_aligned", first_argument},
        {"constant_p", constant_or_not},
        {"dynamic_object_size", compiler_dependent},
        {"expect", first_argument},
        {"expect_with_probability", first_argument},
        {"frame_address", compiler_dependent},
        {"object_size", compiler_dependent},
        {"prefetch", ignore},
        {"return_address", compiler_dependent},
        {"stack_restore", ignore},
        {"stack_save", ignore},
        {"unreachable", unreachable},
        {"va_copy", copy_arguments},
        {"va_end", ignore},
        {"va_start", start_arguments},
        {"__vouch_constant_p", constant_or_not},
        {"__vouch_ghost_assert", ghost_assert},
        {"__vouch_ghost_start", ghost_start}};
    tree callee = gimple_call_fndecl(call);
    if (!callee || has_body(callee))
        return false;
    std::string name = name_of(callee), prefix = "__builtin_";
    if (!name.rfind(prefix, 0))
        name.erase(0, prefix.size());
    else if (name.rfind("__", 0) && !is_library_function(callee) && name != "alloca")
        return false;
    auto found = translations.find(name);
    if (found == translations.end() || (name == "alloca" && gimple_call_num_args(call) != 1))
        return translate_classification(call, name) || translate_atomic(call, name);
    found->second(call);
    return true;
}

/* A type in which the exact result fits, or none. */
static type_id exact_type(opcode kind, type a, type b)
{
    uint32_t bits = kind == OP_MULTIPLY ? a.bits + b.bits : MAX(a.bits, b.bits) + 2;
    bool is_signed = a.is_signed || b.is_signed || kind == OP_SUBTRACT;
    return bits > 128 ? 0 : integer_type(bits <= 64 ? 64 : 128, is_signed);
}

static variable_id fits_in(variable_id exact, type_id target)
{
    variable_id cut = converted(exact, target);
    variable_id is_same = test(OP_EQUAL, exact, converted(cut, type_of(exact)));
    if (shape_of(cut).is_signed == shape_of(exact).is_signed)
        return is_same;
    variable_id with_sign = shape_of(cut).is_signed ? cut : exact;
    return combine(OP_AND, is_same, test(OP_LESS_EQUAL, number_like(with_sign, 0), with_sign));
}

static void overflow_builtin(gcall *call, opcode kind, opcode fit_test)
{
    tree target = gimple_call_lhs(call);
    variable_id a = argument(call, 0), b = argument(call, 1), fits;
    if (!target)
        return;
    type_id result = type_for(TREE_TYPE(TREE_TYPE(target)));
    type first = shape_of(a), second = shape_of(b);
    if (types_agree(&first, &second) && types_agree(&first, unit_type(the_unit, result))) {
        fits = test(fit_test, a, b);
    } else if (type_id wide = exact_type(kind, first, second)) {
        fits = fits_in(combine(kind, converted(a, wide), b), result);
    } else {
        fits = unmodelled(bit_type(), "an overflow test on mixed 128-bit types");
    }
    variable_id value = temporary(result);
    assign(value, combine(kind, converted(a, result), b));
    body.remarks[target].parts[0] = value;
    body.remarks[target].parts[1] = combine(OP_NOT, fits);
}

void translate_internal_call(gcall *call)
{
    if (only_notes_a_size(gimple_call_internal_fn(call)))
        return first_argument(call);
    switch (gimple_call_internal_fn(call)) {
    case IFN_ADD_OVERFLOW:
        return overflow_builtin(call, OP_ADD, OP_ADD_FITS);
    case IFN_SUB_OVERFLOW:
        return overflow_builtin(call, OP_SUBTRACT, OP_SUBTRACT_FITS);
    case IFN_MUL_OVERFLOW:
        return overflow_builtin(call, OP_MULTIPLY, OP_MULTIPLY_FITS);
    case IFN_VA_ARG:
        return next_argument(call);
    case IFN_BUILTIN_EXPECT:
        return first_argument(call);
    case IFN_FALLTHROUGH:
        return;
    default:
        const char *name = internal_fn_name(gimple_call_internal_fn(call));
        if (gimple_has_side_effects(call))
            unmodelled_state(name);
        store_unmodelled(gimple_call_lhs(call), name);
    }
}

} // namespace vouch
