/* A file that is open in the editor. Whatever is known of it speaks of its present text: an edit
   ends its tasks and forgets the rest. */
#ifndef VOUCH_LSP_DOCUMENT_H
#define VOUCH_LSP_DOCUMENT_H

#include "ide/lsp/server.h"

enum wish {
    WISH_NONE,
    WISH_RUN,
    WISH_DEEP_RUN
};

struct document {
    struct server *server;
    unsigned serial;
    char *uri;
    char *path;   /* NULL unless the URI names a file */
    char *folder; /* within the server's, for its witnesses and a copy of its unsaved text */
    json_t *text; /* a string */
    json_int_t version;
    json_t *settings;     /* those that the client gave for this file, or NULL */
    json_t *view;         /* see view.h; never NULL */
    json_t *explanations; /* what `vouch explain` said, by line number */
    GPtrArray *tasks;

    /* The rest belongs to runs.c. */
    enum wish wish; /* a run that waits for its timer, for the settings or for its turn */
    unsigned timer;
    bool awaits_settings;
    struct task *run;
    json_t *run_settings; /* those of the last run that was started */
    bool run_is_deep;
    unsigned progress; /* the run's token */
    bool shows_progress;
};

struct document *document_open(struct server *server, const char *uri, json_t *text);
void document_close(struct document *document);
struct document *document_find(const struct server *server, const char *uri);

/* Borrows the text, which may be the present one. */
void document_edit(struct document *document, json_t *text);

/* The file's own setting, else the one for all files; NULL when neither is set. */
json_t *document_setting(const struct document *document, const char *key);
bool setting_is_set(const json_t *value);

/* Removes a folder of the server's, with all that is in it. Links are not followed. */
void remove_private_folder(const char *folder);

#endif
