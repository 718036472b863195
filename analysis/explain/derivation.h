/* The goal-first derivation of verification conditions, after Sun, Welch and Sitaraman, "F-IDEs
   with Features and VCs Designed to Assist Human Reasoning When Verification Fails" (2019).

   It starts at a confirm and undoes the path's statements from the last to the first. Sequent rules
   then make the formulas atomic. Law: the confirm holds on the path if all leaves hold. */
#ifndef VOUCH_EXPLAIN_DERIVATION_H
#define VOUCH_EXPLAIN_DERIVATION_H

#include "analysis/sequent/print.h"
#include "analysis/sequent/sequent.h"

enum rule_kind {
    RULE_STATEMENT,
    RULE_SEQUENT,
    RULE_SIMPLIFICATION
};

enum condition_status {
    CONDITION_UNDECIDED,
    CONDITION_PROVED,
    CONDITION_FAILED,
    CONDITION_OPEN
};

/* A node of the tree: a rule's application, and the sequent that it gave. */
struct step {
    const char *rule, *text;
    enum rule_kind kind;
    uint32_t line;
    GPtrArray *children;

    GArray *givens; /* of struct given */
    form goal;
    form whole;   /* the goal before a quantifier or a definition was opened, or NULL */
    form written; /* the goal before any statement was undone, once all are */
    /* The statements from this moment on are undone, and `goal` is not unfolded. 0 once all are. */
    uint32_t since;
    GSList *remarks; /* of strings, latest first: what was substituted and rewritten */
    uint32_t rewrite_count, case_count;
    bool is_settled, is_trimmed;

    /* Of a leaf. */
    enum condition_status status;
    const char *pruned_text; /* the sequent before any given was brought back */
    bool is_contradictory;
    GPtrArray *values; /* of forms, each followed by its value as a string; or NULL */
};

struct derivation;

struct rule {
    const char *name;
    enum rule_kind kind;
    /* Adds the children to the step, if the rule applies. */
    void (*apply)(struct derivation *derivation, struct step *step);
    bool is_last_resort; /* tried only on a sequent that is not proved */
};

struct derivation {
    struct symbolic *symbolic;
    const struct execution *execution;
    const struct statement *confirm;
    const GArray *simplifiers; /* of struct clause: the lemmas that rewrite */
    bool shows_statements;     /* each gets a step, rather than all one together */
    bool keeps_all_givens;
    /* Picks among the steps that the rules offer, by index; or gives -1 to leave that to the
       strategy from here on. It may be NULL. */
    int (*choose)(struct derivation *derivation, const struct step *step, const GPtrArray *offers);

    struct step *root;
    GPtrArray *leaves;
    struct decider *decider;
    const struct rule *rule; /* the one being applied */
    bool is_contradictory;
};

/* derivation.c. All lives as long as the `struct symbolic`. */
void derive(struct derivation *derivation);
/* A copy of the step's sequent, as its child. */
struct step *step_add_child(struct derivation *derivation, struct step *step, const char *text);
void step_remark(struct derivation *derivation, struct step *step, const char *text);
void step_add_case(struct derivation *derivation, struct step *step, form premise,
                   const char *origin);
/* Whether the step's givens, hidden ones too, plainly imply the claim. */
bool step_knows(struct derivation *derivation, const struct step *step, form claim);
/* A new array: the visible givens, then the goal, as far as statements are undone. */
GPtrArray *step_formulas(struct derivation *derivation, const struct step *step);
/* A printer that has met the step's goal and visible givens. */
struct printer *step_printer(struct derivation *derivation, const struct step *step);
/* Such as `x > 0, y == x |- y >= 0`. */
const char *step_sequent(struct derivation *derivation, const struct step *step);
/* Maps a goal, but leaves a comparison that becomes true or false for the reader to see. */
form goal_map(struct symbolic *symbolic, form goal, form (*map)(void *data, form any), void *data);
form goal_unfold(struct symbolic *symbolic, form goal, uint32_t since);

/* statements.c */
void rule_statement(struct derivation *derivation, struct step *step);

/* reduction.c */
void rule_and_right(struct derivation *derivation, struct step *step);
void rule_or_right(struct derivation *derivation, struct step *step);
void rule_and_left(struct derivation *derivation, struct step *step);
void rule_or_left(struct derivation *derivation, struct step *step);
void rule_cases(struct derivation *derivation, struct step *step);
void rule_equality(struct derivation *derivation, struct step *step);
void rule_settle(struct derivation *derivation, struct step *step);
void rule_for_all_right(struct derivation *derivation, struct step *step);
void rule_definition(struct derivation *derivation, struct step *step);

/* rewriting.c */
bool lemma_is_simplifier(const struct unit *unit, const struct clause *lemma);
void rule_rewrite(struct derivation *derivation, struct step *step);

/* pruning.c */
/* Hides the givens that do not bear on the goal. */
void step_prune(struct derivation *derivation, struct step *step);
void rule_trim(struct derivation *derivation, struct step *step);

/* decision.c */
void step_decide(struct derivation *derivation, struct step *leaf);

/* values.c */
/* Sets the status and the values of a leaf, just after the decider gave that answer for it. */
void step_find_values(struct derivation *derivation, struct step *leaf, GPtrArray *premises,
                      form goal, enum answer answer);

#endif
