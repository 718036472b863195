/* The plugin's part in the user's own compile. */
#ifndef VOUCH_PLUGIN_PARENT_H
#define VOUCH_PLUGIN_PARENT_H

struct plugin_name_args;

/* Reads the options, and arranges for the file to be verified once it has compiled. */
void parent_start(const plugin_name_args *plugin);

#endif
