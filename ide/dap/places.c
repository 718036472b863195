#include "ide/dap/places.h"

#include <string.h>
#include <sys/stat.h>

#include "witness/outline/outline.h"

struct document {
    char *path;
    struct source *source;   /* NULL when it cannot be read */
    struct outline *outline; /* made when first needed */
};

struct places {
    GHashTable *documents; /* by the name that the compiler uses */
    struct document *program;
};

static void document_free(void *data)
{
    struct document *document = data;
    g_clear_pointer(&document->outline, outline_free);
    source_free(document->source);
    g_free(document->path);
    g_free(document);
}

static struct document *open_document(struct places *places, const char *name)
{
    struct document *document = g_hash_table_lookup(places->documents, name);
    if (document)
        return document;
    document = g_new0(struct document, 1);
    document->path = g_canonicalize_filename(name, NULL);
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
        document->source = source_read(name, NULL);
    g_hash_table_insert(places->documents, g_strdup(name), document);
    return document;
}

struct places *places_new(const char *program)
{
    struct places *places = g_new(struct places, 1);
    places->documents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, document_free);
    places->program = open_document(places, program);
    return places;
}

void places_free(struct places *places)
{
    if (places)
        g_hash_table_unref(places->documents);
    g_free(places);
}

static struct document *find_line(struct places *places, const struct place *place, uint32_t *line)
{
    struct document *document = open_document(places, place->file);
    const struct source *program = places->program->source;
    bool is_renumbered =
        program && program->is_renumbered && (!document->source || document == places->program);
    uint32_t physical = is_renumbered ? source_physical_line(program, place, NULL) : 0;
    *line = physical ?: place->line;
    return physical ? places->program : document;
}

/* A text that is not UTF-8 has one unit for each byte. */
static uint32_t utf16_column(const char *text, uint32_t byte_column)
{
    glong units = (glong)MIN(MAX(byte_column, 1) - 1, strlen(text));
    if (g_utf8_validate(text, units, NULL))
        g_free(g_utf8_to_utf16(text, units, NULL, &units, NULL));
    return (uint32_t)units + 1;
}

struct spot places_locate(struct places *places, const struct place *place)
{
    uint32_t line = 0;
    const struct document *document = find_line(places, place, &line);
    const char *text = document->source ? source_line(document->source, line).text : "";
    return (struct spot){document->path, line, utf16_column(text, place->column)};
}

static uint32_t token_at(const struct outline *outline, uint32_t line, uint32_t column)
{
    uint32_t token = c_token_from_line(outline->tokens, line);
    while (outline_token(outline, token + 1)->line == line &&
           outline_token(outline, token + 1)->byte_column <= column)
        token++;
    return token;
}

bool places_share_block(struct places *places, const struct place *declared,
                        const struct place *here)
{
    uint32_t first = 0, line = 0;
    struct document *document = find_line(places, declared, &first);
    if (find_line(places, here, &line) != document || !document->source)
        return true;
    if (!document->outline)
        document->outline = outline_new(document->source);
    const struct outline *outline = document->outline;
    const struct statement *block =
        outline_owner(outline, token_at(outline, first, declared->column));
    while (block->kind && block->kind != STATEMENT_BLOCK && block->kind != STATEMENT_FOR)
        block = outline_statement(outline, block->parent);
    return !block->kind || (first <= line && line <= outline_token(outline, block->last)->line);
}

bool paths_agree(const char *left, const char *right)
{
    struct stat first, second;
    return g_str_equal(left, right) ||
           (stat(left, &first) == 0 && stat(right, &second) == 0 && first.st_dev == second.st_dev &&
            first.st_ino == second.st_ino);
}
