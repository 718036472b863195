/* What the analyses found in one unit. Diagnostics, witnesses and reports all render this model.
   It stands without the unit, and owns its strings and arrays. */
#ifndef VOUCH_RESULTS_RESULTS_H
#define VOUCH_RESULTS_RESULTS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "analysis/cfa/check.h"

G_BEGIN_DECLS

enum verdict {
    VERDICT_UNKNOWN,
    VERDICT_PROVED,
    VERDICT_VIOLATED,
    VERDICT_CONDITIONAL,
    VERDICT_NOT_ANALYSED, /* no entry point's call graph reaches it */
    VERDICT_COUNT
};

struct place {
    char *file;
    uint32_t line, column; /* from 1, columns in bytes; line 0 is nowhere */
};

enum event_kind {
    EVENT_ENTRY,
    EVENT_INPUT,
    EVENT_BRANCH,
    EVENT_CALL,
    EVENT_RETURN,
    EVENT_MEMORY,  /* an object is allocated, freed or goes out of scope */
    EVENT_OMITTED, /* stands for a stretch left out of a long path */
    EVENT_FAILURE,
    EVENT_KIND_COUNT
};

/* One step of a counterexample, as it is told to the user. */
struct event {
    enum event_kind kind;
    struct place place;
    char *function;
    uint32_t depth; /* of the call stack, from 0 */
    char *text;
};

/* One value that a counterexample consumed. Unlike the events, none is left out. */
struct input {
    struct place place;
    char *function;        /* the user's function in which it was consumed */
    char *source;          /* the function that returned it, or the variable that held it */
    bool is_call;          /* `source` is a function called at `place` */
    char *type_name;       /* as C spells it */
    char *value;           /* a C constant expression */
    bool is_from_library;  /* a model chose it, during the user's call at `place` */
    bool is_uninitialised; /* `source` is a local variable declared at `place`, or "malloc" */
    /* `value` is then a list of bytes, three numbers for each: how many objects were made here
       before, the offset, and the byte. The other bytes are 0. */
    bool is_memory;
};

/* Why a warning is not shown. It changes no verdict, and is neither cached nor stored. */
struct waiver {
    char *suppression; /* the reason that the source gives, or NULL */
    bool is_known;     /* the baseline lists it */
};

/* One ACSL clause that Vouch proposes for a function's contract. */
struct inferred_clause {
    char *function;
    struct place place; /* of the function's name, where it is defined or else declared */
    char *keyword;      /* "requires"; or for one without a body "ensures", "assigns" or "frees" */
    char *text;
    bool has_contract; /* the function has a written one, to which this would be added */
};

struct finding {
    struct waiver waiver;
    enum check_kind kind;
    enum verdict verdict;
    struct place place, statement;
    char *function;
    /* One line that stands alone: what goes wrong, what is proved, the condition, or the reason
       for unknown. It has neither the verdict nor the tag. */
    char *message;
    char *engine;       /* what decided it, or NULL */
    char *invariant;    /* what the proof rests on, as C, or NULL */
    char *notes;        /* the short form of its explanation, a note on each line; or NULL */
    GArray *conditions; /* of struct inferred_clause, under which it is safe; or NULL */
    char *entry;        /* for a violation: the entry point, */
    GArray *events;     /* its struct event, */
    GArray *inputs;     /* and its struct input */
};

/* A fact that holds whenever the loop at `place` is about to test its condition. */
struct loop_invariant {
    struct place place;
    char *function;
    char *expression; /* C, over the variables in scope there */
};

/* A message about the unit rather than about one check. */
struct remark {
    struct place place;
    bool is_warning;
    char *tag; /* such as "vouch-vacuous" */
    char *text;
    struct waiver waiver;
};

/* What one stage of the analysis cost. */
struct stage_cost {
    char *name;
    double cpu_seconds;
    uint64_t work; /* repeatable work units */
    uint32_t decided;
};

struct results {
    char *source, *source_hash;
    uint32_t pointer_bits;
    GPtrArray *entries;     /* of strings: the entry points */
    GArray *findings;       /* of struct finding, in source order */
    GArray *invariants;     /* of struct loop_invariant */
    GArray *contracts;      /* of struct inferred_clause: all conditions, merged by function */
    GArray *remarks;        /* of struct remark */
    GArray *costs;          /* of struct stage_cost */
    GPtrArray *assumptions; /* of strings: what the proofs assume */
    char *incomplete;       /* why the whole cannot be true even if every finding is; or NULL */
};

/* The arrays free their elements' strings and arrays. */
struct results *results_new(void);
void results_free(struct results *results);
GArray *results_new_events(void);
GArray *results_new_inputs(void);
GArray *results_new_clauses(void);

G_END_DECLS

#endif
