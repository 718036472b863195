#include "witness/clauses/to_c.h"

#include <inttypes.h>

#include "analysis/acsl/parser.h"

enum {
    MOST_STEPS = 1 << 16
};

struct logic_name {
    const struct logic_name *outer;
    const char *name;
    struct operand value;
};

struct writer {
    struct translation translation;
    const struct destination *destination;
    const struct logic_name *names;
    bool is_in_past; /* under \old, in a state that may since have changed */
    uint32_t depth, steps;
};

static const struct integer_type plain_int = {32, true};

/* With `wrap_bits`, the text need only equal the term modulo 2 to that power. */
static struct operand write_term(struct writer *writer, const struct acsl_node *node,
                                 uint32_t wrap_bits);

static struct operand write_value(struct writer *writer, const struct acsl_node *node,
                                  uint32_t index, uint32_t wrap_bits)
{
    struct operand value = write_term(writer, acsl_child(node, index), wrap_bits);
    if (value.sort == OPERAND_OTHER || value.sort == OPERAND_ARRAY)
        return translation_refuse(&writer->translation, "'%s' is neither an integer nor a pointer",
                                  value.text);
    return value;
}

static struct operand write_number(struct translation *translation, const char *digits)
{
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(digits, 10, 0, G_MAXUINT64, &value, NULL))
        return translation_refuse(translation, "%s has more than 64 bits", digits);
    const char *suffix = value > INT64_MAX ? "ULL" : value > INT32_MAX ? "LL" : "";
    return operand_constant(translation_text(translation, "%s%s", digits, suffix), value,
                            (struct integer_type){*suffix ? 64 : 32, value <= INT64_MAX});
}

/* The type in which to compute, so that all three keep their values. */
static struct integer_type type_holding(struct translation *translation, struct operand left,
                                        struct operand right, struct operand result)
{
    const struct integer_type types[] = {
        integer_type_common(left.promoted, right.promoted), {64, true}, {64, false}, {128, true}};
    bool has_128_bits = translation->unit->header.pointer_bits == 64;
    for (size_t index = 0; index < G_N_ELEMENTS(types) - !has_128_bits; index++)
        if (operand_fits(left, types[index]) && operand_fits(right, types[index]) &&
            operand_fits(result, types[index]))
            return types[index];
    translation_refuse(translation, "no type of C holds every value of '%s'", result.text);
    return plain_int;
}

static void convert_both(struct translation *translation, struct operand *left,
                         struct operand *right, struct integer_type type)
{
    if (!integer_type_equal(integer_type_common(left->promoted, right->promoted), type) &&
        !integer_type_equal(left->promoted, type))
        *left = operand_cast(translation, *left, type);
    if (!integer_type_equal(integer_type_common(left->promoted, right->promoted), type))
        *right = operand_cast(translation, *right, type);
}

static struct operand join_wrapping(struct translation *translation, struct operand left,
                                    const char *symbol, struct operand right, uint32_t bits)
{
    struct integer_type type = {MAX(bits, plain_int.bits), false};
    convert_both(translation, &left, &right, type);
    struct operand joined = operand_join(translation, left, symbol, right);
    struct operand result = operand_any(joined.text, type);
    result.tightness = joined.tightness;
    return result;
}

/* ACSL leaves x / 0 open, so a clause that holds does so with 0 for it. */
static struct operand join_exactly(struct translation *translation, struct operand left,
                                   const char *symbol, struct operand right)
{
    bool divides = parser_is_among(symbol, " / % ");
    struct operand result = operand_join(translation, left, divides ? "/" : symbol, right);
    if (left.sort == OPERAND_POINTER || right.sort == OPERAND_POINTER)
        return result;
    convert_both(translation, &left, &right, type_holding(translation, left, right, result));
    result = operand_join(translation, left, symbol, right);
    if (!divides || right.low > 0 || right.high < 0)
        return result;
    return operand_choice(translation, right, result, operand_constant("0", 0, plain_int));
}

static struct operand join_ring(struct translation *translation, struct operand left,
                                const char *symbol, struct operand right, uint32_t wrap_bits)
{
    struct operand plain = operand_join(translation, left, symbol, right);
    if (wrap_bits && plain.sort == OPERAND_NUMBER && left.sort != OPERAND_POINTER &&
        !operand_fits(plain, plain_int))
        return join_wrapping(translation, left, symbol, right, wrap_bits);
    return join_exactly(translation, left, symbol, right);
}

static struct operand shift(struct translation *translation, struct operand left,
                            const char *symbol, struct operand count, uint32_t wrap_bits)
{
    if (count.low < 0 || count.high >= 64)
        return translation_refuse(translation, "the shift count '%s' may be out of range",
                                  count.text);
    struct operand one = operand_constant("1ULL", 1, (struct integer_type){64, false});
    if (symbol[0] == '<')
        return join_ring(translation, left, "*", operand_join(translation, one, symbol, count),
                         wrap_bits);
    if (count.high >= left.promoted.bits)
        left = operand_cast(translation, left, (struct integer_type){64, true});
    return operand_join(translation, left, symbol, count);
}

static struct operand write_binary(struct writer *writer, const struct acsl_node *node,
                                   uint32_t wrap_bits)
{
    struct translation *translation = &writer->translation;
    const char *symbol = node->text;
    bool is_ring = parser_is_among(symbol, " + - * ");
    struct operand left = write_term(writer, acsl_child(node, 0), is_ring ? wrap_bits : 0);
    if (left.sort == OPERAND_OTHER || (left.sort == OPERAND_ARRAY && !is_ring))
        return translation_refuse(translation, "'%s' is neither an integer nor a pointer",
                                  left.text);
    left.sort = MIN(left.sort, OPERAND_POINTER);
    struct operand right =
        write_value(writer, node, 1, is_ring && left.sort != OPERAND_POINTER ? wrap_bits : 0);
    if (is_ring)
        return join_ring(translation, left, symbol, right, wrap_bits);
    if (parser_is_among(symbol, " && || "))
        return operand_join(translation, left, symbol, right);
    if (g_str_equal(symbol, "==>"))
        return operand_join(translation, operand_prefix(translation, '!', left), "||", right);
    bool compares_truths = parser_is_among(symbol, " <==> ^^ ");
    if (compares_truths)
        return operand_join(
            translation, operand_prefix(translation, '!', left),
            symbol[0] == '^' ? "!=" : "==", operand_prefix(translation, '!', right));
    if (parser_is_among(symbol, " << >> "))
        return shift(translation, left, symbol, right, wrap_bits);
    return join_exactly(translation, left, symbol, right);
}

static struct operand read_memory(struct writer *writer, struct operand value)
{
    if (writer->is_in_past)
        return translation_refuse(&writer->translation, "C cannot name the earlier value of '%s'",
                                  value.text);
    return value;
}

static struct operand write_unary(struct writer *writer, const struct acsl_node *node,
                                  uint32_t wrap_bits)
{
    struct translation *translation = &writer->translation;
    char symbol = node->text[0];
    if (symbol == '*' || symbol == '&')
        return read_memory(writer, operand_prefix(translation, symbol,
                                                  write_term(writer, acsl_child(node, 0), 0)));
    struct operand operand = write_value(writer, node, 0, symbol == '!' ? 0 : wrap_bits);
    struct operand plain = symbol == '+' ? operand : operand_prefix(translation, symbol, operand);
    if (symbol == '!' || operand_fits(plain, plain.promoted))
        return plain;
    struct operand origin =
        operand_constant(symbol == '~' ? "-1" : "0", symbol == '~' ? -1 : 0, plain_int);
    return join_ring(translation, origin, "-", operand, wrap_bits);
}

static struct operand write_cast(struct writer *writer, const struct acsl_node *node)
{
    struct translation *translation = &writer->translation;
    const struct acsl_node *name = acsl_child(node, 0);
    struct integer_type type = translation_integer_type(translation, name->text);
    struct operand operand =
        write_value(writer, node, 1, type.bits >= 8 && type.bits <= 64 ? type.bits : 0);
    if (name->kind == ACSL_POINTER && operand.sort == OPERAND_NUMBER && !operand.low &&
        !operand.high)
        return operand;
    bool keeps_value =
        acsl_is(name, ACSL_TYPE, "integer") || (type.bits && operand_fits(operand, type));
    return keeps_value && operand.sort != OPERAND_POINTER
               ? operand
               : operand_cast(translation, operand, type);
}

static struct operand write_size(struct writer *writer, const struct acsl_node *node)
{
    struct translation *translation = &writer->translation;
    const struct unit *unit = translation->unit;
    const struct word_binding *named =
        node->kind == ACSL_TYPE ? translation_binding(translation, node->text) : NULL;
    uint64_t size = unit->header.pointer_bits / 8;
    if (node->kind == ACSL_TYPE && !named)
        size = (translation_integer_type(translation, node->text).bits + 7) / 8;
    else if (node->kind != ACSL_POINTER)
        size = unit_type(unit, named ? named->type : write_term(writer, node, 0).type)->size;
    if (!size)
        return translation_refuse(translation, "the operand of 'sizeof' has no known size");
    return write_number(translation, translation_text(translation, "%" PRIu64, size));
}

/* How many of the function's variables, parameters included, have that name. */
static unsigned count_locals(const struct unit *unit, function_id function, const char *name)
{
    unsigned count = 0;
    FOR_EACH(const struct variable, variable, unit->variables)
        count +=
            variable->function == function && g_str_equal(unit_string(unit, variable->name), name);
    FOR_EACH(const struct object, object, unit->objects)
        count += object->function == function && object->kind != OBJECT_FUNCTION &&
                 g_str_equal(unit_string(unit, object->name), name);
    return count;
}

static bool is_assigned(const struct unit *unit, variable_id variable)
{
    FOR_EACH(const struct operation, operation, unit->operations)
        if (operation->result == variable)
            return true;
    return false;
}

/* A contract may name the parameter otherwise than the definition does, and means its first value.
 */
static struct operand write_parameter(struct writer *writer, const struct word_binding *binding)
{
    struct translation *translation = &writer->translation;
    const struct unit *unit = translation->unit;
    function_id function = writer->destination->scope->function;
    struct span parameters = unit_function(unit, function)->parameters;
    variable_id parameter =
        binding->value < parameters.count ? unit_list_item(unit, parameters, binding->value) : 0;
    const char *name = unit_string(unit, unit_variable(unit, parameter)->name);
    if (!*name || (writer->destination->is_exit &&
                   (is_assigned(unit, parameter) || count_locals(unit, function, name) > 1)))
        return translation_refuse(translation,
                                  "the parameter '%s' may have changed or be hidden there",
                                  unit_string(unit, binding->name));
    return operand_of_type(translation, name, binding->type);
}

static struct operand write_result(struct writer *writer, const struct word_binding *binding)
{
    struct translation *translation = &writer->translation;
    if (!writer->destination->result)
        return translation_refuse(
            translation, "the returned value has no name, and computing it may have an effect");
    struct operand value = operand_of_type(
        translation, translation_text(translation, "(%s)", writer->destination->result),
        binding->type);
    if (value.sort != OPERAND_NUMBER)
        return value;
    const struct type *type = unit_type(translation->unit, binding->type);
    return operand_cast(translation, value, (struct integer_type){type->bits, type->is_signed});
}

static struct operand expand(struct writer *writer, const struct acsl_node *call,
                             const struct logic_definition *definition)
{
    uint32_t count = call->children->len;
    g_autofree struct logic_name *names = g_new0(struct logic_name, count + 1);
    for (uint32_t index = 0; index < count; index++)
        names[index] = (struct logic_name){index ? &names[index - 1] : NULL,
                                           acsl_child(definition->node, index + 1)->text,
                                           write_term(writer, acsl_child(call, index), 0)};
    const struct logic_name *outer = writer->names;
    const struct annotation *scope = writer->translation.scope;
    writer->names = count ? &names[count - 1] : NULL;
    writer->translation.scope = definition->scope;
    struct operand result = write_term(writer, acsl_body(definition->node), 0);
    writer->names = outer;
    writer->translation.scope = scope;
    return result;
}

static struct operand write_at(struct writer *writer, const struct acsl_node *node,
                               const char *label)
{
    bool was_in_past = writer->is_in_past;
    bool is_present =
        parser_is_among(label, writer->destination->is_entry ? " Here Pre " : " Here Post ");
    if (!is_present && !(writer->destination->is_exit && parser_is_among(label, " Old Pre ")))
        return translation_refuse(&writer->translation, "C cannot name a value at '%s'", label);
    writer->is_in_past = !is_present;
    struct operand value = write_term(writer, acsl_child(node, 0), 0);
    writer->is_in_past = was_in_past;
    return value;
}

static struct operand write_call(struct writer *writer, const struct acsl_node *node)
{
    uint32_t count = node->children->len;
    if (g_str_equal(node->text, "\\old") && count == 1)
        return write_at(writer, node, writer->destination->is_entry ? "Pre" : "Old");
    if (g_str_equal(node->text, "\\at") && count == 2)
        return write_at(writer, node, acsl_child(node, 1)->text);
    const struct logic_definition *found = NULL;
    unsigned candidates = 0;
    FOR_EACH(const struct logic_definition, definition, writer->destination->definitions)
        if (g_str_equal(definition->node->text, node->text) &&
            definition->node->children->len == count + 2 && acsl_body(definition->node)) {
            found = definition;
            candidates++;
        }
    if (candidates != 1 || node->labels || found->node->labels)
        return translation_refuse(&writer->translation, "C has no counterpart of '%s'", node->text);
    return expand(writer, node, found);
}

static struct operand write_name(struct writer *writer, const struct acsl_node *node)
{
    struct translation *translation = &writer->translation;
    const struct destination *destination = writer->destination;
    const char *name = node->text;
    for (const struct logic_name *bound = writer->names; bound; bound = bound->outer)
        if (g_str_equal(bound->name, name))
            return bound->value;
    if (parser_is_among(name, " \\true \\false \\null "))
        return write_number(translation, name[1] == 't' ? "1" : "0");
    const struct word_binding *binding = translation_binding(translation, name);
    if (!binding || binding->kind == BINDING_TYPE)
        return write_call(writer, node);
    if (binding->kind >= BINDING_PARAMETER)
        return (binding->kind == BINDING_RESULT ? write_result : write_parameter)(writer, binding);
    bool is_moved =
        destination->is_entry || destination->is_exit || translation->scope != destination->scope;
    if (is_moved && count_locals(translation->unit, destination->scope->function, name))
        return translation_refuse(translation, "a local variable may hide '%s' there", name);
    struct operand value = operand_of_binding(translation, name, binding);
    return value.sort == OPERAND_NUMBER && value.low == value.high ? value
                                                                   : read_memory(writer, value);
}

static struct operand write_let(struct writer *writer, const struct acsl_node *node,
                                uint32_t wrap_bits)
{
    struct logic_name bound = {writer->names, node->text,
                               write_term(writer, acsl_child(node, 0), 0)};
    writer->names = &bound;
    struct operand body = write_term(writer, acsl_child(node, 1), wrap_bits);
    writer->names = bound.outer;
    return body;
}

static struct operand write_choice(struct writer *writer, const struct acsl_node *node)
{
    struct translation *translation = &writer->translation;
    struct operand condition = write_value(writer, node, 0, 0);
    struct operand first = write_value(writer, node, 1, 0),
                   second = write_value(writer, node, 2, 0);
    if (first.sort != OPERAND_POINTER && second.sort != OPERAND_POINTER)
        convert_both(translation, &first, &second, type_holding(translation, first, second, first));
    return operand_choice(translation, condition, first, second);
}

static struct operand write_node(struct writer *writer, const struct acsl_node *node,
                                 uint32_t wrap_bits)
{
    struct translation *translation = &writer->translation;
    switch (node->kind) {
    case ACSL_NUMBER:
        return write_number(translation, node->text);
    case ACSL_NAME:
        return write_name(writer, node);
    case ACSL_UNARY:
        return write_unary(writer, node, wrap_bits);
    case ACSL_BINARY:
        return write_binary(writer, node, wrap_bits);
    case ACSL_CONDITIONAL:
        return write_choice(writer, node);
    case ACSL_LET:
        return write_let(writer, node, wrap_bits);
    case ACSL_CALL:
        return write_call(writer, node);
    case ACSL_INDEX:
        return read_memory(writer,
                           operand_element(translation, write_term(writer, acsl_child(node, 0), 0),
                                           write_value(writer, node, 1, 0)));
    case ACSL_MEMBER:
        return operand_member(translation, write_term(writer, acsl_child(node, 0), 0), node->text);
    case ACSL_CAST:
        return write_cast(writer, node);
    case ACSL_SIZEOF:
        return write_size(writer, acsl_child(node, 0));
    default:
        return translation_refuse(translation, "C has no %s",
                                  node->kind == ACSL_RANGE ? "ranges" : "quantifiers");
    }
}

static struct operand write_term(struct writer *writer, const struct acsl_node *node,
                                 uint32_t wrap_bits)
{
    if (writer->translation.refusal || writer->depth > 2 * ACSL_MAX_DEPTH ||
        ++writer->steps > MOST_STEPS)
        return translation_refuse(&writer->translation,
                                  "its definitions are recursive, or too large to expand");
    writer->depth++;
    struct operand result = write_node(writer, node, wrap_bits);
    writer->depth--;
    return result;
}

char *predicate_to_c(const struct destination *destination, const struct acsl_node *predicate,
                     char **refusal)
{
    struct writer writer = {translation_start(destination->unit, destination->scope),
                            .destination = destination};
    struct operand result = write_term(&writer, predicate, 0);
    result.text = operand_text(&writer.translation, result, TIGHT_AS_AND);
    return translation_finish(&writer.translation, result, refusal);
}
