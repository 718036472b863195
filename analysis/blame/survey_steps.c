/* What the survey makes of variables, and of each operation but a branch. */
#include "analysis/blame/survey.h"

static const struct estimate nothing, no_bytes = {.is_exact = true};
static const struct estimate unwritten = {.low.basis = BASIS_OWN, .bits = 1};

static struct sum address_of_global(variable_id variable)
{
    return (struct sum){atom_mix(variable, G_MAXUINT64), 0};
}

static const struct estimate *load(struct visit *visit, struct sum address, const struct type *type,
                                   uint16_t sources)
{
    const struct estimate *value = knowledge_load(visit->now, address);
    if (value && value->bits == type->bits && value->is_pointer == (type->kind == TYPE_POINTER) &&
        (value->is_pointer || value->is_signed == type->is_signed))
        return value;
    value = estimate_unknown(&visit->surveyor->pool, type, sources);
    knowledge_store(visit->now, address, value);
    return value;
}

const struct estimate *survey_read(struct visit *visit, variable_id variable)
{
    struct surveyor *surveyor = visit->surveyor;
    const struct unit *unit = surveyor->unit;
    uint32_t storage = unit_variable(unit, variable)->storage, slot = surveyor->slot_of[variable];
    if (!variable)
        return &nothing;
    const struct estimate **home =
        slot ? &visit->now->slots[slot - 1] : &surveyor->value_of[variable];
    const struct estimate *value = *home;
    if (storage == STORAGE_GLOBAL)
        value =
            load(visit, address_of_global(variable), unit_type_of(unit, variable), SOURCE_OUTSIDE);
    else if (!value && storage == STORAGE_CONSTANT)
        value = *home = estimate_constant(&surveyor->constants, unit, variable);
    else if (!value)
        value = *home =
            estimate_unknown(&surveyor->pool, unit_type_of(unit, variable), SOURCE_OUTSIDE);
    return value->sum.atom ? knowledge_resolve(visit->now, &surveyor->pool, value) : value;
}

struct estimate *survey_sign(struct visit *visit, const struct estimate *value)
{
    struct estimate *copy = pool_copy(&visit->surveyor->pool, value);
    struct sample *samples[] = {&copy->low, &copy->high, &copy->fault};
    for (size_t index = 0; index < G_N_ELEMENTS(samples); index++)
        if (samples[index]->basis == BASIS_OWN && !samples[index]->origin)
            samples[index]->origin = visit->location;
    return copy;
}

void survey_write(struct visit *visit, variable_id variable, const struct estimate *value)
{
    struct surveyor *surveyor = visit->surveyor;
    const struct variable *record = unit_variable(surveyor->unit, variable);
    uint32_t slot = surveyor->slot_of[variable];
    if (slot || record->name) {
        struct estimate *copy = survey_sign(visit, value);
        copy->sources |= record->name && copy->sources & SOURCE_FORMULA ? SOURCE_RESULT : 0;
        value = copy;
    }
    if (record->storage == STORAGE_GLOBAL) {
        survey_give_away(visit, value);
        knowledge_store(visit->now, address_of_global(variable), value);
    } else if (slot) {
        visit->now->slots[slot - 1] = value;
    } else if (variable) {
        surveyor->value_of[variable] = value;
    }
}

void survey_release(struct visit *visit, const struct estimate *pointer)
{
    struct estimate *freed = pool_copy(&visit->surveyor->pool, pointer);
    freed->fault =
        (struct sample){.value = FAULT_FREED, .origin = visit->location, .basis = BASIS_OWN};
    freed->is_sure_fault = true;
    if (!estimate_is_null(pointer))
        knowledge_refine(visit->now, pointer, freed);
}

static const struct estimate *allocate(struct visit *visit, const struct operation *operation)
{
    const struct unit *unit = visit->surveyor->unit;
    const struct estimate *size = survey_read(visit, operation->operands[0]);
    struct estimate *pointer =
        estimate_unknown(&visit->surveyor->pool, unit_type_of(unit, operation->result), 0);
    bool is_heap = unit_object(unit, operation->detail)->kind == OBJECT_HEAP;
    pointer->is_not_null = !is_heap;
    if (!(unit_object(unit, operation->detail)->flags & OBJECT_ZEROED))
        pointer->object = pointer->sum.atom;
    if (is_heap)
        visit->surveyor->allocated = operation->detail;
    if (is_heap || !size->is_exact)
        pointer->end = (struct sum){pointer->sum.atom + size->sum.atom, size->sum.offset};
    if (size->is_exact && size->low.value) {
        pointer->extent = (uint64_t)size->low.value;
        pointer->low = pointer->high = (struct sample){.basis = BASIS_OWN};
        pointer->is_exact = true;
    }
    return pointer;
}

static const struct estimate *choose(struct visit *visit, const struct operation *operation)
{
    const struct type *type = unit_type_of(visit->surveyor->unit, operation->result);
    enum origin origin = operation->opcode == OP_HAVOC ? operation->detail : ORIGIN_UNMODELLED;
    struct estimate *value = estimate_unknown(
        &visit->surveyor->pool, type, origin == ORIGIN_INPUT ? SOURCE_INPUT : SOURCE_OUTSIDE);
    if (origin == ORIGIN_FAILURE || origin_marks_operands(origin)) {
        value->low = value->high = (struct sample){.basis = BASIS_OWN};
        value->is_exact = true;
    } else if (origin == ORIGIN_INPUT && type->kind == TYPE_INTEGER && type->bits <= 64) {
        uint64_t least = type->is_signed ? (uint64_t)1 << (type->bits - 1) : 0;
        value->low = (struct sample){.value = wrap_like(value, least), .basis = BASIS_INPUT};
        value->high = (struct sample){.value = wrap_like(value, least - 1), .basis = BASIS_INPUT};
    }
    return value;
}

static void give_arguments_away(struct visit *visit, const struct operation *operation)
{
    for (uint32_t index = 0; index < operation->arguments.count; index++)
        survey_give_away(visit, survey_read(visit, unit_list_item(visit->surveyor->unit,
                                                                  operation->arguments, index)));
}

static const struct estimate *result_of(struct visit *visit, const struct operation *operation)
{
    struct surveyor *surveyor = visit->surveyor;
    const struct type *type = unit_type_of(surveyor->unit, operation->result);
    const struct estimate *first = survey_read(visit, operation->operands[0]);
    switch (operation->opcode) {
    case OP_ADD ... OP_SAME_OBJECT:
        return estimate_apply(&surveyor->pool, surveyor->unit, visit->location, first,
                              operation->operands[1] ? survey_read(visit, operation->operands[1])
                                                     : first);
    case OP_LOAD:
        return load(visit, first->sum, type, first->buffer ? SOURCE_BUFFER : SOURCE_OUTSIDE);
    case OP_INITIALISED:
        return survey_is_unwritten(visit, first) ? &unwritten : &nothing;
    case OP_ALLOCATE:
        return allocate(visit, operation);
    case OP_VALID:
        return estimate_validity(&surveyor->pool, first,
                                 survey_read(visit, operation->operands[1]));
    case OP_IS_FUNCTION:
        return first->fault.basis ? estimate_validity(&surveyor->pool, first, &no_bytes) : &nothing;
    case OP_FREEABLE:
        return estimate_validity(&surveyor->pool, first, NULL);
    default:
        return choose(visit, operation);
    }
}

bool survey_step(struct visit *visit, const struct operation *operation)
{
    struct surveyor *surveyor = visit->surveyor;
    const variable_id *operands = operation->operands;
    switch (operation->opcode) {
    case OP_STORE:
        survey_note_write(visit, survey_read(visit, operands[0]),
                          unit_type_of(surveyor->unit, operands[1])->size);
        survey_give_away(visit, survey_read(visit, operands[1]));
        knowledge_store(visit->now, survey_read(visit, operands[0])->sum,
                        survey_sign(visit, survey_read(visit, operands[1])));
        return true;
    case OP_COPY ... OP_SCRAMBLE:
        survey_note_write(visit, survey_read(visit, operands[0]), 0);
        knowledge_forget_object(visit->now, survey_read(visit, operands[0])->sum.atom);
        return true;
    case OP_RELEASE:
        survey_release(visit, survey_read(visit, operands[0]));
        return true;
    case OP_ASSUME:
        return operation->detail == ASSUME_DEFINED ||
               knowledge_assume(visit->now, &surveyor->pool, surveyor->unit,
                                survey_read(visit, operands[0]), true);
    case OP_CHECK:
        return survey_check(visit, operation);
    case OP_CALL:
        return survey_call(visit, operation);
    case OP_RETURN:
        survey_return(visit, operation);
        return false;
    case OP_OUTSIDE:
        give_arguments_away(visit, operation);
        visit->now->cell_count = 0;
        if (is_outside_call(surveyor->unit, visit->function, operation))
            knowledge_note_detour(visit->now, visit->block);
        return true;
    default:
        if (operation->result)
            survey_write(visit, operation->result, result_of(visit, operation));
        return true;
    }
}
