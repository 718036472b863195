/* Tells a failing call sequence: the earlier calls by name, and the last one step by step. */
#ifndef VOUCH_MODULES_CHRONICLE_H
#define VOUCH_MODULES_CHRONICLE_H

#include "analysis/modules/client.h"

/* Rewrites what interpreter_narrate has told of the calls' scenario. */
void chronicle_retell(const struct client *client, const GArray *calls, struct finding *story);

#endif
