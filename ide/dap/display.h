/* Items as one line of text. Each result is a new string of UTF-8. */
#ifndef VOUCH_DAP_DISPLAY_H
#define VOUCH_DAP_DISPLAY_H

#include "ide/dap/item.h"

/* Such as `42`, `{x = 1, y = 2}`, `&ring.buffer[3]` or `<uninitialised>`. A long one is cut. */
char *display_value(struct interpreter *machine, const struct item *item);
char *display_type(const struct unit *unit, const struct item *item);

#endif
