/* What the steps of preparation share. analysis/pipeline gives their order. */
#ifndef VOUCH_PREPARE_PREPARATION_H
#define VOUCH_PREPARE_PREPARATION_H

#include "analysis/prepare/emit.h"
#include "analysis/prepare/program.h"

/* What a proof takes for granted because of the way in which some call was lowered. */
enum reliance {
    RELIES_ON_MODELS = 1 << 0,
    RELIES_ON_ATTRIBUTES = 1 << 1,
    RELIES_ON_CALL_TYPES = 1 << 2,
};

/* What the unit does with the C library that changes what its other calls do. */
enum library_habit {
    LENDS_STREAM_BUFFER = 1 << 0,
    MAKES_OWN_STREAM = 1 << 1, /* from its memory or its functions */
    PUSHES_BACK = 1 << 2,
    SEEDS_NUMBERS = 1 << 3,
};

struct preparation {
    struct unit *unit;
    const struct options *options;
    struct program *program;
    struct emitter base;
    struct library *library;
    function_id main;      /* none unless it has a body */
    bool is_open;          /* every function that other units can call is an entry point */
    GArray *address_taken; /* of function_id */
    GArray *stray_calls;   /* of struct stray_call */
    GArray *concurrent;    /* of function_id: signal handlers, and where threads start */
    GArray *is_read;       /* one bool for each variable that the unit came with */
    bool has_threads;
    uint32_t reliances, habits;
    variable_id witness_state; /* made on demand: see monitor.h */
};

/* Where a call through a pointer goes when that matches none of the unit's functions. */
struct stray_call {
    function_id function;
    location_id location;
};

/* A call as the user wrote it. All that a model does for it is reported here. */
struct site {
    function_id caller;
    string_id name;
    struct position position;
    check_id checks[CHECK_KIND_COUNT][2]; /* made on demand; the second is for writes */
    uint32_t depth;                       /* of models that are being copied */
};

/* A call that is being replaced by what `out` emits. */
struct call {
    struct preparation *preparation;
    struct emitter *out;
    struct site *site;
    function_id callee;
    const variable_id *arguments;
    uint32_t count;
    variable_id result; /* or none */
    location_id next;
};

/* calls.c */
void lower_calls(struct preparation *preparation, function_id function);
void lower_call(const struct call *call);
void lower_call_to_body(const struct call *call);
void lower_call_through(const struct call *call, variable_id pointer);
const char *call_name(const struct call *call);
check_id site_check(struct unit *unit, struct site *site, enum check_kind kind, bool writes);
void call_check(const struct call *call, check_id check, variable_id holds, variable_id first,
                variable_id second);
/* Gives the call's result, if it has one, any value. */
void call_yield_any(const struct call *call, enum origin origin);

/* special.c, formats.c. These say whether the callee is one of theirs. */
bool lower_special_call(const struct call *call);
bool lower_formatted_call(const struct call *call);
/* Whether a call of that name fails a selected check, whatever its body. */
bool is_error_function(const struct options *options, const char *name);
/* Runs the exit handlers and destructors, and ends the program. */
void emit_exit(struct preparation *preparation, struct emitter *out, struct site *site);
/* The text of a constant string, or NULL. The caller frees it. */
char *constant_text(const struct unit *unit, variable_id pointer);

/* habits.c */
void find_library_habits(struct preparation *preparation);
/* Comes before a model. True if it has taken the model's place. */
bool allow_for_library_habits(const struct call *call);

/* primitives.c */
void lower_primitive(const struct call *call, const char *name);

/* unseen.c */
void lower_unseen_call(const struct call *call);
/* The call yields a declared input and does nothing else. */
void lower_input_call(const struct call *call);

/* selection.c */
void select_checks(struct preparation *preparation, function_id function);
void list_selected_checks(struct preparation *preparation);
/* Whether the source computes this temporary only to discard it. */
bool is_discarded(const struct preparation *preparation, variable_id variable);

/* monitor.c */
bool lower_monitor_call(const struct call *call);
bool is_witness_check(const struct preparation *preparation, const struct check *check);
/* Lets checks fail only at the witness's goals. */
void confine_checks(struct preparation *preparation);

/* tidy.c */
void tidy_functions(const struct preparation *preparation);

/* entries.c */
GArray *find_address_taken(const struct unit *unit);
bool choose_entries(struct preparation *preparation, GError **error);
void add_callback_entries(struct preparation *preparation);
/* Sets `reached`, one bool for each function, for `function` and all that it can call. */
void mark_call_graph(const struct unit *unit, function_id function, bool *reached);

/* harness.c */
/* Calls the constructors or the destructors. */
void emit_attributed_calls(const struct call *call, enum function_flag attribute);
function_id build_start_harness(struct preparation *preparation, function_id function);
/* The parts of the harness of a function that outside code calls: what stands for earlier calls,
   the arguments, which the caller frees, and the call itself. `hidden` lists, as variables and
   addresses, the state that only the start harness's run writes. */
struct emitter begin_call_harness(struct preparation *preparation, function_id function,
                                  const GArray *hidden);
variable_id *any_arguments(struct emitter *out, function_id function, enum origin origin);
variable_id emit_entry_call(struct emitter *out, function_id function,
                            const variable_id *arguments);

/* exposure.c: fills in the program's three sets, and returns the hidden state. */
GArray *find_exposure(struct preparation *preparation);

/* aliases.c */
void allow_for_aliases(struct preparation *preparation);

/* rounding.c */
void allow_for_rounding_modes(struct preparation *preparation);

/* concurrency.c */
bool note_concurrency(const struct call *call);
void allow_for_concurrency(struct preparation *preparation);

#endif
