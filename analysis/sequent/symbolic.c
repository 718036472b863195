/* The owner of forms, versions and epochs. */
#include "analysis/sequent/symbolic.h"

#include <string.h>

#include "analysis/contracts/shape.h"
#include "analysis/smt/logic.h"

static guint hash_form(gconstpointer key)
{
    form any = key;
    guint hash = (guint)any->value + 31 * (any->kind + 31 * (any->index + 31 * any->label));
    for (uint32_t index = 0; index < MOST_OPERANDS && any->operands[index]; index++)
        hash = hash * 1000003 + g_direct_hash(any->operands[index]);
    return hash;
}

static gboolean are_equal_forms(gconstpointer first, gconstpointer second)
{
    form left = first, right = second;
    return left->kind == right->kind && left->sort == right->sort && left->value == right->value &&
           left->type == right->type && left->index == right->index &&
           left->label == right->label && left->function == right->function &&
           left->shorthand == right->shorthand && !g_strcmp0(left->name, right->name) &&
           !memcmp(left->operands, right->operands, sizeof left->operands);
}

struct symbolic *symbolic_new(const struct program *program)
{
    struct symbolic *symbolic = g_new(struct symbolic, 1);
    *symbolic = (struct symbolic){
        .program = program,
        .contracts = program->contracts,
        .unit = &program->contracts->outline,
        .survey = survey_new(program->contracts),
        .path_factor = 1,
        .owner = g_ptr_array_new_with_free_func(g_free),
        .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
        .interned = g_hash_table_new(hash_form, are_equal_forms),
        .shapes = g_hash_table_new_full(NULL, NULL, NULL, shape_free)};
    symbolic->unfolded = symbolic_table(symbolic);
    symbolic->false_lemmas = symbolic_table(symbolic);
    symbolic->open_lemmas = symbolic_table(symbolic);
    symbolic->addresses = symbolic_table(symbolic);
    symbolic->versions = symbolic_list(symbolic);
    symbolic->epochs = symbolic_list(symbolic);
    g_ptr_array_add(symbolic->versions, NULL);
    g_ptr_array_add(symbolic->epochs, NULL);
    symbolic_add_epoch(symbolic, (struct epoch){.kind = EPOCH_ENTRY});
    return symbolic;
}

void symbolic_free(struct symbolic *symbolic)
{
    g_clear_pointer(&symbolic->logic, logic_free);
    g_hash_table_unref(symbolic->interned);
    g_hash_table_unref(symbolic->shapes);
    g_ptr_array_unref(symbolic->tables);
    g_ptr_array_unref(symbolic->lists);
    g_ptr_array_unref(symbolic->arrays);
    g_ptr_array_unref(symbolic->owner);
    survey_clear(&symbolic->survey);
    g_free(symbolic);
}

gpointer symbolic_keep(struct symbolic *symbolic, gconstpointer record, size_t size)
{
    gpointer copy = g_memdup2(record, size);
    g_ptr_array_add(symbolic->owner, copy);
    return copy;
}

GArray *symbolic_array(struct symbolic *symbolic, size_t element_size)
{
    GArray *array = g_array_new(FALSE, TRUE, (guint)element_size);
    g_ptr_array_add(symbolic->arrays, array);
    return array;
}

GPtrArray *symbolic_list(struct symbolic *symbolic)
{
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(symbolic->lists, list);
    return list;
}

GHashTable *symbolic_table(struct symbolic *symbolic)
{
    GHashTable *table = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(symbolic->tables, table);
    return table;
}

const char *symbolic_text(struct symbolic *symbolic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(symbolic->owner, text);
    return text;
}

form symbolic_add_version(struct symbolic *symbolic, struct version version)
{
    const struct type *type = unit_type(symbolic->unit, version.type);
    bool is_pointer = type->kind == TYPE_POINTER || version.kind == VERSION_OBJECT;
    version.moment = ++symbolic->moment;
    if (is_pointer && !version.target)
        version.target = type->target;
    g_ptr_array_add(symbolic->versions, symbolic_keep(symbolic, &version, sizeof version));
    return form_intern(symbolic, (struct formula){.kind = FORMULA_VARIABLE,
                                                  .sort = is_pointer ? SORT_POINTER : SORT_INTEGER,
                                                  .type = version.type,
                                                  .index = symbolic->versions->len - 1});
}

state_label symbolic_add_epoch(struct symbolic *symbolic, struct epoch epoch)
{
    epoch.moment = ++symbolic->moment;
    g_ptr_array_add(symbolic->epochs, symbolic_keep(symbolic, &epoch, sizeof epoch));
    return symbolic->epochs->len - 1;
}

form symbolic_address(struct symbolic *symbolic, object_id object)
{
    form address = g_hash_table_lookup(symbolic->addresses, GUINT_TO_POINTER(object));
    if (address)
        return address;
    const struct object *record = unit_object(symbolic->unit, object);
    string_id name = record->kind == OBJECT_FUNCTION
                         ? unit_function(symbolic->unit, record->function)->name
                         : record->name;
    address = symbolic_add_version(
        symbolic, (struct version){VERSION_OBJECT, NOTATION_ADDRESS,
                                   name ? unit_string(symbolic->unit, name) : "unnamed_constant",
                                   .target = record->type, .object = object});
    form_version(symbolic, address)->moment = 0;
    g_hash_table_insert(symbolic->addresses, GUINT_TO_POINTER(object), (gpointer)address);
    return address;
}

const char *type_spelling(struct symbolic *symbolic, type_id type)
{
    const struct unit *unit = symbolic->unit;
    const struct type *shape = unit_type(unit, type);
    if (shape->kind == TYPE_POINTER) {
        const char *target = type_spelling(symbolic, shape->target);
        return symbolic_text(symbolic, "%s%s*", target, g_str_has_suffix(target, "*") ? "" : " ");
    }
    if (shape->kind != TYPE_INTEGER)
        return shape->name ? unit_string(unit, shape->name) : "void";
    const char *name = shape->bits == unit->header.int_bits    ? "int"
                       : shape->bits == unit->header.long_bits ? "long"
                       : shape->bits == 64                     ? "long long"
                       : shape->bits == 16                     ? "short"
                       : shape->bits == 8                      ? "char"
                                                               : NULL;
    if (!name)
        return shape->bits == 1 && !shape->is_signed
                   ? "_Bool"
                   : symbolic_text(symbolic, "%sint%u_t", shape->is_signed ? "" : "u", shape->bits);
    bool needs_signed = shape->bits == 8 && !(unit->header.flags & UNIT_CHAR_IS_SIGNED);
    return symbolic_text(symbolic, "%s%s",
                         !shape->is_signed ? "unsigned "
                         : needs_signed    ? "signed "
                                           : "",
                         name);
}

form form_intern(struct symbolic *symbolic, struct formula model)
{
    form known = g_hash_table_lookup(symbolic->interned, &model);
    if (known)
        return known;
    model.flags = model.depth = 0;
    known = formula_new(symbolic->owner, model);
    g_hash_table_add(symbolic->interned, (gpointer)known);
    budget_spend(&symbolic->budget, 1);
    return known;
}

form form_number(struct symbolic *symbolic, wide_signed value)
{
    return form_intern(symbolic, (struct formula){.value = value, .sort = SORT_INTEGER});
}

form form_truth(struct symbolic *symbolic, bool value)
{
    return form_intern(symbolic, (struct formula){.value = value, .sort = SORT_TRUTH});
}

form form_null(struct symbolic *symbolic)
{
    return form_intern(symbolic, (struct formula){.sort = SORT_POINTER});
}

form form_rewrite_with(struct symbolic *symbolic, form whole, form_rule rule, void *data,
                       GHashTable *done)
{
    form copy = g_hash_table_lookup(done, whole);
    if (copy)
        return copy;
    struct formula model = *whole;
    for (uint32_t index = 0; index < whole->count; index++)
        model.operands[index] =
            form_rewrite_with(symbolic, whole->operands[index], rule, data, done);
    if (whole->shorthand)
        model.shorthand = form_rewrite_with(symbolic, whole->shorthand, rule, data, done);
    copy = rule(data, whole, &model);
    if (!copy)
        copy = whole->kind == FORMULA_BOUND ? whole : form_make(symbolic, model);
    g_hash_table_insert(done, (gpointer)whole, (gpointer)copy);
    return copy;
}

form form_rewrite(struct symbolic *symbolic, form whole, form_rule rule, void *data)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    return form_rewrite_with(symbolic, whole, rule, data, done);
}

static form replace_part(void *data, form part, G_GNUC_UNUSED struct formula *model)
{
    const form *pair = data;
    return part == pair[0] ? pair[1] : NULL;
}

form form_replace(struct symbolic *symbolic, form whole, form old, form replacement)
{
    return form_rewrite(symbolic, whole, replace_part, (form[]){old, replacement});
}

void form_parts(const struct symbolic *symbolic, form whole, GPtrArray *parts)
{
    if (g_ptr_array_find(parts, whole, NULL))
        return;
    const struct version *version = form_version(symbolic, whole);
    for (size_t index = 0; version && index < MOST_SHOWN_OPERANDS && version->operands[index];
         index++)
        form_parts(symbolic, version->operands[index], parts);
    for (uint32_t index = 0; index < whole->count; index++)
        form_parts(symbolic, whole->operands[index], parts);
    if (whole->shorthand)
        form_parts(symbolic, whole->shorthand, parts);
    g_ptr_array_add(parts, (gpointer)whole);
}

static bool is_closed_under(form any, GSList *bound)
{
    GSList inner = {(gpointer)any->operands[0], bound};
    for (uint32_t index = 0; index < any->count; index++)
        if (!is_closed_under(any->operands[index], any->kind == FORMULA_FOR_ALL ? &inner : bound))
            return false;
    return any->kind != FORMULA_BOUND || g_slist_find(bound, any);
}

bool form_is_closed(form any)
{
    return is_closed_under(any, NULL);
}
