/* One function's operations while they are written: a list in which each falls through to the one
   after it, unless it names a label. Temporaries and labels have numbers of their own until
   `code_finish` moves what is needed into the unit. */
#ifndef VOUCH_SHADOW_CODE_H
#define VOUCH_SHADOW_CODE_H

#include "plugin/shadow/markers.h"

namespace vouch
{

typedef uint32_t label_id;

enum : variable_id {
    FIRST_TEMPORARY = 1U << 31
};

/* OP_NOTHING defines the label `detail`, or jumps to the label `next`, or does neither. An OP_CHECK
   without a check stands for a read of its operand b, and `text` indexes `read_statements`. */
struct function_code {
    function_id function;
    std::vector<operation> steps;
    std::vector<type_id> temporaries;
    std::vector<std::vector<variable_id>> argument_lists; /* by `arguments.first` */
    std::vector<position> read_statements;
    std::set<variable_id> annotated; /* what an annotation may read */
    label_id labels;
    position here, statement;
};

extern function_code code;

void code_start(function_id function);
/* Returns the entry. */
location_id code_finish();
/* Gives a flag and a check to the reads that may come before any write. */
void check_initialisation();
/* Removes needless copies and unused temporaries. */
void tidy_code();

inline bool is_temporary(variable_id variable)
{
    return variable >= FIRST_TEMPORARY;
}

inline label_id label_defined_by(const operation &step)
{
    return step.opcode == OP_NOTHING ? step.detail : 0;
}

variable_id temporary(type_id type);
type_id type_of(variable_id variable);
type shape_of(variable_id variable);
type_id integer_type(uint32_t bits, bool is_signed);
type_id bit_type();
type_id word_type();
type_id pointer_type();
variable_id number(type_id type, wide_bits value);
variable_id number_like(variable_id model, wide_bits value);
variable_id word(uint64_t value);
variable_id truth(bool value);
variable_id address_of_object(object_id object);
bool is_constant(variable_id variable);
/* A constant's value, extended by its sign. */
wide_signed constant_value(variable_id variable);

/* The reference lasts until the next operation is written. */
operation &emit(opcode, variable_id result = 0, variable_id a = 0, variable_id b = 0,
                variable_id c = 0);
void set_arguments(operation &, const std::vector<variable_id> &arguments);
/* These give the result, and write nothing when it is plainly a constant or an operand. */
variable_id compute(opcode, type_id, variable_id a, variable_id b = 0, variable_id c = 0);
variable_id combine(opcode, variable_id a, variable_id b = 0); /* of a's type */
variable_id test(opcode, variable_id a, variable_id b = 0);    /* one bit */
variable_id converted(variable_id value, type_id target);
variable_id reinterpreted(variable_id value, type_id target);
variable_id choice(variable_id bit, variable_id when_set, variable_id when_clear);
variable_id advanced(variable_id pointer, variable_id bytes);
variable_id arbitrary(type_id, origin, string_id text = 0);
variable_id unmodelled(type_id, const std::string &construct);
void unmodelled_state(const std::string &construct, const std::vector<variable_id> &escaping = {});
/* The value goes where it is not followed. If it is an address, any pointer from outside or from
   an unmodelled construct may now be that address. */
void let_escape(variable_id value);
void assign(variable_id target, variable_id value);

label_id new_label();
void define_label(label_id);
void emit_jump(label_id);
/* Without `when_clear` that side falls through. */
void emit_branch(variable_id bit, label_id when_set, label_id when_clear, branch_role,
                 string_id text = 0);

/* Equal obligations at one place share a check. */
check_id check_for(check_kind, const site &, uint32_t flags);
void emit_check(check_kind, const site &, variable_id holds, variable_id b = 0, variable_id c = 0,
                uint32_t flags = 0);
/* A check whose outcome depends on a construct that is not modelled. */
void emit_undecided(check_kind, const site &, const std::string &construct);
void emit_read(variable_id variable);

} // namespace vouch

#endif
