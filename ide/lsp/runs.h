/* When a document is verified, and how the client hears of it. */
#ifndef VOUCH_LSP_RUNS_H
#define VOUCH_LSP_RUNS_H

#include "ide/lsp/document.h"

enum occasion {
    OCCASION_EDIT,
    OCCASION_SAVE /* or an opening, or a change to something that the file depends on */
};

/* Starts a run if the settings ask for one on this occasion. */
void runs_consider(struct document *document, enum occasion occasion);
/* Starts one whatever they say, in place of the one in progress. */
void runs_demand(struct document *document, enum wish wish);
void runs_cancel(struct document *document);

/* Drops the verdicts if a file or a setting that they depend on has changed, and then considers a
   run and returns true. */
bool runs_review(struct document *document);
/* Likewise after news of such a change, which may also be the cure for a failure. */
void runs_reconsider(struct document *document);

/* Asks the client for the document's settings. Runs wait for the answer. */
void runs_ask_settings(struct document *document);
void runs_take_settings(struct document *document, json_t *settings);

/* The client has agreed to show the progress with that token, or has asked to cancel it. */
void runs_begin_progress(struct server *server, unsigned token);
void runs_cancel_progress(struct server *server, unsigned token);

json_t *runs_verdicts(const struct document *document);
/* Tells the client that the view has changed. */
void runs_announce(const struct document *document);
void runs_publish_diagnostics(const struct document *document);

#endif
