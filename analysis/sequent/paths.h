/* Forward symbolic execution of one function, path by path, into assertive code.

   A loop is cut at its head: what it changes gets new versions, of which only the invariants speak.
   A call is replaced by its contract, followed if it is small, or else known only by what it may
   change. Where too many paths meet, they are joined and their differences forgotten. So every run
   in which no check has failed follows one of the paths. */
#ifndef VOUCH_SEQUENT_PATHS_H
#define VOUCH_SEQUENT_PATHS_H

#include "analysis/contracts/shape.h"
#include "analysis/sequent/symbolic.h"

enum statement_kind {
    STATEMENT_ASSUME,    /* `formula` */
    STATEMENT_STIPULATE, /* `formula`, the condition of a branch */
    STATEMENT_CONFIRM,   /* `formula`, for `check`; afterwards it is assumed */
    STATEMENT_ASSIGN,    /* `formula` is the new version */
    STATEMENT_WRITE,     /* `epoch` begins */
    STATEMENT_CALL,      /* other code runs, and is known by what is assumed next */
    STATEMENT_LOOP,      /* the head of `visit`; the invariants are assumed next */
    STATEMENT_JOIN,
};

enum given_kind {
    GIVEN_NONE, /* it is not assumed */
    GIVEN_REQUIRES,
    GIVEN_PATH,
    GIVEN_INVARIANT,
    GIVEN_INFERRED,
    GIVEN_ENSURES, /* of a callee */
    GIVEN_ASSERTION,
    GIVEN_ASSUMPTION,
    GIVEN_CHECK, /* any other check that was passed */
    GIVEN_DEFINITION,
    GIVEN_LEMMA,
    GIVEN_CASE, /* comes from the goal, or from a split into cases */
    GIVEN_KIND_COUNT
};

/* Paths share the statements of their common start. Formulas are not unfolded. */
struct statement {
    const struct statement *previous;
    enum statement_kind kind;
    enum given_kind given;
    form formula;
    state_label epoch; /* after it */
    check_id check;
    const char *origin; /* a few words, without the line */
    const char *why;    /* what a confirm stands for, as a sentence */
    struct loop_visit *visit;
    uint32_t line, moment;
};

/* A path so far, and the state at its end. */
struct path {
    const struct statement *last;
    GHashTable *values; /* variable_id to form */
    state_label epoch;
    const struct mark *marks;
    struct loop_visit *visit; /* the innermost loop that it is in, or NULL */
    form result;              /* once it has returned, or NULL */
    location_id exit;         /* where it returned or went back to a loop's head */
};

/* The state at the latest visit of a source label. */
struct mark {
    const struct mark *earlier;
    location_id label;
    const struct path *state;
};

/* One activation of a function. */
struct call_frame {
    const struct call_frame *caller;
    function_id function;
    const form *arguments;
    const struct path *start;
};

/* A loop, as one path comes to it. */
struct loop_visit {
    struct loop_visit *outer;
    const struct cycle *cycle;
    const struct call_frame *frame;
    const struct path *before; /* on entry */
    const struct path *head;   /* at the start of any iteration, with the invariants assumed */
    GPtrArray *repeats;        /* of struct path: each way through the body and back to the head */
    GPtrArray *inferred;       /* of forms that hold at the head: see infer.h */
    bool was_inferred;
    uint32_t line;
    uint32_t moment; /* what is later belongs to the head or the body */
};

/* It lives as long as its `struct symbolic`. */
struct execution {
    struct symbolic *symbolic;
    const struct call_frame *frame;
    const struct path *required; /* the start, with the `requires` assumed */
    GPtrArray *goals;      /* of struct statement: the confirms of the function's own checks */
    GPtrArray *exits;      /* of struct path: those that return, before `ensures` are confirmed */
    GPtrArray *visits;     /* of struct loop_visit, inner and followed functions' too */
    GHashTable *skipped;   /* check_id to why some of its confirms are missing */
    const char *failure;   /* why the paths are incomplete and prove nothing; or NULL */
    uint32_t usable_facts; /* how many of the specification's lemmas may be used */
    bool starts_written;   /* all memory is initialised at the start */
};

/* For all arguments that the function's `requires` allow. */
struct execution *execution_of_function(struct symbolic *symbolic, function_id function);
/* For the specification's fact with that index. */
struct execution *execution_of_lemma(struct symbolic *symbolic, uint32_t index);

/* A copy that can be changed. */
struct path *path_fork(struct symbolic *symbolic, const struct path *path);
/* What a variable holds at the end of the path, or NULL. It is not unfolded. */
form path_value(const struct path *path, variable_id variable);
/* A formula of the specification, read at the end of the path. NULL if it names a label that the
   path has not passed. It is not unfolded. */
form path_read(struct symbolic *symbolic, const struct call_frame *frame, const struct path *path,
               const struct formula *formula);
/* The epochs after `start` and up to `end`, latest first, on both sides of each join. */
GArray *epochs_between(struct symbolic *symbolic, state_label start, state_label end);

#endif
