/* Something that a debugger shows: a scalar's value, or typed memory. Looking never changes how the
   run goes on. An item is good until the machine moves. */
#ifndef VOUCH_DAP_ITEM_H
#define VOUCH_DAP_ITEM_H

#include "analysis/interpreter/machine.h"

struct item {
    struct type type;
    type_id declared; /* the same type in the unit, or none for one that was computed */
    bool is_in_memory;
    bool is_unwritten;              /* of one that is not in memory */
    struct value value;             /* or its address */
    uint32_t bit_offset, bit_width; /* of a bit-field */
};

struct item item_of_value(const struct unit *unit, type_id type, struct value value);
/* An array without a size takes the rest of its object. */
struct item item_in_memory(const struct interpreter *machine, type_id type, struct value address);

/* Why an item cannot be looked at, such as "freed"; or NULL. */
const char *item_fault(const struct interpreter *machine, const struct item *item);
/* A scalar's value. False, with the reason, when it has none. */
bool item_read(struct interpreter *machine, const struct item *item, struct value *value,
               const char **reason);

/* The element at `index` from an address. It need not exist. */
struct item item_element(const struct interpreter *machine, type_id element, struct value address,
                         int64_t index);
struct item item_member(const struct interpreter *machine, const struct item *whole,
                        const struct member *member);

/* What a pointer leads to: one thing, or an array of those up to the end of the array or block that
   it points into. False when there is nothing to see. */
bool item_follow(struct interpreter *machine, const struct item *pointer, struct item *target);

/* How many elements an array has; 0 for anything else. */
uint64_t item_length(const struct unit *unit, const struct item *item);

/* Appends to `path` the members and indices that lead from the start of a pointer's object to its
   target, such as ".buffer[3]". Returns the bytes from there to the end of the innermost array, or
   -1 if the object's type has no such part. */
int64_t item_trace(const struct interpreter *machine, struct value pointer, type_id target,
                   GString *path);

#endif
