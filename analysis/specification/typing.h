/* From syntax trees to formulas. After an error the rules still return something, which is dropped
   together with the whole annotation. */
#ifndef VOUCH_SPECIFICATION_TYPING_H
#define VOUCH_SPECIFICATION_TYPING_H

#include "analysis/acsl/lexer.h"
#include "analysis/specification/specification.h"

/* A term with its type. A range stands for `count` numbers, pointers or places from the first. */
struct typed {
    const struct formula *formula; /* for a place, its address */
    const struct formula *count;   /* NULL unless it is a range */
    type_id type;                  /* none for `integer` and `boolean` */
    bool is_place;
    bool is_argument; /* a struct that was passed by value, and so is read as it was then */
};

/* A bound variable, a `\let`, or a definition's parameter or label. */
struct local_name {
    const struct local_name *outer;
    const char *name;
    struct typed value;
    state_label label;
};

/* A `logic` or `predicate`. Without a function, each use is replaced by the body. */
struct definition {
    const struct acsl_node *node;
    const struct annotation *annotation;
    struct logic_function *function;
};

struct typing {
    struct specification *specification;
    struct unit *unit;
    GPtrArray *owner;
    GArray *definitions; /* of struct definition */
    struct acsl_annotation *syntax;
    const struct annotation *annotation; /* whose bindings apply */
    const struct local_name *names;
    const struct acsl_node *use; /* the outermost one being expanded, where errors are shown */
    uint32_t depth, work;
    state_label label; /* at which terms are read */
    state_label here;  /* what `Here` means */
    location_id site;  /* of an annotation in a body */
    location_id loop_entry;
    bool is_postcondition, is_logic;
};

/* types.c */
G_GNUC_PRINTF(3, 4)
struct typed typing_fail(struct typing *typing, const struct acsl_node *node, const char *format,
                         ...);
struct typed typing_refuse(struct typing *typing, const struct acsl_node *node,
                           const char *construct);
type_id typing_type(struct typing *typing, const struct acsl_node *node);
enum sort typing_sort(const struct typing *typing, const struct acsl_node *node, type_id type);
type_id typing_pointer_to(struct unit *unit, type_id target);
/* A new variable for a binder. `domain` receives what its type says of it. */
struct typed typing_bound(struct typing *typing, const struct acsl_node *binder,
                          const struct formula **domain);
const struct formula *typing_wrap(struct typing *typing, const struct formula *number,
                                  type_id type);

/* terms.c. Only the first may give a place, and only the first two a range. */
struct typed typing_term(struct typing *typing, const struct acsl_node *node);
struct typed typing_values(struct typing *typing, const struct acsl_node *node);
struct typed typing_value(struct typing *typing, const struct acsl_node *node);
const struct formula *typing_as(struct typing *typing, const struct acsl_node *node,
                                struct typed value, enum sort sort);
const struct formula *typing_truth(struct typing *typing, const struct acsl_node *node);
const struct formula *typing_number(struct typing *typing, const struct acsl_node *node);

/* places.c */
struct typed typing_read(struct typing *typing, const struct acsl_node *node, struct typed term);
struct typed typing_dereference(struct typing *typing, const struct acsl_node *node,
                                struct typed pointer);
struct typed typing_advance(struct typing *typing, const struct acsl_node *node,
                            struct typed pointer, struct typed steps);
struct typed typing_member(struct typing *typing, const struct acsl_node *node);
const struct formula *typing_target_size(struct typing *typing, const struct acsl_node *node,
                                         type_id pointer);
/* The bytes that a pointer, or a range of them, points to. */
struct region typing_region(struct typing *typing, const struct acsl_node *node,
                            struct typed pointer);
/* Adds what an `assigns` clause names to the regions. */
void typing_locations(struct typing *typing, const struct acsl_node *clause, GArray *regions);

/* calls.c */
/* Whether a path leads to `site` without passing `label`. */
bool typing_can_avoid(const struct unit *unit, function_id function, location_id label,
                      location_id site);
struct typed typing_call(struct typing *typing, const struct acsl_node *node);
void typing_define(struct typing *typing, const struct acsl_node *node, bool reads_memory);
/* The claim of a lemma or an axiom. */
const struct formula *typing_claim(struct typing *typing, const struct acsl_node *node);

#endif
