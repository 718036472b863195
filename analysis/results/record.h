/* A record: the results of one compile, kept beside its object for `vouch report`, with what is
   needed to tell whether they still hold. docs/formats.md describes the file. */
#ifndef VOUCH_RESULTS_RECORD_H
#define VOUCH_RESULTS_RECORD_H

#include "analysis/options/options.h"
#include "analysis/results/results.h"

G_BEGIN_DECLS

#define RECORD_SUFFIX ".vouch.json"

struct record {
    char *path;
    char *folder;            /* in which the compiler ran; the other paths start there */
    char *source;            /* the main file */
    GPtrArray *files;        /* each file that was read, followed by its hash */
    GPtrArray *compiler;     /* cc1 and its words, as a job takes them */
    GPtrArray *options;      /* the plugin's arguments, each as KEY or KEY=VALUE */
    char *settings;          /* what .vouch.ini asked of the analysis; NULL if it was not read */
    struct results *results; /* once it is read */
};

/* Starts the record of a compile in the current folder. Add its files before they are analysed, so
   that an edit in between makes it stale. */
struct record *record_new(const char *path, const char *source, const GPtrArray *compiler,
                          const struct options *options);
/* A name that is no regular file, such as "<built-in>", is passed over. */
void record_add_file(struct record *record, const char *file);
/* The file appears in one step. */
bool record_write(const struct record *record, const struct results *results, GError **error);

struct record *record_read(const char *path, GError **error);
void record_free(struct record *record);

/* Why the results no longer speak of the sources, or NULL. The caller frees it. `hashes` remembers
   files between calls: it maps strings to strings, and frees both. */
char *record_staleness(const struct record *record, GHashTable *hashes);

G_END_DECLS

#endif
