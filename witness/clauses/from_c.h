/* From a C expression to the ACSL predicate that means the same. Unsigned arithmetic and
   conversions get the casts that make ACSL's integers wrap. Signed arithmetic needs none, since a
   witness's expressions have no undefined behaviour. */
#ifndef VOUCH_CLAUSES_FROM_C_H
#define VOUCH_CLAUSES_FROM_C_H

#include "analysis/cfa/unit.h"

/* The predicate's conjuncts, one a line, without those that are plainly true; or NULL and the
   reason. The caller frees either. `scope` must mention the expression's names. */
char *predicates_from_c(const struct unit *unit, const struct annotation *scope,
                        const char *expression, char **refusal);

/* The expression as it can stand in a comment. The caller frees it. */
char *expression_for_comment(const char *expression);

#endif
