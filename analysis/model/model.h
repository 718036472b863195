/* The model: everything that one harness can do, as one graph of guarded assignments over terms.

   Calls are inlined, and memory has become variables and arrays, so an engine sees nothing else.
   Law: each run of the harness that is free of undefined behaviour has a path here. A path need not
   have a run, which is why counterexamples are replayed.

   A call that is recursive, or too large to inline, forks. One side enters the single shared copy
   of the callee and never comes back. The other skips the call and makes arbitrary whatever it may
   change; any fact about the shared copy's exit holds of that call too (struct application). */
#ifndef VOUCH_MODEL_MODEL_H
#define VOUCH_MODEL_MODEL_H

#include "analysis/prepare/program.h"
#include "analysis/smt/budget.h"
#include "analysis/term/walk.h"

typedef uint32_t node_id; /* counted from 0, which is the start */

enum variable_role {
    ROLE_VALUE,    /* an integer or float variable, or a piece of memory that holds one */
    ROLE_OFFSET,   /* a pointer's offset */
    ROLE_OBJECT,   /* the number of a pointer's object; 0 for none */
    ROLE_LIFETIME, /* whether objects are live or initialised; how many a site has made */
    ROLE_SIZE,     /* objects' sizes in bytes */
};

/* A variable of the state. It is arbitrary at the start. */
struct state_variable {
    term_id term; /* a TERM_VARIABLE, perhaps an array */
    enum variable_role role;
    bool is_float;
    uint32_t context;     /* the inlined activation that owns it; 0 for globals and statics */
    variable_id variable; /* the CFA's variable, or none */
    object_id object;     /* or else the object that it is a piece of, */
    uint64_t offset;      /* at this offset; an array is indexed by offset in bytes */
};

struct assignment {
    term_id variable, value;
};

/* What must hold for a transition to go on. With a check, that check fails when it does not. */
struct condition {
    term_id holds;
    check_id check;
    bool is_passive; /* the run goes on even when it fails: it is only ever an obligation */
};

/* How an input of a transition maps to a scenario for the interpreter. */
struct input_event {
    enum {
        INPUT_CHOICE,     /* `input` is the choice at `location` */
        INPUT_BYTES,      /* `input` holds choices for the OP_SCRAMBLE at `location` */
        INPUT_ALLOCATION, /* an OP_ALLOCATE ran */
        INPUT_CONTENTS,   /* `input` is what that instance holds at `offset`, or everywhere */
    } kind;
    location_id location;
    term_id input;
    term_id count; /* of the bytes, for INPUT_BYTES */
    uint64_t offset;
};

/* A skipped call. Where `guard` holds, so does every fact about the node `exit`, once each of its
   live variables is replaced as `actuals` says. */
struct application {
    node_id exit;
    term_id guard;
    GArray *actuals; /* of struct assignment */
};

/* All terms speak of the state at `source` and of inputs: variables that take a fresh value each
   time. The transitions that leave one node exclude each other. */
struct transition {
    node_id source, target;
    GArray *conditions; /* of struct condition, in order */
    GArray
        *assignments; /* of struct assignment, simultaneous; only to variables live at `target` */
    GArray *events;   /* of struct input_event, in order */
    /* When it holds, the step does what no scenario can repeat: it skips a call, lets outside code
       write, or touches invalid memory. A search for counterexamples does well to avoid that. */
    term_id liberty;
    struct application call; /* `actuals` is NULL unless this skips a call */
};

struct node {
    location_id location;
    uint32_t context;
    bool is_cut_point; /* the start, each OP_LOOP in a cycle, shared exits, and enough to cut every
                          cycle */
    bool is_shared_entry, is_shared_exit;
    GArray *outgoing, *incoming; /* of uint32_t: transitions */
    GArray *live; /* of term_id, ascending: the state variables that can still matter to a check */
};

struct model {
    const struct program *program;
    struct terms *terms;
    GArray *variables;              /* of struct state_variable */
    GArray *nodes;                  /* of struct node */
    GArray *transitions;            /* of struct transition */
    struct term_map variable_index; /* a state variable's position in `variables`, plus 1 */
    bool has_shared_calls;
};

/* NULL when the budget does not suffice. Recursive calls are inlined `recursion_depth` deep. */
struct model *model_build(const struct program *program, function_id harness, struct terms *terms,
                          uint32_t recursion_depth, struct budget *budget);
void model_free(struct model *model);

/* The part that can matter to some checks (one bool for each check_id): the same nodes and
   variables, with fewer transitions, assignments and live variables. Other checks are assumed. */
struct model *model_slice(const struct model *model, const bool *wanted);

static inline struct node *model_node(const struct model *model, node_id node)
{
    return &g_array_index(model->nodes, struct node, node);
}

static inline struct transition *model_transition(const struct model *model, uint32_t index)
{
    return &g_array_index(model->transitions, struct transition, index);
}

/* NULL for an input, or any other term. */
static inline const struct state_variable *model_variable(const struct model *model, term_id term)
{
    uint32_t index = term_map_get(&model->variable_index, term);
    return index ? &g_array_index(model->variables, struct state_variable, index - 1) : NULL;
}

#endif
