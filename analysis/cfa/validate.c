/* Two passes: every index in every table, then the types of the operations that can run. */
#include "analysis/cfa/storage.h"

#include "analysis/cfa/flow.h"
#include "analysis/cfa/opcodes.h"

struct validation {
    const struct unit *unit;
    const char *table; /* the record in hand */
    uint32_t index;
    char *fault; /* the first one found */
};

G_GNUC_PRINTF(3, 4)
static bool require(struct validation *validation, bool holds, const char *format, ...)
{
    if (holds || validation->fault)
        return holds;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    validation->fault = g_strdup_printf("%s %u: %s", validation->table, validation->index, cause);
    return false;
}

static void below(struct validation *validation, const char *field, uint64_t value, uint64_t limit)
{
    if (value >= limit)
        require(validation, false, "its %s is out of range", field);
}

static void within(struct validation *validation, const char *field, struct span span, guint length)
{
    below(validation, field, (uint64_t)span.first + span.count, (uint64_t)length + 1);
}

static void list_below(struct validation *validation, const char *field, struct span list,
                       guint limit)
{
    within(validation, field, list, validation->unit->lists->len);
    for (uint32_t index = 0; index < list.count && !validation->fault; index++)
        below(validation, field, unit_list_item(validation->unit, list, index), limit);
}

static void check_string(struct validation *validation, const char *field, string_id string)
{
    below(validation, field, string, validation->unit->strings->len);
}

static void check_header(struct validation *validation, const struct unit *unit)
{
    const struct unit_header *header = &unit->header;
    check_string(validation, "source", header->source);
    check_string(validation, "source hash", header->source_hash);
    list_below(validation, "list of notes", header->notes, unit->strings->len);
    require(validation,
            header->pointer_bits == 16 || header->pointer_bits == 32 || header->pointer_bits == 64,
            "pointers of %u bits are not supported", header->pointer_bits);
}

static void check_type(struct validation *validation, const struct unit *unit, uint32_t index)
{
    const struct type *type = unit_type(unit, index);
    below(validation, "kind", type->kind, TYPE_KIND_COUNT);
    check_string(validation, "name", type->name);
    below(validation, "target", type->target, unit->types->len);
    within(validation, "span of members", type->members, unit->members->len);
    bool fits = (type->kind != TYPE_INTEGER || (type->bits >= 1 && type->bits <= 128)) &&
                (type->kind != TYPE_FLOAT || type->bits == 32 || type->bits == 64) &&
                (type->kind != TYPE_POINTER || type->bits == unit->header.pointer_bits);
    require(validation, fits, "a scalar of its kind cannot have %u bits", type->bits);
}

static void check_member(struct validation *validation, const struct unit *unit, uint32_t index)
{
    check_string(validation, "name", unit_member(unit, index)->name);
    below(validation, "type", unit_member(unit, index)->type, unit->types->len);
}

static void check_variable(struct validation *validation, const struct unit *unit, uint32_t index)
{
    const struct variable *variable = unit_variable(unit, index);
    below(validation, "value's object", variable->value_object, unit->objects->len);
    check_string(validation, "name", variable->name);
    below(validation, "type", variable->type, unit->types->len);
    below(validation, "storage", variable->storage, STORAGE_COUNT);
    below(validation, "function", variable->function, unit->functions->len);
    below(validation, "local object", variable->holds_address_of, unit->objects->len);
    check_string(validation, "file", variable->position.file);
    if (!validation->fault)
        require(validation, type_is_scalar(unit_type_of(unit, index)), "its type is not a scalar");
}

static void check_relocation(struct validation *validation, const struct unit *unit, uint32_t index)
{
    variable_id address = unit_relocation(unit, index)->address;
    below(validation, "address", address, unit->variables->len);
    if (!validation->fault)
        require(validation,
                unit_variable(unit, address)->storage == STORAGE_CONSTANT &&
                    unit_type_of(unit, address)->kind == TYPE_POINTER,
                "its address is not a pointer constant");
}

static void check_object(struct validation *validation, const struct unit *unit, uint32_t index)
{
    const struct object *object = unit_object(unit, index);
    below(validation, "kind", object->kind, OBJECT_KIND_COUNT);
    check_string(validation, "name", object->name);
    below(validation, "type", object->type, unit->types->len);
    below(validation, "function", object->function, unit->functions->len);
    within(validation, "span of bytes", object->bytes, unit->bytes->len);
    within(validation, "span of pointers", object->pointers, unit->relocations->len);
    below(validation, "leak check", object->leak_check, unit->checks->len);
    below(validation, "clean-up check", object->cleanup_check, unit->checks->len);
    check_string(validation, "file", object->position.file);
    require(validation, object->bytes.count <= object->size, "its contents exceed its size");
    for (uint32_t item = 0; item < object->pointers.count && !validation->fault; item++) {
        uint64_t offset = unit_relocation(unit, object->pointers.first + item)->offset;
        require(validation,
                offset < object->size && object->size - offset >= unit->header.pointer_bits / 8,
                "one of its pointers lies past its end");
    }
}

static void check_function(struct validation *validation, const struct unit *unit, uint32_t index)
{
    const struct function *function = unit_function(unit, index);
    check_string(validation, "name", function->name);
    below(validation, "address", function->address, unit->objects->len);
    below(validation, "result type", function->result_type, unit->types->len);
    list_below(validation, "list of parameters", function->parameters, unit->variables->len);
    below(validation, "entry", function->entry, unit->operations->len);
    check_string(validation, "file", function->position.file);
    check_string(validation, "file", function->end.file);
    uint32_t hidden =
        !!(function->flags & FUNCTION_VARIADIC) + !!(function->flags & FUNCTION_RETURNS_OBJECT);
    require(validation, !function->entry || function->parameters.count >= hidden,
            "it lacks a hidden parameter");
}

static uint64_t detail_limit(const struct unit *unit, const struct operation *operation)
{
    switch (operation->opcode) {
    case OP_LABEL:
        return unit->annotations->len;
    case OP_ROUND:
        return ROUNDING_COUNT;
    case OP_SCRAMBLE:
    case OP_HAVOC:
        return ORIGIN_COUNT;
    case OP_ALLOCATE:
        return unit->objects->len;
    case OP_BRANCH:
        return BRANCH_ROLE_COUNT;
    case OP_ASSUME:
        return ASSUMPTION_COUNT;
    case OP_CHECK:
        return unit->checks->len;
    case OP_CALL:
        return (uint64_t)operation->arguments.count + 2;
    case OP_STOP:
        return ENDING_COUNT;
    case OP_UNMODELLED:
        return UNMODELLED_REACH_COUNT;
    default:
        return UINT64_MAX;
    }
}

static void check_operation(struct validation *validation, const struct unit *unit, uint32_t index)
{
    const struct operation *operation = unit_operation(unit, index);
    below(validation, "opcode", operation->opcode, OPCODE_COUNT);
    below(validation, "result", operation->result, unit->variables->len);
    for (size_t operand = 0; operand < G_N_ELEMENTS(operation->operands); operand++)
        below(validation, "operand", operation->operands[operand], unit->variables->len);
    list_below(validation, "list of arguments", operation->arguments, unit->variables->len);
    below(validation, "detail", operation->detail, detail_limit(unit, operation));
    check_string(validation, "text", operation->text);
    below(validation, "successor", operation->next, unit->operations->len);
    below(validation, "successor", operation->otherwise, unit->operations->len);
    check_string(validation, "file", operation->position.file);
}

static void check_check(struct validation *validation, const struct unit *unit, uint32_t index)
{
    const struct check *check = unit_check(unit, index);
    below(validation, "kind", check->kind, CHECK_KIND_COUNT);
    below(validation, "function", check->function, unit->functions->len);
    check_string(validation, "subject", check->subject);
    check_string(validation, "file", check->position.file);
    check_string(validation, "file", check->statement.file);
}

static void check_annotation(struct validation *validation, const struct unit *unit, uint32_t index)
{
    const struct annotation *annotation = unit_annotation(unit, index);
    below(validation, "place", annotation->place, ANNOTATION_PLACE_COUNT);
    check_string(validation, "text", annotation->text);
    below(validation, "function", annotation->function, unit->functions->len);
    within(validation, "bindings", annotation->bindings, unit->bindings->len);
    check_string(validation, "file", annotation->position.file);
}

static void check_binding(struct validation *validation, const struct unit *unit, uint32_t index)
{
    const struct word_binding *binding = unit_word_binding(unit, index);
    below(validation, "kind", binding->kind, BINDING_KIND_COUNT);
    check_string(validation, "name", binding->name);
    below(validation, "type", binding->type, unit->types->len);
    if (binding->kind == BINDING_MACRO)
        check_string(validation, "definition", binding->value);
    else if (binding->kind != BINDING_PARAMETER)
        below(validation, "variable", binding->value, unit->variables->len);
}

static void check_table(struct validation *validation, const char *name, const GArray *table,
                        void (*check)(struct validation *, const struct unit *, uint32_t))
{
    validation->table = name;
    for (uint32_t index = 1; index < table->len && !validation->fault; index++) {
        validation->index = index;
        check(validation, validation->unit, index);
    }
}

static bool is_of_class(const struct unit *unit, const struct operation *operation,
                        variable_id variable, enum operand_class class)
{
    const struct type *type = unit_type_of(unit, variable);
    switch (class) {
    case OPERAND_ABSENT:
        return !variable;
    case OPERAND_OPTIONAL:
        return true;
    case OPERAND_SCALAR:
        return variable;
    case OPERAND_NUMBER:
        return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
    case OPERAND_INTEGER:
        return type->kind == TYPE_INTEGER;
    case OPERAND_FLOAT:
        return type->kind == TYPE_FLOAT;
    case OPERAND_POINTER:
        return type->kind == TYPE_POINTER;
    case OPERAND_BIT:
        return type->kind == TYPE_INTEGER && type->bits == 1;
    case OPERAND_BYTE:
        return type->kind == TYPE_INTEGER && type->bits == 8;
    case OPERAND_WORD:
        return type->kind == TYPE_INTEGER && type->bits == unit->header.pointer_bits;
    case OPERAND_LIKE_A:
        return types_agree(type, unit_type_of(unit, operation->operands[0]));
    case OPERAND_LIKE_B:
        return types_agree(type, unit_type_of(unit, operation->operands[1]));
    }
    return false;
}

static void check_owner(struct validation *validation, function_id function, variable_id variable)
{
    const struct variable *record = unit_variable(validation->unit, variable);
    require(validation,
            !variable || record->storage != STORAGE_LOCAL || record->function == function,
            "variable %u is local to another function", variable);
}

static void check_operand_types(struct validation *validation, function_id function,
                                const struct operation *operation)
{
    static const char *const roles[] = {"result", "operand a", "operand b", "operand c"};
    static const char *const wanted[] = {
        [OPERAND_ABSENT] = "absent",      [OPERAND_OPTIONAL] = "a scalar or absent",
        [OPERAND_SCALAR] = "a scalar",    [OPERAND_NUMBER] = "an integer or a float",
        [OPERAND_INTEGER] = "an integer", [OPERAND_FLOAT] = "a float",
        [OPERAND_POINTER] = "a pointer",  [OPERAND_BIT] = "one bit",
        [OPERAND_BYTE] = "8 bits",        [OPERAND_WORD] = "an integer as wide as a pointer",
        [OPERAND_LIKE_A] = "of a's type", [OPERAND_LIKE_B] = "of b's type"};
    const struct opcode_form *form = opcode_form(operation->opcode);
    for (size_t role = 0; role < G_N_ELEMENTS(roles); role++) {
        variable_id variable = role ? operation->operands[role - 1] : operation->result;
        enum operand_class class = role ? form->operands[role - 1] : form->result;
        const struct type *type = unit_type_of(validation->unit, variable);
        require(validation, is_of_class(validation->unit, operation, variable, class),
                "its %s must be %s, but has kind %u, %u bits and sign %u", roles[role],
                wanted[class], type->kind, type->bits, type->is_signed);
        check_owner(validation, function, variable);
    }
    for (uint32_t index = 0; index < operation->arguments.count; index++) {
        variable_id argument = unit_list_item(validation->unit, operation->arguments, index);
        require(validation, argument, "its argument %u is absent", index + 1);
        check_owner(validation, function, argument);
    }
}

static bool converts(const struct type *from, const struct type *to)
{
    if (from->kind != TYPE_POINTER && to->kind != TYPE_POINTER)
        return true;
    return from->kind != TYPE_FLOAT && to->kind != TYPE_FLOAT && from->bits == to->bits;
}

static void check_particulars(struct validation *validation, function_id function,
                              const struct operation *operation)
{
    const struct unit *unit = validation->unit;
    const struct type *result = unit_type_of(unit, operation->result);
    const struct type *first = unit_type_of(unit, operation->operands[0]);
    switch (operation->opcode) {
    case OP_CONVERT:
        require(validation, converts(first, result),
                "a pointer converts only to and from a pointer or an integer of its width");
        break;
    case OP_REINTERPRET:
        require(validation, first->bits == result->bits, "its two widths differ");
        break;
    case OP_ALLOCATE:
        require(validation, unit_object(unit, operation->detail)->kind >= OBJECT_LOCAL,
                "its object is not a site");
        break;
    case OP_CHECK:
        require(validation, operation->detail, "it names no check");
        break;
    case OP_RETURN:
        require(validation,
                !operation->operands[0] ||
                    types_agree(first, unit_type(unit, unit_function(unit, function)->result_type)),
                "its value does not have the function's result type");
        break;
    default:
        break;
    }
}

static void check_edge(struct validation *validation, function_id function,
                       const struct operation *operation)
{
    bool ends = operation->opcode == OP_RETURN || operation->opcode == OP_STOP;
    require(validation, !operation->next == ends, "it %s 'next'", ends ? "has a" : "has no");
    require(validation, !!operation->otherwise == (operation->opcode == OP_BRANCH),
            "branches, and only branches, have an 'otherwise'");
    require(validation,
            unit_variable(validation->unit, operation->result)->storage != STORAGE_CONSTANT,
            "its result is a constant");
    check_operand_types(validation, function, operation);
    check_particulars(validation, function, operation);
}

static void check_body(struct validation *validation, const struct unit *unit, function_id function)
{
    g_autoptr(GArray) locations = flow_locations(unit, function);
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(unit, *location);
        validation->table = "operation";
        validation->index = *location;
        check_edge(validation, function, operation);
        if (validation->fault) {
            g_autofree char *cause = validation->fault;
            validation->fault = g_strdup_printf(
                "%s ('%s' in '%s', line %u)", cause, opcode_form(operation->opcode)->name,
                unit_string(unit, unit_function(unit, function)->name), operation->position.line);
            return;
        }
    }
}

bool unit_validate(const struct unit *unit, GError **error)
{
    struct validation validation = {.unit = unit, .table = "header"};
    check_header(&validation, unit);
    check_table(&validation, "type", unit->types, check_type);
    check_table(&validation, "member", unit->members, check_member);
    check_table(&validation, "variable", unit->variables, check_variable);
    check_table(&validation, "relocation", unit->relocations, check_relocation);
    check_table(&validation, "object", unit->objects, check_object);
    check_table(&validation, "function", unit->functions, check_function);
    check_table(&validation, "operation", unit->operations, check_operation);
    check_table(&validation, "check", unit->checks, check_check);
    check_table(&validation, "annotation", unit->annotations, check_annotation);
    check_table(&validation, "binding", unit->bindings, check_binding);
    check_table(&validation, "function", unit->functions, check_body);
    if (!validation.fault)
        return true;
    g_set_error(error, UNIT_ERROR, 0, "the unit is malformed: %s", validation.fault);
    g_free(validation.fault);
    return false;
}
