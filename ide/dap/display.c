#include "ide/dap/display.h"

#include "analysis/cfa/opcodes.h"
#include "analysis/interpreter/message.h"
#include "analysis/results/wording.h"

enum {
    SUMMARY_LENGTH = 100 /* parts that would start after this are left out */
};

static bool is_character(const struct type *type)
{
    return type->kind == TYPE_INTEGER && type->bits == 8;
}

/* Appends nothing unless the characters are text, and either end in a zero or go on for long. */
static bool append_string(GString *out, struct interpreter *machine, const struct item *array)
{
    if (!is_character(unit_type(machine->unit, array->type.target)))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    for (; text->len < SUMMARY_LENGTH;) {
        struct item element =
            item_element(machine, array->type.target, array->value, (int64_t)text->len);
        struct value value;
        const char *reason = NULL;
        if (text->len >= array->type.size || !item_read(machine, &element, &value, &reason))
            return false;
        if (!value.low)
            break;
        if (!g_ascii_isprint(value.low) && !g_ascii_isspace(value.low))
            return false;
        g_string_append_c(text, (char)value.low);
    }
    g_autofree char *escaped = g_strescape(text->str, NULL);
    if (text->len)
        g_string_append_printf(out, "\"%s\"%s", escaped, text->len < SUMMARY_LENGTH ? "" : "...");
    return text->len;
}

static void append_target(GString *out, struct interpreter *machine, const struct item *pointer,
                          struct value address)
{
    const struct unit *unit = machine->unit;
    const struct instance *instance = &machine->memory.instances[address.instance];
    const struct object *object = unit_object(unit, instance->object);
    const char *name = unit_string(unit, object->name);
    bool is_variable = *name && object->kind != OBJECT_HEAP && object->kind != OBJECT_ALLOCA &&
                       !(object->flags & OBJECT_LITERAL);
    g_autoptr(GString) path = g_string_new(NULL);
    if (is_variable && item_trace(machine, address, pointer->type.target, path) >= 0) {
        g_string_append_printf(out, "&%s%s", name, path->str);
        return;
    }
    g_autofree char *whole =
        is_variable ? g_strconcat("&", name, NULL) : message_instance(machine, instance);
    g_string_append(out, whole);
    int64_t offset = (int64_t)wide_sign_extend(memory_offset(&machine->memory, address),
                                               unit->header.pointer_bits);
    if (offset)
        g_string_append_printf(out, ", at byte %" G_GINT64_FORMAT, offset);
}

static void append_pointer(GString *out, struct interpreter *machine, const struct item *pointer,
                           struct value address)
{
    if (address.instance == machine->memory.foreign) {
        g_string_append(out, "memory outside this file");
        return;
    }
    const struct object *object =
        unit_object(machine->unit, machine->memory.instances[address.instance].object);
    struct item target;
    bool has_target = item_follow(machine, pointer, &target);
    if (has_target && target.type.kind == TYPE_ARRAY && append_string(out, machine, &target)) {
        if (object->flags & OBJECT_LITERAL)
            return;
        g_string_append(out, " at ");
    }
    append_target(out, machine, pointer, address);
    struct item place = {.type.size = 1, .is_in_memory = true, .value = address};
    const char *fault = object->kind == OBJECT_FUNCTION ? NULL : item_fault(machine, &place);
    if (fault)
        g_string_append_printf(out, " <%s>", fault);
}

static void append_scalar(GString *out, struct interpreter *machine, const struct item *item,
                          bool is_part)
{
    struct value value;
    const char *reason = NULL;
    if (!item_read(machine, item, &value, &reason)) {
        g_string_append_printf(out, is_part ? "?" : "<%s>", reason);
    } else if (item->type.kind == TYPE_POINTER && value.instance) {
        append_pointer(out, machine, item, value);
    } else {
        g_autofree char *number = message_number(&item->type, value_bits(value));
        g_string_append(out, number);
        if (!is_part && is_character(&item->type) && value.low < 128 && g_ascii_isprint(value.low))
            g_string_append_printf(out, " '%c'", (char)value.low);
    }
}

static void append_item(GString *out, struct interpreter *machine, const struct item *item,
                        bool is_part);

static void append_parts(GString *out, struct interpreter *machine, const struct item *whole)
{
    const struct unit *unit = machine->unit;
    bool is_array = whole->type.kind == TYPE_ARRAY;
    uint64_t count = is_array ? item_length(unit, whole) : whole->type.members.count;
    g_string_append_c(out, '{');
    for (uint32_t index = 0; index < count; index++) {
        g_string_append(out, index ? ", " : "");
        if (out->len > SUMMARY_LENGTH) {
            g_string_append(out, "...");
            break;
        }
        const struct member *member =
            unit_member(unit, is_array ? 0 : whole->type.members.first + index);
        struct item part = is_array ? item_element(machine, whole->type.target, whole->value, index)
                                    : item_member(machine, whole, member);
        if (member->name)
            g_string_append_printf(out, "%s = ", unit_string(unit, member->name));
        append_item(out, machine, &part, true);
    }
    g_string_append_c(out, '}');
}

static void append_item(GString *out, struct interpreter *machine, const struct item *item,
                        bool is_part)
{
    enum type_kind kind = item->type.kind;
    bool has_parts = kind == TYPE_ARRAY || kind == TYPE_STRUCT || kind == TYPE_UNION;
    if (!has_parts || item_fault(machine, item))
        append_scalar(out, machine, item, is_part);
    else if (kind != TYPE_ARRAY || !append_string(out, machine, item))
        append_parts(out, machine, item);
}

char *display_value(struct interpreter *machine, const struct item *item)
{
    g_autoptr(GString) out = g_string_new(NULL);
    append_item(out, machine, item, false);
    return printable_line(out->str);
}

char *display_type(const struct unit *unit, const struct item *item)
{
    g_autofree char *name = item->declared && (item->type.name || type_is_scalar(&item->type))
                                ? message_type(unit, &item->type)
                                : NULL;
    return printable_line(name ?: "");
}
