/* Forms as ACSL in the user's names.

   A printer stands at one state. There a variable is written by its name and memory is read
   plainly. An older version or epoch is written with \at and the label Pre, or one such as Line12.
   Texts live as long as the `struct symbolic`. */
#ifndef VOUCH_SEQUENT_PRINT_H
#define VOUCH_SEQUENT_PRINT_H

#include "analysis/sequent/paths.h"

struct printer {
    struct symbolic *symbolic;
    GPtrArray *parts;   /* of the forms that were mentioned */
    GHashTable *latest; /* a name's quark to the version that bears it plainly */
    state_label epoch;
    /* Write what would stand in an `ensures`: parameters are their first values, Pre is \old. */
    bool is_postcondition;
    bool avoids_macros;  /* write INT_MAX and its like as numbers */
    GHashTable *holders; /* an unfolded form to a version that has it as its value; or NULL */
    GPtrArray *bound;    /* while printing: quantified variables, each followed by its name */
};

struct printer *printer_new(struct symbolic *symbolic);
/* Moves the printer on to the latest versions and epoch in the form. Mention all of a sequent's
   forms before printing any. */
void printer_mention(struct printer *printer, form any);
/* Moves it to the end of the path. */
void printer_stand_at(struct printer *printer, const struct path *path);

/* Lets it write an older value by the name of a variable that still holds it after `last`. */
void printer_use_variables(struct printer *printer, function_id function,
                           const struct statement *last);

const char *print_form(struct printer *printer, form any);
/* The lvalue that `length` bytes at `pointer` are, such as `p->next` or `a[0 .. n - 1]`. */
const char *print_location(struct printer *printer, form pointer, form length);
/* A version by its name, whichever is the latest. */
const char *print_name(struct printer *printer, form version);
/* The label of \at for an epoch. */
const char *print_epoch(struct printer *printer, state_label epoch);
/* The type that the pointer points to, or none. */
type_id pointer_target(const struct symbolic *symbolic, form pointer);
/* If the form reads a bit-field, the load of the bytes that hold it; else NULL. */
form bit_field_bytes(struct printer *printer, form any);
const char *print_number(struct symbolic *symbolic, wide_signed number);

#endif
