/* Puts the unit into the assembly that the compile is writing. */
#ifndef VOUCH_PLUGIN_EMBED_H
#define VOUCH_PLUGIN_EMBED_H

/* `worker` is the worker's command line, and `input` a memory file for its standard input, or 0.
   Call it at PLUGIN_FINISH_UNIT. A failure is a note, and leaves the object without a unit. */
void embed_unit(char **worker, int input);

#endif
