#include <libxml/xmlwriter.h>

#include "analysis/results/wording.h"
#include "witness/graphml.h"
#include "witness/graphml_keys.h"

static void start(xmlTextWriterPtr writer, const char *element)
{
    xmlTextWriterStartElement(writer, BAD_CAST element);
}

static void attribute(xmlTextWriterPtr writer, const char *name, const char *value)
{
    xmlTextWriterWriteAttribute(writer, BAD_CAST name, BAD_CAST value);
}

static void node_attribute(xmlTextWriterPtr writer, const char *name, uint32_t node)
{
    g_autofree char *id = g_strdup_printf("N%u", node);
    attribute(writer, name, id);
}

static void write_data(xmlTextWriterPtr writer, const char *key, const char *value)
{
    /* XML has no way to hold control characters or bytes that are not UTF-8. */
    g_autofree char *text = printable_line(value);
    start(writer, "data");
    attribute(writer, "key", key);
    xmlTextWriterWriteString(writer, BAD_CAST text);
    xmlTextWriterEndElement(writer);
}

/* NULL when the record leaves the key at its default. */
static char *value_of(const struct key *key, const void *record)
{
    const void *value = (const char *)record + key->offset;
    if (key->type == KEY_STRING)
        return g_strdup(*(char *const *)value);
    if (key->type == KEY_BOOLEAN)
        return *(const bool *)value ? g_strdup("true") : NULL;
    return *(const uint32_t *)value ? g_strdup_printf("%u", *(const uint32_t *)value) : NULL;
}

static bool is_used(const struct key *key, GArray *records)
{
    size_t size = g_array_get_element_size(records);
    for (unsigned index = 0; index < records->len; index++) {
        g_autofree char *value = value_of(key, records->data + index * size);
        if (value)
            return true;
    }
    return false;
}

static void declare(xmlTextWriterPtr writer, const struct key *key, const char *domain)
{
    static const char *const types[] = {
        [KEY_STRING] = "string", [KEY_INT] = "int", [KEY_BOOLEAN] = "boolean"};
    start(writer, "key");
    attribute(writer, "id", key->id);
    attribute(writer, "for", domain);
    attribute(writer, "attr.name", key->name);
    attribute(writer, "attr.type", types[key->type]);
    if (key->type == KEY_BOOLEAN)
        xmlTextWriterWriteElement(writer, BAD_CAST "default", BAD_CAST "false");
    xmlTextWriterEndElement(writer);
}

static void declare_keys(xmlTextWriterPtr writer, const struct witness *witness)
{
    static const char *const graph_keys[] = {"witness-type",  "sourcecodelang", "producer",
                                             "specification", "programfile",    "programhash",
                                             "architecture",  "creationtime"};
    for (size_t index = 0; index < G_N_ELEMENTS(graph_keys); index++)
        declare(writer, &(struct key){.id = graph_keys[index], .name = graph_keys[index]}, "graph");
    for (const struct key *key = node_keys; key->id; key++)
        if (is_used(key, witness->nodes))
            declare(writer, key, "node");
    for (const struct key *key = edge_keys; key->id; key++)
        if (is_used(key, witness->edges))
            declare(writer, key, "edge");
}

static void write_header(xmlTextWriterPtr writer, const struct witness *witness)
{
    g_autofree char *time = witness_creation_time();
    write_data(writer, "witness-type",
               witness->is_violation ? "violation_witness" : "correctness_witness");
    write_data(writer, "sourcecodelang", "C");
    write_data(writer, "producer", witness->producer);
    for (unsigned index = 0; index < witness->specifications->len; index++)
        write_data(writer, "specification", witness->specifications->pdata[index]);
    write_data(writer, "programfile", witness->program_file);
    write_data(writer, "programhash", witness->program_hash);
    write_data(writer, "architecture", witness->pointer_bits == 32 ? "32bit" : "64bit");
    write_data(writer, "creationtime", time);
}

static void finish_record(xmlTextWriterPtr writer, const struct key *keys, const void *record)
{
    for (const struct key *key = keys; key->id; key++) {
        g_autofree char *value = value_of(key, record);
        if (value)
            write_data(writer, key->id, value);
    }
    xmlTextWriterEndElement(writer);
}

static void write_automaton(xmlTextWriterPtr writer, const struct witness *witness)
{
    uint32_t index = 0;
    FOR_EACH(struct witness_node, node, witness->nodes) {
        start(writer, "node");
        node_attribute(writer, "id", index++);
        finish_record(writer, node_keys, node);
    }
    FOR_EACH(struct witness_edge, edge, witness->edges) {
        start(writer, "edge");
        node_attribute(writer, "source", edge->source);
        node_attribute(writer, "target", edge->target);
        finish_record(writer, edge_keys, edge);
    }
}

static int append_output(void *document, const char *bytes, int length)
{
    g_string_append_len(document, bytes, length);
    return length;
}

char *graphml_text(const struct witness *witness)
{
    GString *document = g_string_new(NULL);
    xmlTextWriterPtr writer =
        xmlNewTextWriter(xmlOutputBufferCreateIO(append_output, NULL, document, NULL));
    xmlTextWriterSetIndent(writer, 1);
    xmlTextWriterStartDocument(writer, NULL, "UTF-8", NULL);
    start(writer, "graphml");
    attribute(writer, "xmlns", "http://graphml.graphdrawing.org/xmlns");
    attribute(writer, "xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance");
    declare_keys(writer, witness);
    start(writer, "graph");
    attribute(writer, "edgedefault", "directed");
    write_header(writer, witness);
    write_automaton(writer, witness);
    xmlTextWriterEndDocument(writer);
    xmlFreeTextWriter(writer);
    return g_string_free(document, FALSE);
}
