/* A document as a task sees it: a file that the compiler can read, with its flags and options.
   Settings files are read anew by every task. A subject lasts as long as the task's process. */
#ifndef VOUCH_LSP_SUBJECT_H
#define VOUCH_LSP_SUBJECT_H

#include "ide/lsp/document.h"
#include "ide/lsp/text.h"

struct subject {
    const struct document *document;
    gint64 start; /* the time of day, from before any file was read */
    bool is_saved;
    char *path; /* the document's if it is saved, else that of a private copy */
    struct text *text;
    char *directory; /* where the build compiles it, and now the working directory */
    char *output;    /* its object, or NULL */
    char **flags;
    char *database; /* of compile commands, or NULL */
    bool has_build_flags;
    struct options *options;
    GHashTable *other_texts; /* by name */
};

struct subject *subject_new(const struct document *document, GError **error);

/* Makes the subject compile the path that an earlier task did, although the text has been saved
   since. Fails if that was the file itself, and it has changed. */
bool subject_keep_to(struct subject *subject, const char *path, GError **error);

/* The compiler command for the subject's path, or for a copy from stand_in_write. */
char **subject_compiler(const struct subject *subject, const char *path);
/* The flags alone. */
char **subject_flags(const struct subject *subject, const char *path);

/* The range of a place in the document itself, or NULL. */
json_t *subject_range(const struct subject *subject, const struct place *place);
/* The Location of a place in any file. One that is nowhere is at the document's start. */
json_t *subject_location(const struct subject *subject, const struct place *place);

#endif
