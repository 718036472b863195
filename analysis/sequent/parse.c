/* Reads a term as if it stood in a comment of the source. */
#include "analysis/sequent/infer.h"

#include "analysis/specification/reading.h"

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
    /* A global that was moved into memory leaves an unused variable behind, so objects go first. */
    FOR_EACH_ID(variable, unit->variables) {
        const struct variable *record = unit_variable(unit, variable);
        const struct object *object = unit_object(unit, record->value_object);
        if (!record->function && record->storage != STORAGE_GLOBAL &&
            object->kind == OBJECT_STATIC && object->name && !object->function &&
            !record->value_low)
            bind_variable(unit, variable);
    }
    FOR_EACH_ID(variable, unit->variables)
        if (!unit_variable(unit, variable)->function &&
            unit_variable(unit, variable)->storage == STORAGE_GLOBAL)
            bind_variable(unit, variable);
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

static void bind_result(const struct execution *execution, struct unit *unit)
{
    const struct function *function = unit_function(unit, execution->frame->function);
    bind_word(unit, BINDING_RESULT, unit_add_string(unit, "\\result"), 0,
              function->flags & FUNCTION_RETURNS_OBJECT
                  ? form_version(execution->symbolic, execution->frame->arguments[0])->target
                  : function->result_type);
}

struct contract *contract_parse(const struct execution *execution, const char *text)
{
    struct symbolic *symbolic = execution->symbolic;
    struct specification *specification = symbolic->contracts->specification;
    struct unit unit = *symbolic->unit;
    struct annotation model = {.function = execution->frame->function,
                               .bindings = {unit.bindings->len}};
    struct annotation *place = symbolic_keep(symbolic, &model, sizeof model);
    bind_result(execution, &unit);
    bind_entry(execution, &unit);
    place->bindings.count = unit.bindings->len - place->bindings.first;
    g_autofree char *comment = g_strdup_printf("/*@ %s */", text);
    struct acsl_annotation *syntax = acsl_parse(comment, NULL);
    g_ptr_array_add(specification->syntax, syntax);
    struct typing typing = {
        specification,      &unit, specification->owner, specification->definitions, syntax,
        .annotation = place};
    const struct acsl_node *first = syntax->clauses->len ? syntax->clauses->pdata[0] : NULL;
    bool defines = first && first->kind == ACSL_LOGIC;
    guint definition_count = specification->definitions->len;
    /* A definition finds its file by its annotation's place in the table. */
    if (defines) {
        *unit_annotation(&unit, 0) = *place;
        typing.annotation = unit_annotation(&unit, 0);
        typing_define(&typing, first, false);
        *unit_annotation(&unit, 0) = (struct annotation){0};
        typing.annotation = place;
    }
    struct contract *contract = contract_new(place);
    contract_read(&typing, contract, defines);
    GArray *arrays[] = {contract->requires, contract->ensures, contract->claims,
                        contract->footprints};
    for (size_t index = 0; index < G_N_ELEMENTS(arrays); index++)
        g_ptr_array_add(symbolic->arrays, arrays[index]);
    g_ptr_array_add(symbolic->owner, contract);
    /* Only the result's type is looked up later. */
    place->bindings.count = 1;
    g_array_set_size(unit.bindings, place->bindings.first + 1);
    if (syntax->error)
        g_array_set_size(specification->definitions, definition_count);
    return syntax->error ? NULL : contract;
}
