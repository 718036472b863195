/* The pass from GIMPLE to a CFA. It runs straight after the gimplifier, while blocks still nest,
   and is shared by the translate_*.cc files. */
#ifndef VOUCH_SHADOW_TRANSLATE_H
#define VOUCH_SHADOW_TRANSLATE_H

#include "plugin/shadow/code.h"
#include "plugin/shadow/source.h"
#include "plugin/shadow/symbols.h"

#include "basic-block.h"
#include "gimple.h"

namespace vouch
{

/* A local is either a variable, or an object that is used through the variable `address`. */
struct local {
    variable_id variable;
    variable_id address;
    object_id object;
};

/* What is known of a temporary that a marker or a conversion defined. */
struct remark {
    site place;
    bool is_access, is_bounded;
    bool is_internal;     /* a condition that is not in the source */
    variable_id bit;      /* the truth value that it widens */
    variable_id parts[2]; /* the two results of an overflow builtin */
};

/* A block, or the statements that a clean-up follows. */
struct scope {
    scope *outer;
    std::vector<tree> declarations;
    std::vector<variable_id> arrays; /* the addresses of its variable-length arrays */
    gimple_seq cleanup;
    bool has_label; /* of the source, in the part that is translated so far */
};

struct function_body {
    tree declaration;
    std::unordered_map<tree, local> locals;
    std::unordered_map<tree, remark> remarks;
    std::map<gimple *, scope> scopes;
    std::map<gimple *, variable_id> array_addresses;
    std::set<variable_id> ghost_bits; /* each decides whether a run enters a removed assert */
    std::map<std::pair<tree, tree>, variable_id> field_flags; /* by variable and bit-field */
    std::set<tree> scoped;
    std::vector<tree> unscoped; /* objects that live for the whole call */
    scope *innermost;
    variable_id extra_arguments;
};

extern function_body body;

/* translate_statements.cc */
void translate_function(tree function);
void translate_sequence(gimple_seq);
/* Makes every kind of check undecided here, for code that is not translated at all. */
void give_up(const std::string &construct);

/* translate_scopes.cc */
local local_for(tree declaration);
void declare_scope(scope &, gbind *);
void begin_lifetime(tree declaration);
/* A jump back may pass a declaration again, and its variable then loses its value. */
void pass_declaration(unsigned identifier);
void enter_scope(const scope &);
void leave_scope(const scope &, bool is_returning);
/* Whether a jump to that scope begins and ends no lifetime. */
bool is_plain_jump(const scope *target);
/* Leaves and enters the scopes that lie between here and `target`. */
void cross_scopes(scope *target);
std::vector<tree> visible_declarations();
/* Of more globals than that, the ones declared last. */
std::vector<variable_id> names_in_scope(position where, size_t most_globals = SIZE_MAX);

/* translate_memory.cc */
/* The variable that a declaration or a temporary is, or none when it lives in memory. */
variable_id variable_for(tree);
/* An operand or a reference of scalar type. */
variable_id value_of(tree);
variable_id address_of(tree reference);
/* The address of a value that is not a scalar and is about to be read. */
variable_id address_of_value(tree);
variable_id size_of(tree value);
void store(tree target, variable_id value);
void store_from(tree target, variable_id source_address, variable_id size);
void store_zeros(tree target);
/* For an operand of something that is not modelled. */
void let_operand_escape(tree operand);
void store_unmodelled(tree target, const std::string &construct);

void check_access(const site &, variable_id address, variable_id size, uint32_t flags);
site site_here(const std::string &subject);

/* translate_bits.cc */
/* The bits that a scalar reference takes up, and the bytes around them. */
struct extent {
    unsigned shift, bits, bytes;
};
extent extent_of(tree reference);
/* Whether one plain load or store moves it. */
bool is_whole(extent, type_id);
variable_id load_from(variable_id address, type_id);
variable_id load_bits(variable_id address, extent, type_id);
void store_bits(variable_id address, extent, variable_id value);
/* Memory knows only which bytes were written, so each bit-field of a local struct whose address is
   not taken has a flag of its own. None for any other reference. */
variable_id written_flag(tree reference);
/* For such a bit-field, or the whole of such a struct. */
void set_written_flags(tree reference, bool is_written);

/* translate_values.cc */
void translate_assignment(gassign *);
/* Whether the operation is exact on these operands' types; if not, what stands in the way. */
std::string unmodelled_part(tree type, const std::vector<tree> &operands);
/* None for an operation that is not modelled. */
variable_id apply(tree_code, type_id, variable_id a, variable_id b);
variable_id comparison(tree_code, variable_id a, variable_id b);
variable_id is_nonzero(tree operand);
variable_id float_like(variable_id model, double value);

/* translate_markers.cc */
void translate_marker(gcall *);

/* translate_calls.cc */
void translate_call(gcall *);
/* The construct may call the function, with any arguments and in any state. */
void allow_unseen_call(tree function, const std::string &construct);
void translate_assembly(gasm *);

/* translate_builtins.cc; false for a call that stays a call. */
bool translate_builtin(gcall *);
void translate_internal_call(gcall *);
bool is_array_allocation(gimple *);

} // namespace vouch

#endif
