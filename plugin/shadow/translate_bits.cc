/* Loads and stores of scalars that do not fill their bytes: bit-fields and _Bool. */
#include "plugin/shadow/translate.h"

namespace vouch
{

extent extent_of(tree reference)
{
    extent taken = {0, (unsigned)int_size_in_bytes(TREE_TYPE(reference)) * 8, 0};
    if (TREE_CODE(reference) == BIT_FIELD_REF) {
        taken.shift = tree_to_uhwi(TREE_OPERAND(reference, 2)) % 8;
        taken.bits = tree_to_uhwi(TREE_OPERAND(reference, 1));
    } else if (TREE_CODE(reference) == COMPONENT_REF) {
        taken.shift = tree_to_uhwi(DECL_FIELD_BIT_OFFSET(TREE_OPERAND(reference, 1))) % 8;
        taken.bits = tree_to_uhwi(DECL_SIZE(TREE_OPERAND(reference, 1)));
    }
    taken.bytes = (taken.shift + taken.bits + 7) / 8;
    return taken;
}

bool is_whole(extent taken, type_id type)
{
    return !taken.shift && taken.bits == unit_type(the_unit, type)->bits && taken.bits >= 8 &&
           pow2p_hwi(taken.bits);
}

/* Splits a bit-field into pieces of a size that can be loaded. The visitor gets each piece's
   address and type, where the field's bits start in it, their count, and how many came before. */
template <typename visitor>
static void for_each_piece(variable_id address, extent taken, visitor visit)
{
    for (unsigned offset = 0, done = 0; done < taken.bits;) {
        unsigned bytes = 1U << floor_log2(MIN(taken.bytes - offset, 8));
        unsigned shift = offset ? 0 : taken.shift,
                 count = MIN(bytes * 8 - shift, taken.bits - done);
        visit(advanced(address, word(offset)), integer_type(bytes * 8, false), shift, count, done);
        offset += bytes;
        done += count;
    }
}

variable_id load_from(variable_id address, type_id type)
{
    return emit(OP_LOAD, temporary(type), address).result;
}

variable_id load_bits(variable_id address, extent taken, type_id type)
{
    type_id gathering = integer_type(taken.bits, false);
    variable_id all = number(gathering, 0);
    for_each_piece(address, taken,
                   [&](variable_id at, type_id piece, unsigned shift, unsigned, unsigned done) {
                       variable_id part =
                           combine(OP_SHIFT_RIGHT, load_from(at, piece), word(shift));
                       part = combine(OP_SHIFT_LEFT, converted(part, gathering), word(done));
                       all = combine(OP_OR, all, part);
                   });
    return converted(all, type);
}

void store_bits(variable_id address, extent taken, variable_id value)
{
    value = converted(value, integer_type(taken.bits, false));
    for_each_piece(
        address, taken,
        [&](variable_id at, type_id piece, unsigned shift, unsigned count, unsigned done) {
            variable_id part = converted(combine(OP_SHIFT_RIGHT, value, word(done)), piece);
            part = combine(OP_SHIFT_LEFT, part, word(shift));
            if (count < unit_type(the_unit, piece)->bits) {
                variable_id others = number(piece, ~(wide_mask(count) << shift));
                part = combine(OP_OR, combine(OP_AND, load_from(at, piece), others), part);
            }
            emit(OP_STORE, 0, at, part);
        });
}

static bool has_flags(tree variable)
{
    return VAR_P(variable) && !is_global_var(variable) && !DECL_ARTIFICIAL(variable) &&
           !TREE_ADDRESSABLE(variable) && TREE_CODE(TREE_TYPE(variable)) == RECORD_TYPE;
}

static variable_id flag_of(tree variable, tree field)
{
    if (TREE_CODE(field) != FIELD_DECL || !DECL_BIT_FIELD_TYPE(field))
        return 0;
    variable_id &flag = body.field_flags[{variable, field}];
    return flag = flag ?: temporary(bit_type());
}

variable_id written_flag(tree reference)
{
    return TREE_CODE(reference) == COMPONENT_REF && has_flags(TREE_OPERAND(reference, 0))
               ? flag_of(TREE_OPERAND(reference, 0), TREE_OPERAND(reference, 1))
               : 0;
}

void set_written_flags(tree reference, bool is_written)
{
    if (variable_id flag = written_flag(reference))
        assign(flag, truth(is_written));
    if (!has_flags(reference))
        return;
    for (tree field = TYPE_FIELDS(TREE_TYPE(reference)); field; field = DECL_CHAIN(field))
        if (variable_id flag = flag_of(reference, field))
            assign(flag, truth(is_written));
}

} // namespace vouch
