/* Between a witness's locations, the compiler's places and the tokens of an outline. */
#ifndef VOUCH_WITNESS_LOCATE_H
#define VOUCH_WITNESS_LOCATE_H

#include "witness/outline/outline.h"
#include "witness/witness.h"

/* What a location has to point at. */
enum anchor {
    ANCHOR_STATEMENT, /* the start of a statement or of a declaration in a block */
    ANCHOR_LOOP,      /* for, while or do */
    ANCHOR_BRANCH,    /* one of those, if, switch or ? */
    ANCHOR_CALL,      /* the ) after a call's arguments */
    ANCHOR_TARGET,    /* the start of a statement or of a full expression */
    ANCHOR_FUNCTION   /* the start of a definition */
};

enum anchor invariant_anchor(enum invariant_kind kind);
enum anchor waypoint_anchor(enum waypoint_kind kind);

/* Such as "a loop". */
const char *anchor_name(enum anchor anchor);

bool token_suits(const struct outline *outline, uint32_t token, enum anchor anchor);

/* The token that the location points at: without a column, the leftmost that suits. 0 when the
   location contradicts the program. */
uint32_t locate(const struct outline *outline, const struct witness_location *location,
                enum anchor anchor);

/* The location of a token. It owns its strings. */
struct witness_location location_of_token(const struct outline *outline, uint32_t token);

/* The token at a place that the compiler reported, or 0. `hint` is as for source_physical_line. */
uint32_t token_at_place(const struct outline *outline, const struct place *place, const char *hint);

/* The keyword of the loop that the compiler reported at that place, or 0. */
uint32_t loop_at_place(const struct outline *outline, const struct place *place);

/* The `)` of the call of `callee` that the compiler reported at that place, or 0. */
uint32_t call_at_place(const struct outline *outline, const struct place *place,
                       const char *callee);

/* The start of the full expression or the simple statement around a token, and its end. */
uint32_t target_start(const struct outline *outline, uint32_t token);
uint32_t target_end(const struct outline *outline, uint32_t start);

/* The definition that starts at the token, or 0. */
uint32_t definition_starting_at(const struct outline *outline, uint32_t token);

#endif
