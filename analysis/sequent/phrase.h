/* What the two halves of the printer share. */
#ifndef VOUCH_SEQUENT_PHRASE_H
#define VOUCH_SEQUENT_PHRASE_H

#include "analysis/sequent/print.h"

enum binding {
    BINDS_QUANTIFIER,
    BINDS_CHOICE,
    BINDS_IMPLIES,
    BINDS_OR,
    BINDS_AND,
    BINDS_BITS, /* always in parentheses, as few know their order */
    BINDS_COMPARISON,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_PREFIX,
    BINDS_ATOM
};

struct phrase {
    const char *text;
    enum binding binding;
};

/* print.c */
struct phrase phrase_of(struct printer *printer, form any);
/* In parentheses, unless it binds at least that tightly. */
const char *phrase_within(struct printer *printer, struct phrase phrase, enum binding binding);
const char *print_within(struct printer *printer, form any, enum binding binding);
/* `phrase` as it was at the label. */
struct phrase phrase_at(struct printer *printer, struct phrase phrase, const char *label);
/* The label at which a version has to be read; NULL where the printer stands. */
const char *version_label(struct printer *printer, form leaf);

/* places.c */
/* Without a text unless the form reads a bit-field. */
struct phrase phrase_of_bit_field(struct printer *printer, form any);
struct phrase phrase_of_pointer(struct printer *printer, form pointer);
struct phrase phrase_of_load(struct printer *printer, form load);
/* The pointers to those bytes, such as `a + (0 .. n - 1)`. */
const char *print_range(struct printer *printer, form pointer, form length);

#endif
