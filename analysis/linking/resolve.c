/* One mention of each symbol is chosen, and uses of the others are redirected to it. The others
   stay in their tables without linkage, so a weak body that lost is reported as not analysed. */
#include "analysis/linking/resolve.h"

#include "analysis/cfa/opcodes.h"
#include "analysis/linking/join.h"
#include "analysis/prepare/moves.h"

enum {
    LINKER_FLAGS = LINKAGE_DECLARES | LINKAGE_DEFINES | LINKAGE_COMMON | LINKAGE_INLINE,
    /* One file's declaration may promise these, and another's not. */
    PROMISES = FUNCTION_NORETURN | FUNCTION_PURE | FUNCTION_CONST | FUNCTION_MALLOC |
               FUNCTION_RETURNS_NONNULL | FUNCTION_LEAF | FUNCTION_UNDECLARED
};

enum strength {
    STRENGTH_DECLARED,
    STRENGTH_INLINE,
    STRENGTH_WEAK,
    STRENGTH_COMMON,
    STRENGTH_STRONG
};

struct resolution {
    struct unit *unit;
    GHashTable *outside; /* NULL unless the program is complete */
    /* What replaces each of the first records, or none. */
    object_id *objects, *homes; /* by object, and by variable */
    variable_id *variables;
    variable_id variable_count;
};

void collect_mentions(const struct unit *unit, const char *part, object_id first_object,
                      variable_id first_variable, GArray *mentions)
{
    for (object_id object = first_object; object < unit->objects->len; object++)
        if (unit_object(unit, object)->linkage & LINKER_FLAGS)
            g_array_append_vals(mentions, &(struct mention){part, .object = object}, 1);
    for (variable_id variable = first_variable; variable < unit->variables->len; variable++)
        if (unit_variable(unit, variable)->linkage & LINKER_FLAGS)
            g_array_append_vals(mentions, &(struct mention){part, .variable = variable}, 1);
}

string_id mention_name(const struct unit *unit, const struct mention *mention)
{
    return mention->object ? unit_object(unit, mention->object)->name
                           : unit_variable(unit, mention->variable)->name;
}

uint32_t mention_linkage(const struct unit *unit, const struct mention *mention)
{
    return mention->object ? unit_object(unit, mention->object)->linkage
                           : unit_variable(unit, mention->variable)->linkage;
}

static function_id function_of(const struct unit *unit, const struct mention *mention)
{
    const struct object *object = unit_object(unit, mention->object);
    return object->kind == OBJECT_FUNCTION ? object->function : 0;
}

static void set_linkage(struct unit *unit, const struct mention *mention, uint32_t linkage)
{
    if (function_of(unit, mention))
        unit_function(unit, function_of(unit, mention))->linkage = linkage;
    if (mention->object)
        unit_object(unit, mention->object)->linkage = linkage;
    else
        unit_variable(unit, mention->variable)->linkage = linkage;
}

static enum strength strength_of(const struct unit *unit, const struct mention *mention)
{
    uint32_t linkage = mention_linkage(unit, mention);
    if (!(linkage & LINKAGE_DEFINES))
        return linkage & LINKAGE_INLINE ? STRENGTH_INLINE : STRENGTH_DECLARED;
    if (linkage & LINKAGE_COMMON)
        return STRENGTH_COMMON;
    return linkage & LINKAGE_WEAK ? STRENGTH_WEAK : STRENGTH_STRONG;
}

static uint64_t size_of(const struct unit *unit, const struct mention *mention)
{
    return mention->object ? unit_object(unit, mention->object)->size
                           : unit_type_of(unit, mention->variable)->size;
}

static bool prevails(const struct unit *unit, const struct mention *later,
                     const struct mention *earlier)
{
    enum strength strength = strength_of(unit, later);
    if (strength != strength_of(unit, earlier))
        return strength > strength_of(unit, earlier);
    return strength != STRENGTH_WEAK && size_of(unit, later) > size_of(unit, earlier);
}

/* A file does not check its accesses against more than its own declaration. */
static bool fits_declarations(const struct unit *unit, const GPtrArray *group,
                              const struct mention *chosen, GError **error)
{
    if (strength_of(unit, chosen) == STRENGTH_DECLARED || !size_of(unit, chosen))
        return true;
    for (guint index = 0; index < group->len; index++) {
        const struct mention *other = group->pdata[index];
        if (size_of(unit, other) <= size_of(unit, chosen))
            continue;
        g_set_error(error, JOIN_ERROR, 0,
                    "'%s' has %" G_GUINT64_FORMAT " bytes in '%s', but its definition in '%s' has "
                    "only %" G_GUINT64_FORMAT,
                    unit_string(unit, mention_name(unit, chosen)), size_of(unit, other),
                    other->part, chosen->part, size_of(unit, chosen));
        return false;
    }
    return true;
}

static const struct mention *choose(const struct unit *unit, const GPtrArray *group, GError **error)
{
    const struct mention *chosen = group->pdata[0];
    const char *name = unit_string(unit, mention_name(unit, chosen));
    for (guint index = 1; index < group->len; index++) {
        const struct mention *other = group->pdata[index];
        if (!function_of(unit, chosen) != !function_of(unit, other)) {
            bool is_first = function_of(unit, chosen);
            g_set_error(error, JOIN_ERROR, 0, "'%s' is a function in '%s' but a variable in '%s'",
                        name, (is_first ? chosen : other)->part, (is_first ? other : chosen)->part);
            return NULL;
        }
        if (MIN(strength_of(unit, chosen), strength_of(unit, other)) == STRENGTH_STRONG) {
            g_set_error(error, JOIN_ERROR, 0, "'%s' is defined in both '%s' and '%s'", name,
                        chosen->part, other->part);
            return NULL;
        }
        if (prevails(unit, other, chosen))
            chosen = other;
    }
    return fits_declarations(unit, group, chosen, error) ? chosen : NULL;
}

static enum outside_definition outside_definition(const struct unit *unit, GHashTable *outside,
                                                  const struct mention *mention)
{
    const char *name = unit_string(unit, mention_name(unit, mention));
    return GPOINTER_TO_UINT(g_hash_table_lookup(outside, name));
}

static bool may_be_replaced(const struct resolution *resolution, const struct mention *chosen)
{
    if (!resolution->outside)
        return true;
    enum outside_definition rival =
        outside_definition(resolution->unit, resolution->outside, chosen);
    return rival == OUTSIDE_DEFINES_ANYTHING ||
           (rival && strength_of(resolution->unit, chosen) != STRENGTH_COMMON);
}

static bool needs_memory(const struct unit *unit, const GPtrArray *group,
                         const struct mention *chosen)
{
    for (guint index = 0; index < group->len; index++) {
        const struct mention *other = group->pdata[index];
        if (other->object || chosen->object ||
            !types_agree(unit_type_of(unit, other->variable), unit_type_of(unit, chosen->variable)))
            return true;
    }
    return false;
}

static void merge_functions(struct unit *unit, function_id chosen, function_id other)
{
    struct function *kept = unit_function(unit, chosen);
    struct function *dropped = unit_function(unit, other);
    if (!kept->entry)
        kept->flags = (kept->flags & (dropped->flags | ~(uint32_t)PROMISES)) |
                      (dropped->flags & (FUNCTION_RETURNS_TWICE | FUNCTION_SYSTEM));
    dropped->flags &= ~(uint32_t)(FUNCTION_CONSTRUCTOR | FUNCTION_DESTRUCTOR);
    if (dropped->entry)
        return;
    dropped->name = 0;
    FOR_EACH(struct annotation, annotation, unit->annotations)
        if (annotation->function == other)
            annotation->function = chosen;
}

/* What is defined elsewhere is constant only if every file says so. */
static void merge_objects(struct unit *unit, object_id chosen, object_id other)
{
    struct object *kept = unit_object(unit, chosen);
    struct object *dropped = unit_object(unit, other);
    if (kept->kind == OBJECT_FUNCTION) {
        merge_functions(unit, kept->function, dropped->function);
        return;
    }
    if (kept->linkage & LINKAGE_UNDEFINED)
        kept->flags &= dropped->flags | ~(uint32_t)OBJECT_READ_ONLY;
    dropped->flags |= OBJECT_READ_ONLY;
    dropped->pointers = (struct span){0};
}

static void merge_group(struct resolution *resolution, const GPtrArray *group,
                        const struct mention *chosen)
{
    struct unit *unit = resolution->unit;
    uint32_t linkage = mention_linkage(unit, chosen);
    if (linkage & LINKAGE_DEFINES && !may_be_replaced(resolution, chosen))
        linkage &= ~(uint32_t)LINKAGE_WEAK;
    set_linkage(unit, chosen, linkage);
    object_id home = chosen->object;
    if (!home && needs_memory(unit, group, chosen))
        home = add_object_for(unit, *unit_variable(unit, chosen->variable));
    for (guint index = 0; index < group->len; index++) {
        const struct mention *other = group->pdata[index];
        if (other == chosen && (chosen->object || !home))
            continue;
        set_linkage(unit, other, 0);
        if (other->object) {
            merge_objects(unit, home, other->object);
            resolution->objects[other->object] = home;
        } else if (home) {
            resolution->homes[other->variable] = home;
        } else {
            resolution->variables[other->variable] = chosen->variable;
        }
    }
}

static void redirect(const struct resolution *resolution, variable_id *variable)
{
    if (*variable < resolution->variable_count && resolution->variables[*variable])
        *variable = resolution->variables[*variable];
}

static void redirect_addresses(const struct resolution *resolution)
{
    struct unit *unit = resolution->unit;
    FOR_EACH(struct variable, variable, unit->variables)
        if (resolution->objects[variable->value_object])
            variable->value_object = resolution->objects[variable->value_object];
    unit_index_constants(unit);
}

static void redirect_variables(const struct resolution *resolution)
{
    struct unit *unit = resolution->unit;
    FOR_EACH(struct operation, operation, unit->operations) {
        redirect(resolution, &operation->result);
        for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
            redirect(resolution, &operation->operands[index]);
        for (uint32_t index = 0; index < operation->arguments.count; index++)
            redirect(resolution,
                     &g_array_index(unit->lists, variable_id, operation->arguments.first + index));
    }
    FOR_EACH(struct word_binding, binding, unit->bindings)
        if (binding->kind == BINDING_VARIABLE)
            redirect(resolution, &binding->value);
}

static void move_variables(const struct resolution *resolution)
{
    struct emitter base = emitter_new(resolution->unit);
    g_autofree variable_id *addresses = g_new0(variable_id, resolution->variable_count);
    for (variable_id variable = 1; variable < resolution->variable_count; variable++)
        if (resolution->homes[variable])
            addresses[variable] = emitter_address(&base, resolution->homes[variable]);
    move_into_memory(&base, addresses, resolution->variable_count);
}

/* Arrays of the mentions of each name, in the order of their first. */
static GPtrArray *group_by_name(const struct unit *unit, const GArray *mentions)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autofree GPtrArray **by_name = g_new0(GPtrArray *, unit->strings->len);
    FOR_EACH(struct mention, mention, mentions) {
        GPtrArray **group = &by_name[mention_name(unit, mention)];
        if (!*group)
            g_ptr_array_add(groups, *group = g_ptr_array_new());
        g_ptr_array_add(*group, mention);
    }
    return groups;
}

/* Whether the program has `main`, and only system libraries are still to come. */
static bool is_complete(const struct unit *unit, const GPtrArray *chosen, GHashTable *outside)
{
    bool has_main = false;
    for (guint index = 0; outside && index < chosen->len; index++) {
        const struct mention *mention = chosen->pdata[index];
        const struct function *function = unit_function(unit, function_of(unit, mention));
        has_main |= function->entry && g_str_equal(unit_string(unit, function->name), "main");
        if (function->name && !function->entry && !(function->flags & FUNCTION_SYSTEM) &&
            !(function->linkage & LINKAGE_WEAK) && !outside_definition(unit, outside, mention))
            return false;
    }
    return has_main;
}

bool resolve_symbols(struct unit *unit, const GArray *mentions, GHashTable *outside, GError **error)
{
    g_autoptr(GPtrArray) groups = group_by_name(unit, mentions);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint index = 0; index < groups->len; index++) {
        g_ptr_array_add(chosen, (void *)choose(unit, groups->pdata[index], error));
        if (!chosen->pdata[index])
            return false;
    }
    g_autofree object_id *objects = g_new0(object_id, unit->objects->len);
    g_autofree object_id *homes = g_new0(object_id, unit->variables->len);
    g_autofree variable_id *variables = g_new0(variable_id, unit->variables->len);
    struct resolution resolution = {.unit = unit,
                                    .outside = is_complete(unit, chosen, outside) ? outside : NULL,
                                    .objects = objects,
                                    .homes = homes,
                                    .variables = variables,
                                    .variable_count = unit->variables->len};
    for (guint index = 0; index < groups->len; index++)
        merge_group(&resolution, groups->pdata[index], chosen->pdata[index]);
    redirect_addresses(&resolution);
    redirect_variables(&resolution);
    move_variables(&resolution);
    return true;
}
