/* Prepares a parsed function for the gimplifier: barriers go, and every operation, subscript and
   access that needs a check gets a marker, which reaches GIMPLE as it is. */
#ifndef VOUCH_SHADOW_INSTRUMENT_H
#define VOUCH_SHADOW_INSTRUMENT_H

#include "plugin/shadow/markers.h"

namespace vouch
{

tree instrument_body(tree body);
/* A body that says only that the function cannot be translated, and why. */
tree opaque_body(tree function, const char *construct);

/* The rest is shared by the instrument_*.cc files. Each function returns a new tree and leaves its
   argument as it was, since the parser shares subtrees; but see `is_first_visit`. */

/* Gives expressions without a location of their own that of the nearest one around them. */
class enclosing_expression
{
    tree outer;

  public:
    explicit enclosing_expression(tree expression);
    ~enclosing_expression();
};

site site_of(tree expression);
site site_with_text(tree expression, const std::string &text);

/* Statements and nodes that are evaluated once keep their identity, and change in place. */
bool is_first_visit(tree node);
tree evaluate_once(tree instrumented);
tree in_sequence(tree first, tree second);

tree instrument_value(tree expression);
tree instrument_condition(tree expression);
tree instrument_choice(tree choice);
/* An expression whose value is discarded. */
tree instrument_effect(tree expression);
bool is_statement(tree node);
tree instrument_statement(tree node);

enum reference_use {
    USE_ACCESS,
    USE_ADDRESS
};
tree instrument_reference(tree reference, reference_use use);
/* Adds to `call` the bounds checks for the member arrays among the arguments of `original`. */
void instrument_block_call(tree original, tree call);

} // namespace vouch

#endif
