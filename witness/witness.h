/* A witness either leads to a violation or carries the invariants of a proof. GraphML says so with
   an automaton that runs alongside the program, and YAML with waypoints or invariants at locations;
   a witness may hold both forms, and convert.h makes one from the other. It owns its strings; one
   that is absent is NULL. */
#ifndef VOUCH_WITNESS_WITNESS_H
#define VOUCH_WITNESS_WITNESS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define WITNESS_ERROR g_quark_from_static_string("vouch-witness")

struct witness_node {
    bool is_entry, is_violation, is_sink;
    char *invariant, *invariant_scope;
    char *initial_values; /* of uninitialised objects and streams, in a notation of Vouch's own */
};

struct witness_edge {
    uint32_t source, target;           /* indices of nodes */
    uint32_t start_line, end_line;     /* physical lines of the program; 0 matches any */
    uint32_t start_offset, end_offset; /* of the first and the last character; 0 matches any */
    bool enters_loop_head;
    char *control; /* "condition-true" or "condition-false" */
    char *entered_function, *left_function;
    char *assumption, *assumption_scope, *result_function;
};

struct witness_location {
    char *file;
    uint32_t line, column; /* physical, in characters; column 0 is the leftmost place that suits */
    char *function;
};

enum invariant_kind {
    INVARIANT_LOOP,     /* holds before each test of the loop's condition */
    INVARIANT_LOCATION, /* holds before the statement */
    INVARIANT_CONTRACT,
    INVARIANT_KIND_COUNT
};

struct witness_invariant {
    enum invariant_kind kind;
    struct witness_location location;
    char *value;   /* a C expression; for a contract, what it requires */
    char *ensures; /* may use \result, and \old(x) or \at(x, Old) */
};

enum waypoint_kind {
    WAYPOINT_ASSUMPTION,
    WAYPOINT_BRANCHING,
    WAYPOINT_ENTER,
    WAYPOINT_RETURN,
    WAYPOINT_TARGET,
    WAYPOINT_KIND_COUNT
};

/* A segment is a run of avoided waypoints and the followed one after them. */
struct waypoint {
    enum waypoint_kind kind;
    bool is_avoided;
    struct witness_location location;
    char *constraint;
};

struct witness {
    bool is_violation;
    GPtrArray *specifications; /* of strings: CHECK lines */
    char *producer, *program_file, *program_hash;
    uint32_t pointer_bits;          /* 0 when not stated */
    GArray *nodes, *edges;          /* none in a witness that was read from YAML */
    GArray *invariants, *waypoints; /* none in one that was read from GraphML */
    char *initial_values;           /* what the waypoints cannot say, as in a node */
    char *unsupported;              /* the first thing in the file that this model cannot hold */
};

struct witness *witness_new(void);
void witness_free(struct witness *witness);

/* Whether it is a violation by Vouch, which lists every input and ends with the failing operation.
 */
bool witness_is_exact(const struct witness *witness);

/* The present time in ISO 8601, unless SOURCE_DATE_EPOCH fixes it. The caller frees it. */
char *witness_creation_time(void);

/* Takes over the node's strings, and returns its index. */
uint32_t witness_add_node(struct witness *witness, struct witness_node node);

/* The edges of a shortest path from the entry to a violation node, in order; or NULL. */
GPtrArray *witness_violation_path(const struct witness *witness);

#endif
