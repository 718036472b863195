/* What each variable of a unit may point to, whatever the order of the operations (Andersen's
   analysis, without fields). Objects fall into a few groups, so that a set of them is one word. */
#ifndef VOUCH_INFERENCE_TARGETS_H
#define VOUCH_INFERENCE_TARGETS_H

#include "analysis/prepare/program.h"

typedef uint64_t target_set;

enum {
    TARGET_FOREIGN = 1,   /* whatever a pointer from outside code may point to */
    TARGET_READ_ONLY = 2, /* constants, literals and functions */
    TARGET_GROUPS = 64
};

struct targets {
    target_set *of_variable, *of_object, *of_result;
    target_set contents[TARGET_GROUPS];
    target_set shared; /* the groups that outside code may reach, TARGET_FOREIGN among them */
    target_set heap;   /* the groups of heap objects */
    /* The groups that may hold uninitialised bytes. Memory from outside is taken to hold none, but
       where `leaks_unwritten` is set, the file itself may copy some there. */
    target_set unwritten;
    bool leaks_unwritten;
    bool *is_assigned; /* by variable */
};

/* `code` holds the program's functions, before or after weaving. */
void targets_find(struct targets *targets, const struct program *program, const struct unit *code);
void targets_clear(struct targets *targets);

/* What a pointer that is read through one of these may point to. */
target_set targets_contents(const struct targets *targets, target_set holders);

static inline target_set targets_with_aliases(const struct targets *targets, target_set set)
{
    return set & TARGET_FOREIGN ? set | targets->shared : set;
}

static inline bool targets_meet(const struct targets *targets, target_set first, target_set second)
{
    return targets_with_aliases(targets, first) & targets_with_aliases(targets, second);
}

#endif
