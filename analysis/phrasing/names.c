#include "analysis/phrasing/names.h"

#include <inttypes.h>

static bool is_in_scope(const struct unit *unit, const struct operation *loop,
                        const struct state_variable *wanted)
{
    for (uint32_t index = 0; index < loop->arguments.count; index++) {
        variable_id id = unit_list_item(unit, loop->arguments, index);
        const struct variable *variable = unit_variable(unit, id);
        object_id object = variable->storage == STORAGE_CONSTANT ? variable->value_object
                                                                 : variable->holds_address_of;
        if (wanted->variable ? id == wanted->variable : object && object == wanted->object)
            return true;
    }
    return false;
}

/* Appends the members and subscripts that lead to the scalar at `offset`; NULL if there is none. */
static const struct type *descend(const struct unit *unit, const struct type *type, uint64_t offset,
                                  GString *text)
{
    const struct type *element = unit_type(unit, type->target);
    if (type->kind == TYPE_ARRAY && element->size && offset < type->size) {
        g_string_append_printf(text, "[%" PRIu64 "]", offset / element->size);
        return descend(unit, element, offset % element->size, text);
    }
    for (uint32_t index = 0; type->kind == TYPE_STRUCT && index < type->members.count; index++) {
        const struct member *member = unit_member(unit, type->members.first + index);
        uint64_t within = offset - member->bit_offset / 8;
        if (member->bit_field_width || within >= unit_type(unit, member->type)->size)
            continue;
        if (member->name)
            g_string_append_printf(text, ".%s", unit_string(unit, member->name));
        return descend(unit, unit_type(unit, member->type), within, text);
    }
    return offset ? NULL : type;
}

struct lvalue name_at_loop(const struct model *model, node_id loop, term_id term)
{
    const struct unit *unit = model->program->unit;
    const struct node *node = model_node(model, loop);
    const struct state_variable *variable = model_variable(model, term);
    if (!variable || variable->role != ROLE_VALUE || term_is_array(model->terms, term) ||
        (variable->context && variable->context != node->context) ||
        !is_in_scope(unit, unit_operation(unit, node->location), variable))
        return (struct lvalue){0};

    const struct object *object = unit_object(unit, variable->object);
    string_id name =
        variable->variable ? unit_variable(unit, variable->variable)->name : object->name;
    g_autoptr(GString) text = g_string_new(unit_string(unit, name));
    const struct type *type = unit_type(unit, object->type);
    if (variable->variable)
        type = unit_type_of(unit, variable->variable);
    else
        type = descend(unit, type, variable->offset, text);
    if (!name || !type || type->kind != TYPE_INTEGER ||
        type->bits != term_width(model->terms, term))
        return (struct lvalue){0};
    return (struct lvalue){g_strdup(text->str), type};
}
