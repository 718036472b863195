#include "analysis/cfa/print.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/cfa/flow.h"
#include "analysis/cfa/opcodes.h"

static void print_type(GString *out, const struct unit *unit, const struct type *type)
{
    if (type->name)
        g_string_append(out, unit_string(unit, type->name));
    else if (type->kind == TYPE_POINTER)
        g_string_append(out, "void *");
    else if (type->kind == TYPE_FLOAT)
        g_string_append(out, type->bits == 32 ? "float" : "double");
    else
        g_string_append_printf(out, "%sint%u", type->is_signed ? "" : "u", type->bits);
}

static void print_object(GString *out, const struct unit *unit, object_id object)
{
    string_id name = unit_object(unit, object)->name;
    if (name)
        g_string_append(out, unit_string(unit, name));
    else
        g_string_append_printf(out, "object%u", object);
}

static void print_float(GString *out, uint32_t width, uint64_t bits)
{
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, width == 32 ? g_ascii_formatd(text, sizeof text, "%.9g", narrow.value)
                                     : g_ascii_dtostr(text, sizeof text, wide.value));
}

static void print_value(GString *out, const struct unit *unit, const struct variable *variable)
{
    const struct type *type = unit_type(unit, variable->type);
    if (variable->value_object) {
        if (unit_object(unit, variable->value_object)->kind != OBJECT_FUNCTION)
            g_string_append_c(out, '&');
        print_object(out, unit, variable->value_object);
        if (variable->value_low)
            g_string_append_printf(out, "+%" PRIu64, variable->value_low);
    } else if (type->kind == TYPE_FLOAT) {
        print_float(out, type->bits, variable->value_low);
    } else if (type->kind == TYPE_POINTER && !variable->value_low) {
        g_string_append(out, "NULL");
    } else if (variable->value_high) {
        g_string_append_printf(out, "0x%" PRIx64 "%016" PRIx64, variable->value_high,
                               variable->value_low);
    } else if (type->is_signed && type->bits <= 64) {
        g_string_append_printf(out, "%" PRId64,
                               (int64_t)wide_sign_extend(variable->value_low, type->bits));
    } else {
        g_string_append_printf(out, "%" PRIu64, variable->value_low);
    }
}

void print_variable(GString *out, const struct unit *unit, variable_id variable, GHashTable *folded)
{
    const struct variable *record = unit_variable(unit, variable);
    const char *text = folded ? g_hash_table_lookup(folded, GUINT_TO_POINTER(variable)) : NULL;
    if (text)
        g_string_append(out, text);
    else if (record->name)
        g_string_append(out, unit_string(unit, record->name));
    else if (record->storage == STORAGE_CONSTANT)
        print_value(out, unit, record);
    else if (record->holds_address_of)
        print_object(g_string_append_c(out, '&'), unit, record->holds_address_of);
    else
        g_string_append_printf(out, "$%u", variable);
}

static void print_list(GString *out, const struct unit *unit, const variable_id *items,
                       uint32_t count, GHashTable *folded)
{
    g_string_append_c(out, '(');
    for (uint32_t index = 0; index < count && items[index]; index++)
        print_variable(g_string_append(out, index ? ", " : ""), unit, items[index], folded);
    g_string_append_c(out, ')');
}

static void print_span(GString *out, const struct unit *unit, struct span span, GHashTable *folded)
{
    print_list(out, unit, &g_array_index(unit->lists, variable_id, span.first), span.count, folded);
}

static const char *detail_name(const struct operation *operation)
{
    static const char *const origins[] = {
        "input",      "uninitialised",   "outside",          "failure",       "ghost",
        "unmodelled", "before operands", "between operands", "after operands"};
    static const char *const roundings[] = {"to even", "away", "up", "down", "toward zero"};
    static const char *const assumptions[] = {"stated", "model", "defined"};
    static const char *const endings[] = {"exit", "pause", "discard"};
    G_STATIC_ASSERT(G_N_ELEMENTS(origins) == ORIGIN_COUNT);
    G_STATIC_ASSERT(G_N_ELEMENTS(assumptions) == ASSUMPTION_COUNT);
    switch (operation->opcode) {
    case OP_HAVOC:
    case OP_SCRAMBLE:
        return origins[operation->detail];
    case OP_ROUND:
        return roundings[operation->detail];
    case OP_ASSUME:
        return assumptions[operation->detail];
    case OP_STOP:
        return endings[operation->detail];
    case OP_UNMODELLED:
        return operation->detail == UNMODELLED_STATE ? "state" : NULL;
    default:
        return NULL;
    }
}

static void print_generic(GString *out, const struct unit *unit, const struct operation *operation,
                          GHashTable *folded)
{
    g_string_append(out, opcode_form(operation->opcode)->name);
    if (operation->operands[0])
        print_list(out, unit, operation->operands, G_N_ELEMENTS(operation->operands), folded);
    if (operation->arguments.count)
        print_span(out, unit, operation->arguments, folded);
    if (detail_name(operation))
        g_string_append_printf(out, " [%s]", detail_name(operation));
    if (operation->opcode == OP_ALLOCATE)
        print_object(g_string_append(out, " for "), unit, operation->detail);
    if (operation->text)
        g_string_append_printf(out, " '%s'", unit_string(unit, operation->text));
}

static void print_operator(GString *out, const struct unit *unit, const struct operation *operation,
                           GHashTable *folded)
{
    const char *symbol = opcode_form(operation->opcode)->symbol;
    if (!operation->operands[1]) {
        g_string_append(out, unit_type_of(unit, operation->result)->bits == 1 ? "!" : symbol);
        print_variable(out, unit, operation->operands[0], folded);
        return;
    }
    print_variable(out, unit, operation->operands[0], folded);
    g_string_append_printf(out, " %s ", symbol);
    print_variable(out, unit, operation->operands[1], folded);
}

void print_action(GString *out, const struct unit *unit, const struct operation *operation,
                  GHashTable *folded)
{
    variable_id first = operation->operands[0];
    const struct type *result = unit_type_of(unit, operation->result);
    switch (operation->opcode) {
    case OP_CONVERT:
        if (!types_agree(result, unit_type_of(unit, first))) {
            print_type(g_string_append_c(out, '('), unit, result);
            g_string_append_c(out, ')');
        }
        print_variable(out, unit, first, folded);
        break;
    case OP_LOAD:
        print_variable(g_string_append_c(out, '*'), unit, first, folded);
        break;
    case OP_STORE:
        print_variable(g_string_append_c(out, '*'), unit, first, folded);
        print_variable(g_string_append(out, " = "), unit, operation->operands[1], folded);
        break;
    case OP_BRANCH:
        print_variable(g_string_append(out, "if "), unit, first, folded);
        break;
    case OP_CHECK:
        print_variable(g_string_append(out, "check "), unit, first, folded);
        g_string_append_printf(out, " for '%s'",
                               unit_string(unit, unit_check(unit, operation->detail)->subject));
        break;
    case OP_CALL:
        print_variable(out, unit, first, folded);
        print_span(out, unit, operation->arguments, folded);
        break;
    default:
        if (opcode_form(operation->opcode)->symbol)
            print_operator(out, unit, operation, folded);
        else
            print_generic(out, unit, operation, folded);
    }
}

void print_operation(GString *out, const struct unit *unit, const struct operation *operation,
                     GHashTable *folded)
{
    if (operation->result) {
        print_variable(out, unit, operation->result, NULL);
        g_string_append(out, " = ");
    }
    print_action(out, unit, operation, folded);
}

static void print_function(GString *out, const struct unit *unit, function_id function)
{
    const struct function *record = unit_function(unit, function);
    g_string_append_printf(out, "\nfunction %s", unit_string(unit, record->name));
    print_span(out, unit, record->parameters, NULL);
    g_string_append_c(out, '\n');
    g_autoptr(GArray) locations = flow_locations(unit, function);
    const location_id *last = &g_array_index(locations, location_id, locations->len - 1);
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(unit, *location);
        g_string_append_printf(out, "%6u  ", *location);
        print_operation(out, unit, operation, NULL);
        if (operation->otherwise)
            g_string_append_printf(out, " goto %u else %u", operation->next, operation->otherwise);
        else if (operation->next && (location == last || location[1] != operation->next))
            g_string_append_printf(out, "; goto %u", operation->next);
        if (operation->position.line)
            g_string_append_printf(out, "  // %u:%u", operation->position.line,
                                   operation->position.column);
        g_string_append_c(out, '\n');
    }
}

char *unit_to_text(const struct unit *unit)
{
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "unit %s\n", unit_string(unit, unit->header.source));
    FOR_EACH_ID(index, unit->variables) {
        const struct variable *variable = unit_variable(unit, index);
        if (variable->storage != STORAGE_GLOBAL)
            continue;
        print_type(g_string_append(out, "global "), unit, unit_type_of(unit, index));
        print_variable(g_string_append_c(out, ' '), unit, index, NULL);
        if (!(variable->linkage & LINKAGE_UNDEFINED))
            print_value(g_string_append(out, " = "), unit, variable);
        g_string_append_c(out, '\n');
    }
    FOR_EACH_ID(index, unit->objects) {
        if (unit_object(unit, index)->kind != OBJECT_STATIC)
            continue;
        print_object(g_string_append(out, "object "), unit, index);
        g_string_append_printf(out, ", %" PRIu64 " bytes\n", unit_object(unit, index)->size);
    }
    FOR_EACH_ID(index, unit->functions)
        if (unit_function(unit, index)->entry)
            print_function(out, unit, index);
    return g_string_free(out, FALSE);
}
