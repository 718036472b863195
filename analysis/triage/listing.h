/* Source files as lines, each split into its code and its comments. */
#ifndef VOUCH_TRIAGE_LISTING_H
#define VOUCH_TRIAGE_LISTING_H

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

struct listed_line {
    const char *text;    /* as it is, without its ending or a byte order mark */
    const char *code;    /* what is outside comments, without blanks */
    const char *comment; /* what is inside them */
};

struct listing {
    GArray *lines; /* of struct listed_line */
    GStringChunk *strings;
};

/* Counted from 1. Out of range, it is an empty line. */
struct listed_line listing_line(const struct listing *listing, uint32_t line);

/* The listings that have been read. Relative paths start at `folder`, or at the current one. */
struct listings *listings_new(const char *folder);
void listings_free(struct listings *listings);

/* Reads the file on first use. One that cannot be read has no lines. */
const struct listing *listings_get(struct listings *listings, const char *file);

/* Lets `text` stand for the file's contents, as for an editor's unsaved buffer. */
void listings_put(struct listings *listings, const char *file, const char *text, size_t size);

/* The file's absolute path. The caller frees it. */
char *listings_path(const struct listings *listings, const char *file);

G_END_DECLS

#endif
