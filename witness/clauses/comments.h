/* Adds ACSL comments to a source's text, and tells where a witness pointed before they were added.
   Comments are no tokens, so a token has the same index with and without them. */
#ifndef VOUCH_CLAUSES_COMMENTS_H
#define VOUCH_CLAUSES_COMMENTS_H

#include "witness/outline/outline.h"
#include "witness/witness.h"

/* The clauses that are to stand before one token, each with its semicolon. */
struct addition {
    uint32_t token;
    GPtrArray *assertions, *loop_clauses;
};

/* Whether an ACSL comment just before the token holds that text. */
bool comment_before_holds(const struct outline *outline, uint32_t token, const char *text);

/* The offset of the first ACSL comment just before the token; without one, the token's own. */
size_t comment_before_start(const struct outline *outline, uint32_t token);

/* `additions` is in the order of its tokens. Loop clauses join the loop's annotation if it has one
   and `merges` is set. */
GBytes *text_with_comments(const struct outline *outline, const GArray *additions, bool merges);

/* The source as the witness knew it, if it has only gained comments of the shape that
   text_with_comments gives them; otherwise NULL. */
struct source *source_before_comments(const struct source *source, const struct witness *witness);

/* The source without any comment of that shape. */
struct source *source_without_comments(const struct source *source);

#endif
