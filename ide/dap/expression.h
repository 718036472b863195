/* Evaluates the expressions of hovers, watches and breakpoint conditions: C without side effects.
   As in ACSL, whose parser reads them, integers do not wrap. */
#ifndef VOUCH_DAP_EXPRESSION_H
#define VOUCH_DAP_EXPRESSION_H

#include "analysis/acsl/syntax.h"
#include "ide/dap/variables.h"

#define EXPRESSION_ERROR g_quark_from_static_string("vouch-expression")

/* NULL, with a message for the user, when the text is no expression. */
struct acsl_annotation *expression_parse(const char *text, GError **error);

bool expression_evaluate(const struct acsl_annotation *expression,
                         const struct viewpoint *viewpoint, struct item *result, GError **error);
bool expression_test(const struct acsl_annotation *expression, const struct viewpoint *viewpoint,
                     bool *holds, GError **error);

#endif
