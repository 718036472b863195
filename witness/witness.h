/* A witness: an automaton that runs alongside a program, and either leads to a violation or carries
   the invariants of a proof. It owns its strings; one that is absent is NULL. */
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
    uint32_t source, target;       /* indices of nodes */
    uint32_t start_line, end_line; /* physical lines of the program; 0 matches any */
    bool enters_loop_head;
    char *assumption, *assumption_scope, *result_function;
};

struct witness {
    bool is_violation;
    GPtrArray *specifications; /* of strings: CHECK lines */
    char *producer, *program_file, *program_hash;
    uint32_t pointer_bits; /* 0 when not stated */
    GArray *nodes, *edges;
};

struct witness *witness_new(void);
void witness_free(struct witness *witness);

/* Takes over the node's strings, and returns its index. */
uint32_t witness_add_node(struct witness *witness, struct witness_node node);

/* The edges of a shortest path from the entry to a violation node, in order; or NULL. */
GPtrArray *witness_violation_path(const struct witness *witness);

#endif
