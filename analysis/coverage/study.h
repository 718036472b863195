/* What the parts of the measure share.

   A study executes one function under its written clauses, and perhaps some added ones. Clauses
   that cannot be proved from the others are dropped until all can. What is left is true of every
   run, so it cannot cover a fact by being contradictory. */
#ifndef VOUCH_COVERAGE_STUDY_H
#define VOUCH_COVERAGE_STUDY_H

#include "analysis/sequent/print.h"
#include "analysis/sequent/sequent.h"

/* Visits every element of a GPtrArray. The body must not grow that array. */
#define FOR_EACH_ITEM(type, item, list)                                                            \
    for (type * item, **item##_slot = (type **)(list)->pdata;                                      \
         item##_slot && item##_slot < (type **)(list)->pdata + (list)->len &&                      \
         (item = *item##_slot);                                                                    \
         item##_slot++)

/* In the order in which they are best fixed. */
enum fact_kind {
    FACT_EXCEPTION,
    FACT_USE_CASE,
    FACT_POSTCONDITION,
    FACT_LOOP_BODY
};

/* From the best to the worst. */
enum fact_status {
    FACT_TRIVIAL,
    FACT_COVERED,
    FACT_OVER_APPROXIMATED,
    FACT_TIMEOUT,
    FACT_UNCOVERED
};

enum output_kind {
    OUTPUT_RESULT,
    OUTPUT_VARIABLE,
    OUTPUT_CELL,
    OUTPUT_RANGE /* stands for any one of many cells */
};

/* Something that a path may change. Its forms are unfolded. */
struct output {
    enum output_kind kind;
    variable_id variable;
    form pointer;
    type_id type;
    form condition;     /* under which the cell is one of those meant */
    form before, after; /* a result has no `before` */
    form guess;         /* a fresh version, which stands for what the specification allows */
    form stride;        /* for a loop's counter: by how much it moves, which may be 0 */
    const char *cause;  /* the loop or call that writes it, or NULL */
    uint32_t line;
};

/* What one feasible path does: from the entry to a return, or from a loop's head back to it. */
struct effect {
    struct study *study;
    const struct path *start, *end;
    const struct loop_visit *visit; /* NULL for a return */
    uint32_t moment;                /* what is later was made along the path */
    GPtrArray *outputs;             /* of struct output */
    GArray *sweeps;                 /* of struct epoch: what writes the ranges */
    bool writes_unknown_cells;
    struct decider *decider;
};

/* A clause that is not in the source. */
struct addition {
    const char *text;
    uint32_t line;
    const struct cycle *cycle;         /* for an invariant, */
    const struct formula *formula;     /* its claim */
    const struct contract *contract;   /* for any other clause */
    const struct addition *definition; /* a logic function that it uses, or NULL */
    const struct addition *better;     /* one that makes it needless, or NULL */
    check_id check;
};

struct program_fact {
    enum fact_kind kind;
    enum fact_status status;
    bool is_constrained; /* the specification rules out some other value */
    uint32_t line;
    const char *text;
    const char *key;    /* the same in every study of the function */
    GPtrArray *path;    /* of strings */
    GPtrArray *clauses; /* of struct addition, or NULL */
    const char *advice;
    /* An exception or a use case has the confirms that fail. Any other has an output, unless it
       says that nothing else changes. */
    GPtrArray *confirms;
    const struct execution *execution;
    struct effect *effect;
    struct output *output;
};

struct study {
    struct symbolic *symbolic;
    function_id function;
    GHashTable *parts;           /* the check_id of a clause's conjunct to its formula */
    const struct study *written; /* the study without additions, or NULL for that one */
    GHashTable *wanted;          /* the keys of the facts to judge, or NULL for all */
    GArray *journal;

    const struct execution *execution;
    GHashTable *failed; /* the check_id of what is not proved */
    GPtrArray *facts, *effects;
    GPtrArray *limits;   /* of strings */
    const char *vacuity; /* why the specification holds of no run, or NULL */
};

/* draft.c: the specification as a study sees it. */
/* Splits every `ensures` and invariant into conjuncts, each once. Gives study.parts. */
GHashTable *draft_split(struct symbolic *symbolic);
void draft_begin(struct study *study);
/* An invariant or an `assigns`. */
void draft_insert(struct study *study, struct addition *addition);
/* Leaves out the clause with that check. Whether a proof may have assumed it. */
bool draft_drop(struct study *study, check_id check);
/* Undoes those two. */
void draft_restore(struct study *study);
struct contract *draft_contract(const struct study *study);
bool draft_is_ensures(const struct study *study, check_id check);

/* study.c */
/* `written`, `additions` and `wanted` may be NULL. The draft stays in force until study_end. */
struct study *study_begin(struct study model, const GPtrArray *additions);
void study_end(struct study *study);
/* NULL if it is not wanted. One that is known already is given again. */
struct program_fact *study_fact(struct study *study, struct program_fact model);
struct program_fact *study_find(const struct study *study, const char *key);
G_GNUC_PRINTF(2, 3) void study_limit(struct study *study, const char *format, ...);
/* The unfolded formulas that the path to `last` assumes. The list is the symbolic's. */
GPtrArray *premises_before(const struct execution *execution, const struct statement *last,
                           form goal);
/* FACT_COVERED, FACT_UNCOVERED or FACT_TIMEOUT. */
enum fact_status judge_claim(struct symbolic *symbolic, struct decider *decider,
                             const GPtrArray *premises, form goal);
enum fact_status judge_claim_within(struct symbolic *symbolic, struct decider *decider,
                                    const GPtrArray *premises, form goal, uint64_t work);
/* Whether no version or epoch in it is later than the moment, or with 0 than the entry. */
bool form_is_older(const struct symbolic *symbolic, form any, uint32_t moment);

/* obligations.c */
void study_clauses(struct study *study);
void study_exceptions(struct study *study);
bool check_is_of_clause(const struct unit *unit, check_id check);
/* Whether the execution has every proof that the study had. */
bool keeps_proofs(const struct study *study, const struct execution *execution);

/* outputs.c */
/* Fills in the outputs of the effects, which are the ways through one loop or to the returns. */
void effects_find_outputs(const GPtrArray *effects);
/* The cells and variables that `assigns` allows, and that are not among the outputs. */
GPtrArray *effect_spare_outputs(struct effect *effect);
form output_value(struct symbolic *symbolic, const struct output *output, const struct path *state);
/* Whether an `assigns` has to list it. */
bool output_is_side_effect(const struct effect *effect, const struct output *output);
bool output_is_same(const struct output *first, const struct output *second);

/* effects.c */
void study_effects(struct study *study);
/* The end of the path, with guesses for that output; or without one, for all but the counters. */
struct path *effect_vary(const struct effect *effect, const struct output *only);
struct path *effect_vary_all(const struct effect *effect);
/* The conjuncts of the `ensures`, or of the loop's invariants, as read in that state. */
GPtrArray *effect_claims(const struct effect *effect, const struct path *state);
/* Whether the specification, with `extra` if that is not NULL, leaves the output one value. */
enum fact_status effect_pins(const struct effect *effect, const struct output *output,
                             const struct formula *extra);
/* Whether it plainly follows from the path and `extras`, which may be NULL. */
bool effect_knows(const struct effect *effect, const GPtrArray *extras, form claim);

/* counters.c */
/* The effects of one visit of a loop, or with NULL of the returns. */
GPtrArray *study_effects_of(const struct study *study, const struct loop_visit *visit);
struct output *effect_counterpart(const struct effect *effect, const struct output *output);
/* Whether all the effects have that among their branch conditions. */
bool effects_share(const GPtrArray *effects, form condition);
/* Whether one of those speaks of the output. */
bool effects_test(const GPtrArray *effects, const struct output *output);
void effects_find_counters(const GPtrArray *effects);
/* The counters that the invariants bound on both sides. */
GPtrArray *effect_bounded_counters(const struct effect *effect);
/* The unfolded conjuncts of the branch conditions later than the moment, in order. */
GPtrArray *path_conditions(struct symbolic *symbolic, const struct statement *last,
                           uint32_t moment);

/* wording.c */
GPtrArray *wording_of_path(struct symbolic *symbolic, const struct statement *last,
                           uint32_t moment);
const char *wording_of_output(const struct effect *effect, const struct output *output);
const char *wording_of_clause(const struct study *study, const struct statement *confirm);
/* A claim as it would stand in a clause about that state. */
const char *wording_of_claim(const struct effect *effect, const struct path *state, form claim);

#endif
