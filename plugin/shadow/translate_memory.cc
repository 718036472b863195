/* Reads and writes of variables and of memory, with their checks. */
#include "plugin/shadow/translate.h"

namespace vouch
{

/* Where a reference lies. */
struct place {
    variable_id address;
    int64_t bit_offset;
    tree base;         /* the declaration or literal that it is part of, or NULL behind a pointer */
    bool is_indexed;   /* by a subscript that is not constant */
    bool is_unbounded; /* by one that has no bounds check */
    bool is_reversed;
    site access;
};

site site_here(const std::string &subject)
{
    return {code.here, add_text(subject), ERROR_MARK, false};
}

static bool is_declared(tree value)
{
    return SSA_VAR_P(value);
}

static bool is_static(tree value)
{
    return VAR_P(value) && is_global_var(value);
}

variable_id variable_for(tree value)
{
    if (!is_declared(value))
        return 0;
    return is_static(value) ? global_for(value).variable : local_for(value).variable;
}

static void note_access(place &found, tree part)
{
    const remark &known = body.remarks[part];
    if (known.is_access)
        found.access = known.place;
}

/* A number that is kept as bytes, such as a long double. */
static bool is_opaque_number(tree type)
{
    return TREE_CODE(type) == COMPLEX_TYPE || (SCALAR_FLOAT_TYPE_P(type) && !is_scalar_type(type));
}

void let_operand_escape(tree operand)
{
    if (CONSTANT_CLASS_P(operand))
        return;
    if (VECTOR_TYPE_P(TREE_TYPE(operand)))
        let_escape(address_of(operand));
    else if (is_scalar_type(TREE_TYPE(operand)))
        let_escape(value_of(operand));
    else if (is_opaque_number(TREE_TYPE(operand)))
        address_of_value(operand);
}

/* Puts a value that has no address into a temporary object. */
static tree spill(tree value)
{
    tree holder = create_tmp_var_raw(TREE_TYPE(value));
    TREE_ADDRESSABLE(holder) = 1;
    uint8_t bytes[64];
    int length = CONSTANT_CLASS_P(value) ? native_encode_expr(value, bytes, sizeof bytes) : 0;
    for (unsigned index = 0; TREE_CODE(value) == CONSTRUCTOR && index < CONSTRUCTOR_NELTS(value);
         index++)
        let_operand_escape(CONSTRUCTOR_ELT(value, index)->value);
    if (is_scalar_type(TREE_TYPE(value)))
        store(holder, value_of(value));
    else if (!length)
        store_unmodelled(holder, unmodelled_part(TREE_TYPE(value), {}));
    for (int index = 0; index < length && !is_scalar_type(TREE_TYPE(value)); index++)
        emit(OP_STORE, 0, advanced(address_of(holder), word(index)),
             number(integer_type(8, false), bytes[index]));
    return holder;
}

static place locate(tree reference);

static place locate_whole(tree whole)
{
    place found = {};
    found.base = whole;
    if (TREE_CODE(whole) == STRING_CST)
        found.address = address_of_object(literal_for(whole));
    else if (TREE_CODE(whole) == FUNCTION_DECL || TREE_CODE(whole) == LABEL_DECL)
        found.address = constant_for(build_fold_addr_expr(whole));
    else if (!is_declared(whole) || variable_for(whole))
        return locate(spill(whole));
    else if (is_static(whole))
        found.address = address_of_object(global_for(whole).object);
    else
        found.address = local_for(whole).address;
    return found;
}

static bool stays_within(tree reference, tree pointer)
{
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(reference));
    return TREE_CODE(pointer) == ADDR_EXPR && DECL_P(TREE_OPERAND(pointer, 0)) &&
           integer_zerop(TREE_OPERAND(reference, 1)) && size >= 0 &&
           size <= int_size_in_bytes(TREE_TYPE(TREE_OPERAND(pointer, 0)));
}

static place locate_target(tree reference)
{
    tree pointer = TREE_OPERAND(reference, 0);
    place found = {};
    if (TREE_CODE(pointer) == ADDR_EXPR)
        found = locate(TREE_OPERAND(pointer, 0));
    else
        found.address = value_of(pointer);
    note_access(found, pointer);
    if (TREE_CODE(reference) == MEM_REF)
        found.address = advanced(found.address, word(bits_of(TREE_OPERAND(reference, 1))));
    found.is_unbounded |= TREE_CODE(reference) == MEM_REF && !stays_within(reference, pointer);
    return found;
}

/* A size or an offset that is only known at run time counts units of an alignment. */
static variable_id scaled(tree count, unsigned unit)
{
    return combine(OP_MULTIPLY, converted(value_of(count), word_type()), word(unit));
}

static place locate_element(tree element)
{
    place found = locate(TREE_OPERAND(element, 0));
    tree subscript = TREE_OPERAND(element, 1),
         type = TREE_TYPE(TREE_TYPE(TREE_OPERAND(element, 0)));
    variable_id stride = TREE_OPERAND(element, 3)
                             ? scaled(TREE_OPERAND(element, 3), TYPE_ALIGN_UNIT(type))
                             : converted(value_of(TYPE_SIZE_UNIT(type)), word_type());
    variable_id index = converted(value_of(subscript), word_type());
    found.address = advanced(found.address, combine(OP_MULTIPLY, index, stride));
    note_access(found, subscript);
    if (!is_constant(index) || body.remarks[subscript].is_access) {
        found.is_indexed = true;
        found.is_unbounded |= !body.remarks[subscript].is_bounded;
    }
    return found;
}

static place locate_member(tree reference)
{
    place found = locate(TREE_OPERAND(reference, 0));
    tree field = TREE_OPERAND(reference, 1), offset = TREE_OPERAND(reference, 2);
    if (offset)
        found.address = advanced(found.address, scaled(offset, DECL_OFFSET_ALIGN(field) / 8));
    else if (tree_fits_shwi_p(DECL_FIELD_OFFSET(field)))
        found.bit_offset += 8 * tree_to_shwi(DECL_FIELD_OFFSET(field));
    else
        found.address = advanced(found.address, value_of(DECL_FIELD_OFFSET(field)));
    found.bit_offset += tree_to_shwi(DECL_FIELD_BIT_OFFSET(field));
    found.is_reversed |= TYPE_REVERSE_STORAGE_ORDER(DECL_CONTEXT(field));
    return found;
}

static place locate(tree reference)
{
    place found;
    switch (TREE_CODE(reference)) {
    case MEM_REF:
    case INDIRECT_REF:
        return locate_target(reference);
    case ARRAY_REF:
        return locate_element(reference);
    case COMPONENT_REF:
        return locate_member(reference);
    case BIT_FIELD_REF:
        found = locate(TREE_OPERAND(reference, 0));
        found.bit_offset += tree_to_shwi(TREE_OPERAND(reference, 2));
        return found;
    case IMAGPART_EXPR:
        found = locate(TREE_OPERAND(reference, 0));
        found.bit_offset += 8 * int_size_in_bytes(TREE_TYPE(reference));
        return found;
    case REALPART_EXPR:
    case VIEW_CONVERT_EXPR:
    case WITH_SIZE_EXPR:
        return locate(TREE_OPERAND(reference, 0));
    default:
        return locate_whole(reference);
    }
}

/* Moves the whole bytes of the offset into the address. */
static place settled(tree reference)
{
    place found = locate(reference);
    found.address = advanced(found.address, word(found.bit_offset / 8));
    found.bit_offset %= 8;
    return found;
}

variable_id address_of(tree reference)
{
    return settled(reference).address;
}

variable_id size_of(tree value)
{
    tree size = TREE_CODE(value) == WITH_SIZE_EXPR ? TREE_OPERAND(value, 1)
                                                   : TYPE_SIZE_UNIT(TREE_TYPE(value));
    return size ? converted(value_of(size), word_type()) : word(0);
}

void check_access(const site &access, variable_id address, variable_id size, uint32_t flags)
{
    emit_check(CHECK_DEREFERENCE, access, test(OP_VALID, address, size), address, size, flags);
}

static site access_site(const place &found, tree reference)
{
    return found.access.where.line ? found.access : site_here(spell(reference));
}

/* A volatile access at a plain address goes to a device, which is memory outside the unit. */
static variable_id device_or_memory(variable_id address, string_id text)
{
    const unsigned null_page_size = 4096;
    type_id type = type_of(address);
    variable_id is_device = combine(OP_AND, test(OP_SAME_OBJECT, address, number(type, 0)),
                                    test(OP_LESS_EQUAL, number(type, null_page_size), address));
    return choice(is_device, arbitrary(type, ORIGIN_OUTSIDE, text), address);
}

static place checked(tree reference, variable_id size, uint32_t flags)
{
    place found = settled(reference);
    if (TREE_THIS_VOLATILE(reference) && !found.base)
        found.address = device_or_memory(found.address, access_site(found, reference).subject);
    if (flags & CHECK_WRITES)
        set_written_flags(reference, true);
    bool is_contained = found.base && !found.is_unbounded;
    if (!is_contained || found.is_indexed)
        check_access(access_site(found, reference), found.address, size,
                     flags | (is_contained ? CHECK_IMPLIED_BY_BOUNDS : 0));
    return found;
}

static bool may_be_uninitialised(tree base)
{
    if (!base)
        return true;
    if (TREE_CODE(base) == PARM_DECL)
        return !is_scalar_type(TREE_TYPE(base));
    return VAR_P(base) && !is_global_var(base) &&
           (!DECL_ARTIFICIAL(base) || AGGREGATE_TYPE_P(TREE_TYPE(base)));
}

static void check_written(const place &found, tree reference, unsigned bytes, variable_id flag)
{
    if (!may_be_uninitialised(found.base))
        return;
    variable_id holds = test(OP_INITIALISED, found.address, word(bytes));
    emit_check(CHECK_UNINITIALISED, access_site(found, reference),
               flag ? combine(OP_AND, holds, flag) : holds);
}

static variable_id load(tree reference)
{
    type_id type = type_for(TREE_TYPE(reference));
    extent taken = extent_of(reference);
    place found = checked(reference, word(taken.bytes), 0);
    bool is_followed = !TREE_THIS_VOLATILE(reference) && !found.is_reversed;
    if (!is_followed && taken.bits >= the_unit->header.pointer_bits && is_whole(taken, type))
        let_escape(load_from(found.address, type));
    if (TREE_THIS_VOLATILE(reference))
        return arbitrary(type, ORIGIN_OUTSIDE, access_site(found, reference).subject);
    variable_id flag = written_flag(reference);
    check_written(found, reference, taken.bytes, flag);
    if (may_be_uninitialised(found.base) && (taken.shift || taken.bits % 8) && !flag)
        add_note("a bit-field counts as initialised once each of its bytes has been written");
    if (found.is_reversed)
        return unmodelled(type, "reversed storage order");
    return is_whole(taken, type) ? load_from(found.address, type)
                                 : load_bits(found.address, taken, type);
}

static variable_id read_variable(tree declaration, variable_id variable)
{
    if (!DECL_P(declaration))
        return variable;
    if (TREE_THIS_VOLATILE(declaration) ||
        (is_static(declaration) && DECL_HARD_REGISTER(declaration)))
        return arbitrary(type_of(variable), ORIGIN_OUTSIDE, add_text(name_of(declaration)));
    if (VAR_P(declaration) && !is_static(declaration) && !is_temporary(variable))
        emit_read(variable);
    return variable;
}

/* An array from elsewhere that has no size may only mark a place, as `start` and `end` of a section
   do, so its address may lie in any other object from outside. */
static tree linker_marker_in(tree reference)
{
    tree base = get_base_address(reference);
    if (!base || !is_static(base) || !DECL_EXTERNAL(base) ||
        TREE_CODE(TREE_TYPE(base)) != ARRAY_TYPE)
        return NULL_TREE;
    return unit_object(the_unit, global_for(base).object)->flags & OBJECT_UNSIZED ? base
                                                                                  : NULL_TREE;
}

variable_id value_of(tree value)
{
    if (variable_id variable = variable_for(value))
        return read_variable(value, variable);
    if (is_declared(value) || REFERENCE_CLASS_P(value))
        return load(value);
    if (TREE_CODE(value) == ADDR_EXPR) {
        tree target = TREE_OPERAND(value, 0);
        if (DECL_P(target) && VAR_OR_FUNCTION_DECL_P(target) && is_optional(target))
            return choice(arbitrary(bit_type(), ORIGIN_OUTSIDE, add_text(name_of(target))),
                          address_of(target), number(pointer_type(), 0));
        if (tree marker = linker_marker_in(target))
            return arbitrary(pointer_type(), ORIGIN_OUTSIDE, add_text(name_of(marker)));
        return address_of(target);
    }
    variable_id constant = constant_for(value);
    return constant ? constant
                    : unmodelled(type_for(TREE_TYPE(value)), get_tree_code_name(TREE_CODE(value)));
}

static void scramble(variable_id address, variable_id size, origin source, string_id text)
{
    operation &step = emit(OP_SCRAMBLE, 0, address, size);
    step.detail = source;
    step.text = text;
}

variable_id address_of_value(tree value)
{
    variable_id size = size_of(value);
    place found = checked(value, size, 0);
    tree type = TREE_TYPE(value);
    if (is_opaque_number(type) && !TREE_THIS_VOLATILE(value))
        check_written(
            found, value,
            SCALAR_FLOAT_TYPE_P(type) ? TYPE_PRECISION(type) / 8 : int_size_in_bytes(type), 0);
    if (!TREE_THIS_VOLATILE(value))
        return found.address;
    let_escape(found.address);
    variable_id copy = address_of(create_tmp_var_raw(TREE_TYPE(value)));
    scramble(copy, size, ORIGIN_OUTSIDE, access_site(found, value).subject);
    return copy;
}

/* An SSA name is written once, so what is known of its value holds at every use. */
static void define_temporary(tree name, variable_id value)
{
    if (is_temporary(value) && shape_of(value).bits == 1 && !shape_of(value).is_signed)
        body.remarks[name].bit = value;
    value = converted(value, type_for(TREE_TYPE(name)));
    if (is_constant(value))
        body.locals[name].variable = value;
    else
        assign(variable_for(name), value);
}

void store(tree target, variable_id value)
{
    if (!target)
        return;
    if (TREE_CODE(target) == SSA_NAME)
        return define_temporary(target, value);
    if (variable_id variable = variable_for(target))
        return assign(variable, value);
    type_id type = type_for(TREE_TYPE(target));
    extent taken = extent_of(target);
    value = converted(value, type);
    place found = checked(target, word(taken.bytes), CHECK_WRITES);
    if (found.is_reversed) {
        let_escape(value);
        scramble(found.address, word(taken.bytes), ORIGIN_UNMODELLED,
                 add_text("reversed storage order"));
    } else if (is_whole(taken, type)) {
        emit(OP_STORE, 0, found.address, value).text = access_site(found, target).subject;
    } else {
        store_bits(found.address, taken, value);
    }
}

void store_from(tree target, variable_id source, variable_id size)
{
    emit(OP_COPY, 0, checked(target, size, CHECK_WRITES).address, source, size);
}

void store_zeros(tree target)
{
    variable_id size = size_of(target), address = checked(target, size, CHECK_WRITES).address;
    emit(OP_FILL, 0, address, number(integer_type(8, false), 0), size);
}

void store_unmodelled(tree target, const std::string &construct)
{
    if (!target)
        return;
    if (is_scalar_type(TREE_TYPE(target)))
        return store(target, unmodelled(type_for(TREE_TYPE(target)), construct));
    variable_id size = size_of(target);
    scramble(checked(target, size, CHECK_WRITES).address, size, ORIGIN_UNMODELLED,
             add_text(construct));
}

} // namespace vouch
