#include <libxml/parser.h>
#include <string.h>

#include "witness/graphml.h"
#include "witness/graphml_keys.h"

struct reader {
    struct witness *witness;
    GHashTable *node_indices; /* from a node's id */
    GHashTable *key_names;    /* from a key's id to its attr.name */
    char *type;
    GError **error;
};

static bool is_element(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && xmlStrEqual(node->name, BAD_CAST name);
}

#define FOR_EACH_CHILD(child, parent, name)                                                        \
    for (const xmlNode *child = (parent)->children; child; child = child->next)                    \
        if (is_element(child, name))

/* The text among the nodes, trimmed. Entities that the file defines are not expanded. */
static char *text_of(const xmlNode *node)
{
    GString *text = g_string_new(NULL);
    for (; node; node = node->next)
        if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE)
            g_string_append(text, (const char *)node->content);
    return g_strstrip(g_string_free(text, FALSE));
}

static char *attribute(const xmlNode *element, const char *name)
{
    const xmlAttr *found = xmlHasProp(element, BAD_CAST name);
    return text_of(found && found->type == XML_ATTRIBUTE_NODE ? found->children : NULL);
}

static bool refuse(const struct reader *reader, const xmlNode *where, const char *problem,
                   const char *subject)
{
    g_set_error(reader->error, WITNESS_ERROR, 0, "line %ld: %s '%s'", xmlGetLineNo(where), problem,
                subject);
    return false;
}

static void replace_text(char **text, const char *value)
{
    g_free(*text);
    *text = g_strdup(value);
}

static bool read_value(const struct reader *reader, const xmlNode *data, const struct key *key,
                       void *value)
{
    g_autofree char *text = text_of(data->children);
    guint64 number = 0;
    if (key->type == KEY_STRING) {
        replace_text(value, text);
    } else if (key->type == KEY_BOOLEAN) {
        *(bool *)value = g_ascii_strcasecmp(text, "true") == 0;
    } else if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &number, NULL)) {
        *(uint32_t *)value = (uint32_t)number;
    } else {
        return refuse(reader, data, "expected a number, not", text);
    }
    return true;
}

static bool read_record(const struct reader *reader, const xmlNode *element, const struct key *keys,
                        void *record)
{
    FOR_EACH_CHILD(data, element, "data") {
        g_autofree char *id = attribute(data, "key");
        const char *name = g_hash_table_lookup(reader->key_names, id) ?: id;
        const struct key *key = keys;
        while (key->id && !g_str_equal(key->id, id) && !g_str_equal(key->name, name))
            key++;
        if (key->id && !read_value(reader, data, key, (char *)record + key->offset))
            return false;
    }
    return true;
}

static void read_header(struct reader *reader, const xmlNode *data)
{
    struct witness *witness = reader->witness;
    g_autofree char *key = attribute(data, "key");
    g_autofree char *value = text_of(data->children);
    if (g_str_equal(key, "witness-type"))
        replace_text(&reader->type, value);
    else if (g_str_equal(key, "specification"))
        g_ptr_array_add(witness->specifications, g_strdup(value));
    else if (g_str_equal(key, "producer"))
        replace_text(&witness->producer, value);
    else if (g_str_equal(key, "programfile"))
        replace_text(&witness->program_file, value);
    else if (g_str_equal(key, "programhash"))
        replace_text(&witness->program_hash, value);
    else if (g_str_equal(key, "architecture"))
        witness->pointer_bits = (uint32_t)g_ascii_strtoull(value, NULL, 10);
}

static bool read_node(const struct reader *reader, const xmlNode *element)
{
    g_autofree char *id = attribute(element, "id");
    uint32_t index = witness_add_node(reader->witness, (struct witness_node){0});
    if (!g_hash_table_insert(reader->node_indices, g_strdup(id), GUINT_TO_POINTER(index)))
        return refuse(reader, element, "a second node has the id", id);
    return read_record(reader, element, node_keys,
                       &g_array_index(reader->witness->nodes, struct witness_node, index));
}

static bool read_end(const struct reader *reader, const xmlNode *edge, const char *end,
                     uint32_t *node)
{
    g_autofree char *id = attribute(edge, end);
    void *index = NULL;
    if (!g_hash_table_lookup_extended(reader->node_indices, id, NULL, &index))
        return refuse(reader, edge, "no node has the id", id);
    *node = GPOINTER_TO_UINT(index);
    return true;
}

static bool read_edge(const struct reader *reader, const xmlNode *element)
{
    GArray *edges = reader->witness->edges;
    g_array_set_size(edges, edges->len + 1);
    struct witness_edge *edge = &g_array_index(edges, struct witness_edge, edges->len - 1);
    return read_end(reader, element, "source", &edge->source) &&
           read_end(reader, element, "target", &edge->target) &&
           read_record(reader, element, edge_keys, edge);
}

static bool read_graph(struct reader *reader, const xmlNode *graph)
{
    FOR_EACH_CHILD(data, graph, "data")
        read_header(reader, data);
    FOR_EACH_CHILD(node, graph, "node")
        if (!read_node(reader, node))
            return false;
    FOR_EACH_CHILD(edge, graph, "edge")
        if (!read_edge(reader, edge))
            return false;
    if (!reader->witness->nodes->len)
        return refuse(reader, graph, "there is no element", "node");
    /* Witnesses from before there were two kinds state none. */
    reader->witness->is_violation = !reader->type || g_str_equal(reader->type, "violation_witness");
    return reader->witness->is_violation || g_str_equal(reader->type, "correctness_witness") ||
           refuse(reader, graph, "unknown witness type", reader->type);
}

static bool read_document(struct reader *reader, const xmlNode *root)
{
    if (!is_element(root, "graphml"))
        return refuse(reader, root, "expected the element 'graphml', not", (char *)root->name);
    FOR_EACH_CHILD(key, root, "key")
        g_hash_table_insert(reader->key_names, attribute(key, "id"), attribute(key, "attr.name"));
    FOR_EACH_CHILD(graph, root, "graph")
        return read_graph(reader, graph);
    return refuse(reader, root, "there is no element", "graph");
}

static xmlDoc *parse(const char *text, size_t length, GError **error)
{
    xmlDoc *document =
        xmlReadMemory(text, (int)length, NULL, NULL,
                      XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                          XML_PARSE_NOBLANKS | XML_PARSE_COMPACT | XML_PARSE_BIG_LINES);
    const xmlError *problem = xmlGetLastError();
    /* libxml2's own words for this name a flag that only programmers can give. */
    if (!document && problem && strstr(problem->message ?: "", "Excessive depth"))
        g_set_error(error, WITNESS_ERROR, 0, "line %d: it nests more than %d deep", problem->line,
                    problem->int1);
    else if (!document && problem && problem->message)
        g_set_error(error, WITNESS_ERROR, 0, "it is not GraphML: line %d: %.*s", problem->line,
                    (int)strcspn(problem->message, "\n"), problem->message);
    else if (!document)
        g_set_error(error, WITNESS_ERROR, 0, "it is not GraphML");
    return document;
}

struct witness *graphml_parse(const char *text, size_t length, GError **error)
{
    xmlDoc *document = parse(text, length, error);
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct reader reader = {witness_new(), nodes, keys, NULL, error};
    if (!document || !read_document(&reader, xmlDocGetRootElement(document)))
        g_clear_pointer(&reader.witness, witness_free);
    g_free(reader.type);
    xmlFreeDoc(document);
    return reader.witness;
}
