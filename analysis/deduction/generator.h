/* What the parts that make a problem share. They run the outline's CFAs on symbolic states, in
   reverse postorder, and merge states where paths join.

   An integer is its mathematical value, and one bit is a truth. A pointer is an object's number and
   a signed offset. Objects of the unit keep their numbers; null has 0. A float is any number. */
#ifndef VOUCH_DEDUCTION_GENERATOR_H
#define VOUCH_DEDUCTION_GENERATOR_H

#include "analysis/cfa/liveness.h"
#include "analysis/contracts/shape.h"
#include "analysis/deduction/problem.h"

struct symbol {
    expression number; /* or the offset */
    expression object; /* NULL unless it is a pointer */
    expression loose;  /* has the same low bits as `number`, without the wrapping; or NULL */
};

/* Memory is a chain of layers, and a read is resolved over them. Each width has cells of its own,
   which a write of another width makes arbitrary where it overlaps them. */
enum cell_kind {
    CELL_8,
    CELL_16,
    CELL_32,
    CELL_64,
    CELL_128,
    CELL_OFFSET,
    CELL_OBJECT,
    CELL_OPAQUE,  /* only ever written */
    CELL_WRITTEN, /* a truth for each byte */
    CELL_LIVE,    /* a truth for each object */
};

struct extent {
    struct symbol start;
    expression length;
};

/* While `condition` holds, what was live in `before` and lies in no extent is as it was there. */
struct frame_rule {
    expression condition;
    const struct layer *before;
    GArray *extents;
};

struct layer {
    enum {
        LAYER_INITIAL,
        LAYER_STORE,
        LAYER_COPY,
        LAYER_FILL,
        LAYER_ALLOCATE,
        LAYER_RELEASE,
        LAYER_MERGE,
        LAYER_CHANGE
    } kind;
    uint32_t number;
    const struct layer *previous, *other;
    expression condition; /* of a merge: it is `previous`, not `other` */
    struct extent target;
    struct symbol value; /* stored or filled in, which may be absent; or the source of a copy */
    enum cell_kind cell;
    struct change change;
    GArray *rules;
};

struct state {
    expression guard; /* the run gets here */
    const struct layer *memory;
    GHashTable *values; /* variable_id to struct symbol */
    struct summary_point summary;
    const struct premise *premise;
};

/* The function whose `assigns` clauses the writes must keep to. */
struct duty {
    const struct contract *contract;
    const struct state *start;
    GArray *rules;  /* of struct frame_rule, one for each footprint */
    check_id check; /* of the operation in its own body that is running */
};

struct activation {
    const struct activation *caller;
    function_id function;
    const struct shape *shape;
    struct liveness *liveness;
    const struct symbol *arguments;
    struct symbol result;
    GHashTable *labels; /* state_label to struct state */
    GHashTable *visits; /* a cycle's header to struct visit */
    GArray *objects;    /* of struct symbol: its local objects */
};

struct generator {
    const struct contracts *contracts;
    const struct unit *unit; /* the outline */
    struct logic *logic;
    struct problem *problem;
    struct budget *budget;
    GPtrArray *owner, *arrays, *tables; /* freed with the generator */
    GHashTable *reads, *instances, *shapes;
    GHashTable *described; /* the static objects that have been mentioned */
    const struct layer *initial_memory;
    struct duty duty;
    uint32_t layer_count, steps;
    uint32_t usable_facts; /* how many of the specification's lemmas may be used */
    uint32_t bound_depth;
    bool has_quantified; /* since the latest fact or goal */
    bool is_all_written; /* no object is ever uninitialised */
    bool starts_written; /* none is at the start */
    bool has_failed;     /* the problem is incomplete, and proves nothing */
};

/* state.c */
/* Gives the state in which a run starts. The problem outlives the generator. */
struct state *generator_begin(struct generator *generator, const struct contracts *contracts,
                              struct logic *logic, struct budget *budget);
void generator_end(struct generator *generator);
gpointer generator_keep(struct generator *generator, gconstpointer record, size_t size);
GArray *generator_array(struct generator *generator, size_t element_size);
GHashTable *generator_table(struct generator *generator);
/* A fact that holds on every path, such as a definition. */
void generator_note(struct generator *generator, expression claim, bool is_quantified);
expression generator_name(struct generator *generator, expression value);
expression generator_switch(struct generator *generator, check_id check);
void state_assume(struct generator *generator, const struct state *state, expression claim,
                  check_id check);
struct goal state_goal(struct generator *generator, const struct state *state, expression claim);
void state_require(struct generator *generator, const struct state *state, expression claim,
                   check_id check);
/* Around the facts of a stated assumption. */
struct premise *premise_begin(struct generator *generator, const struct state *state,
                              struct position position, const char *what);
void premise_end(struct generator *generator, struct state *state, struct premise *premise);
struct state *state_fork(struct generator *generator, const struct state *state);
/* Changes `first`, which may be NULL. Temporaries that are dead at `location` are dropped. */
struct state *state_merge(struct generator *generator, struct state *first, struct state *second,
                          const struct activation *activation, location_id location);
struct symbol state_get(struct generator *generator, const struct state *state,
                        variable_id variable);
void state_set(struct generator *generator, struct state *state, variable_id variable,
               struct symbol value);
void state_forget(struct generator *generator, struct state *state, const struct change *change);

/* numbers.c */
struct symbol symbol_any(struct generator *generator, type_id type);
expression symbol_number(struct generator *generator, struct symbol value);
expression number_fits(struct generator *generator, expression number, uint32_t bits,
                       bool is_signed);
expression number_wrap(struct generator *generator, expression number, uint32_t bits,
                       bool is_signed);
/* For the kinds from FORMULA_ADD to FORMULA_SHIFT_RIGHT. */
expression number_compute(struct generator *generator, enum formula_kind kind, expression left,
                          expression right);
/* An operation up to OP_SAME_OBJECT. */
struct symbol symbol_compute(struct generator *generator, const struct state *state,
                             const struct operation *operation);

/* memory.c */
struct layer *memory_add_layer(struct generator *generator, struct state *state,
                               struct layer layer);
expression memory_read(struct generator *generator, const struct layer *layer, enum cell_kind cell,
                       struct symbol address);
/* What every read of that address mentions. */
expression memory_trigger(struct generator *generator, struct symbol address);
expression memory_keeps(struct generator *generator, const struct frame_rule *rule,
                        enum cell_kind cell, struct symbol address);

/* access.c */
struct symbol access_load(struct generator *generator, const struct layer *layer,
                          struct symbol address, type_id type);
expression access_is_valid(struct generator *generator, const struct layer *layer,
                           struct extent extent);
expression access_is_writable(struct generator *generator, expression object);
expression access_is_written(struct generator *generator, const struct layer *layer,
                             struct extent extent);
expression access_is_on_heap(struct generator *generator, expression object);
void access_describe_static(struct generator *generator, object_id id);
struct symbol access_allocate(struct generator *generator, struct state *state, object_id site,
                              expression size);
/* The layer for an opcode from OP_STORE to OP_SCRAMBLE. `type` is that of the second operand. */
struct layer access_write(struct generator *generator, enum opcode opcode, const struct type *type,
                          const struct symbol operands[3]);
/* The result of an opcode from OP_VALID to OP_IS_FUNCTION. */
struct symbol access_inspect(struct generator *generator, const struct state *state,
                             enum opcode opcode, const struct symbol operands[3]);
/* An operation from OP_LOAD to OP_IS_FUNCTION. */
void access_run(struct generator *generator, struct activation *activation, struct state *state,
                const struct operation *operation);

/* meaning.c */
struct symbol meaning_of(struct generator *generator, const struct activation *activation,
                         const struct state *state, const struct formula *formula);
void meaning_assume(struct generator *generator, const struct activation *activation,
                    const struct state *state, const struct formula *formula, check_id check);
void meaning_require(struct generator *generator, const struct activation *activation,
                     const struct state *state, const struct formula *formula, check_id check);
/* Notes the lemmas and axioms: those that read memory for `layer`, or with NULL the others. */
void meaning_note_facts(struct generator *generator, const struct layer *layer);

/* frames.c */
struct frame_rule frame_rule_of(struct generator *generator, const struct activation *activation,
                                const struct state *state, const struct footprint *footprint);
GArray *frame_rules_of(struct generator *generator, const struct activation *activation,
                       const struct state *state, const struct contract *contract);
/* That the writes at these locations keep to their function's `assigns`. */
expression frame_switch(struct generator *generator, const struct state *state,
                        const GArray *locations);
void frame_require_write(struct generator *generator, const struct state *state,
                         struct extent extent);
void frame_require_assignment(struct generator *generator, const struct state *state,
                              variable_id variable, expression happens);
/* Forgets what may change, and holds that against the duty. `rules` may be NULL. */
void frame_change(struct generator *generator, struct state *state, const struct change *change,
                  GArray *rules);
expression frame_is_kept(struct generator *generator, const struct frame_rule *rule,
                         const struct layer *now);

/* loops.c */
void loop_enter(struct generator *generator, struct activation *activation, struct state *state,
                const struct cycle *cycle);
void loop_repeat(struct generator *generator, struct activation *activation, struct state *state,
                 const struct cycle *cycle);
/* For the head of a loop that cannot repeat. */
void loop_pass(struct generator *generator, struct activation *activation, struct state *state,
               const struct loop_annotation *loop);

/* execute.c */
const struct shape *generator_shape(struct generator *generator, function_id function);
struct activation activation_new(struct generator *generator, const struct activation *caller,
                                 function_id function, const struct symbol *arguments,
                                 const struct state *start);
/* The state after the function returns, or NULL if it cannot. */
struct state *execute_function(struct generator *generator, struct activation *activation,
                               struct state *state);

/* calls.c. The state changes in place. */
void execute_call(struct generator *generator, struct activation *activation, struct state *state,
                  location_id location);
void execute_root(struct generator *generator, function_id function, struct state *state);

#endif
