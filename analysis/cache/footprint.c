/* Each record is spelt out once, and records name each other by number. */
#include "analysis/cache/footprint.h"

#include <string.h>

#include "analysis/cache/key.h"

/* A record that grows has a member that is not spelt out here. */
G_STATIC_ASSERT(sizeof(struct type) == 40 && sizeof(struct member) == 24);
G_STATIC_ASSERT(sizeof(struct variable) == 56 && sizeof(struct object) == 72);
G_STATIC_ASSERT(sizeof(struct function) == 56 && sizeof(struct operation) == 56);
G_STATIC_ASSERT(sizeof(struct check) == 40);

enum table {
    LOCATIONS,
    CHECKS,
    FUNCTIONS,
    BODIES, /* of the functions that are called, and not just mentioned */
    VARIABLES,
    OBJECTS,
    TYPES,
    STRINGS,
    TABLE_COUNT
};

struct walk {
    const struct program *program;
    const struct unit *unit;
    GString *text;
    struct numbering tables[TABLE_COUNT];
    GHashTable *lines; /* from a file and line to the first location there */
};

/* Most numbers are small, and a shorter text is quicker to digest. */
static void put(struct walk *walk, uint64_t number)
{
    for (; number > G_MAXINT8; number >>= 7)
        g_string_append_c(walk->text, (char)(number | 0x80));
    g_string_append_c(walk->text, (char)number);
}

static void mention(struct walk *walk, enum table table, uint32_t index)
{
    struct numbering *numbering = &walk->tables[table];
    if (index && !numbering->number_of[index]) {
        numbering->number_of[index] = numbering->index_of->len;
        g_array_append_val(numbering->index_of, index);
    }
    put(walk, numbering->number_of[index]);
}

static void mention_variables(struct walk *walk, struct span list)
{
    put(walk, list.count);
    for (uint32_t index = 0; index < list.count; index++)
        mention(walk, VARIABLES, unit_list_item(walk->unit, list, index));
}

static bool is_listed(const GArray *flags, uint32_t index)
{
    return flags && index < flags->len && g_array_index(flags, bool, index);
}

static void put_position(struct walk *walk, struct position position, location_id location)
{
    guint64 line = (guint64)position.line * walk->unit->strings->len + position.file;
    void *first = g_hash_table_lookup(walk->lines, &line);
    if (!first && position.line) {
        first = GUINT_TO_POINTER(walk->tables[LOCATIONS].number_of[location]);
        g_hash_table_insert(walk->lines, g_memdup2(&line, sizeof line), first);
    }
    put(walk, GPOINTER_TO_UINT(first));
    put(walk, position.column);
}

static void spell_location(struct walk *walk, location_id location)
{
    const struct operation *operation = unit_operation(walk->unit, location);
    put(walk, operation->opcode);
    mention(walk, VARIABLES, operation->result);
    for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
        mention(walk, VARIABLES, operation->operands[index]);
    if (operation->opcode != OP_LOOP)
        mention_variables(walk, operation->arguments);
    if (operation->opcode == OP_CHECK)
        mention(walk, CHECKS, operation->detail);
    else if (operation->opcode == OP_ALLOCATE)
        mention(walk, OBJECTS, operation->detail);
    else if (operation->opcode == OP_LABEL)
        put(walk, operation->detail != 0); /* an annotation's clauses are operations by now */
    else
        put(walk, operation->detail);
    if (operation->opcode == OP_CALL)
        mention(walk, BODIES, unit_callee(walk->unit, operation));
    mention(walk, STRINGS, operation->text);
    mention(walk, LOCATIONS, operation->next);
    mention(walk, LOCATIONS, operation->otherwise);
    put_position(walk, operation->position, location);
}

static void spell_check(struct walk *walk, check_id id)
{
    const struct check *check = unit_check(walk->unit, id);
    put(walk, check->kind);
    put(walk, check->flags);
    mention(walk, FUNCTIONS, check->function);
    mention(walk, STRINGS, check->subject);
}

static void spell_function(struct walk *walk, function_id id)
{
    const struct function *function = unit_function(walk->unit, id);
    mention(walk, STRINGS, function->name);
    put(walk, function->flags);
    put(walk, function->linkage);
    put(walk, function->entry != 0);
    mention(walk, OBJECTS, function->address);
    mention(walk, TYPES, function->result_type);
}

static void spell_body(struct walk *walk, function_id id)
{
    mention(walk, FUNCTIONS, id);
    mention_variables(walk, unit_function(walk->unit, id)->parameters);
    mention(walk, LOCATIONS, unit_function(walk->unit, id)->entry);
}

static void spell_variable(struct walk *walk, variable_id id)
{
    const struct variable *variable = unit_variable(walk->unit, id);
    put(walk, variable->value_low);
    put(walk, variable->value_high);
    mention(walk, OBJECTS, variable->value_object);
    mention(walk, STRINGS, variable->name);
    mention(walk, TYPES, variable->type);
    put(walk, variable->storage);
    put(walk, variable->linkage);
    mention(walk, FUNCTIONS, variable->function);
    mention(walk, OBJECTS, variable->holds_address_of);
    put(walk, is_listed(walk->program->named_outside, id));
    put(walk, is_listed(walk->program->written_by_callbacks, id));
}

static void spell_contents(struct walk *walk, const struct object *object)
{
    put(walk, object->bytes.count);
    if (object->bytes.count)
        g_string_append_len(walk->text, (const char *)walk->unit->bytes->data + object->bytes.first,
                            object->bytes.count);
    put(walk, object->pointers.count);
    for (uint32_t index = 0; index < object->pointers.count; index++) {
        const struct relocation *pointer =
            unit_relocation(walk->unit, object->pointers.first + index);
        put(walk, pointer->offset);
        mention(walk, VARIABLES, pointer->address);
    }
}

static void spell_object(struct walk *walk, object_id id)
{
    const struct object *object = unit_object(walk->unit, id);
    put(walk, object->size);
    put(walk, object->kind);
    put(walk, object->flags);
    put(walk, object->linkage);
    put(walk, object->alignment);
    mention(walk, STRINGS, object->name);
    mention(walk, TYPES, object->type);
    mention(walk, FUNCTIONS, object->function);
    mention(walk, CHECKS, object->leak_check);
    mention(walk, CHECKS, object->cleanup_check);
    put(walk, is_listed(walk->program->exposed_objects, id));
    spell_contents(walk, object);
}

static void spell_type(struct walk *walk, type_id id)
{
    const struct type *type = unit_type(walk->unit, id);
    put(walk, type->size);
    put(walk, type->kind);
    mention(walk, STRINGS, type->name);
    put(walk, type->bits);
    put(walk, type->is_signed);
    mention(walk, TYPES, type->target);
    put(walk, type->members.count);
    for (uint32_t index = 0; index < type->members.count; index++) {
        const struct member *member = unit_member(walk->unit, type->members.first + index);
        put(walk, member->bit_offset);
        mention(walk, STRINGS, member->name);
        mention(walk, TYPES, member->type);
        put(walk, member->bit_field_width);
    }
}

static void spell_string(struct walk *walk, string_id id)
{
    const char *string = unit_string(walk->unit, id);
    g_string_append_len(walk->text, string, (gssize)strlen(string) + 1);
}

static void spell_all(struct walk *walk)
{
    static void (*const spell[TABLE_COUNT])(struct walk *, uint32_t) = {
        spell_location, spell_check,  spell_function, spell_body,
        spell_variable, spell_object, spell_type,     spell_string};
    uint32_t spelt[TABLE_COUNT] = {0};
    for (bool repeats = true; repeats;) {
        repeats = false;
        for (enum table table = 0; table < TABLE_COUNT; table++)
            while (spelt[table] + 1 < walk->tables[table].index_of->len) {
                spell[table](walk, numbering_index(&walk->tables[table], ++spelt[table]));
                repeats = true;
            }
    }
}

/* Outside code can follow them, even if the harness mentions none. */
static void mention_initial_pointers(struct walk *walk)
{
    FOR_EACH_ID(id, walk->unit->variables)
        if (unit_variable(walk->unit, id)->storage == STORAGE_GLOBAL &&
            unit_variable(walk->unit, id)->value_object)
            mention(walk, VARIABLES, id);
    put(walk, 0);
    FOR_EACH_ID(id, walk->unit->objects)
        if (unit_object(walk->unit, id)->pointers.count)
            mention(walk, OBJECTS, id);
    put(walk, 0);
}

static void spell_program(struct walk *walk, function_id harness)
{
    const struct program *program = walk->program;
    const struct unit_header *header = &walk->unit->header;
    bool is_callback = false, checks_accesses = false;
    FOR_EACH(struct entry_point, entry, program->entries)
        is_callback |= entry->harness == harness && entry->is_callback;
    FOR_EACH(check_id, check, program->selected)
        checks_accesses |= unit_check(walk->unit, *check)->kind == CHECK_DEREFERENCE ||
                           unit_check(walk->unit, *check)->kind == CHECK_BOUNDS;
    const uint32_t facts[] = {header->pointer_bits,
                              header->long_bits,
                              header->int_bits,
                              header->flags,
                              is_callback,
                              checks_accesses,
                              program->has_every_entry,
                              program->has_devices,
                              program_has_callbacks(program)};
    for (size_t index = 0; index < G_N_ELEMENTS(facts); index++)
        put(walk, facts[index]);
    mention(walk, BODIES, harness);
    mention_initial_pointers(walk);
}

/* A loop lists every global in scope. Only those that runs use can stand in its invariant. */
static void spell_scope(struct walk *walk, const struct operation *loop)
{
    for (uint32_t index = 0; index < loop->arguments.count; index++) {
        variable_id id = unit_list_item(walk->unit, loop->arguments, index);
        const struct variable *variable = unit_variable(walk->unit, id);
        object_id object = variable->storage == STORAGE_CONSTANT ? variable->value_object
                                                                 : variable->holds_address_of;
        uint32_t number = object ? walk->tables[OBJECTS].number_of[object]
                                 : walk->tables[VARIABLES].number_of[id];
        if (number)
            put(walk, 2 * (uint64_t)number + (object != 0));
    }
    put(walk, 0);
}

static void numbering_clear(struct numbering *numbering)
{
    g_free(numbering->number_of);
    g_array_unref(numbering->index_of);
}

struct footprint footprint_new(const struct program *program, function_id harness, GChecksum *key)
{
    const struct unit *unit = program->unit;
    const guint sizes[TABLE_COUNT] = {
        unit->operations->len, unit->checks->len,  unit->functions->len, unit->functions->len,
        unit->variables->len,  unit->objects->len, unit->types->len,     unit->strings->len};
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    struct walk walk = {program, unit, text, .lines = lines};
    for (enum table table = 0; table < TABLE_COUNT; table++)
        walk.tables[table] =
            (struct numbering){g_new0(uint32_t, sizes[table]),
                               g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), 1)};
    spell_program(&walk, harness);
    spell_all(&walk);
    FOR_EACH(location_id, location, walk.tables[LOCATIONS].index_of)
        if (unit_operation(unit, *location)->opcode == OP_LOOP)
            spell_scope(&walk, unit_operation(unit, *location));
    key_add_bytes(key, text->str, text->len);
    for (enum table table = BODIES; table < TABLE_COUNT; table++)
        numbering_clear(&walk.tables[table]);
    return (struct footprint){walk.tables[LOCATIONS], walk.tables[CHECKS], walk.tables[FUNCTIONS]};
}

void footprint_clear(struct footprint *footprint)
{
    numbering_clear(&footprint->locations);
    numbering_clear(&footprint->checks);
    numbering_clear(&footprint->functions);
}
