#ifndef VOUCH_DRIVER_HELP_H
#define VOUCH_DRIVER_HELP_H

#include <stdio.h>

/* The commands, and the options from their table. */
void help_print(FILE *stream);

#endif
