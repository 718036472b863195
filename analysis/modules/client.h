/* A harness that plays a module's caller: it makes whatever calls a scenario asks for. */
#ifndef VOUCH_MODULES_CLIENT_H
#define VOUCH_MODULES_CLIENT_H

#include "analysis/interpreter/interpreter.h"
#include "analysis/modules/roles.h"

/* A call of a method. A buffer's value is that of its first bytes; the rest are 0. */
struct module_call {
    uint32_t method;
    int64_t values[MOST_PARAMETERS];
};

struct client {
    const struct unit *unit;
    const struct module *module;
    function_id harness;
    location_id next_call; /* is passed before each call, and once after the last */
    GArray *supplies;
};

struct client client_new(struct unit *unit, const struct module *module);
void client_clear(struct client *client);

/* In which calls the arguments that may not flow into a failing operand count as outside values.
   Records and callbacks always do. */
enum strictness {
    STRICT_NOWHERE = 0,
    STRICT_IN_OPENERS = 1 << 0,
    STRICT_AFTERWARDS = 1 << 1,
    STRICT_EVERYWHERE = STRICT_IN_OPENERS | STRICT_AFTERWARDS
};

/* `calls` is an array of struct module_call. */
struct scenario *client_scenario(const struct client *client, const GArray *calls,
                                 enum strictness strictness);

/* The calls for which client_scenario gives that scenario; NULL if it can be seen to be no such. */
GArray *client_calls(const struct client *client, const struct scenario *scenario);

/* The call as docs/formats.md writes it for a witness. The caller frees it. */
char *client_spell(const struct client *client, const struct module_call *call);

#endif
