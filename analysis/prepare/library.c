#include "analysis/prepare/library.h"

#include "analysis/cfa/flow.h"

/* Each array maps the library's records to the unit's. Locals, sites and locations are overwritten
   by every copy; the rest are imported once. */
struct library {
    const struct unit *models;
    struct unit *unit;
    uint32_t *types, *variables, *objects, *locations;
};

/* One function that is being copied. */
struct copy {
    struct library *library;
    struct site *site;
    function_id function;
    bool has_result; /* otherwise what only computes it can go */
};

struct library *library_new(const struct unit *models, struct unit *unit)
{
    if (!models || models->header.pointer_bits != unit->header.pointer_bits ||
        models->header.long_bits != unit->header.long_bits ||
        models->header.int_bits != unit->header.int_bits)
        return NULL;
    struct library *library = g_new(struct library, 1);
    *library = (struct library){models,
                                unit,
                                g_new0(uint32_t, models->types->len),
                                g_new0(uint32_t, models->variables->len),
                                g_new0(uint32_t, models->objects->len),
                                g_new0(uint32_t, models->operations->len)};
    return library;
}

void library_free(struct library *library)
{
    if (!library)
        return;
    g_free(library->types);
    g_free(library->variables);
    g_free(library->objects);
    g_free(library->locations);
    g_free(library);
}

static string_id import_string(const struct library *library, string_id string)
{
    return unit_add_string(library->unit, unit_string(library->models, string));
}

static type_id import_type(const struct library *library, type_id type)
{
    const struct type *scalar = unit_type(library->models, type);
    if (type && !library->types[type])
        library->types[type] =
            unit_scalar_type(library->unit, scalar->kind, scalar->bits, scalar->is_signed);
    return library->types[type];
}

static variable_id import_variable(const struct copy *copy, variable_id variable);

static void import_contents(const struct copy *copy, const struct object *source, object_id target)
{
    const struct unit *models = copy->library->models;
    struct unit *unit = copy->library->unit;
    /* Addresses come first, as importing one may add relocations of its own. */
    for (uint32_t index = 0; index < source->pointers.count; index++)
        import_variable(copy, unit_relocation(models, source->pointers.first + index)->address);
    struct span pointers = {unit->relocations->len, source->pointers.count};
    for (uint32_t index = 0; index < source->pointers.count; index++) {
        struct relocation relocation = *unit_relocation(models, source->pointers.first + index);
        relocation.address = import_variable(copy, relocation.address);
        unit_add_relocation(unit, relocation);
    }
    unit_object(unit, target)->pointers = pointers;
    if (source->bytes.count)
        unit_object(unit, target)->bytes =
            unit_add_bytes(unit, models->bytes->data + source->bytes.first, source->bytes.count);
}

static object_id import_object(const struct copy *copy, object_id object)
{
    struct library *library = copy->library;
    const struct object *source = unit_object(library->models, object);
    bool is_static = source->kind == OBJECT_STATIC;
    object_id known = library->objects[object];
    if (!object ||
        (known && (is_static || unit_object(library->unit, known)->function == copy->function)))
        return known;
    object_id target = unit_add_object(
        library->unit, (struct object){.size = source->size,
                                       .kind = source->kind,
                                       .flags = source->flags,
                                       .linkage = source->linkage,
                                       .alignment = source->alignment,
                                       .name = is_static ? import_string(library, source->name) : 0,
                                       .function = is_static ? 0 : copy->function});
    library->objects[object] = target;
    import_contents(copy, source, target);
    return target;
}

/* The copies have no names, so they stay out of messages and witnesses. */
static variable_id import_variable(const struct copy *copy, variable_id variable)
{
    struct library *library = copy->library;
    struct unit *unit = library->unit;
    struct variable record = *unit_variable(library->models, variable);
    bool is_local = record.storage == STORAGE_LOCAL;
    variable_id known = library->variables[variable];
    if (!variable ||
        (known && (!is_local || unit_variable(unit, known)->function == copy->function)))
        return known;
    record.type = import_type(library, record.type);
    record.value_object = import_object(copy, record.value_object);
    record.holds_address_of = import_object(copy, record.holds_address_of);
    record.function = is_local ? copy->function : 0;
    record.name = 0;
    record.position = (struct position){0};
    if (record.storage != STORAGE_CONSTANT)
        known = unit_add_variable(unit, record);
    else if (record.value_object)
        known = unit_address_constant(unit, record.type, record.value_object, record.value_low);
    else
        known = unit_constant(unit, record.type, variable_value(&record));
    library->variables[variable] = known;
    return known;
}

static struct span import_list(const struct copy *copy, struct span list)
{
    g_autofree variable_id *items = g_new(variable_id, list.count + 1);
    for (uint32_t index = 0; index < list.count; index++)
        items[index] = import_variable(copy, unit_list_item(copy->library->models, list, index));
    return unit_add_list(copy->library->unit, items, list.count);
}

/* Of the checks that the compiler gave a model, only its accesses depend on the caller. */
static check_id import_check(const struct copy *copy, check_id check)
{
    const struct check *source = unit_check(copy->library->models, check);
    if (source->kind != CHECK_DEREFERENCE || source->flags & CHECK_IMPLIED_BY_BOUNDS)
        return 0;
    return site_check(copy->library->unit, copy->site, CHECK_DEREFERENCE,
                      source->flags & CHECK_WRITES);
}

/* A direct call loses its callee: see lower_inner_call. */
static struct operation import_operation(const struct copy *copy, const struct operation *source)
{
    const struct library *library = copy->library;
    struct operation operation = {.next = library->locations[source->next],
                                  .position = copy->site->position};
    check_id check = source->opcode == OP_CHECK ? import_check(copy, source->detail) : 0;
    if (source->opcode == OP_LOOP || source->opcode == OP_LABEL ||
        (source->opcode == OP_CHECK && !check))
        return operation;
    operation.opcode = source->opcode;
    if (source->opcode == OP_RETURN && !copy->has_result)
        return operation;
    operation.otherwise = library->locations[source->otherwise];
    operation.result = import_variable(copy, source->result);
    bool is_direct = source->opcode == OP_CALL && unit_callee(library->models, source);
    for (size_t index = is_direct; index < G_N_ELEMENTS(source->operands); index++)
        operation.operands[index] = import_variable(copy, source->operands[index]);
    operation.arguments = import_list(copy, source->arguments);
    operation.detail = source->opcode == OP_ALLOCATE ? import_object(copy, source->detail)
                       : source->opcode == OP_BRANCH ? BRANCH_INTERNAL
                       : check                       ? check
                                                     : source->detail;
    if (source->opcode == OP_UNMODELLED)
        operation.text = import_string(library, source->text);
    return operation;
}

static void call_copy_of(const struct call *call, function_id model);

static void lower_inner_call(const struct call *outer, function_id function, location_id location,
                             function_id model)
{
    struct preparation *preparation = outer->preparation;
    const struct unit *models = preparation->library->models;
    struct operation operation = *unit_operation(preparation->unit, location);
    g_autofree variable_id *arguments = g_new(variable_id, operation.arguments.count + 1);
    for (uint32_t index = 0; index < operation.arguments.count; index++)
        arguments[index] = unit_list_item(preparation->unit, operation.arguments, index);
    struct emitter out = emitter_replace(&preparation->base, function, location);
    struct call call = {.preparation = preparation,
                        .out = &out,
                        .site = outer->site,
                        .arguments = arguments,
                        .count = operation.arguments.count,
                        .result = operation.result,
                        .next = operation.next};
    if (!model)
        lower_call_through(&call, operation.operands[0]);
    else if (unit_function(models, model)->entry)
        call_copy_of(&call, model);
    else
        lower_primitive(&call, unit_string(models, unit_function(models, model)->name));
    emit_jump(&out, operation.next);
}

static function_id copy_function(const struct call *call, function_id model)
{
    struct library *library = call->preparation->library;
    struct unit *unit = library->unit;
    const struct function *source = unit_function(library->models, model);
    g_autoptr(GArray) locations = flow_locations(library->models, model);
    location_id first = unit->operations->len;
    g_array_set_size(unit->operations, first + locations->len);
    for (uint32_t index = 0; index < locations->len; index++)
        library->locations[g_array_index(locations, location_id, index)] = first + index;

    struct copy copy = {library, call->site, unit->functions->len, call->result};
    type_id result_type = copy.has_result ? import_type(library, source->result_type) : 0;
    unit_add_function(unit, (struct function){.name = call->site->name,
                                              .flags = source->flags | FUNCTION_SYNTHETIC,
                                              .result_type = result_type,
                                              .entry = first,
                                              .position = call->site->position,
                                              .end = call->site->position});
    unit_function(unit, copy.function)->parameters = import_list(&copy, source->parameters);
    FOR_EACH(location_id, location, locations)
        *unit_operation(unit, library->locations[*location]) =
            import_operation(&copy, unit_operation(library->models, *location));

    for (uint32_t index = 0; index < locations->len; index++) {
        const struct operation *operation =
            unit_operation(library->models, g_array_index(locations, location_id, index));
        if (operation->opcode == OP_CALL)
            lower_inner_call(call, copy.function, first + index,
                             unit_callee(library->models, operation));
    }
    return copy.function;
}

static void call_copy_of(const struct call *call, function_id model)
{
    struct call direct = *call;
    call->site->depth++;
    direct.callee = copy_function(call, model);
    call->site->depth--;
    lower_call_to_body(&direct);
}

bool library_call_helper(const struct call *call, const char *name, const variable_id *arguments,
                         uint32_t count, variable_id result)
{
    const struct library *library = call->preparation->library;
    function_id helper = library ? unit_find_function(library->models, name) : 0;
    if (!helper)
        return false;
    struct call inner = *call;
    inner.arguments = arguments;
    inner.count = count;
    inner.result = result;
    call_copy_of(&inner, helper);
    return true;
}

const struct unit *library_models(const struct library *library)
{
    return library->models;
}

bool library_lower_call(const struct call *call)
{
    function_id model = library_model_for(call);
    if (!model || !library_model_fits(call, model))
        return false;
    call->preparation->reliances |= RELIES_ON_MODELS;
    struct call modelled = *call;
    if (is_discarded(call->preparation, call->result))
        modelled.result = 0;
    if (!allow_for_library_habits(&modelled))
        call_copy_of(&modelled, model);
    return true;
}
