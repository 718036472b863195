/* Another unit can take the address of a global variable that it can name, and hand that address
   to this one. Where such a pointer could arrive and be used, those variables move into memory. */
#include "analysis/prepare/moves.h"
#include "analysis/prepare/preparation.h"

static bool is_visible_global(const struct variable *variable)
{
    return variable->storage == STORAGE_GLOBAL && variable->linkage;
}

static bool brings_outside_pointer(const struct unit *unit, const struct operation *operation)
{
    return operation->opcode == OP_OUTSIDE ||
           (operation->opcode == OP_HAVOC && operation->detail == ORIGIN_OUTSIDE &&
            is_pointer(unit, operation->result));
}

static bool follows_pointer(const struct unit *unit, const struct operation *operation)
{
    const struct check *check =
        unit_check(unit, operation->opcode == OP_CHECK ? operation->detail : 0);
    return check->kind == CHECK_DEREFERENCE && !(check->flags & CHECK_IMPLIED_BY_BOUNDS);
}

static bool may_use_outside_pointer(const struct preparation *preparation)
{
    const struct unit *unit = preparation->unit;
    bool arrives = false, is_followed = false;
    FOR_EACH(const struct entry_point, entry, preparation->program->entries)
        arrives |= entry->function != preparation->main;
    FOR_EACH_ID(variable, unit->variables)
        arrives |= unit_variable(unit, variable)->linkage & LINKAGE_UNDEFINED &&
                   is_pointer(unit, variable);
    FOR_EACH(const struct object, object, unit->objects)
        arrives |= object->kind == OBJECT_STATIC && object->linkage & LINKAGE_UNDEFINED;
    FOR_EACH(const struct operation, operation, unit->operations) {
        arrives |= brings_outside_pointer(unit, operation);
        is_followed |= follows_pointer(unit, operation);
    }
    return arrives && is_followed;
}

void allow_for_aliases(struct preparation *preparation)
{
    struct unit *unit = preparation->unit;
    if (preparation->options->svcomp || !may_use_outside_pointer(preparation))
        return;
    variable_id count = unit->variables->len;
    g_autofree variable_id *addresses = g_new0(variable_id, count);
    for (variable_id variable = 1; variable < count; variable++) {
        if (!is_visible_global(unit_variable(unit, variable)))
            continue;
        object_id object = add_object_for(unit, *unit_variable(unit, variable));
        addresses[variable] = emitter_address(&preparation->base, object);
        unit_variable(unit, variable)->linkage = 0;
    }
    move_into_memory(&preparation->base, addresses, count);
}
