#include "analysis/translation/builder.h"

/* `initial` may be NO_TERM. */
term_id builder_variable(struct builder *builder, term_id term, struct state_variable description,
                         term_id initial)
{
    description.term = term;
    model_add_variable(builder->model, description);
    if (initial)
        g_array_append_val(builder->initial, ((struct assignment){term, initial}));
    return term;
}

struct datum builder_constant(struct builder *builder, variable_id id)
{
    const struct variable *variable = unit_variable(builder->unit, id);
    const struct type *type = unit_type(builder->unit, variable->type);
    struct datum value = {.bits =
                              term_constant(builder->terms, type->bits, variable_value(variable))};
    if (type->kind == TYPE_POINTER)
        value.object =
            builder_number(builder, builder->pointers->regions.of_object[variable->value_object]);
    return value;
}

static struct datum declare(struct builder *builder, uint32_t context, variable_id id)
{
    const struct variable *variable = unit_variable(builder->unit, id);
    const struct type *type = unit_type(builder->unit, variable->type);
    bool is_global = variable->storage == STORAGE_GLOBAL;
    bool is_pointer = type->kind == TYPE_POINTER;
    struct datum initial = {0};
    if (is_global && !(variable->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK)))
        initial = builder_constant(builder, id);
    struct state_variable description = {.role = is_pointer ? ROLE_OFFSET : ROLE_VALUE,
                                         .is_float = type->kind == TYPE_FLOAT,
                                         .context = is_global ? 0 : context,
                                         .variable = id};
    term_id bits =
        term_variable(builder->terms, type->bits, type->kind == TYPE_INTEGER && type->is_signed);
    struct datum slot = {.bits = builder_variable(builder, bits, description, initial.bits)};
    description.role = ROLE_OBJECT;
    if (is_pointer)
        slot.object = builder_variable(builder, term_variable(builder->terms, OBJECT_BITS, false),
                                       description, initial.object);
    term_map_set(&builder->in_frame, slot.bits, !is_global);
    term_map_set(&builder->in_frame, slot.object, !is_global);
    return slot;
}

struct datum builder_slot(struct builder *builder, uint32_t context, variable_id variable)
{
    struct datum *slot = &builder->slots[expansion_slot(builder->expansion, context, variable)];
    if (!slot->bits)
        *slot = declare(builder, context, variable);
    return *slot;
}

term_id builder_get(struct builder *builder, term_id variable)
{
    return term_map_get(&builder->values, variable) ?: variable;
}

void builder_set(struct builder *builder, term_id variable, term_id value)
{
    if (!variable)
        return;
    if (!term_map_get(&builder->values, variable))
        term_array_add(builder->assigned, variable);
    term_map_set(&builder->values, variable, value);
}

void builder_scramble(struct builder *builder, term_id variable, term_id guard)
{
    if (variable && guard != TERM_FALSE)
        builder_set(builder, variable,
                    term_if(builder->terms, guard, term_variable_like(builder->terms, variable),
                            builder_get(builder, variable)));
}

struct datum builder_read(struct builder *builder, variable_id variable)
{
    if (!variable)
        return (struct datum){0};
    if (unit_variable(builder->unit, variable)->storage == STORAGE_CONSTANT)
        return builder_constant(builder, variable);
    struct datum slot = builder_slot(builder, builder->context, variable);
    return (struct datum){.bits = builder_get(builder, slot.bits),
                          .object = builder_get(builder, slot.object)};
}

void builder_write(struct builder *builder, uint32_t context, variable_id variable,
                   struct datum value)
{
    if (!variable)
        return;
    struct datum slot = builder_slot(builder, context, variable);
    builder_set(builder, slot.bits, value.bits);
    builder_set(builder, slot.object, value.object);
    if (unit_variable(builder->unit, variable)->storage == STORAGE_GLOBAL &&
        global_is_named_outside(builder->program, variable))
        outside_forget(builder, builder_number(builder, GLOBAL_OBJECTS + (uint64_t)variable));
}

void builder_require(struct builder *builder, struct condition condition)
{
    if (condition.holds != TERM_TRUE)
        g_array_append_val(builder->transition.conditions, condition);
}

void builder_assume(struct builder *builder, term_id fact)
{
    builder_require(builder, (struct condition){.holds = fact});
}

void builder_take_liberty(struct builder *builder, term_id when)
{
    builder->transition.liberty = term_or(builder->terms, builder->transition.liberty, when);
}

void builder_event(struct builder *builder, struct input_event event)
{
    event.location = expansion_point(builder->expansion, builder->point)->location;
    g_array_append_val(builder->transition.events, event);
}

void builder_begin(struct builder *builder, node_id source)
{
    transition_clear(&builder->transition);
    builder->transition = transition_new(source, source);
    term_map_clear(&builder->values);
    g_array_set_size(builder->assigned, 0);
}

uint32_t builder_emit(struct builder *builder, node_id target)
{
    struct transition transition = transition_copy(&builder->transition);
    transition.target = target;
    FOR_EACH(term_id, variable, builder->assigned) {
        struct assignment assignment = {*variable, builder_get(builder, *variable)};
        if (assignment.value != *variable && target != END_NODE)
            g_array_append_val(transition.assignments, assignment);
    }
    assignments_sort(transition.assignments);
    g_array_append_val(builder->model->transitions, transition);
    return builder->model->transitions->len - 1;
}
