/* The program that the engines analyse, prepared from a unit as GCC saw it. Everything that depends
   on the options, on a function's name or on the C library is settled by then, so that an engine
   knows operations and nothing else. In a prepared program:

   - Every OP_CALL names a function with a body directly, and its arguments and result have that
     function's types. Calls through pointers have become chains of tests, variadic arguments are
     packed, and calls without a body have become library models or OP_OUTSIDE and OP_HAVOC.
   - Every OP_CHECK, leak_check and cleanup_check that remains is selected. A check that is off is
     gone or has become ASSUME_DEFINED, and what only computed its condition is gone too.
   - A run starts in a harness: a synthetic function without parameters that ends in OP_STOP. */
#ifndef VOUCH_PREPARE_PROGRAM_H
#define VOUCH_PREPARE_PROGRAM_H

#include "analysis/cfa/unit.h"
#include "analysis/options/options.h"

enum {
    NULL_PAGE_BYTES = 4096
};

struct entry_point {
    function_id function;
    /* For a function that outside code calls, the harness starts with OP_OUTSIDE, which stands for
       all that happened earlier, and gives the parameters ORIGIN_OUTSIDE values. */
    function_id harness;
    /* An entry only because outside code that some run calls could call it. As that code need not,
       a failure from here is no violation. */
    bool is_callback;
};

struct program {
    struct unit *unit;
    GArray *entries;  /* of struct entry_point */
    GArray *selected; /* of check_id: the checks to report, whether an entry reaches them or not */
    /* What OP_OUTSIDE may overwrite, as one bool for each variable. The first holds the globals
       that outside code can name; the second adds those that the functions it can call may write.
     */
    GArray *named_outside, *written_by_callbacks;
    /* One bool for each object: the static objects that outside code can name, or that a function
       which it can call may write or hand out. What a run passes to OP_OUTSIDE comes on top. */
    GArray *exposed_objects;
    struct contracts *contracts; /* NULL without annotations or stated assumptions */
    void (*free_contracts)(struct contracts *contracts);
    GPtrArray *assumptions; /* of strings, for the results */
    /* Code starts to run at the entry points alone, and never interrupts other code. */
    bool has_every_entry;
    /* The source names a fixed address, so a plain address may be that of a device. */
    bool has_devices;
};

/* Takes over `unit`. */
struct program *program_new(struct unit *unit);
void program_free(struct program *program);

/* Whether outside code can call into the unit: some entry point is not main. */
static inline bool program_has_callbacks(const struct program *program)
{
    function_id main_function = unit_find_function(program->unit, "main");
    FOR_EACH(struct entry_point, entry, program->entries)
        if (entry->function != main_function)
            return true;
    return false;
}

#endif
