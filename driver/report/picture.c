#include "driver/report/picture.h"

#include "analysis/cfa/flow.h"
#include "analysis/results/stored.h"

enum {
    MOST_BLOCKS = 400
};

/* A block starts at the entry, after a branch and where ways meet. */
static GHashTable *block_starts(const struct unit *unit, location_id entry, const GArray *locations)
{
    GHashTable *starts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    g_hash_table_add(starts, GUINT_TO_POINTER(entry));
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(unit, *location);
        if (operation->otherwise)
            g_hash_table_add(starts, GUINT_TO_POINTER(operation->otherwise));
        if (operation->next &&
            (!g_hash_table_add(entered, GUINT_TO_POINTER(operation->next)) || operation->otherwise))
            g_hash_table_add(starts, GUINT_TO_POINTER(operation->next));
    }
    return starts;
}

static bool is_bookkeeping(const struct operation *operation)
{
    return operation->opcode == OP_NOTHING || operation->opcode == OP_LABEL ||
           operation->opcode == OP_LOOP || operation->opcode == OP_HAVOC ||
           operation->opcode == OP_ALLOCATE || operation->opcode == OP_RELEASE;
}

static void add_line(json_t *lines, struct position position)
{
    for (size_t index = 0; index < json_array_size(lines); index++)
        if (json_integer_value(json_array_get(json_array_get(lines, index), 0)) == position.line)
            return;
    json_array_append_new(
        lines, json_pack("[II]", (json_int_t)position.line, (json_int_t)position.column));
}

static json_t *block_at(const struct unit *unit, string_id file, GHashTable *starts,
                        location_id start)
{
    json_t *lines = json_array();
    const struct operation *operation = NULL;
    location_id location = start;
    do {
        operation = unit_operation(unit, location);
        if (!is_bookkeeping(operation) && operation->position.file == file)
            add_line(lines, operation->position);
        location = operation->next;
    } while (location && !g_hash_table_contains(starts, GUINT_TO_POINTER(location)));
    bool has_condition = operation->otherwise && operation->text;
    return json_pack("{sI so so* sI sI}", "id", (json_int_t)start, "lines", lines, "condition",
                     has_condition ? readable_json(unit_string(unit, operation->text)) : NULL,
                     "next", (json_int_t)operation->next, "otherwise",
                     (json_int_t)operation->otherwise);
}

json_t *picture_of(const struct unit *unit, function_id function)
{
    const struct function *record = unit_function(unit, function);
    g_autoptr(GArray) locations = flow_locations(unit, function);
    g_autoptr(GHashTable) starts = block_starts(unit, record->entry, locations);
    json_t *picture =
        json_pack("{so sI sI}", "name", readable_json(unit_string(unit, record->name)), "line",
                  (json_int_t)record->position.line, "end", (json_int_t)record->end.line);
    if (g_hash_table_size(starts) > MOST_BLOCKS) {
        json_object_set_new(picture, "size", json_integer(g_hash_table_size(starts)));
        return picture;
    }
    json_t *blocks = json_pack("[o]", block_at(unit, record->position.file, starts, record->entry));
    FOR_EACH(location_id, location, locations)
        if (*location != record->entry &&
            g_hash_table_contains(starts, GUINT_TO_POINTER(*location)))
            json_array_append_new(blocks, block_at(unit, record->position.file, starts, *location));
    json_object_set_new(picture, "blocks", blocks);
    return picture;
}
