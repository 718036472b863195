#include "analysis/deduction/survey.h"

static bool has_misaligned_part(const struct unit *unit, type_id id, uint64_t offset)
{
    const struct type *type = unit_type(unit, id);
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER)
        return type->size && offset % type->size;
    if (type->kind == TYPE_ARRAY) {
        const struct type *element = unit_type(unit, type->target);
        return has_misaligned_part(unit, type->target, offset) ||
               (element->members.count &&
                has_misaligned_part(unit, type->target, offset + element->size));
    }
    for (uint32_t index = 0; index < type->members.count; index++) {
        const struct member *member = unit_member(unit, type->members.first + index);
        if (!member->bit_field_width &&
            has_misaligned_part(unit, member->type, offset + member->bit_offset / 8))
            return true;
    }
    return false;
}

struct survey survey_new(const struct contracts *contracts)
{
    const struct unit *unit = &contracts->outline;
    struct survey survey = {g_new0(bool, unit->variables->len),
                            .is_called = g_new0(bool, unit->functions->len)};
    bool changes_everything = false;
    FOR_EACH(const struct operation, operation, unit->operations) {
        survey.is_assigned[operation->result] = true;
        changes_everything |=
            operation->opcode == OP_UNMODELLED && operation->detail == UNMODELLED_STATE;
        if (operation->opcode == OP_CALL && unit_callee(unit, operation) < unit->functions->len)
            survey.is_called[unit_callee(unit, operation)] = true;
        survey.has_uninitialised_objects |= operation->opcode == OP_ALLOCATE;
    }
    /* Its members can overlap in part, which the cells of memory cannot express. */
    FOR_EACH_ID(type, unit->types)
        survey.has_skewed_union |=
            unit_type(unit, type)->kind == TYPE_UNION && has_misaligned_part(unit, type, 0);
    FOR_EACH_ID(function, unit->functions)
        FOR_EACH(variable_id, variable, contracts->changes[function].variables)
            survey.is_assigned[*variable] = true;
    FOR_EACH_ID(variable, unit->variables)
        survey.is_assigned[variable] |=
            changes_everything || unit_variable(unit, variable)->linkage;
    return survey;
}

void survey_clear(struct survey *survey)
{
    g_free(survey->is_assigned);
    g_free(survey->is_called);
}
