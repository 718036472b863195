/* An experiment is a program with one reading of a witness written into it. Verifying it answers
   one question about the witness. analysis/prepare/monitor.h gives the calls that the added code
   makes. */
#ifndef VOUCH_VALIDATE_EXPERIMENT_H
#define VOUCH_VALIDATE_EXPERIMENT_H

#include "analysis/options/options.h"
#include "analysis/prepare/monitor.h"
#include "witness/locate.h"
#include "witness/validate/rewrite.h"

/* What is being validated. */
struct submission {
    const struct witness *witness;
    const struct outline *outline;
    const struct options *options;
    GHashTable *macros;
    GHashTable *uncompilable; /* from the subject of an expression to the compiler's complaint */
    bool trusts_offsets;
};

enum {
    STATE_DISCARDED = -1
};

/* A way in which the witness's state changes. Texts are code, or NULL. */
struct step {
    struct site site;
    int32_t from, to;
    char *guard;
    char *action;
    bool gives_input; /* in place of an action: the call at the site returns `input` */
    int64_t input;
    bool is_optional; /* the site is only one that the witness may mean */
    bool may_repeat;  /* the site may stand for the next step too */
};

struct experiment {
    const struct submission *submission;
    GArray *hooks, *insertions, *steps;
    GArray *goals;
    GPtrArray *subjects;   /* by line of MONITOR_FILE: what the code there belongs to */
    GArray *depths;        /* by state: how many steps lead there */
    GPtrArray *milestones; /* by depth: a step that leads deeper, or the target */
    /* Each is NULL, or the first reason for it. */
    char *invalid;  /* the witness breaks its format's rules */
    char *looser;   /* something that the witness demands was left out */
    char *stricter; /* something that it allows was */
};

struct experiment *experiment_new(const struct submission *submission);
void experiment_free(struct experiment *experiment);

G_GNUC_PRINTF(2, 3) void experiment_note(char **reason, const char *format, ...);

/* Takes over the code. */
void experiment_add_hook(struct experiment *experiment, struct site site, char *code);

/* A statement that calls the monitor's function `verb` on the witness's expression. It is empty,
   and the reason is noted, if the expression cannot be used. The caller frees it. */
char *experiment_statement(struct experiment *experiment, const char *verb, const char *expression,
                           const char *subject);

/* The expression alone; "0" if it cannot be used. */
char *experiment_expression(struct experiment *experiment, const char *expression,
                            const char *subject);

/* Statements that claim each conjunct. `subject` follows the conjunct in messages. */
char *experiment_claims(struct experiment *experiment, const char *noun, const char *expression,
                        const char *where);

/* The token that a YAML location points at; or 0, with the reason noted. */
uint32_t experiment_locate(struct experiment *experiment, const struct witness_location *location,
                           enum anchor anchor, const char *subject);

/* The program's text. Afterwards nothing may be added. */
GString *experiment_text(struct experiment *experiment);

/* steps.c */
/* Makes the step assume the expression, which may be a list as in GraphML. */
void step_assume(struct experiment *experiment, struct step *step, const char *expression,
                 const char *subject);
/* Turns the steps into hooks. With a `probe`, no failure counts, and it is claimed instead that no
   run gets that deep. With `closes_inputs`, an input for which there is no step is 0. */
void steps_install(struct experiment *experiment, uint32_t probe, bool closes_inputs);

/* waypoints.c */
void waypoints_add_steps(struct experiment *experiment);

/* automaton.c */
/* In a loose reading, an operation may pass by an edge that it seems to match. */
void automaton_add_steps(struct experiment *experiment, bool is_loose);
/* Claims each invariant wherever an edge to its node stands, whatever the automaton's state. */
void automaton_add_claims(struct experiment *experiment);

/* claims.c */
void invariants_add_claims(struct experiment *experiment);

#endif
