/* A unit as text for people. The form is not stable. */
#ifndef VOUCH_CFA_PRINT_H
#define VOUCH_CFA_PRINT_H

#include "analysis/cfa/unit.h"

G_BEGIN_DECLS

/* The globals, then every function with a body, one operation a line. The caller frees it. */
char *unit_to_text(const struct unit *unit);

/* `folded` may be NULL. It maps a temporary to the text that stands for it. */
void print_variable(GString *out, const struct unit *unit, variable_id variable,
                    GHashTable *folded);
/* What an operation computes or does, without its result and its successors. */
void print_action(GString *out, const struct unit *unit, const struct operation *operation,
                  GHashTable *folded);
/* The same, assigned to its result if it has one. */
void print_operation(GString *out, const struct unit *unit, const struct operation *operation,
                     GHashTable *folded);

G_END_DECLS

#endif
