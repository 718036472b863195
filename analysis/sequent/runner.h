/* What the parts of the symbolic execution share. */
#ifndef VOUCH_SEQUENT_RUNNER_H
#define VOUCH_SEQUENT_RUNNER_H

#include "analysis/cfa/liveness.h"
#include "analysis/sequent/paths.h"

struct runner {
    struct symbolic *symbolic;
    const struct unit *unit;
    struct execution *execution;
    const struct contract *contract; /* of the function that is explained, or NULL */
    GArray *duties;                  /* of struct fence: its `assigns` clauses */
    check_id duty_check;             /* of the operation in its own body that is running */
    GHashTable *flags;               /* variable_id to the name of what it says is initialised */
    uint32_t line, steps;
};

/* state.c */
void path_set(struct path *path, variable_id variable, form value);
/* Sets the line, unless it has one, and the moment. */
struct statement *path_add(struct runner *runner, struct path *path, struct statement statement);
void path_assume(struct runner *runner, struct path *path, form claim, enum given_kind kind,
                 const char *origin, uint32_t line);
void path_confirm(struct runner *runner, struct path *path, form claim, check_id check,
                  enum given_kind kind, const char *why);
void path_begin_epoch(struct runner *runner, struct path *path, struct epoch epoch);
form runner_constant(struct symbolic *symbolic, const struct variable *record);
form runner_get(struct runner *runner, struct path *path, variable_id variable);
/* The user's name for it, or NULL. */
const char *runner_name(const struct runner *runner, variable_id variable);
form runner_new_version(struct runner *runner, variable_id variable, enum version_kind kind);
void runner_assign(struct runner *runner, struct path *path, variable_id variable, form value);
/* Gives new versions, and if need be a new epoch. `fences` may be NULL. */
void runner_forget(struct runner *runner, struct path *path, const struct change *change,
                   GArray *fences, enum version_kind kind, const char *cause);
/* Drops the frame's temporaries that are dead at the location, or with none all its variables. */
void runner_drop_dead(const struct runner *runner, struct path *path, function_id function,
                      const struct liveness *liveness, location_id location);

/* operations.c */
/* The result of an operation up to OP_SAME_OBJECT. */
form runner_compute(struct runner *runner, struct path *path, const struct operation *operation);
/* An operation from OP_LOAD to OP_IS_FUNCTION. */
void runner_access(struct runner *runner, struct path *path, const struct operation *operation);
void runner_release_locals(struct runner *runner, struct path *path, state_label start);

/* clauses.c */
/* Like path_read, but a formula that cannot be read ends the execution. */
form runner_read(struct runner *runner, const struct call_frame *frame, const struct path *path,
                 const struct formula *formula);
struct fence runner_fence(struct runner *runner, const struct call_frame *frame,
                          const struct path *path, const struct footprint *footprint);
GArray *runner_fences(struct runner *runner, const struct call_frame *frame,
                      const struct path *path, const struct contract *contract);
/* That what begins at the epoch writes only within the fence, or to objects made after `start`. */
form runner_keeps_to(struct runner *runner, const struct fence *fence, const struct epoch *epoch,
                     state_label start);
/* Holds the latest epoch, or an assignment, against the function's `assigns`. */
void runner_confirm_write(struct runner *runner, struct path *path);
void runner_confirm_assignment(struct runner *runner, struct path *path, variable_id variable);
void runner_run_clauses(struct runner *runner, const struct call_frame *frame, struct path *path,
                        const GArray *clauses);

/* calls.c. Each adds the paths that go on to `after`. */
void runner_call(struct runner *runner, const struct call_frame *frame, struct path *path,
                 location_id location, GPtrArray *after);
/* OP_HAVOC, OP_OUTSIDE or OP_UNMODELLED. */
void runner_run_unseen(struct runner *runner, struct path *path, location_id location);

/* loops.c */
void runner_enter_loop(struct runner *runner, const struct call_frame *frame, struct path *path,
                       const struct cycle *cycle);
void runner_repeat_loop(struct runner *runner, struct path *path);
/* For the head of a loop that cannot repeat. */
void runner_pass_loop(struct runner *runner, const struct call_frame *frame, struct path *path,
                      const struct loop_annotation *loop);

/* join.c */
/* Joins the paths that are in the same loops, where there are more than `most` of them. */
void runner_join(struct runner *runner, GPtrArray *paths, uint32_t most);

/* walk.c */
const struct shape *runner_shape(const struct runner *runner, function_id function);
struct call_frame *runner_new_frame(struct runner *runner, const struct call_frame *caller,
                                    function_id function, const form *arguments, struct path *path);
/* Adds the paths that return to `exits`. */
void runner_run(struct runner *runner, const struct call_frame *frame, struct path *path,
                GPtrArray *exits);

#endif
