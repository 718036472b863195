#include "analysis/linking/concatenate.h"

/* By how much the source's indices grow in each of the target's tables. */
struct shifts {
    struct unit *target;
    const struct unit *source;
    string_id *strings;
    uint32_t types, members, variables, objects, relocations, functions, operations, checks;
    uint32_t annotations, bindings, bytes;
};

static void shift(uint32_t *index, uint32_t amount)
{
    if (*index)
        *index += amount;
}

static void shift_span(struct span *span, uint32_t amount)
{
    span->first = span->count ? span->first + amount : 0;
}

static void shift_string(const struct shifts *shifts, string_id *string)
{
    *string = shifts->strings[*string];
}

static struct span copy_variable_list(const struct shifts *shifts, struct span list)
{
    g_autofree variable_id *items = g_new(variable_id, list.count + 1);
    for (uint32_t index = 0; index < list.count; index++) {
        items[index] = unit_list_item(shifts->source, list, index);
        shift(&items[index], shifts->variables);
    }
    return unit_add_list(shifts->target, items, list.count);
}

static void shift_type(const struct shifts *shifts, void *record)
{
    struct type *type = record;
    shift_string(shifts, &type->name);
    shift(&type->target, shifts->types);
    shift_span(&type->members, shifts->members);
}

static void shift_member(const struct shifts *shifts, void *record)
{
    struct member *member = record;
    shift_string(shifts, &member->name);
    shift(&member->type, shifts->types);
}

static void shift_variable(const struct shifts *shifts, void *record)
{
    struct variable *variable = record;
    shift(&variable->value_object, shifts->objects);
    shift_string(shifts, &variable->name);
    shift(&variable->type, shifts->types);
    shift(&variable->function, shifts->functions);
    shift(&variable->holds_address_of, shifts->objects);
    shift_string(shifts, &variable->position.file);
}

static void shift_object(const struct shifts *shifts, void *record)
{
    struct object *object = record;
    shift_string(shifts, &object->name);
    shift(&object->type, shifts->types);
    shift(&object->function, shifts->functions);
    shift_span(&object->bytes, shifts->bytes);
    shift_span(&object->pointers, shifts->relocations);
    shift(&object->leak_check, shifts->checks);
    shift(&object->cleanup_check, shifts->checks);
    shift_string(shifts, &object->position.file);
}

static void shift_relocation(const struct shifts *shifts, void *record)
{
    shift(&((struct relocation *)record)->address, shifts->variables);
}

static void shift_function(const struct shifts *shifts, void *record)
{
    struct function *function = record;
    shift_string(shifts, &function->name);
    shift(&function->address, shifts->objects);
    shift(&function->result_type, shifts->types);
    function->parameters = copy_variable_list(shifts, function->parameters);
    shift(&function->entry, shifts->operations);
    shift_string(shifts, &function->position.file);
    shift_string(shifts, &function->end.file);
}

static void shift_operation(const struct shifts *shifts, void *record)
{
    struct operation *operation = record;
    shift(&operation->result, shifts->variables);
    for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
        shift(&operation->operands[index], shifts->variables);
    operation->arguments = copy_variable_list(shifts, operation->arguments);
    if (operation->opcode == OP_LABEL)
        shift(&operation->detail, shifts->annotations);
    if (operation->opcode == OP_ALLOCATE)
        shift(&operation->detail, shifts->objects);
    if (operation->opcode == OP_CHECK)
        shift(&operation->detail, shifts->checks);
    shift_string(shifts, &operation->text);
    shift(&operation->next, shifts->operations);
    shift(&operation->otherwise, shifts->operations);
    shift_string(shifts, &operation->position.file);
}

static void shift_check(const struct shifts *shifts, void *record)
{
    struct check *check = record;
    shift(&check->function, shifts->functions);
    shift_string(shifts, &check->subject);
    shift_string(shifts, &check->position.file);
    shift_string(shifts, &check->statement.file);
}

static void shift_annotation(const struct shifts *shifts, void *record)
{
    struct annotation *annotation = record;
    shift_string(shifts, &annotation->text);
    shift(&annotation->function, shifts->functions);
    shift_span(&annotation->bindings, shifts->bindings);
    shift_string(shifts, &annotation->position.file);
}

static void shift_binding(const struct shifts *shifts, void *record)
{
    struct word_binding *binding = record;
    shift_string(shifts, &binding->name);
    shift(&binding->type, shifts->types);
    if (binding->kind == BINDING_MACRO)
        shift_string(shifts, &binding->value);
    else if (binding->kind != BINDING_PARAMETER)
        shift(&binding->value, shifts->variables);
}

static void copy_table(const struct shifts *shifts, GArray *target, GArray *source,
                       void (*shift_record)(const struct shifts *, void *))
{
    size_t size = g_array_get_element_size(source);
    guint first = target->len;
    g_array_append_vals(target, source->data + size, source->len - 1);
    for (guint index = first; index < target->len; index++)
        shift_record(shifts, target->data + index * size);
}

void unit_concatenate(struct unit *target, const struct unit *source)
{
    g_autofree string_id *strings = g_new0(string_id, source->strings->len);
    FOR_EACH_ID(string, source->strings)
        strings[string] = unit_add_string(target, unit_string(source, string));
    struct shifts shifts = {.target = target,
                            .source = source,
                            .strings = strings,
                            .types = target->types->len - 1,
                            .members = target->members->len - 1,
                            .variables = target->variables->len - 1,
                            .objects = target->objects->len - 1,
                            .relocations = target->relocations->len - 1,
                            .functions = target->functions->len - 1,
                            .operations = target->operations->len - 1,
                            .checks = target->checks->len - 1,
                            .annotations = target->annotations->len - 1,
                            .bindings = target->bindings->len - 1,
                            .bytes = target->bytes->len};
    unit_add_bytes(target, source->bytes->data, source->bytes->len);
    copy_table(&shifts, target->types, source->types, shift_type);
    copy_table(&shifts, target->members, source->members, shift_member);
    copy_table(&shifts, target->variables, source->variables, shift_variable);
    copy_table(&shifts, target->objects, source->objects, shift_object);
    copy_table(&shifts, target->relocations, source->relocations, shift_relocation);
    copy_table(&shifts, target->functions, source->functions, shift_function);
    copy_table(&shifts, target->operations, source->operations, shift_operation);
    copy_table(&shifts, target->checks, source->checks, shift_check);
    copy_table(&shifts, target->annotations, source->annotations, shift_annotation);
    copy_table(&shifts, target->bindings, source->bindings, shift_binding);
}
