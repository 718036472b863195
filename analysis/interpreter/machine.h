/* The state of a run, shared by the parts of the interpreter.

   Every variable of the unit has one cell, so an operand is just a cell's address. When a function
   is entered while it is already active, the cells that the earlier activation still needs are
   saved, and they come back on return. step.c gives every operation its meaning; quick.c runs the
   common cases on clean values and leaves the rest to it. Both count steps alike. */
#ifndef VOUCH_INTERPRETER_MACHINE_H
#define VOUCH_INTERPRETER_MACHINE_H

#include "analysis/cfa/liveness.h"
#include "analysis/interpreter/interpreter.h"
#include "analysis/interpreter/memory.h"

/* What is known about a function. Each part is made when first needed. */
struct routine {
    GArray *named; /* of variable_id */
    struct liveness *liveness;
    struct dominance *dominance;
    bool knows_cycles;
    uint32_t latest; /* 1 + the index of its latest frame, or 0 */
};

struct frame {
    function_id function;
    location_id call; /* in the caller; none for the harness */
    uint32_t earlier; /* the routine's `latest` before this frame */
    uint32_t first_saved, first_local, first_outside_call;
};

/* An instance that ends, at the latest, with its frame. */
struct local {
    instance_id instance;
    object_id site;
    uint32_t earlier; /* the site's `latest_local` before this one */
};

/* Hears what a counterexample is made of. */
struct listener {
    void (*chose)(void *data, wide_bits value);
    void (*began_or_ended)(void *data, const struct instance *instance, bool began);
    void *data;
};

struct interpreter {
    const struct program *program;
    const struct unit *unit;
    const gint *stop;
    uint64_t memory_limit;
    struct routine *routines;
    GArray *globals; /* of variable_id */
    GArray **kept;   /* by location: the variables that a call there must keep, or NULL */
    struct instruction *code;
    bool *is_reached;  /* by location, over all runs */
    bool *is_in_cycle; /* by location, in the routines that know their cycles */
    uint32_t reached_count;
    bool has_leak_checks;
    bool *is_settled; /* by check */
    check_id latest_leak;
    struct outside *outside;
    struct order_watch *order;
    struct choices *choices;
    struct guesser *guesser;
    bool *is_observed; /* by location, or NULL */
    interpreter_observer *observer;
    void *observer_data;
    const struct listener *listener;
    const struct caller *caller; /* the scenario's, or NULL */
    function_id next_harness;    /* set while the caller's earlier one runs */

    struct value *values;
    struct memory memory;
    struct frame *frames;
    uint32_t depth, frame_capacity;
    struct value *saved;
    uint32_t saved_count, saved_capacity;
    GArray *locals;         /* of struct local */
    uint32_t *latest_local; /* by object: 1 + an index in `locals`, or 0 */
    GArray *outside_calls;  /* of location_id: where each frame has called outside code */
    GArray *pending;        /* of instance_id, for traversals */
    uint32_t visit;
    location_id location;
    location_id previous_location; /* of the latest operation that machine_step ran */
    taint path;
    taint choice;             /* the branches on outside values that excuse nothing: see blame.c */
    uint32_t choice_depth;    /* of the latest of those */
    bool has_written_foreign; /* memory that outside code owns */
    check_id doubted;
    taint doubt; /* what its passing has depended on */
    uint64_t steps, step_limit, next_leak_test;
    uint64_t strided_steps; /* those of `steps` that were not run one by one */
    uint32_t deaths_before_collection;
    bool may_vary;                  /* another run could go differently */
    bool is_watching, must_restart; /* see order.h */
    bool is_over;
    instance_id leaked;
    struct run run;
};

static inline const struct operation *machine_operation(const struct interpreter *machine)
{
    return unit_operation(machine->unit, machine->location);
}

static inline struct frame *machine_frame(const struct interpreter *machine)
{
    return &machine->frames[machine->depth - 1];
}

/* Where the frame stands: at its call, or at the run's location. */
static inline location_id machine_frame_location(const struct interpreter *machine, uint32_t index)
{
    return index + 1 < machine->depth ? machine->frames[index + 1].call : machine->location;
}

/* A caller's block counts as being on the heap. */
static inline enum object_kind instance_kind(const struct interpreter *machine,
                                             const struct instance *instance)
{
    return instance->callers_block ? OBJECT_HEAP
                                   : unit_object(machine->unit, instance->object)->kind;
}

static inline bool machine_is_out_of_memory(const struct interpreter *machine)
{
    return machine->memory.used + (uint64_t)machine->depth * sizeof(struct frame) +
               (uint64_t)machine->saved_count * sizeof(struct value) >
           machine->memory_limit;
}

/* interpreter.c. The choices must have been loaded before a start. */
void machine_start(struct interpreter *machine, function_id harness, uint64_t step_limit);
/* Runs until that many steps are done or the run is over. */
void machine_advance(struct interpreter *machine, uint64_t steps);
void machine_end(struct interpreter *machine, enum run_end end, check_id check, taint mark);

/* step.c: runs the operation at the run's location. */
void machine_step(struct interpreter *machine);

/* blame.c */
void blame_branch(struct interpreter *machine, const struct operation *branch,
                  struct value condition);
void blame_leave_frame(struct interpreter *machine);
/* What the run's choices add to the dependence of its end. `check` is none unless it failed. */
taint blame_choices(const struct interpreter *machine, check_id check);

/* caller.c */
void caller_prepare(struct interpreter *machine);
/* What an outside pointer other than null points into: a block, or else the foreign instance. */
instance_id caller_instance(const struct interpreter *machine, uint64_t address);
void caller_free(struct caller *caller);

/* stride.c: runs a little further, or much further in a counting loop, but not past `horizon`. */
void machine_stride(struct interpreter *machine, uint64_t horizon);

/* evaluate.c: the result of an operation that reads nothing but its operands. */
struct value evaluate(struct interpreter *machine, const struct operation *operation);
struct value evaluate_as_pointer(struct interpreter *machine, struct value number);

/* access.c: runs an operation on memory. */
void access_memory(struct interpreter *machine, const struct operation *operation);

/* calls.c. Calls and returns set the run's location. */
void calls_enter(struct interpreter *machine, function_id function, const struct operation *call);
void calls_return(struct interpreter *machine, struct value result);
void calls_unwind(struct interpreter *machine);
void calls_adopt(struct interpreter *machine, instance_id instance);
void calls_end_life(struct interpreter *machine, instance_id instance);
const struct liveness *calls_liveness(struct interpreter *machine, function_id function);
const GArray *calls_kept(struct interpreter *machine, uint32_t frame);

/* reach.c. A traversal meets its roots, then `reach_spread` meets all that they lead to, and
   leaves everything met in `pending`. */
void reach_begin(struct interpreter *machine);
void reach_meet(struct interpreter *machine, instance_id instance);
void reach_meet_statics(struct interpreter *machine);
void reach_spread(struct interpreter *machine);
/* Meets all that the program can still use. */
void reach_everything(struct interpreter *machine);
void reach_collect(struct interpreter *machine);
/* Ends the run if a leak check, or else at the program's exit a clean-up check, fails. */
void reach_test_leaks(struct interpreter *machine, bool is_exit);

/* outside.c */
struct outside *outside_new(const struct program *program);
void outside_free(struct outside *outside);
void outside_reset(struct outside *outside);
void outside_run(struct interpreter *machine, const struct operation *operation);
void outside_run_unmodelled(struct interpreter *machine, const struct operation *operation);

/* detours.c: outside calls that the run may have needed to return. */
void detours_note_call(struct interpreter *machine, location_id location);
/* Drops the calls of the frame on top, and says whether its caller has now made one. */
bool detours_leave_frame(struct interpreter *machine);
taint detours_taint(struct interpreter *machine);
void detours_free(struct dominance *dominance);

#endif
