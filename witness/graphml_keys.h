/* The keys of nodes and edges. The writer and the reader walk the same tables. */
#ifndef VOUCH_WITNESS_GRAPHML_KEYS_H
#define VOUCH_WITNESS_GRAPHML_KEYS_H

#include <stddef.h>

#include "witness/witness.h"

enum key_type {
    KEY_STRING,
    KEY_INT,
    KEY_BOOLEAN
};

struct key {
    const char *id;   /* NULL ends a table */
    const char *name; /* its attr.name */
    enum key_type type;
    size_t offset;
};

#define NODE_MEMBER(member) offsetof(struct witness_node, member)
#define EDGE_MEMBER(member) offsetof(struct witness_edge, member)

static const struct key node_keys[] = {
    {"entry", "isEntryNode", KEY_BOOLEAN, NODE_MEMBER(is_entry)},
    {"violation", "isViolationNode", KEY_BOOLEAN, NODE_MEMBER(is_violation)},
    {"sink", "isSinkNode", KEY_BOOLEAN, NODE_MEMBER(is_sink)},
    {"invariant", "invariant", KEY_STRING, NODE_MEMBER(invariant)},
    {"invariant.scope", "invariant.scope", KEY_STRING, NODE_MEMBER(invariant_scope)},
    {"vouch.initial", "vouch.initial", KEY_STRING, NODE_MEMBER(initial_values)},
    {0},
};

static const struct key edge_keys[] = {
    {"startline", "startline", KEY_INT, EDGE_MEMBER(start_line)},
    {"endline", "endline", KEY_INT, EDGE_MEMBER(end_line)},
    {"startoffset", "startoffset", KEY_INT, EDGE_MEMBER(start_offset)},
    {"endoffset", "endoffset", KEY_INT, EDGE_MEMBER(end_offset)},
    {"control", "control", KEY_STRING, EDGE_MEMBER(control)},
    {"enterFunction", "enterFunction", KEY_STRING, EDGE_MEMBER(entered_function)},
    {"returnFrom", "returnFromFunction", KEY_STRING, EDGE_MEMBER(left_function)},
    {"enterLoopHead", "enterLoopHead", KEY_BOOLEAN, EDGE_MEMBER(enters_loop_head)},
    {"assumption", "assumption", KEY_STRING, EDGE_MEMBER(assumption)},
    {"assumption.scope", "assumption.scope", KEY_STRING, EDGE_MEMBER(assumption_scope)},
    {"assumption.resultfunction", "assumption.resultfunction", KEY_STRING,
     EDGE_MEMBER(result_function)},
    {0},
};

#endif
