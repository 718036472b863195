/* A program's text. Witnesses count its physical lines, while the compiler follows #line directives
   and a preprocessed file's line markers, so each line is known under both. */
#ifndef VOUCH_WITNESS_OUTLINE_SOURCE_H
#define VOUCH_WITNESS_OUTLINE_SOURCE_H

#include "analysis/results/results.h"

struct source_line {
    const char *text;
    struct place place; /* as the compiler reports it; line 0 for a line marker */
};

struct source {
    char *path;
    GBytes *bytes;
    GArray *lines; /* of struct source_line */
    bool is_renumbered;
    GStringChunk *strings;
};

struct source *source_new(const char *path, GBytes *bytes);
struct source *source_read(const char *path, GError **error);
void source_free(struct source *source);

/* Counted from 1. Out of range, it is an empty line that is nowhere. */
struct source_line source_line(const struct source *source, uint32_t physical_line);

/* The one physical line that the compiler reports as `place`, or 0. Where there are several, it is
   the one that mentions `hint` (optional). */
uint32_t source_physical_line(const struct source *source, const struct place *place,
                              const char *hint);

/* Whether two names, one of which may be relative, can stand for the same file. */
bool source_names_agree(const char *left, const char *right);

#endif
