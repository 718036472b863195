/* Verifies the program that several files make together. */
#ifndef VOUCH_CHECK_WHOLE_H
#define VOUCH_CHECK_WHOLE_H

#include "driver/verdict.h"

struct whole {
    GPtrArray *binaries; /* of struct binary */
    char *title;
};

/* Joins the units of each, verifies them, and shows the results under its title. */
enum exit_status verify_wholes(const struct whole *wholes, guint count,
                               const struct options *options);

/* `vouch check -p`. It prints no verdict. */
enum exit_status check_build(const struct arguments *arguments);

#endif
