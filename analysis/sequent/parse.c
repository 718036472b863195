/* Reads a term as if it stood in a comment of the source. */
#include "analysis/sequent/infer.h"

#include "analysis/specification/typing.h"

static void bind_word(struct unit *unit, enum binding_kind kind, string_id name, uint32_t value,
                      type_id type)
{
    struct word_binding binding = {kind, name, value, type};
    if (name)
        g_array_append_val(unit->bindings, binding);
}

static void bind_variable(struct unit *unit, variable_id variable)
{
    const struct variable *record = unit_variable(unit, variable);
    object_id object = record->name ? 0 : record->holds_address_of ?: record->value_object;
    if (object)
        bind_word(unit, BINDING_OBJECT, unit_object(unit, object)->name, variable,
                  unit_object(unit, object)->type);
    else
        bind_word(unit, BINDING_VARIABLE, record->name, variable, record->type);
}

static void bind_entry(const struct execution *execution, struct unit *unit)
{
    const struct call_frame *frame = execution->frame;
    for (uint32_t index = 0; index < unit_function(unit, frame->function)->parameters.count;
         index++) {
        const struct version *version = form_version(execution->symbolic, frame->arguments[index]);
        bind_word(unit, BINDING_PARAMETER, unit_add_string(unit, version->name), index,
                  version->notation == NOTATION_ADDRESS ? version->target : version->type);
    }
    FOR_EACH_ID(variable, unit->variables) {
        const struct variable *record = unit_variable(unit, variable);
        const struct object *object = unit_object(unit, record->value_object);
        if (!record->function &&
            (record->storage == STORAGE_GLOBAL || (object->kind == OBJECT_STATIC && object->name &&
                                                   !object->function && !record->value_low)))
            bind_variable(unit, variable);
    }
}

const struct formula *clause_parse(const struct execution *execution,
                                   const struct loop_visit *visit, const char *text)
{
    struct specification *specification = execution->symbolic->contracts->specification;
    /* The outline shares the tables that this adds to with the program's unit. */
    struct unit unit = *execution->symbolic->unit;
    struct annotation place = {.function = visit ? visit->frame->function : 0,
                               .bindings = {unit.bindings->len}};
    const struct operation *header = unit_operation(&unit, visit ? visit->cycle->header : 0);
    for (uint32_t index = 0; header->opcode <= OP_LABEL && index < header->arguments.count; index++)
        bind_variable(&unit, unit_list_item(&unit, header->arguments, index));
    if (!visit)
        bind_entry(execution, &unit);
    place.bindings.count = unit.bindings->len - place.bindings.first;
    g_autofree char *comment = g_strdup_printf("/*@ assert %s; */", text);
    struct acsl_annotation *syntax = acsl_parse(comment, NULL);
    g_ptr_array_add(specification->syntax, syntax);
    struct typing typing = {specification, &unit,  specification->owner, specification->definitions,
                            syntax,        &place, .label = LABEL_HERE};
    const struct formula *formula =
        syntax->clauses->len == 1 ? typing_truth(&typing, acsl_child(syntax->clauses->pdata[0], 0))
                                  : NULL;
    g_array_set_size(unit.bindings, place.bindings.first);
    return syntax->error ? NULL : formula;
}
