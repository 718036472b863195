/* Spells numbers, types and instances. */
#include <math.h>
#include <string.h>

#include "analysis/interpreter/arithmetic.h"
#include "analysis/interpreter/message.h"

static bool is_negative(const struct type *type, wide_bits bits)
{
    return type->is_signed && wide_sign_extend(bits, type->bits) < 0;
}

static wide_bits magnitude(const struct type *type, wide_bits bits)
{
    return is_negative(type, bits) ? -(wide_bits)wide_sign_extend(bits, type->bits) : bits;
}

static char *decimal(const struct type *type, wide_bits bits)
{
    GString *text = g_string_new(NULL);
    for (wide_bits rest = magnitude(type, bits); rest || !text->len; rest /= 10)
        g_string_prepend_c(text, (char)('0' + rest % 10));
    if (is_negative(type, bits))
        g_string_prepend_c(text, '-');
    return g_string_free(text, FALSE);
}

/* The fewest digits that read back as the same float. */
static char *shortest(const struct type *type, wide_bits bits)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = 6; digits <= 17; digits++) {
        g_autofree char *format = g_strdup_printf("%%.%dg", digits);
        g_ascii_formatd(text, sizeof text, format, arithmetic_to_double(type, bits));
        if (arithmetic_from_double(type, g_ascii_strtod(text, NULL)) == bits)
            break;
    }
    return g_strconcat(text, strpbrk(text, ".en") ? "" : ".0", NULL);
}

char *message_number(const struct type *type, wide_bits bits)
{
    if (type->kind == TYPE_FLOAT)
        return isnan(arithmetic_to_double(type, bits)) ? g_strdup("NaN") : shortest(type, bits);
    if (type->kind == TYPE_POINTER)
        return bits ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", (guint64)bits)
                    : g_strdup("NULL");
    return decimal(type, bits);
}

static char *float_constant(const struct type *type, wide_bits bits)
{
    double number = arithmetic_to_double(type, bits);
    if (isnan(number))
        return g_strdup("(0.0 / 0.0)");
    if (isinf(number))
        return g_strdup(number < 0 ? "(-1.0 / 0.0)" : "(1.0 / 0.0)");
    g_autofree char *digits = shortest(type, bits);
    return g_strconcat(digits, type->bits == 32 ? "f" : "", NULL);
}

char *message_constant(const struct type *type, wide_bits bits)
{
    if (type->kind == TYPE_FLOAT)
        return float_constant(type, bits);
    if (type->kind == TYPE_POINTER)
        return bits ? g_strdup_printf("((void *)0x%" G_GINT64_MODIFIER "x)", (guint64)bits)
                    : g_strdup("0");
    wide_bits size = magnitude(type, bits);
    if (size <= G_MAXINT64)
        return decimal(type, bits);
    if (type->bits > 64)
        return g_strdup_printf("((%s__int128)((unsigned __int128)%" G_GUINT64_FORMAT
                               "ULL << 64 | %" G_GUINT64_FORMAT "ULL))",
                               type->is_signed ? "" : "unsigned ", (guint64)(bits >> 64),
                               (guint64)bits);
    if (type->is_signed)
        return g_strdup("(-9223372036854775807LL - 1)");
    return g_strdup_printf("%" G_GUINT64_FORMAT "ULL", (guint64)bits);
}

char *message_type(const struct unit *unit, const struct type *type)
{
    if (type->name)
        return g_strdup(unit_string(unit, type->name));
    if (type->kind != TYPE_INTEGER)
        return g_strdup(type->kind == TYPE_POINTER ? "void *"
                        : type->bits == 32         ? "float"
                                                   : "double");
    if (type->bits == 1)
        return g_strdup("_Bool");
    const char *name = type->bits <= 8                        ? "char"
                       : type->bits <= 16                     ? "short"
                       : type->bits <= unit->header.int_bits  ? "int"
                       : type->bits <= unit->header.long_bits ? "long"
                       : type->bits <= 64                     ? "long long"
                                                              : "__int128";
    return g_strconcat(!type->is_signed  ? "unsigned "
                       : type->bits <= 8 ? "signed "
                                         : "",
                       name, NULL);
}

char *message_instance(const struct interpreter *machine, const struct instance *instance)
{
    const struct object *object = unit_object(machine->unit, instance->object);
    const char *name = unit_string(machine->unit, object->name);
    if (instance->callers_block && instance->callers_block->name)
        return g_strdup_printf("the block at '%s'",
                               unit_string(machine->unit, instance->callers_block->name));
    if (instance->callers_block)
        return g_strdup("the caller's block");
    if (object->flags & OBJECT_LITERAL && *name)
        return g_strdup_printf("the string %s", name);
    if (object->kind == OBJECT_FUNCTION)
        return g_strdup_printf("the function '%s'", name);
    bool is_block = object->kind == OBJECT_HEAP || object->kind == OBJECT_ALLOCA;
    if (*name && !is_block)
        return g_strdup_printf("'%s'", name);
    if (!object->position.line)
        return g_strdup(is_block ? "an allocated block" : "an unnamed object");
    return g_strdup_printf(is_block ? "the block allocated at line %u"
                                    : "the object made at line %u",
                           object->position.line);
}
