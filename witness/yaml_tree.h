/* A YAML document as a tree of Jansson's objects, arrays and strings. Tags mean nothing, and an
   alias shares its anchor's node. */
#ifndef VOUCH_WITNESS_YAML_TREE_H
#define VOUCH_WITNESS_YAML_TREE_H

#include <glib.h>
#include <jansson.h>

/* Refuses a text that nests too deeply, or whose aliases stand for too much. */
json_t *yaml_tree_parse(const char *text, size_t length, GError **error);

#endif
