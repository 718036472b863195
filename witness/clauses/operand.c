#include "witness/clauses/operand.h"

#include <string.h>

enum {
    MOST_BYTES = 1 << 24 /* of all the texts of one translation */
};

/* A bound that has reached this is not known. No type holds it. */
#define UNBOUNDED ((wide_signed)wide_mask(127))

static const struct integer_type plain_int = {32, true};

struct translation translation_start(const struct unit *unit, const struct annotation *scope)
{
    return (struct translation){unit, scope, .texts = g_ptr_array_new_with_free_func(g_free)};
}

char *translation_finish(struct translation *translation, struct operand result, char **refusal)
{
    char *text = translation->refusal ? NULL : g_strdup(result.text);
    *refusal = g_strdup(translation->refusal);
    g_ptr_array_unref(translation->texts);
    return text;
}

const char *translation_text(struct translation *translation, const char *format, ...)
{
    if (!translation->refusal && translation->bytes > MOST_BYTES)
        translation->refusal = "it is too large";
    if (translation->refusal)
        return "0";
    va_list values;
    va_start(values, format);
    char *text = g_strdup_vprintf(format, values);
    va_end(values);
    g_ptr_array_add(translation->texts, text);
    translation->bytes += strlen(text);
    return text;
}

struct operand translation_refuse(struct translation *translation, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = g_strdup_vprintf(format, values);
    va_end(values);
    g_ptr_array_add(translation->texts, text);
    translation->refusal = translation->refusal ?: text;
    return operand_constant("0", 0, plain_int);
}

const struct word_binding *translation_binding(const struct translation *translation,
                                               const char *name)
{
    return unit_find_binding(translation->unit, translation->scope, name, false);
}

static const char *macro_definition(void *data, const char *name)
{
    const struct translation *translation = data;
    const struct word_binding *binding =
        unit_find_binding(translation->unit, translation->scope, name, true);
    return binding ? unit_string(translation->unit, binding->value) : NULL;
}

static bool is_typedef(void *data, const char *name)
{
    const struct word_binding *binding = translation_binding(data, name);
    return binding && binding->kind == BINDING_TYPE;
}

struct acsl_context translation_context(struct translation *translation)
{
    return (struct acsl_context){macro_definition, is_typedef, translation};
}

struct integer_type translation_integer_type(const struct translation *translation,
                                             const char *words)
{
    const struct unit *unit = translation->unit;
    const struct word_binding *binding = translation_binding(translation, words);
    if (binding && binding->kind == BINDING_TYPE) {
        const struct type *named = unit_type(unit, binding->type);
        return (struct integer_type){named->kind == TYPE_INTEGER ? named->bits : 0,
                                     named->is_signed};
    }
    if (!g_regex_match_simple("^(_Bool|( ?\\b(signed|unsigned|char|short|int|long|__int128)\\b)+)$",
                              words, 0, 0))
        return (struct integer_type){0};
    const char *first_long = strstr(words, "long");
    struct integer_type type = {unit->header.int_bits, !strstr(words, "unsigned")};
    if (first_long)
        type.bits = strstr(first_long + 1, "long") ? 64 : unit->header.long_bits;
    else if (strstr(words, "char") || strstr(words, "short"))
        type.bits = strstr(words, "char") ? 8 : 16;
    else if (strstr(words, "__int128"))
        type.bits = 128;
    if (g_str_equal(words, "char"))
        type.is_signed = unit->header.flags & UNIT_CHAR_IS_SIGNED;
    return g_str_equal(words, "_Bool") ? (struct integer_type){1, false} : type;
}

const char *integer_type_name(struct integer_type type)
{
    switch (type.bits) {
    case 1:
        return "_Bool";
    case 8:
        return type.is_signed ? "signed char" : "unsigned char";
    case 16:
        return type.is_signed ? "short" : "unsigned short";
    case 32:
        return type.is_signed ? "int" : "unsigned int";
    case 64:
        return type.is_signed ? "long long" : "unsigned long long";
    default:
        return type.bits == 128 && type.is_signed ? "__int128" : NULL;
    }
}

struct integer_type integer_type_common(struct integer_type left, struct integer_type right)
{
    if (left.bits != right.bits)
        return left.bits > right.bits ? left : right;
    return (struct integer_type){left.bits, left.is_signed && right.is_signed};
}

struct operand operand_any(const char *text, struct integer_type type)
{
    wide_signed high =
        type.bits < 127 ? (wide_signed)wide_mask(type.bits - type.is_signed) : UNBOUNDED - 2;
    return (struct operand){text, TIGHT_AS_POSTFIX,
                            .promoted = type.bits < plain_int.bits ? plain_int : type,
                            .low = type.is_signed ? -high - 1 : 0, .high = high};
}

struct operand operand_constant(const char *text, wide_signed value, struct integer_type type)
{
    struct operand constant = operand_any(text, type);
    constant.low = constant.high = value;
    return constant;
}

struct operand operand_truth(const char *text, enum tightness tightness)
{
    return (struct operand){text, tightness, OPERAND_TRUTH, .promoted = plain_int, .high = 1};
}

struct operand operand_of_type(struct translation *translation, const char *text, type_id id)
{
    const struct type *type = unit_type(translation->unit, id);
    struct operand operand = {text, TIGHT_AS_POSTFIX, OPERAND_OTHER, .target = type->target,
                              .promoted = plain_int};
    if (type->kind == TYPE_INTEGER && type->bits > 64)
        return translation_refuse(translation, "'%s' has more than 64 bits", text);
    if (type->kind == TYPE_INTEGER)
        operand = operand_any(text, (struct integer_type){type->bits, type->is_signed});
    else if (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        operand.sort = type->kind == TYPE_POINTER ? OPERAND_POINTER : OPERAND_ARRAY;
    operand.type = id;
    return operand;
}

struct operand operand_of_binding(struct translation *translation, const char *text,
                                  const struct word_binding *binding)
{
    struct operand operand = operand_of_type(translation, text, binding->type);
    const struct variable *variable =
        unit_variable(translation->unit, binding->kind == BINDING_VARIABLE ? binding->value : 0);
    if (variable->storage != STORAGE_CONSTANT || operand.sort != OPERAND_NUMBER)
        return operand;
    const struct type *type = unit_type(translation->unit, variable->type);
    wide_bits bits = variable_value(variable);
    operand.low = operand.high =
        type->is_signed ? wide_sign_extend(bits, type->bits) : (wide_signed)bits;
    if (operand_fits(operand, plain_int)) /* an enumerator is an int, whatever its enum is */
        operand.promoted = plain_int;
    return operand;
}

bool operand_fits(struct operand operand, struct integer_type type)
{
    struct operand any = operand_any(NULL, type);
    return operand.low >= any.low && operand.high <= any.high;
}

const char *operand_text(struct translation *translation, struct operand operand,
                         enum tightness tightness)
{
    return operand.tightness < tightness ? translation_text(translation, "(%s)", operand.text)
                                         : operand.text;
}

static wide_signed magnitude(struct operand operand)
{
    return MAX(-operand.low, operand.high);
}

static void bound_ring(struct operand *result, struct operand left, char symbol,
                       struct operand right)
{
    bool overflows = magnitude(left) == UNBOUNDED || magnitude(right) == UNBOUNDED;
    for (int corner = 0; corner < 4; corner++) {
        wide_signed first = corner / 2 ? left.high : left.low,
                    second = corner % 2 ? right.high : right.low;
        wide_signed value = 0;
        overflows |= symbol == '*'
                         ? __builtin_mul_overflow(first, second, &value)
                         : __builtin_add_overflow(first, symbol == '+' ? second : -second, &value);
        result->low = corner ? MIN(result->low, value) : value;
        result->high = corner ? MAX(result->high, value) : value;
    }
    if (overflows || result->low < -UNBOUNDED) {
        result->low = -UNBOUNDED;
        result->high = UNBOUNDED;
    }
}

static void bound_bits(struct operand *result, struct operand left, char symbol,
                       struct operand right)
{
    wide_signed mask = 0;
    while (mask < MAX(MAX(left.high, right.high), MAX(-left.low, -right.low) - 1))
        mask = mask * 2 + 1;
    result->low = left.low < 0 || right.low < 0 ? MAX(-mask - 1, -UNBOUNDED) : 0;
    result->high = mask;
    if (symbol == '&' && (left.low >= 0 || right.low >= 0)) {
        result->low = 0;
        result->high = MIN(left.low < 0 ? mask : left.high, right.low < 0 ? mask : right.high);
    }
}

static void bound(struct operand *result, struct operand left, char symbol, struct operand right)
{
    if (symbol == '<') {
        bool is_small = right.low >= 0 && right.high < 127;
        struct operand factor = {.low = is_small ? (wide_signed)1 << right.low : 0,
                                 .high = is_small ? (wide_signed)1 << right.high : UNBOUNDED};
        bound_ring(result, left, '*', factor);
    } else if (strchr("+-*", symbol)) {
        bound_ring(result, left, symbol, right);
    } else if (strchr("&|^", symbol)) {
        bound_bits(result, left, symbol, right);
    } else if (symbol == '/' && right.low < 0) {
        result->high = magnitude(left);
        result->low = -result->high;
    } else {
        wide_signed limit = symbol == '%' ? MAX(magnitude(right) - 1, 0) : UNBOUNDED;
        int shift = symbol == '>' ? (int)CLAMP(right.low, 0, 126) : 0;
        result->low = CLAMP(left.low >> shift, -limit, 0);
        result->high = CLAMP(left.high >> shift, 0, limit);
    }
}

static enum tightness tightness_of(const char *symbol)
{
    if (g_str_equal(symbol, "&&") || g_str_equal(symbol, "||"))
        return symbol[0] == '&' ? TIGHT_AS_AND : TIGHT_AS_OR;
    if (acsl_is_comparison(symbol))
        return TIGHT_AS_RELATION;
    if (strchr("+-", symbol[0]))
        return TIGHT_AS_SUM;
    return strchr("*/%", symbol[0]) ? TIGHT_AS_PRODUCT : TIGHT_AS_BITS;
}

struct operand operand_join(struct translation *translation, struct operand left,
                            const char *symbol, struct operand right)
{
    enum tightness own = tightness_of(symbol);
    enum tightness inner = own == TIGHT_AS_BITS       ? TIGHT_AS_UNARY
                           : own == TIGHT_AS_RELATION ? TIGHT_AS_SUM
                                                      : own;
    bool groups_left = own >= TIGHT_AS_SUM;
    struct operand result = operand_truth(
        translation_text(translation, "%s %s %s", operand_text(translation, left, inner), symbol,
                         operand_text(translation, right, inner + groups_left)),
        own);
    if (own <= TIGHT_AS_AND || own == TIGHT_AS_RELATION)
        return result;
    result.sort = OPERAND_NUMBER;
    result.promoted =
        symbol[1] ? left.promoted : integer_type_common(left.promoted, right.promoted);
    bound(&result, left, symbol[0], right);
    if (left.sort == OPERAND_POINTER && right.sort == OPERAND_POINTER) {
        result = operand_any(result.text,
                             (struct integer_type){translation->unit->header.pointer_bits, true});
        result.tightness = own;
    } else if (left.sort == OPERAND_POINTER || right.sort == OPERAND_POINTER) {
        result.sort = OPERAND_POINTER;
        result.target = left.target ?: right.target;
    }
    return result;
}

struct operand operand_prefix(struct translation *translation, char symbol, struct operand operand)
{
    const char *text = translation_text(translation, "%c%s", symbol,
                                        operand_text(translation, operand, TIGHT_AS_POSTFIX));
    struct operand result = operand_truth(text, TIGHT_AS_UNARY);
    if ((symbol == '*' && !operand.target) || (symbol == '&' && !operand.type))
        return translation_refuse(translation, "'%c' does not apply to '%s'", symbol, operand.text);
    if (symbol == '*') {
        result = operand_of_type(translation, text, operand.target);
    } else if (symbol == '&') {
        result.sort = OPERAND_POINTER;
        result.target = operand.type;
    } else if (symbol != '!') {
        result = operand_any(text, operand.promoted);
        bound_ring(&result, operand_constant(NULL, symbol == '~' ? -1 : 0, plain_int), '-',
                   operand);
    }
    result.tightness = TIGHT_AS_UNARY;
    return result;
}

struct operand operand_choice(struct translation *translation, struct operand condition,
                              struct operand first, struct operand second)
{
    const char *text = translation_text(translation, "%s ? %s : %s",
                                        operand_text(translation, condition, TIGHT_AS_OR),
                                        operand_text(translation, first, TIGHT_AS_OR),
                                        operand_text(translation, second, TIGHT_AS_OR));
    return (struct operand){text,
                            TIGHT_AS_CHOICE,
                            MAX(first.sort, second.sort),
                            .target = first.target ?: second.target,
                            .promoted = integer_type_common(first.promoted, second.promoted),
                            .low = MIN(first.low, second.low),
                            .high = MAX(first.high, second.high)};
}

struct operand operand_cast(struct translation *translation, struct operand operand,
                            struct integer_type type)
{
    if (!integer_type_name(type) || operand.sort > OPERAND_TRUTH)
        return translation_refuse(translation,
                                  "only casts between standard integer types are supported");
    struct operand result =
        operand_any(translation_text(translation, "(%s)%s", integer_type_name(type),
                                     operand_text(translation, operand, TIGHT_AS_UNARY)),
                    type);
    result.tightness = TIGHT_AS_UNARY;
    if (!operand.must_wrap && operand_fits(operand, type)) {
        result.low = operand.low;
        result.high = operand.high;
    }
    return result;
}

struct operand operand_element(struct translation *translation, struct operand array,
                               struct operand index)
{
    if (!array.target)
        return translation_refuse(translation, "'%s' has no elements", array.text);
    return operand_of_type(translation,
                           translation_text(translation, "%s[%s]",
                                            operand_text(translation, array, TIGHT_AS_POSTFIX),
                                            index.text),
                           array.target);
}

static const struct member *find_member(const struct unit *unit, type_id type, const char *name)
{
    struct span members = unit_type(unit, type)->members;
    const struct member *found = NULL;
    for (uint32_t index = 0; index < members.count && !found; index++) {
        const struct member *member = unit_member(unit, members.first + index);
        if (!member->name)
            found = find_member(unit, member->type, name);
        else if (g_str_equal(unit_string(unit, member->name), name))
            found = member;
    }
    return found;
}

struct operand operand_member(struct translation *translation, struct operand whole,
                              const char *name)
{
    const struct member *member = find_member(translation->unit, whole.type, name);
    if (!member)
        return translation_refuse(translation, "'%s' has no member '%s'", whole.text, name);
    bool is_arrow = whole.text[0] == '*';
    const char *text =
        translation_text(translation, "%s%s%s", whole.text + is_arrow, is_arrow ? "->" : ".", name);
    if (!member->bit_field_width)
        return operand_of_type(translation, text, member->type);
    if (member->bit_field_width > plain_int.bits)
        return translation_refuse(translation, "the bit-field '%s' is wider than an int", name);
    return operand_any(
        text, (struct integer_type){member->bit_field_width,
                                    unit_type(translation->unit, member->type)->is_signed});
}
