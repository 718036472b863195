/* The unit's types, functions and static data, each made when it is first needed. */
#ifndef VOUCH_SHADOW_SYMBOLS_H
#define VOUCH_SHADOW_SYMBOLS_H

#include "plugin/shadow/gcc.h"

namespace vouch
{

type_id type_for(tree source);
/* Whether values of the type are modelled: integers, pointers, binary32 and binary64. */
bool is_scalar_type(tree type);
/* For a scalar. A volatile one is kept in memory so that a read can let its contents escape. */
bool is_volatile_member(tree field);
bool needs_memory(tree declaration);
wide_bits bits_of(tree number);

/* Keeps a parsed function's body. */
void define_function(tree function, tree body);
const std::vector<tree> &defined_functions();
/* What was kept, or NULL; also NULL for the C library's inline stand-ins. */
tree body_of(tree function);
inline bool has_body(tree function)
{
    return body_of(function);
}

/* Its C name, without `__builtin_` when that stands for a library function. */
std::string library_name(tree function);
/* Makes a builtin an ordinary function, so that the gimplifier leaves its calls alone. */
void keep_from_folding(tree builtin);
bool is_library_function(tree function);

/* Whether it is weak and undefined, so that its address may be null. */
bool is_optional(tree symbol);

function_id function_for(tree declaration);
/* Whether its body here is a C99 inline one, with the external definition elsewhere. */
bool is_inline_definition(tree declaration);
/* For a use that may compare it. */
object_id function_address(tree declaration);
/* Adds every function and static variable that is defined outside the system headers. */
void add_own_symbols();
/* A function of the unit whose body is still to be translated, or NULL. */
tree next_untranslated_function();

/* A variable with static storage is either a global variable or an object of the unit. */
struct global {
    variable_id variable;
    object_id object;
};
global global_for(tree declaration);
const std::vector<tree> &file_scope_variables();
object_id literal_for(tree string);
/* Labels get distinct plain addresses. */
uint64_t label_address(tree label);

/* The value of a scalar constant, an address included; none if it cannot be represented. */
variable_id constant_for(tree value);
/* Sets the object's bytes and relocations. False if some part cannot be represented. */
bool set_contents(object_id id, tree initialiser);

} // namespace vouch

#endif
