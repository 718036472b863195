/* What a unit's ACSL annotations say, typed and sorted by what they speak of. */
#ifndef VOUCH_SPECIFICATION_SPECIFICATION_H
#define VOUCH_SPECIFICATION_SPECIFICATION_H

#include "analysis/acsl/syntax.h"
#include "analysis/specification/formula.h"

struct clause {
    const struct formula *formula;
    enum acsl_kind kind;
    string_id subject;
    struct position position;
    check_id check; /* none for what is only assumed, or is checked at each call */
};

/* A variable, or else `length` bytes. */
struct region {
    variable_id variable;
    const struct formula *pointer, *length;
};

/* Where `condition` holds, nothing changes but the regions and what is allocated meanwhile. */
struct footprint {
    const struct formula *condition;
    GArray *regions; /* of struct region */
    struct clause clause;
};

/* All but `ensures` speak of the state LABEL_PRE. Behaviours have become implications. */
struct contract {
    const struct annotation *annotation; /* one that lists the parameters */
    GArray *requires, *ensures;          /* of struct clause */
    GArray *claims;                      /* likewise: what must follow from `requires` */
    GArray *footprints;                  /* of struct footprint; each applies */
    struct clause decreases;             /* its formula may be NULL */
    bool frees_nothing;
    bool is_trusted; /* the unit has no body for it */
};

struct loop_annotation {
    function_id function;
    location_id entry, head;    /* the markers before the loop, and where an iteration starts */
    GArray *invariants;         /* of struct clause */
    struct clause variant;      /* its formula may be NULL */
    struct footprint footprint; /* its regions may be NULL. They speak of the state at `head` */
    GArray *write_checks;       /* of check_id: those that the footprint's own check implies */
    bool is_opaque;             /* it may assign variables that no check watches */
};

/* An annotation that is not used, and why. */
struct objection {
    struct position position;
    char *text;
};

struct specification {
    GHashTable *contracts;  /* function_id to struct contract */
    GHashTable *statements; /* location_id to an array of struct clause */
    GPtrArray *loops;       /* of struct loop_annotation */
    GArray *facts;          /* of struct clause: lemmas and axioms, in order */
    GArray *objections;     /* of struct objection */
    GArray *definitions;    /* of struct definition: see typing.h */
    GPtrArray *owner, *syntax;
};

/* Adds checks and types to the unit, but changes no operation. */
struct specification *specification_read(struct unit *unit);
void specification_free(struct specification *specification);

/* These give NULL where nothing is written. */
static inline struct contract *specification_contract(const struct specification *specification,
                                                      function_id function)
{
    return g_hash_table_lookup(specification->contracts, GUINT_TO_POINTER(function));
}

static inline const GArray *specification_statement(const struct specification *specification,
                                                    location_id location)
{
    return g_hash_table_lookup(specification->statements, GUINT_TO_POINTER(location));
}

struct loop_annotation *specification_loop(const struct specification *specification,
                                           location_id head);
bool footprint_has_variable(const struct footprint *footprint, variable_id variable);

#endif
