#include "analysis/cfa/unit.h"

#include <string.h>

static GArray *new_table(size_t record_size)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, (guint)record_size), 1);
}

static uint32_t append(GArray *table, const void *record)
{
    g_array_append_vals(table, record, 1);
    return table->len - 1;
}

struct unit *unit_new(void)
{
    struct unit *unit = g_new0(struct unit, 1);
    unit->strings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(unit->strings, g_strdup(""));
    unit->types = new_table(sizeof(struct type));
    unit->members = new_table(sizeof(struct member));
    unit->variables = new_table(sizeof(struct variable));
    unit->objects = new_table(sizeof(struct object));
    unit->relocations = new_table(sizeof(struct relocation));
    unit->functions = new_table(sizeof(struct function));
    unit->operations = new_table(sizeof(struct operation));
    unit->checks = new_table(sizeof(struct check));
    unit->annotations = new_table(sizeof(struct annotation));
    unit->bindings = new_table(sizeof(struct word_binding));
    unit->lists = new_table(sizeof(uint32_t));
    unit->bytes = g_byte_array_new();
    unit->string_index = g_hash_table_new(g_str_hash, g_str_equal);
    unit->constant_index =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    return unit;
}

void unit_free(struct unit *unit)
{
    if (!unit)
        return;
    GArray *tables[] = {unit->types,       unit->members,     unit->variables,  unit->objects,
                        unit->relocations, unit->functions,   unit->operations, unit->checks,
                        unit->lists,       unit->annotations, unit->bindings};
    for (size_t index = 0; index < G_N_ELEMENTS(tables); index++)
        g_array_unref(tables[index]);
    g_hash_table_unref(unit->string_index);
    g_hash_table_unref(unit->constant_index);
    g_ptr_array_unref(unit->strings);
    g_byte_array_unref(unit->bytes);
    g_free(unit);
}

string_id unit_add_string(struct unit *unit, const char *text)
{
    if (!text || !*text)
        return 0;
    string_id known = GPOINTER_TO_UINT(g_hash_table_lookup(unit->string_index, text));
    if (known)
        return known;
    char *copy = g_strdup(text);
    g_hash_table_insert(unit->string_index, copy, GUINT_TO_POINTER(unit->strings->len));
    g_ptr_array_add(unit->strings, copy);
    return unit->strings->len - 1;
}

type_id unit_add_type(struct unit *unit, struct type type)
{
    return append(unit->types, &type);
}

uint32_t unit_add_member(struct unit *unit, struct member member)
{
    return append(unit->members, &member);
}

variable_id unit_add_variable(struct unit *unit, struct variable variable)
{
    return append(unit->variables, &variable);
}

object_id unit_add_object(struct unit *unit, struct object object)
{
    return append(unit->objects, &object);
}

uint32_t unit_add_relocation(struct unit *unit, struct relocation relocation)
{
    return append(unit->relocations, &relocation);
}

function_id unit_add_function(struct unit *unit, struct function function)
{
    function.address = unit_add_object(unit, (struct object){.kind = OBJECT_FUNCTION,
                                                             .linkage = function.linkage,
                                                             .alignment = 1,
                                                             .name = function.name,
                                                             .function = unit->functions->len,
                                                             .position = function.position});
    return append(unit->functions, &function);
}

location_id unit_add_operation(struct unit *unit, struct operation operation)
{
    return append(unit->operations, &operation);
}

check_id unit_add_check(struct unit *unit, struct check check)
{
    return append(unit->checks, &check);
}

struct span unit_add_list(struct unit *unit, const uint32_t *items, uint32_t count)
{
    struct span list = {.first = count ? unit->lists->len : 0, .count = count};
    g_array_append_vals(unit->lists, items, count);
    return list;
}

struct span unit_add_bytes(struct unit *unit, const uint8_t *bytes, uint32_t count)
{
    struct span span = {.first = unit->bytes->len, .count = count};
    g_byte_array_append(unit->bytes, bytes, count);
    return span;
}

type_id unit_scalar_type(struct unit *unit, enum type_kind kind, uint32_t bits, bool is_signed)
{
    FOR_EACH_ID(index, unit->types) {
        const struct type *type = unit_type(unit, index);
        if (type->kind == kind && type->bits == bits && type->is_signed == is_signed)
            return index;
    }
    struct type type = {.size = (bits + 7) / 8, .kind = kind, .bits = bits, .is_signed = is_signed};
    return unit_add_type(unit, type);
}

static GBytes *constant_key(const struct variable *constant)
{
    uint64_t words[] = {constant->value_low, constant->value_high,
                        (uint64_t)constant->type << 32 | constant->value_object};
    return g_bytes_new(words, sizeof words);
}

static variable_id intern_constant(struct unit *unit, type_id type, object_id object,
                                   wide_bits value)
{
    value &= wide_mask(unit_type(unit, type)->bits);
    struct variable record = {.value_low = (uint64_t)value,
                              .value_high = (uint64_t)(value >> 64),
                              .value_object = object,
                              .type = type,
                              .storage = STORAGE_CONSTANT};
    g_autoptr(GBytes) key = constant_key(&record);
    variable_id constant = GPOINTER_TO_UINT(g_hash_table_lookup(unit->constant_index, key));
    if (constant)
        return constant;
    constant = unit_add_variable(unit, record);
    g_hash_table_insert(unit->constant_index, g_bytes_ref(key), GUINT_TO_POINTER(constant));
    return constant;
}

void unit_index_constants(struct unit *unit)
{
    FOR_EACH_ID(index, unit->variables) {
        const struct variable *variable = unit_variable(unit, index);
        if (variable->storage == STORAGE_CONSTANT && !variable->name)
            g_hash_table_insert(unit->constant_index, constant_key(variable),
                                GUINT_TO_POINTER(index));
    }
}

variable_id unit_constant(struct unit *unit, type_id type, wide_bits value)
{
    return intern_constant(unit, type, 0, value);
}

variable_id unit_address_constant(struct unit *unit, type_id type, object_id object,
                                  uint64_t offset)
{
    return intern_constant(unit, type, object, offset);
}

variable_id unit_temporary(struct unit *unit, function_id function, type_id type)
{
    return unit_add_variable(
        unit, (struct variable){.type = type, .storage = STORAGE_LOCAL, .function = function});
}

function_id unit_find_function(const struct unit *unit, const char *name)
{
    string_id wanted = GPOINTER_TO_UINT(g_hash_table_lookup(unit->string_index, name));
    function_id first = 0;
    for (function_id index = 1; wanted && index < unit->functions->len; index++) {
        const struct function *function = unit_function(unit, index);
        if (function->name == wanted && function->linkage)
            return index;
        if (function->name == wanted && !first)
            first = index;
    }
    return first;
}

function_id unit_callee(const struct unit *unit, const struct operation *call)
{
    const struct variable *pointer = unit_variable(unit, call->operands[0]);
    if (pointer->storage != STORAGE_CONSTANT || pointer->value_low)
        return 0;
    const struct object *object = unit_object(unit, pointer->value_object);
    return object->kind == OBJECT_FUNCTION ? object->function : 0;
}

const struct word_binding *unit_find_binding(const struct unit *unit,
                                             const struct annotation *annotation, const char *name,
                                             bool is_macro)
{
    for (uint32_t index = 0; index < annotation->bindings.count; index++) {
        const struct word_binding *binding =
            unit_word_binding(unit, annotation->bindings.first + index);
        if ((binding->kind == BINDING_MACRO) == is_macro &&
            g_str_equal(unit_string(unit, binding->name), name))
            return binding;
    }
    return NULL;
}
