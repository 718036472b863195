/* A pass runs one function once on symbolic values, through all its paths at the same time.

   Where paths meet, a value that differs becomes an atom that remembers each way. At the head of a
   loop, a value that changes becomes an atom about which only guessed invariants are known; the
   pass checks them at the loop's end. Passes repeat until one has refuted no guess, and only that
   one's states are judged.

   An integer variable holds a form that is right in its low bits, so wrapping arithmetic needs no
   care until value_exact is asked for the number itself. Pointer offsets do not wrap. */
#ifndef VOUCH_INFERENCE_PASS_H
#define VOUCH_INFERENCE_PASS_H

#include "analysis/inference/body.h"
#include "analysis/inference/facts.h"
#include "analysis/inference/history.h"

struct state {
    const struct fact *facts; /* NULL where no run comes */
    struct moment *memory;    /* the latest write */
    struct moment *life;      /* the latest chance for an object to end */
};

/* What the callers of a function need to know of it. */
struct digest {
    struct body *body;
    GArray *callees; /* of function_id */
    bool is_entry;
    bool is_done;
    bool is_judged;         /* its last pass was sound */
    bool is_running;        /* it is being inlined */
    bool is_recursive;      /* it was called, or called another, before that was done */
    bool has_unseen_caller; /* some call of it was not judged */
    bool returns;
    uint32_t inlined_size;
    GArray *effects;           /* of struct moment, over SCOPE_ENTRY */
    const struct form *result; /* over SCOPE_ENTRY, or NULL */
    struct interval result_range;
    GPtrArray *conditions;          /* of struct premise: the clauses inferred for it; or NULL */
    struct interval promised_range; /* of its result, by those clauses */
};

struct inference {
    const struct program *program;
    const struct unit *unit; /* has the operations, before any weaving */
    struct store store;
    struct targets targets;
    struct digest *digests;     /* by function */
    const struct form **values; /* by variable, in the present pass */
    GHashTable *bodiless;       /* the name of a function without a body, to its function_id */
    GHashTable *cells;
    GHashTable *premises;
    uint32_t walks;
    bool is_library; /* other files can call into it */
};

/* A check, or a call of the user's function `callee`, as a pass met it. */
struct duty {
    struct state state;
    check_id check;
    const struct form *claim;
    function_id callee;
    const struct form **arguments;
};

/* A call of a function without a body, with the state after it. */
struct outside_call {
    function_id function;
    struct state state;
    location_id next;
};

struct pass {
    struct inference *inference;
    struct store *store;
    const struct unit *unit;
    function_id function;
    uint32_t round;
    bool is_blind; /* it guesses nothing, and so is the last */
    bool is_unstable, has_failed;
    uint32_t inlined_size;
    uint32_t site;  /* of the operation that is running */
    uint32_t parts; /* how many atoms and moments it has named */
    uint32_t depth; /* of inlined calls */
    bool is_own;    /* no function of the user's is inlined now */
    struct state entry, exit;
    const struct form *result;
    GArray *duties;             /* of struct duty */
    GArray *outside_calls;      /* of struct outside_call, by scope */
    GPtrArray *tests;           /* of forms: what branches have compared with 0 */
    GPtrArray *locals;          /* of forms: the local objects of the calls that are inlined now */
    GPtrArray *apart;           /* of atoms: what `requires` keeps apart */
    const struct fact *adopted; /* the entry's facts, with the premises so far */
    uint32_t hope_depth, hope_steps, pending_hopes;
    GHashTable *loads; /* the site of a moment and a cell, to its value */
    GHashTable *loops; /* a site to its struct loop, which outlives the pass */
};

static inline uint32_t pass_next_site(struct pass *pass)
{
    return store_site(pass->store, pass->site, ++pass->parts);
}

static inline struct scalar pass_shape(const struct pass *pass, variable_id variable)
{
    return scalar_of(unit_type_of(pass->unit, variable));
}

static inline struct scalar pass_word(const struct pass *pass, bool is_signed)
{
    uint32_t bits = pass->unit->header.pointer_bits;
    return (struct scalar){bits, bits / 8, is_signed, false};
}

static inline const struct outside_call *pass_outside_call(const struct pass *pass, uint32_t scope)
{
    return &g_array_index(pass->outside_calls, struct outside_call, scope - FIRST_CALL_SCOPE);
}

/* pass.c. False when the function has a shape or a size that passes cannot handle. */
bool pass_run(struct pass *pass, struct inference *inference, function_id function);
void pass_clear(struct pass *pass);
struct body *pass_body(struct inference *inference, function_id function);
/* Runs a body from `state`, which becomes the state at its return. Gives its result, or NULL. */
const struct form *pass_enter(struct pass *pass, struct state *state, function_id function,
                              const struct form *const *arguments);

/* execute.c */
const struct form *execute_read(struct pass *pass, struct state *state, variable_id variable);
const struct form *execute_truth(struct pass *pass, struct state *state, variable_id variable);
/* NULL stands for any value. */
void execute_write(struct pass *pass, struct state *state, variable_id variable,
                   const struct form *value);
/* A branch, a return and a stop do nothing here. */
void execute_operation(struct pass *pass, struct state *state, const struct operation *operation);

/* calls.c */
void call_function(struct pass *pass, struct state *state, const struct operation *call);
void call_outside(struct pass *pass, struct state *state, const struct operation *outside);
/* What the latest outside call returns, if `havoc` stands for that; else NULL. */
const struct form *call_result(struct pass *pass, struct state *state,
                               const struct operation *havoc);
/* A callee's form over SCOPE_ENTRY, in its caller's state. */
const struct form *call_instantiate(struct pass *pass, struct state *state, function_id callee,
                                    const struct form *const *arguments, const struct form *form);

/* digest.c */
void digest_function(struct pass *pass);

/* written.c */
const struct contract *written_contract(const struct inference *inference, function_id function);
bool written_frees_nothing(const struct inference *inference, function_id function);
/* Assumes what it understands of an array of struct clause. */
void written_assume(struct pass *pass, struct state *state, const GArray *clauses,
                    const struct form *const *arguments, const struct form *result);

#endif
