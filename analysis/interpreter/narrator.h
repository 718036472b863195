/* What the files that tell a failing run share. */
#ifndef VOUCH_INTERPRETER_NARRATOR_H
#define VOUCH_INTERPRETER_NARRATOR_H

#include "analysis/interpreter/testimony.h"
#include "analysis/results/place.h"

struct narrator {
    struct interpreter *machine;
    const struct unit *unit;
    struct finding *finding;
    function_id entry;
    uint32_t serial;     /* of the instance concerned, or 0 */
    uint32_t user_depth; /* frames of the user's functions; stale while skipping */
    bool is_skipping;
    GHashTable *function_names;    /* a set of string_id */
    GHashTable *initial_bytes;     /* the scenario's, as a list for each serial */
    GHashTable *allocation_counts; /* by line and name */
    struct testimony *testimony;   /* NULL without a caller */
};

/* A place in the user's code. */
struct scene {
    struct position position;
    function_id function;
};

static inline bool is_users(const struct unit *unit, function_id function)
{
    return !(unit_function(unit, function)->flags & FUNCTION_SYNTHETIC);
}

static inline const char *function_name(const struct unit *unit, function_id function)
{
    return unit_string(unit, unit_function(unit, function)->name);
}

/* narrate.c */
struct scene narrator_scene(const struct narrator *narrator);
/* Takes over `text`. */
void narrator_tell(struct narrator *narrator, enum event_kind kind, char *text);

/* narrate_inputs.c */
void narrator_hear_choice(void *data, wide_bits bits);
void narrator_note_initial_bytes(struct narrator *narrator, const struct instance *instance);
GHashTable *narrator_group_initial_bytes(const struct scenario *scenario);

#endif
