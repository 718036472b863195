/* Runs a prepared program on concrete values, with exactly the meaning that operation.h gives.
   It shares no code with the solver's encoding, and it has the last word on every violation. */
#ifndef VOUCH_INTERPRETER_INTERPRETER_H
#define VOUCH_INTERPRETER_INTERPRETER_H

#include "analysis/prepare/program.h"
#include "analysis/results/results.h"

/* The value of one execution of an OP_HAVOC or OP_UNMODELLED. A pointer's value is a plain address.
   An OP_SCRAMBLE takes one choice for each byte. */
struct choice {
    wide_bits value;
    location_id location;
};

/* One of the arbitrary bytes with which an instance starts. */
struct initial_byte {
    uint64_t offset;
    uint32_t allocation; /* how many OP_ALLOCATE ran before the one that made the instance */
    uint8_t value;
};

/* An object that outside code owns, and that may be freed. An outside pointer whose value lies in
   it, or at its end, points into it. Its bytes are 0 unless a caller_value gives them. */
struct caller_block {
    uint64_t address, size;
    string_id name; /* the source text of a pointer to it, or none */
};

/* A scalar that is in place before the run starts. */
struct caller_value {
    wide_bits bits;
    uint64_t address; /* in a block; or the offset in `object`, if that is set */
    object_id object;
    variable_id global; /* if set, this holds the value */
    uint32_t size;
    bool is_pointer;
};

struct caller {
    function_id earlier; /* a harness that runs to its end before the scenario's, or none */
    GArray *blocks;      /* of struct caller_block, apart from each other */
    GArray *values;      /* of struct caller_value */
};

/* Everything that makes a run deterministic. Each location consumes its own choices in order.
   Whatever is not given is 0. Of two initial bytes for one place, the first counts. */
struct scenario {
    function_id harness;
    GArray *choices;       /* of struct choice */
    GArray *initial_bytes; /* of struct initial_byte */
    /* NULL unless the run has a caller's memory. Such a run stands for itself alone, so it takes
       operands from left to right where C leaves their order open. */
    struct caller *caller;
};

struct scenario *scenario_new(function_id harness);
void scenario_free(struct scenario *scenario);
/* The scenario's caller, which is made if need be. */
struct caller *scenario_caller(struct scenario *scenario);

enum run_end {
    RUN_FAILED,       /* a check failed */
    RUN_FINISHED,     /* OP_STOP */
    RUN_DISCARDED,    /* an assumption failed */
    RUN_UNDEFINED,    /* undefined behaviour that no selected check covers */
    RUN_OUT_OF_SIGHT, /* it needed memory that belongs to outside code */
    RUN_EXHAUSTED,    /* out of steps or memory, or asked to stop */
};

/* What a run's end rests on, besides the program and its declared inputs. A value depends on what
   it was computed from; the end depends on its condition and on every branch taken before. */
enum dependence {
    DEPENDS_ON_OUTSIDE =
        1 << 0, /* ORIGIN_OUTSIDE, what OP_OUTSIDE may write, a failed allocation */
    DEPENDS_ON_UNMODELLED =
        1 << 1, /* OP_UNMODELLED, ORIGIN_UNMODELLED, where objects happen to lie */
};

struct run {
    enum run_end end;
    check_id check;       /* for RUN_FAILED */
    location_id location; /* where it ended */
    uint32_t dependence;  /* a failure is a violation only when this is 0 */
    location_id culprit;  /* an operation that `dependence` comes from, unmodelled ones first */
    uint64_t steps;
    /* It made no choice, read no uninitialised byte, ran no outside or unmodelled code and passed
       no check by luck, so every run of this harness goes the same way, as far as this one went and
       `dependence` is 0. */
    bool is_only_run;
};

/* Holds the program in a form that runs quickly; it serves any number of runs. */
struct interpreter;

/* `stop` is polled during long runs, and may be NULL. */
struct interpreter *interpreter_new(const struct program *program, const gint *stop);
void interpreter_free(struct interpreter *interpreter);

struct run interpreter_run(struct interpreter *interpreter, const struct scenario *scenario,
                           uint64_t step_limit);

/* Runs a failing scenario again, and sets the finding's message, entry, events and inputs. */
void interpreter_narrate(struct interpreter *interpreter, const struct scenario *scenario,
                         uint64_t step_limit, struct finding *finding);

/* Runs the harness on boundary and random inputs, the simplest ones first. They follow from
   `attempt` and from the earlier attempts that reached new code. When the run fails, `scenario`
   receives a new scenario that repeats it. */
struct run interpreter_try(struct interpreter *interpreter, function_id harness, uint64_t attempt,
                           uint64_t step_limit, struct scenario **scenario);

/* A later run that fails nothing also depends on whatever made it pass this check, or none. Outside
   code changes nothing in a run, so that is how a failure which it could cause shows. */
void interpreter_doubt(struct interpreter *interpreter, check_id check);

/* Later runs pass over failures of this leak or clean-up check, so that it hides no other. */
void interpreter_settle(struct interpreter *interpreter, check_id check);

/* A run that needs more than this ends as RUN_EXHAUSTED. The default is 512 MiB. */
void interpreter_limit_memory(struct interpreter *interpreter, uint64_t bytes);

/* Called just before the operation at `location` runs. It may only call interpreter_value. */
typedef void interpreter_observer(void *data, const struct interpreter *interpreter,
                                  location_id location);

/* Replaces the observer and its locations, an array of location_id. NULL for both removes it. */
void interpreter_observe(struct interpreter *interpreter, const GArray *locations,
                         interpreter_observer *observer, void *data);

/* The bits of a global, or of a named or live local in its function's latest activation. A pointer
   gives its offset. */
wide_bits interpreter_value(const struct interpreter *interpreter, variable_id variable);

#endif
