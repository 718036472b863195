/* Substitution of assignments, and reads resolved over writes. A read that cannot be resolved
   readably stays at its epoch, of which the solver knows everything. */
#include "analysis/sequent/sum.h"

enum {
    MOST_ALIASES = 4, /* writes that one read may have to choose between */
    LARGEST_CHOICE = 60
};

struct resolver {
    struct symbolic *symbolic;
    uint32_t since;
    form_oracle oracle; /* or NULL */
    void *data;
};

static bool holds(const struct resolver *resolver, form claim)
{
    if (claim->kind == FORMULA_CONSTANT)
        return claim->value;
    return resolver->oracle && form_is_closed(claim) && resolver->oracle(resolver->data, claim);
}

static form unfolded(const struct resolver *resolver, form any)
{
    return form_unfold(resolver->symbolic, any, resolver->since);
}

/* That the `size` bytes at `pointer` lie within, or else wholly outside, the `length` at `start`.
 */
static bool lies(const struct resolver *resolver, bool within, form pointer, form size, form start,
                 form length)
{
    struct symbolic *symbolic = resolver->symbolic;
    pointer = form_unfold(symbolic, pointer, 0);
    start = form_unfold(symbolic, start, 0);
    form same = form_of(symbolic, FORMULA_SAME_OBJECT, pointer, start);
    form from = form_of(symbolic, FORMULA_DISTANCE, pointer, start),
         zero = form_number(symbolic, 0);
    form to = form_of(symbolic, FORMULA_ADD, from, form_unfold(symbolic, size, 0));
    length = form_unfold(symbolic, length, 0);
    form place =
        within ? form_of(symbolic, FORMULA_AND, form_of(symbolic, FORMULA_LESS_EQUAL, zero, from),
                         form_of(symbolic, FORMULA_LESS_EQUAL, to, length))
               : form_of(symbolic, FORMULA_OR, form_of(symbolic, FORMULA_LESS_EQUAL, to, zero),
                         form_of(symbolic, FORMULA_LESS_EQUAL, length, from));
    return holds(resolver, within ? form_of(symbolic, FORMULA_AND, same, place)
                                  : form_implies(symbolic, same, place));
}

static bool is_fenced_off(const struct resolver *resolver, const struct fence *fence, form pointer,
                          form size)
{
    struct symbolic *symbolic = resolver->symbolic;
    form was_live = form_validity(symbolic, FORMULA_READABLE, pointer, size, fence->before);
    FOR_EACH(const struct region, region, fence->regions)
        if (!lies(resolver, false, pointer, size, region->pointer, region->length))
            return false;
    return holds(
        resolver,
        form_unfold(symbolic, form_of(symbolic, FORMULA_AND, fence->condition, was_live), 0));
}

/* An earlier epoch at which those bytes were the same; or none. */
static state_label same_before(const struct resolver *resolver, const struct epoch *epoch,
                               form pointer, form size)
{
    struct symbolic *symbolic = resolver->symbolic;
    if (epoch->kind == EPOCH_WRITE)
        return lies(resolver, false, pointer, size, epoch->pointer, epoch->length) ? epoch->previous
                                                                                   : 0;
    if (epoch->kind == EPOCH_ALLOCATE)
        return form_are_apart(symbolic, form_unfold(symbolic, pointer, 0), epoch->pointer)
                   ? epoch->previous
                   : 0;
    if (epoch->kind == EPOCH_RELEASE || (epoch->kind == EPOCH_CHANGE && !epoch->change.writes))
        return epoch->previous;
    for (guint index = 0; epoch->fences && index < epoch->fences->len; index++) {
        const struct fence *fence = &g_array_index(epoch->fences, struct fence, index);
        if (is_fenced_off(resolver, fence, pointer, size))
            return fence->before;
    }
    return 0;
}

static form read_value(const struct resolver *resolver, form pointer, type_id type,
                       state_label label, int aliases);

static form read_store(const struct resolver *resolver, const struct epoch *epoch, form pointer,
                       type_id type, int aliases)
{
    struct symbolic *symbolic = resolver->symbolic;
    const struct type *read = unit_type(symbolic->unit, type),
                      *written = unit_type(symbolic->unit, epoch->type);
    if (read->kind != written->kind || read->bits != written->bits)
        return NULL;
    form same = form_of(symbolic, FORMULA_EQUAL, pointer, unfolded(resolver, epoch->pointer));
    form value = unfolded(resolver, epoch->value);
    if (read->is_signed != written->is_signed)
        value = form_wrap(symbolic, value, type);
    if (holds(resolver, same))
        return value;
    if (same->kind == FORMULA_CONSTANT || aliases == MOST_ALIASES || value->size > LARGEST_CHOICE ||
        read->kind == TYPE_FLOAT)
        return NULL;
    return form_if(symbolic, same, value,
                   read_value(resolver, pointer, type, epoch->previous, aliases + 1));
}

static form read_write(const struct resolver *resolver, const struct epoch *epoch, form pointer,
                       type_id type, int aliases)
{
    struct symbolic *symbolic = resolver->symbolic;
    const struct type *shape = unit_type(symbolic->unit, type);
    if (epoch->opcode == OP_STORE)
        return read_store(resolver, epoch, pointer, type, aliases);
    if (epoch->opcode == OP_SCRAMBLE ||
        !lies(resolver, true, pointer, form_number(symbolic, shape->size), epoch->pointer,
              epoch->length))
        return NULL;
    form value = unfolded(resolver, epoch->value);
    form distance =
        form_of(symbolic, FORMULA_DISTANCE, pointer, unfolded(resolver, epoch->pointer));
    if (epoch->opcode == OP_COPY)
        return read_value(resolver, form_of(symbolic, FORMULA_OFFSET, value, distance), type,
                          epoch->previous, aliases);
    if (!form_is(value, 0) || shape->kind == TYPE_FLOAT)
        return NULL;
    return shape->kind == TYPE_POINTER ? form_null(symbolic) : value;
}

/* What both sides of a join give, or NULL. */
static form agreed(const struct resolver *resolver, const struct epoch *join, struct formula model)
{
    model.label = join->previous;
    form first = form_unfold(resolver->symbolic, form_intern(resolver->symbolic, model), 0);
    model.label = join->other;
    form second = form_unfold(resolver->symbolic, form_intern(resolver->symbolic, model), 0);
    return first == second ? first : NULL;
}

static form read_value(const struct resolver *resolver, form pointer, type_id type,
                       state_label label, int aliases)
{
    struct symbolic *symbolic = resolver->symbolic;
    form size = form_number(symbolic, unit_type(symbolic->unit, type)->size), value = NULL;
    while (label != ENTRY_EPOCH && symbolic_epoch(symbolic, label)->moment >= resolver->since) {
        const struct epoch *epoch = symbolic_epoch(symbolic, label);
        state_label earlier = same_before(resolver, epoch, pointer, size);
        budget_spend(&symbolic->budget, 1);
        if (!earlier && epoch->kind == EPOCH_WRITE)
            value = read_write(resolver, epoch, pointer, type, aliases);
        else if (epoch->kind == EPOCH_JOIN)
            value = agreed(resolver, epoch, *form_load(symbolic, pointer, type, label));
        if (!earlier)
            break;
        label = earlier;
    }
    return value ?: form_load(symbolic, pointer, type, label);
}

static form within_object(struct symbolic *symbolic, const struct formula *access, form size)
{
    form start = form_offset(symbolic, access->operands[0]), length = access->operands[1];
    form zero = form_number(symbolic, 0), end = form_of(symbolic, FORMULA_ADD, start, length);
    return form_of(symbolic, FORMULA_OR, form_of(symbolic, FORMULA_LESS_EQUAL, length, zero),
                   form_of(symbolic, FORMULA_AND,
                           form_of(symbolic, FORMULA_LESS_EQUAL, zero, start),
                           form_of(symbolic, FORMULA_LESS_EQUAL, end, size)));
}

static bool keeps_life(const struct symbolic *symbolic, const struct epoch *epoch, form base)
{
    const struct version *version = form_version(symbolic, base);
    bool is_object = version && version->kind == VERSION_OBJECT;
    if (epoch->kind != EPOCH_CHANGE)
        return epoch->kind == EPOCH_WRITE ||
               (epoch->kind != EPOCH_JOIN && form_are_apart(symbolic, base, epoch->pointer));
    if (is_object && unit_object(symbolic->unit, version->object)->kind != OBJECT_HEAP)
        return true;
    return !epoch->change.frees &&
           (!epoch->change.allocates || (version && version->moment < epoch->moment &&
                                         (is_object || version->kind == VERSION_ENTRY)));
}

static form read_static_validity(struct symbolic *symbolic, const struct formula *model)
{
    const struct version *version = form_version(symbolic, formula_base(model->operands[0]));
    const struct object *object = unit_object(symbolic->unit, version ? version->object : 0);
    if (!version || !version->object || object->kind != OBJECT_STATIC ||
        object->flags & OBJECT_UNSIZED || object->linkage & LINKAGE_WEAK ||
        (object->flags & OBJECT_READ_ONLY && model->kind == FORMULA_WRITABLE))
        return NULL;
    return within_object(symbolic, model, form_number(symbolic, object->size));
}

static form read_validity(const struct resolver *resolver, struct formula *model)
{
    struct symbolic *symbolic = resolver->symbolic;
    form base = formula_base(model->operands[0]);
    const struct epoch *epoch = symbolic_epoch(symbolic, model->label);
    for (; model->label != ENTRY_EPOCH && epoch->moment >= resolver->since;
         epoch = symbolic_epoch(symbolic, model->label = epoch->previous)) {
        if (epoch->kind == EPOCH_ALLOCATE && epoch->pointer == base)
            return within_object(symbolic, model, unfolded(resolver, epoch->length));
        if (epoch->kind == EPOCH_JOIN)
            return agreed(resolver, epoch, *model);
        if (!keeps_life(symbolic, epoch, base))
            return NULL;
    }
    return resolver->since ? NULL : read_static_validity(symbolic, model);
}

static form resolve(const struct resolver *resolver, struct formula *model)
{
    struct symbolic *symbolic = resolver->symbolic;
    form use = model->shorthand;
    const struct epoch *used = use && use->label ? symbolic_epoch(symbolic, use->label) : NULL;
    /* Only the expansion shows what a write does to a predicate. */
    if (used && used->kind == EPOCH_WRITE && used->opcode == OP_STORE &&
        used->moment >= resolver->since)
        model->shorthand = NULL;
    if (model->kind == FORMULA_LOAD)
        return read_value(resolver, model->operands[0], model->type, model->label, 0);
    if (model->kind == FORMULA_READABLE || model->kind == FORMULA_WRITABLE)
        return read_validity(resolver, model);
    return NULL;
}

static form unfold_part(void *data, form part, struct formula *model)
{
    const struct resolver *resolver = data;
    const struct version *version = form_version(resolver->symbolic, part);
    if (version && version->definition && version->moment >= resolver->since)
        return unfolded(resolver, version->definition);
    return resolve(resolver, model);
}

form form_unfold(struct symbolic *symbolic, form whole, uint32_t since)
{
    struct resolver resolver = {symbolic, .since = since};
    return since ? form_rewrite(symbolic, whole, unfold_part, &resolver)
                 : form_rewrite_with(symbolic, whole, unfold_part, &resolver, symbolic->unfolded);
}

static form settle_part(void *data, G_GNUC_UNUSED form part, struct formula *model)
{
    const struct resolver *resolver = data;
    struct symbolic *symbolic = resolver->symbolic;
    form first = model->operands[0];
    if (model->kind == FORMULA_WRAP && holds(resolver, form_fits(symbolic, first, model->type)))
        return first;
    if (model->kind == FORMULA_IF && holds(resolver, first))
        return model->operands[1];
    if (model->kind == FORMULA_IF && holds(resolver, form_not(symbolic, first)))
        return model->operands[2];
    return resolve(resolver, model);
}

form form_settle(struct symbolic *symbolic, form whole, form_oracle oracle, void *data)
{
    return form_rewrite(symbolic, whole, settle_part,
                        &(struct resolver){symbolic, 0, oracle, data});
}
