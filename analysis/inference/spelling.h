/* Values as ACSL, in the names that a contract can use. */
#ifndef VOUCH_INFERENCE_SPELLING_H
#define VOUCH_INFERENCE_SPELLING_H

#include "analysis/inference/form.h"

/* NULL for what the function's contract cannot say. `writes` chooses \valid over \valid_read. The
   caller frees it. */
char *spelling_of_truth(const struct unit *unit, function_id function, const struct form *truth,
                        bool writes);
/* The size of what the base points to, as it is spelt; 0 when that is not known. */
uint64_t spelling_element_size(const struct unit *unit, const struct atom *base);

/* The rest is shared by spelling.c and places.c. */
struct speller {
    const struct unit *unit;
    function_id function; /* whose parameters hide the globals of their names; or none */
    GString *text;
    bool has_failed;
};

void spell_number(struct speller *speller, const struct form *number);
/* So that an operator may stand on either side. */
void spell_operand(struct speller *speller, const struct form *number);
/* A pointer that moves in steps of its element; or in bytes, if `in_bytes`. */
void spell_base(struct speller *speller, const struct atom *base, bool in_bytes);
/* The scalar at the address. Gives its type; or none, and writes nothing, if no member fits. */
type_id spell_place(struct speller *speller, const struct form *address, struct scalar shape,
                    type_id preferred);
/* A parameter, a result or a load. Gives its type. */
type_id spell_value(struct speller *speller, const struct atom *atom);
const char *spell_scalar(const struct unit *unit, struct scalar shape);

#endif
