/* The state of a search, for the files that make one. */
#ifndef VOUCH_BLAME_WALKER_H
#define VOUCH_BLAME_WALKER_H

#include "analysis/blame/search.h"

#define OFF_ROUTE G_MAXUINT32

struct saved_value {
    const struct saved_value *next;
    variable_id variable;
    struct symbol value;
};

struct activation {
    const struct activation *caller;
    function_id function;
    location_id call;
    uint32_t leg;                    /* its place on the way to the suspect, or OFF_ROUTE */
    const struct saved_value *saved; /* of an earlier activation of the function, or NULL */
};

/* One function on the way to the suspect. */
struct leg {
    function_id function;
    location_id goal; /* the next call, or the suspect's location */
    uint32_t *distances;
    bool may_come_again; /* a loop further out may call it again */
};

/* What a decision copies. */
struct progress {
    const struct activation *activation;
    location_id location;
    string_id access; /* the source text of the latest one */
    uint32_t misses;  /* how often it has come to the origin or the check in vain */
    bool has_passed_origin;
};

struct walker {
    struct track *track;
    struct shapes *shapes;
    const struct unit *unit;
    const struct quest *quest;
    const struct suspect *suspect;
    struct leg *legs;
    uint32_t leg_count, suspect_leg, origin_leg;
    uint32_t
        *origin_distances; /* NULL without an origin, or with one in a function off the route */
    uint64_t closest;      /* how near to its limit a constant has come at the origin */
    struct progress now;
    GArray *decisions;
    GHashTable *retries; /* by location */
    uint32_t solutions;
    bool is_cut_short;
};

static inline bool walker_seeks_origin(const struct walker *walker)
{
    return walker->origin_distances && walker->now.activation->leg == walker->origin_leg &&
           !walker->now.has_passed_origin;
}

/* activations.c. Each sets the location. */
void walker_enter(struct walker *walker, struct activation activation);
void walker_call(struct walker *walker, const struct operation *call);
void walker_return(struct walker *walker, const struct operation *operation);

/* goal.c: what the rules of blame ask of a path. Each may make the path impossible. */
void goal_start(struct walker *walker);
void goal_enter_function(struct walker *walker);
void goal_pass_origin(struct walker *walker);
void goal_see_operation(struct walker *walker, const struct operation *operation);
void goal_see_result(struct walker *walker, const struct operation *operation);
/* Whether a branch that an unknown value decides may go that way. */
bool goal_allows_side(const struct walker *walker, const struct operation *branch, bool is_taken);
/* At the suspect's location: a condition under which the code is to blame for a failure. */
term_id goal_failure(struct walker *walker, const struct operation *operation);

#endif
