/* Random calls of a module's methods. The same seed gives the same calls. */
#ifndef VOUCH_MODULES_DICE_H
#define VOUCH_MODULES_DICE_H

#include "analysis/modules/client.h"

enum {
    FAIR_CAPACITY = 4 /* a module may well take for granted that it gets this much room */
};

/* Appends one struct module_call for each method that opens the module. */
void dice_open(GRand *random, const struct unit *unit, const struct module *module, GArray *calls);

/* Appends about `count` more, in runs of one call or of two in turn, as fill a buffer or move its
   ends round. Only the last may close the module. */
void dice_extend(GRand *random, const struct unit *unit, const struct module *module, GArray *calls,
                 guint count);

#endif
