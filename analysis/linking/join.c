#include "analysis/linking/join.h"

#include <string.h>

#include "analysis/linking/concatenate.h"
#include "analysis/linking/resolve.h"

static bool have_one_target(const GArray *parts, GError **error)
{
    const struct part *first = &g_array_index(parts, struct part, 0);
    const struct unit_header *model = &first->unit->header;
    FOR_EACH(const struct part, part, parts) {
        const struct unit_header *header = &part->unit->header;
        const char *difference = NULL;
        if (header->pointer_bits != model->pointer_bits || header->long_bits != model->long_bits ||
            header->int_bits != model->int_bits)
            difference = "the sizes of their pointers or integers differ";
        /* Code carries its own signs, but annotations take that of 'char' from the header. */
        else if ((header->flags ^ model->flags) & UNIT_CHAR_IS_SIGNED &&
                 part->unit->annotations->len > 1)
            difference = "'char' is signed in only one of them";
        if (difference) {
            g_set_error(error, JOIN_ERROR, 0,
                        "'%s' and '%s' were compiled for different targets: %s", first->name,
                        part->name, difference);
            return false;
        }
    }
    return true;
}

static void add_note(struct unit *joined, GArray *notes, const char *text)
{
    string_id note = unit_add_string(joined, text);
    FOR_EACH(string_id, known, notes)
        if (*known == note)
            return;
    g_array_append_val(notes, note);
}

static void join_headers(struct unit *joined, const GArray *parts)
{
    const struct unit *first = g_array_index(parts, struct part, 0).unit;
    joined->header = first->header;
    joined->header.source = unit_add_string(joined, unit_string(first, first->header.source));
    joined->header.source_hash = 0;
    g_autoptr(GArray) notes = g_array_new(FALSE, FALSE, sizeof(string_id));
    add_note(joined, notes,
             "files share symbols by their C names, and no other code runs before 'main'");
    FOR_EACH(const struct part, part, parts) {
        const struct unit_header *header = &part->unit->header;
        joined->header.flags &= header->flags | ~(uint32_t)UNIT_HOSTED;
        for (uint32_t index = 0; index < header->notes.count; index++)
            add_note(joined, notes,
                     unit_string(part->unit, unit_list_item(part->unit, header->notes, index)));
    }
    joined->header.notes = unit_add_list(joined, (string_id *)(void *)notes->data, notes->len);
}

static void append_part(struct unit *joined, const struct part *part, GArray *mentions)
{
    if (joined->annotations->len > 1 && part->unit->annotations->len > 1)
        g_array_append_vals(joined->annotations, &(struct annotation){.place = ANNOTATION_BOUNDARY},
                            1);
    object_id first_object = joined->objects->len;
    variable_id first_variable = joined->variables->len;
    unit_concatenate(joined, part->unit);
    collect_mentions(joined, part->name, first_object, first_variable, mentions);
}

static bool are_equal_constants(const struct unit *unit, variable_id first, variable_id second)
{
    const struct variable *left = unit_variable(unit, first);
    const struct variable *right = unit_variable(unit, second);
    return left->storage == STORAGE_CONSTANT && right->storage == STORAGE_CONSTANT &&
           variable_value(left) == variable_value(right) &&
           left->value_object == right->value_object;
}

/* Whether two copies of a comment mean the same: their macros do, and they name no static. */
static bool is_copy(const struct unit *unit, const struct annotation *one,
                    const struct annotation *other)
{
    if (one->place != ANNOTATION_CONTRACT || one->function != other->function ||
        one->text != other->text || one->bindings.count != other->bindings.count)
        return false;
    for (uint32_t index = 0; index < one->bindings.count; index++) {
        const struct word_binding *first = unit_word_binding(unit, one->bindings.first + index);
        const struct word_binding *second = unit_word_binding(unit, other->bindings.first + index);
        bool is_value = first->kind == BINDING_VARIABLE || first->kind == BINDING_OBJECT;
        if (first->kind != second->kind)
            return false;
        if (first->value != second->value &&
            !(is_value && are_equal_constants(unit, first->value, second->value)))
            return false;
    }
    return true;
}

/* Each file that includes a header brings its contracts. A copy becomes an empty comment, unless it
   may also define logic names for the rest of its file. */
static void drop_repeated_contracts(struct unit *unit)
{
    string_id empty = unit_add_string(unit, "/*@ */");
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    FOR_EACH(struct annotation, annotation, unit->annotations) {
        const char *text = unit_string(unit, annotation->text);
        if (annotation->place != ANNOTATION_CONTRACT || strstr(text, "logic") ||
            strstr(text, "predicate"))
            continue;
        gint64 key = (gint64)annotation->function << 32 | annotation->text;
        const struct annotation *first = g_hash_table_lookup(firsts, &key);
        if (!first)
            g_hash_table_insert(firsts, g_memdup2(&key, sizeof key), annotation);
        else if (is_copy(unit, first, annotation))
            *annotation = (struct annotation){.place = ANNOTATION_GLOBAL, .text = empty};
    }
}

struct unit *join_units(const GArray *parts, GHashTable *outside, GError **error)
{
    if (!have_one_target(parts, error))
        return NULL;
    struct unit *joined = unit_new();
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(struct mention));
    FOR_EACH(const struct part, part, parts)
        append_part(joined, part, mentions);
    join_headers(joined, parts);
    if (!resolve_symbols(joined, mentions, outside, error)) {
        unit_free(joined);
        return NULL;
    }
    drop_repeated_contracts(joined);
    return joined;
}

void list_symbols(const struct unit *unit, GHashTable *declared, GHashTable *defined,
                  bool strong_only)
{
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(struct mention));
    collect_mentions(unit, NULL, 1, 1, mentions);
    FOR_EACH(const struct mention, mention, mentions) {
        uint32_t linkage = mention_linkage(unit, mention);
        const char *name = unit_string(unit, mention_name(unit, mention));
        bool is_weak = linkage & LINKAGE_WEAK;
        if (linkage & LINKAGE_DEFINES && !(is_weak && strong_only))
            g_hash_table_add(defined, g_strdup(name));
        if (linkage & (LINKAGE_DECLARES | LINKAGE_INLINE) && !is_weak && declared)
            g_hash_table_add(declared, g_strdup(name));
    }
}

void list_common_symbols(const struct unit *unit, GHashTable *names)
{
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(struct mention));
    collect_mentions(unit, NULL, 1, 1, mentions);
    FOR_EACH(const struct mention, mention, mentions)
        if (mention_linkage(unit, mention) & LINKAGE_COMMON)
            g_hash_table_add(names, g_strdup(unit_string(unit, mention_name(unit, mention))));
}
