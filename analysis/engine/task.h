/* A task is one entry point's checks, with all that the engines share while they decide them.
   Engines propose and the task decides: a counterexample counts once the interpreter has replayed
   it, and an invariant once the pool has shown it inductive. */
#ifndef VOUCH_ENGINE_TASK_H
#define VOUCH_ENGINE_TASK_H

#include "analysis/interpreter/interpreter.h"
#include "analysis/model/blocks.h"
#include "analysis/smt/solver.h"

struct intervals;
struct ledger;
struct pool;

struct task {
    const struct program *program;
    const struct options *options;
    function_id harness;
    struct terms *terms;
    struct smt *smt;
    struct interpreter *interpreter;
    struct budget budget; /* of the current slice */
    uint64_t work_limit;  /* of the whole task */
    bool *open;           /* by check_id: this entry reaches it, and it is still worth working on */
    uint32_t open_count;
    bool *proved; /* by check_id */
    /* These exist for the engines that ask for them, and then never change. The model is sliced to
       the checks that were open when it was needed. */
    struct model *model;
    struct blocks *blocks;
    struct pool *pool;
    struct model *whole_model;   /* before slicing */
    bool is_too_large;           /* for a model, within the budget */
    struct intervals *intervals; /* the analysis that both interval engines advance */
    struct ledger *ledger;
    bool only_refutes; /* the harness has only some of the runs, so violations alone count */
};

/* `open` holds the check_id to work on. The task borrows everything that it is given. */
struct task *task_new(const struct program *program, const struct options *options,
                      function_id harness, const GArray *open, struct smt *smt,
                      struct interpreter *interpreter, struct ledger *ledger);
void task_free(struct task *task);

/* No run of this harness fails the check. Only an argument that covers every run may say so. */
void task_prove(struct task *task, check_id check, const char *engine);
/* The same, for a proof that rests on the pool's invariants. */
void task_prove_by_invariants(struct task *task, check_id check, const char *engine);
void task_prove_all_open(struct task *task, const char *engine);

/* Runs the scenario, and records the failure that it ends in, whichever check that is. That check
   closes. If the failure rests on outside code, a later one that does not still replaces it. */
struct run task_replay(struct task *task, const struct scenario *scenario, const char *engine);

/* Records a run that the engine has made already. */
void task_record(struct task *task, const struct scenario *scenario, const struct run *run,
                 const char *engine);

/* Replays a scenario that should fail `check`. The check also closes when the run needs what
   outside code or an unmodelled construct does, for then it can be neither proved nor shown to
   fail. */
struct run task_refute(struct task *task, check_id check, const struct scenario *scenario,
                       const char *engine);

/* Gives the check up. */
void task_close(struct task *task, check_id check);

/* Says why the check may stay unknown, as in "inline assembly at line 12 is not modelled". */
void task_explain(struct task *task, check_id check, const char *reason);

/* An engine works in slices, so that several can take turns. A slice ends when task->budget does.
   Slices grow, so a step that did not fit can be tried again in the next. */
struct engine {
    const char *name;
    enum engine_needs {
        NEEDS_PROGRAM,
        NEEDS_MODEL,
        NEEDS_BLOCKS /* and the pool */
    } needs;
    void *(*start)(struct task *task);
    /* False once more work cannot help. */
    bool (*advance)(void *state);
    void (*finish)(void *state);
};

/* Builds what an engine needs, out of the budget. False when that did not suffice. */
bool task_provide(struct task *task, enum engine_needs needs);

#endif
