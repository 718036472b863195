/* What the passes over a function have learnt of one loop. They start from the hope that the loop
   leaves memory alone and that its pointers stay in their objects, and give up what proves false.
 */
#ifndef VOUCH_INFERENCE_LOOPS_H
#define VOUCH_INFERENCE_LOOPS_H

#include "analysis/inference/pass.h"

/* A variable or a cell that the loop changes. */
struct carried {
    const struct cell *cell; /* or NULL */
    uint32_t slot;           /* among the head's live variables */
    struct scalar shape;
    target_set targets;
    /* A pointer with a stride is its initial value plus `atom` strides. */
    int64_t stride;
    bool has_guesses;
    /* These belong to the present pass. Without an atom, it takes no part. */
    struct atom *atom, *placeholder;
    const struct form *initial, *value;
};

/* The end of a round. */
struct round {
    struct state state;
    const struct form **values;  /* of the head's live variables */
    const struct form **updates; /* what the atom of each carried value becomes */
};

/* A form that may never be positive at the head. */
struct guess {
    const struct form *form;
    bool is_refuted, is_assumed;
};

struct loop {
    uint32_t site;
    bool has_side_entry; /* then its values have no one start to guess from */
    GArray *carried;     /* of struct carried */
    GArray *guesses;     /* of struct guess */
    GHashTable *changed_cells;
    /* These belong to the present pass. */
    uint32_t start, first_test;
    bool is_closed;
    struct moment *memory, *life;
    GPtrArray *spared_cells; /* that were read as if the loop left them alone */
    GPtrArray *writes;       /* of moments, once it is closed */
};

/* Turns the state and the live variables before the loop into those at its head. */
struct loop *loop_open(struct pass *pass, struct state *state, const struct stretch *head);
/* `rounds` holds struct round. */
void loop_close(struct pass *pass, struct loop *loop, GArray *rounds);
void loop_free(gpointer loop);

const struct form *loop_carried_value(const struct loop *loop, const struct cell *cell);
bool loop_spares(struct pass *pass, struct loop *loop, const struct cell *cell);
/* Whether this pass had made all the form's atoms before the loop began. */
bool loop_follows(const struct pass *pass, const struct loop *loop, const struct form *form);

/* guesses.c */
void guesses_assume(struct pass *pass, struct loop *loop, struct state *state);
void guesses_check(struct pass *pass, struct loop *loop, const struct round *round);
void guesses_add(struct pass *pass, struct loop *loop, const GArray *rounds);

#endif
