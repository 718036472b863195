#include "analysis/inference/targets.h"

#include "analysis/cfa/flow.h"

enum {
    FIRST_STATIC_GROUP = 2,
    FIRST_HEAP_GROUP = 12,
    FIRST_LOCAL_GROUP = 24
};

struct search {
    struct targets *targets;
    const struct unit *code;
    bool has_grown;
};

static void grow(struct search *search, target_set *set, target_set more)
{
    search->has_grown |= (more & ~*set) != 0;
    *set |= more;
}

target_set targets_contents(const struct targets *targets, target_set holders)
{
    target_set contents = 0;
    holders |= holders & targets->shared ? TARGET_FOREIGN : 0;
    for (; holders; holders &= holders - 1)
        contents |= targets->contents[__builtin_ctzll(holders)];
    return contents;
}

/* What a shared object holds may be read through any pointer from outside. */
static void put(struct search *search, target_set holders, target_set value)
{
    holders |= holders & search->targets->shared ? TARGET_FOREIGN : 0;
    for (; holders; holders &= holders - 1)
        grow(search, &search->targets->contents[__builtin_ctzll(holders)], value);
}

static target_set next_group(uint32_t *count, uint32_t first, uint32_t end)
{
    return (target_set)1 << (first + (*count)++ % (end - first));
}

static void group_objects(struct targets *targets, const struct program *program)
{
    uint32_t statics = 0, blocks = 0, locals = 0;
    FOR_EACH_ID(id, program->unit->objects) {
        const struct object *object = unit_object(program->unit, id);
        target_set *group = &targets->of_object[id];
        bool is_static = object->kind == OBJECT_STATIC || object->kind == OBJECT_FUNCTION;
        if (object->kind == OBJECT_FUNCTION || (is_static && object->flags & OBJECT_READ_ONLY))
            *group = TARGET_READ_ONLY;
        else if (is_static)
            *group = next_group(&statics, FIRST_STATIC_GROUP, FIRST_HEAP_GROUP);
        else if (object->kind == OBJECT_HEAP)
            targets->heap |= *group = next_group(&blocks, FIRST_HEAP_GROUP, FIRST_LOCAL_GROUP);
        else
            *group = next_group(&locals, FIRST_LOCAL_GROUP, TARGET_GROUPS);
        if (!is_static && !(object->flags & OBJECT_ZEROED))
            targets->unwritten |= *group;
        if (id < program->exposed_objects->len && g_array_index(program->exposed_objects, bool, id))
            targets->shared |= *group;
        if (object->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK) ||
            (is_static && *group != TARGET_READ_ONLY))
            targets->contents[__builtin_ctzll(*group)] |= TARGET_FOREIGN;
    }
}

static void seed(struct search *search, const struct program *program)
{
    struct targets *targets = search->targets;
    const struct unit *unit = program->unit;
    FOR_EACH_ID(id, unit->variables) {
        const struct variable *variable = unit_variable(unit, id);
        targets->of_variable[id] = targets->of_object[variable->value_object];
        if (variable->storage == STORAGE_GLOBAL)
            targets->of_variable[id] |= TARGET_FOREIGN;
    }
    FOR_EACH_ID(id, unit->objects) {
        struct span pointers = unit_object(unit, id)->pointers;
        for (uint32_t index = 0; index < pointers.count; index++)
            put(search, targets->of_object[id],
                targets->of_variable[unit_relocation(unit, pointers.first + index)->address]);
    }
    FOR_EACH(struct entry_point, entry, program->entries) {
        if (entry->function >= search->code->functions->len)
            continue;
        struct span parameters = unit_function(search->code, entry->function)->parameters;
        for (uint32_t index = 0; index < parameters.count; index++)
            targets->of_variable[unit_list_item(search->code, parameters, index)] = TARGET_FOREIGN;
    }
}

static target_set arguments_of(const struct search *search, const struct operation *operation)
{
    target_set all = 0;
    for (uint32_t index = 0; index < operation->arguments.count; index++)
        all |=
            search->targets->of_variable[unit_list_item(search->code, operation->arguments, index)];
    return all;
}

static target_set follow_call(struct search *search, const struct operation *call)
{
    const struct unit *code = search->code;
    target_set *of = search->targets->of_variable;
    function_id callee = unit_callee(code, call);
    struct span parameters = unit_function(code, callee)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        grow(search, &of[unit_list_item(code, parameters, index)],
             of[unit_list_item(code, call->arguments, index)]);
    return search->targets->of_result[callee];
}

static void follow_copy(struct search *search, target_set to, target_set from)
{
    struct targets *targets = search->targets;
    put(search, to, targets_contents(targets, from));
    if (!(from & targets->unwritten))
        return;
    targets->leaks_unwritten |= to & TARGET_FOREIGN;
    grow(search, &targets->unwritten, to & ~(target_set)(TARGET_READ_ONLY | TARGET_FOREIGN));
}

/* An address that becomes a number may come back from anywhere. */
static target_set follow_conversion(struct search *search, const struct operation *operation)
{
    target_set source = search->targets->of_variable[operation->operands[0]];
    bool from_pointer = unit_type_of(search->code, operation->operands[0])->kind == TYPE_POINTER;
    bool to_pointer = unit_type_of(search->code, operation->result)->kind == TYPE_POINTER;
    if (from_pointer && !to_pointer)
        grow(search, &search->targets->shared, source);
    return to_pointer && !from_pointer ? source | TARGET_FOREIGN : source;
}

/* Numbers carry targets too, since an address may be copied a byte or a word at a time. */
static target_set follow(struct search *search, function_id function,
                         const struct operation *operation)
{
    struct targets *targets = search->targets;
    target_set first = targets->of_variable[operation->operands[0]];
    target_set second = targets->of_variable[operation->operands[1]];
    switch (operation->opcode) {
    case OP_ADD ... OP_SHIFT_RIGHT:
    case OP_REINTERPRET:
        return first | second;
    case OP_CONVERT:
        return follow_conversion(search, operation);
    case OP_SELECT:
        return second | targets->of_variable[operation->operands[2]];
    case OP_POINTER_ADD:
        return first;
    case OP_LOAD:
        return targets_contents(targets, first);
    case OP_STORE:
    case OP_FILL:
        put(search, first, second);
        return 0;
    case OP_COPY:
        follow_copy(search, first, second);
        return 0;
    case OP_SCRAMBLE:
        put(search, first, TARGET_FOREIGN);
        return 0;
    case OP_ALLOCATE:
        return targets->of_object[operation->detail];
    case OP_HAVOC:
        return operation->detail == ORIGIN_UNINITIALISED ? 0 : TARGET_FOREIGN;
    case OP_CALL:
        return follow_call(search, operation);
    case OP_RETURN:
        grow(search, &targets->of_result[function], first);
        return 0;
    case OP_OUTSIDE:
    case OP_UNMODELLED:
        grow(search, &targets->shared, arguments_of(search, operation));
        return TARGET_FOREIGN | (operation->result ? arguments_of(search, operation) : 0);
    default:
        return 0;
    }
}

static void follow_body(struct search *search, function_id function, const GArray *locations)
{
    FOR_EACH(const location_id, location, locations) {
        const struct operation *operation = unit_operation(search->code, *location);
        target_set result = follow(search, function, operation);
        if (operation->result)
            grow(search, &search->targets->of_variable[operation->result], result);
        search->targets->is_assigned[operation->result] = true;
    }
}

/* Outside code can call back, and so reach whatever the unit keeps in static storage. */
static void share_what_is_kept(struct search *search, const struct program *program)
{
    struct targets *targets = search->targets;
    FOR_EACH_ID(id, program->unit->variables)
        if (unit_variable(program->unit, id)->storage == STORAGE_GLOBAL)
            grow(search, &targets->shared, targets->of_variable[id]);
    FOR_EACH(struct entry_point, entry, program->entries)
        grow(search, &targets->shared, targets->of_result[entry->function]);
    target_set statics = ((target_set)1 << FIRST_HEAP_GROUP) - 1;
    grow(search, &targets->shared, targets_contents(targets, targets->shared | statics));
}

void targets_find(struct targets *targets, const struct program *program, const struct unit *code)
{
    const struct unit *unit = program->unit;
    *targets = (struct targets){.of_variable = g_new0(target_set, unit->variables->len),
                                .of_object = g_new0(target_set, unit->objects->len),
                                .of_result = g_new0(target_set, unit->functions->len),
                                .contents = {TARGET_FOREIGN},
                                .shared = TARGET_FOREIGN | TARGET_READ_ONLY,
                                .is_assigned = g_new0(bool, unit->variables->len)};
    struct search search = {targets, code, true};
    group_objects(targets, program);
    seed(&search, program);
    g_autoptr(GPtrArray) bodies = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (function_id function = 0; function < code->functions->len; function++)
        g_ptr_array_add(bodies, flow_locations(code, function));
    /* Targets flow both up and down a chain of calls, so the sweeps take turns in direction. */
    for (bool is_forward = true; search.has_grown; is_forward = !is_forward) {
        search.has_grown = false;
        FOR_EACH_ID(turn, code->functions) {
            function_id function = is_forward ? turn : code->functions->len - turn;
            follow_body(&search, function, bodies->pdata[function]);
        }
        share_what_is_kept(&search, program);
    }
}

void targets_clear(struct targets *targets)
{
    g_free(targets->of_variable);
    g_free(targets->of_object);
    g_free(targets->of_result);
    g_free(targets->is_assigned);
}
