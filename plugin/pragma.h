#ifndef VOUCH_PLUGIN_PRAGMA_H
#define VOUCH_PLUGIN_PRAGMA_H

/* Keeps -Wunknown-pragmas quiet about `#pragma vouch suppress`, which is read from the source. */
void pragma_accept(const char *plugin_name);

#endif
