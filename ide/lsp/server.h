/* The state of `vouch lsp`. One thread serves the client and never analyses: all work on C is done
   by tasks, which are child processes, and comes back as JSON that is ready to be sent. */
#ifndef VOUCH_LSP_SERVER_H
#define VOUCH_LSP_SERVER_H

#include "driver/arguments.h"
#include "ide/lsp/protocol.h"

enum phase {
    PHASE_STARTING,
    PHASE_SERVING,
    PHASE_SHUT_DOWN
};

struct server {
    struct arguments *arguments;
    GMainLoop *loop;
    struct framing *input;
    enum phase phase;
    json_t *capabilities; /* the client's */
    json_t *settings;     /* those that the client gave for all files */
    char *root;           /* the workspace's folder, or NULL */
    char *folder;         /* private and temporary: the only place that is written unasked */
    GPtrArray *documents; /* in the order of opening */
    unsigned serial;      /* the last number given to a document, a run or a request */
};

/* A request, or without an id a notification. */
struct call {
    struct server *server;
    const json_t *id, *parameters;
    struct document *document; /* the open one that `textDocument.uri` names, or NULL */
};

static inline bool client_can(const struct server *server, const char *capability)
{
    return json_is_true(member(server->capabilities, capability));
}

#endif
