#include "witness/yaml_tree.h"

#include <string.h>
#include <yaml.h>

#include "witness/witness.h"

enum {
    DEEPEST_NESTING = 32,
    MOST_ALIASED_BYTES = 16 << 20
};

struct loader {
    yaml_parser_t parser;
    yaml_event_t event;
    json_t *anchors; /* by name: the node and its weight */
    size_t weight;   /* about the bytes read so far, if aliases were copies */
    size_t aliased;
    GError **error;
};

static json_t *refuse(const struct loader *loader, const char *problem)
{
    g_set_error(loader->error, WITNESS_ERROR, 0, "line %zu: %s", loader->event.start_mark.line + 1,
                problem);
    return NULL;
}

static bool advance(struct loader *loader)
{
    yaml_event_delete(&loader->event);
    if (yaml_parser_parse(&loader->parser, &loader->event))
        return true;
    const yaml_parser_t *parser = &loader->parser;
    bool is_at_tab = parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t';
    g_set_error(loader->error, WITNESS_ERROR, 0, "it is neither GraphML nor YAML: line %zu: %s",
                parser->problem_mark.line + 1,
                is_at_tab ? "YAML is indented with spaces, not tabs" : parser->problem ?: "out of memory");
    return false;
}

static json_t *load_node(struct loader *loader, unsigned depth);

static bool load_item(struct loader *loader, json_t *collection, unsigned depth)
{
    json_t *item = load_node(loader, depth);
    if (!item || json_is_array(collection))
        return item && json_array_append_new(collection, item) == 0;
    const char *key = json_string_value(item);
    json_t *value = NULL;
    if (!key || json_object_get(collection, key))
        refuse(loader, "a key is repeated, or is not text");
    else if (advance(loader) && (value = load_node(loader, depth)))
        json_object_set_new_nocheck(collection, key, value);
    json_decref(item);
    return value;
}

static json_t *load_collection(struct loader *loader, json_t *collection, unsigned depth)
{
    while (advance(loader)) {
        if (loader->event.type == YAML_SEQUENCE_END_EVENT ||
            loader->event.type == YAML_MAPPING_END_EVENT)
            return collection;
        if (!load_item(loader, collection, depth + 1))
            break;
    }
    json_decref(collection);
    return NULL;
}

static json_t *load_alias(struct loader *loader)
{
    const json_t *anchor =
        json_object_get(loader->anchors, (const char *)loader->event.data.alias.anchor);
    size_t weight = (size_t)json_integer_value(json_array_get(anchor, 1));
    loader->weight += weight;
    loader->aliased += weight;
    if (loader->aliased > MOST_ALIASED_BYTES)
        return refuse(loader, "its aliases stand for more than 16 MiB");
    return anchor ? json_incref(json_array_get(anchor, 0))
                  : refuse(loader, "an alias has no anchor");
}

static json_t *load_scalar(struct loader *loader)
{
    const char *text = (const char *)loader->event.data.scalar.value;
    loader->weight += loader->event.data.scalar.length;
    if (strlen(text) != loader->event.data.scalar.length)
        return refuse(loader, "a value holds a zero byte");
    return json_string_nocheck(text);
}

static json_t *load_node(struct loader *loader, unsigned depth)
{
    const yaml_event_t *event = &loader->event;
    if (depth > DEEPEST_NESTING)
        return refuse(loader, "it nests more than 32 deep");
    if (event->type == YAML_ALIAS_EVENT)
        return load_alias(loader);
    size_t before = loader->weight++;
    g_autofree char *anchor = NULL;
    json_t *node = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = g_strdup((const char *)event->data.scalar.anchor);
        node = load_scalar(loader);
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        anchor = g_strdup((const char *)event->data.sequence_start.anchor);
        node = load_collection(loader, json_array(), depth);
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = g_strdup((const char *)event->data.mapping_start.anchor);
        node = load_collection(loader, json_object(), depth);
    } else {
        return refuse(loader, "it holds no document");
    }
    if (node && anchor)
        json_object_set_new_nocheck(loader->anchors, anchor,
                                    json_pack("[OI]", node, (json_int_t)(loader->weight - before)));
    return node;
}

static bool advance_twice(struct loader *loader)
{
    return advance(loader) ? advance(loader) : false;
}

static json_t *load_document(struct loader *loader)
{
    json_t *root = advance_twice(loader) && advance(loader) ? load_node(loader, 0) : NULL;
    bool has_ended = root && advance_twice(loader);
    if (has_ended && loader->event.type == YAML_STREAM_END_EVENT)
        return root;
    json_decref(root);
    return has_ended ? refuse(loader, "a second document starts") : NULL;
}

json_t *yaml_tree_parse(const char *text, size_t length, GError **error)
{
    struct loader loader = {.anchors = json_object(), .error = error};
    yaml_parser_initialize(&loader.parser);
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)text, length);
    json_t *root = load_document(&loader);
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    json_decref(loader.anchors);
    return root;
}
