/* A witness's text on its way into a program. Only an expression without side effects passes. */
#ifndef VOUCH_VALIDATE_EXPRESSION_H
#define VOUCH_VALIDATE_EXPRESSION_H

#include "witness/outline/tokens.h"

/* What \result becomes. */
#define HOOK_VALUE "__vouch_value"

/* From a macro's name to its replacements, out of the preprocessor's output under -dD. */
GHashTable *macros_from_definitions(const char *preprocessed);

/* Whether brackets around a use of that macro could change how the text around it is parsed. */
bool macro_spills(const char *name, GHashTable *macros);

/* The expression as one line of C. NULL, with the fault in `problem`, if it or a macro in it
   assigns, calls a function or is no single expression. */
char *expression_as_code(const char *text, GHashTable *macros, const char **problem);

/* The operands of the outermost &&, or else the whole. */
GPtrArray *expression_conjuncts(const char *text);

/* GraphML's "a == 1; b = 2;" as one expression. */
char *expression_of_assumptions(const char *text);

/* For "\result == CONSTANT", the constant; otherwise NULL. */
char *expression_stated_result(const char *text);

#endif
