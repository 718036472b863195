/* Which object a pointer has, and whether that is alive and how large. */
#include "analysis/translation/builder.h"

static uint64_t first_number(region_id region)
{
    return (uint64_t)region << SERIAL_BITS;
}

/* Outside memory has any number but 0, so the tests for other regions override its own. */
term_id object_is_in(struct builder *builder, term_id object, region_id region)
{
    struct terms *terms = builder->terms;
    if (region == OUTSIDE_REGION)
        return term_not(terms, term_equal_constant(terms, object, 0));
    if (!builder_region(builder, region)->is_multiple)
        return term_equal_constant(terms, object, region);
    term_id first = builder_number(builder, first_number(region));
    term_id end = builder_number(builder, first_number(region + 1));
    return term_and(terms, term_less_equal(terms, first, object, false),
                    term_less(terms, object, end, false));
}

static term_id property_of(struct builder *builder, term_id variable, term_id object)
{
    term_id value = builder_get(builder, variable);
    return term_is_array(builder->terms, value) ? term_select(builder->terms, value, object)
                                                : value;
}

static void set_property(struct builder *builder, term_id variable, term_id object, term_id value)
{
    if (term_is_array(builder->terms, variable))
        value = term_store(builder->terms, builder_get(builder, variable), object, value);
    if (!term_is_constant(builder->terms, variable))
        builder_set(builder, variable, value);
}

term_id object_is_live(struct builder *builder, term_id object, region_id region)
{
    return property_of(builder, builder->regions[region].live, object);
}

term_id object_size(struct builder *builder, term_id object, region_id region)
{
    return property_of(builder, builder->regions[region].size, object);
}

/* An access that goes to none of the targets is undefined, so the first needs no test of its own.
 */
term_id object_guard(struct builder *builder, term_id object, const struct abstract_value *targets,
                     uint32_t index)
{
    if (index)
        return object_is_in(builder, object, value_target(targets, index).region);
    term_id guard = TERM_TRUE;
    for (uint32_t other = 1; other < value_target_count(targets); other++)
        guard = term_and(builder->terms, guard,
                         term_not(builder->terms, object_guard(builder, object, targets, other)));
    return guard;
}

static term_id is_valid_in(struct builder *builder, struct datum pointer, region_id region,
                           term_id count)
{
    struct terms *terms = builder->terms;
    term_id size = object_size(builder, pointer.object, region);
    term_id fits =
        term_and(terms, term_less_equal(terms, count, size, false),
                 term_less_equal(terms, pointer.bits, term_subtract(terms, size, count), false));
    return term_and(terms, object_is_live(builder, pointer.object, region), fits);
}

term_id objects_valid(struct builder *builder, struct datum pointer,
                      const struct abstract_value *targets, term_id size)
{
    term_id valid = TERM_FALSE;
    for (uint32_t index = 0; index < value_target_count(targets); index++) {
        region_id region = value_target(targets, index).region;
        valid = term_if(builder->terms, object_is_in(builder, pointer.object, region),
                        is_valid_in(builder, pointer, region, size), valid);
    }
    return valid;
}

static term_id answer_in(struct builder *builder, struct datum pointer, region_id region)
{
    struct terms *terms = builder->terms;
    enum opcode opcode = builder->operation->opcode;
    if (opcode == OP_REMAINING)
        return term_if(
            terms, is_valid_in(builder, pointer, region, builder_word(builder, 0)),
            term_subtract(terms, object_size(builder, pointer.object, region), pointer.bits),
            builder_word(builder, 0));
    enum object_kind wanted = opcode == OP_FREEABLE ? OBJECT_HEAP : OBJECT_FUNCTION;
    term_id answer = builder_object(builder, region)->kind == wanted ? TERM_TRUE : TERM_FALSE;
    if (region == OUTSIDE_REGION)
        answer = term_variable(terms, 1, false);
    if (opcode == OP_FREEABLE)
        answer = term_and(terms, answer, object_is_live(builder, pointer.object, region));
    return term_and(terms, answer, term_equal_constant(terms, pointer.bits, 0));
}

/* For OP_VALID, OP_FREEABLE, OP_REMAINING and OP_IS_FUNCTION. */
term_id objects_answer(struct builder *builder)
{
    struct terms *terms = builder->terms;
    enum opcode opcode = builder->operation->opcode;
    struct datum pointer = builder_operand(builder, 0);
    const struct abstract_value *targets = builder_targets(builder, 0);
    if (opcode == OP_VALID)
        return objects_valid(builder, pointer, targets, builder_operand(builder, 1).bits);
    term_id answer = opcode == OP_REMAINING ? builder_word(builder, 0) : TERM_FALSE;
    if (opcode == OP_FREEABLE)
        answer = term_and(terms, term_equal_constant(terms, pointer.object, 0),
                          term_equal_constant(terms, pointer.bits, 0));
    for (uint32_t index = 0; index < value_target_count(targets); index++) {
        region_id region = value_target(targets, index).region;
        answer = term_if(terms, object_is_in(builder, pointer.object, region),
                         answer_in(builder, pointer, region), answer);
    }
    return answer;
}

static void release_in(struct builder *builder, term_id object, region_id region)
{
    struct terms *terms = builder->terms;
    const struct region_state *state = &builder->regions[region];
    term_id was_live = object_is_live(builder, object, region);
    term_id is_there = object_is_in(builder, object, region);
    bool is_multiple = builder_region(builder, region)->is_multiple;
    term_id survives = term_not(terms, is_there);
    set_property(builder, state->live, object,
                 is_multiple ? TERM_FALSE : term_and(terms, was_live, survives));
    term_id owed = builder_get(builder, state->owed);
    if (owed)
        builder_set(builder, state->owed,
                    is_multiple ? term_if(terms, term_and(terms, is_there, was_live),
                                          term_add_constant(terms, owed, -1), owed)
                                : term_and(terms, owed, survives));
    if (builder_region(builder, region)->is_escaped && region != OUTSIDE_REGION)
        set_property(builder, builder->regions[OUTSIDE_REGION].live, object, TERM_FALSE);
}

static bool may_point_to(const struct builder *builder, const struct abstract_value *value,
                         region_id region)
{
    return value_has_target(value, region) ||
           (builder_region(builder, region)->is_escaped && value_has_target(value, OUTSIDE_REGION));
}

void objects_release(struct builder *builder)
{
    term_id object = builder_operand(builder, 0).object;
    const struct abstract_value *targets = builder_targets(builder, 0);
    for (uint32_t index = 0; index < value_target_count(targets); index++)
        release_in(builder, object, value_target(targets, index).region);
    if (!value_has_target(targets, OUTSIDE_REGION))
        return;
    FOR_EACH_ID(region, builder->pointers->regions.items)
        if (builder_region(builder, region)->is_escaped && !value_has_target(targets, region) &&
            builder_object(builder, region)->kind == OBJECT_HEAP)
            release_in(builder, object, region);
}

static void find_holding_variables(struct builder *builder, uint32_t context,
                                   const GArray *variables, region_id region)
{
    FOR_EACH(variable_id, variable, variables)
        if (unit_type_of(builder->unit, *variable)->kind == TYPE_POINTER &&
            may_point_to(builder, pointers_value(builder->pointers, context, *variable), region))
            term_array_add(builder->regions[region].holders,
                           builder_slot(builder, context, *variable).object);
}

static void find_holders(struct builder *builder, region_id region)
{
    const struct expansion *expansion = builder->expansion;
    builder->regions[region].holders = term_array_new();
    find_holding_variables(builder, 0, expansion->globals, region);
    FOR_EACH_ID(context, expansion->contexts)
        find_holding_variables(
            builder, context,
            expansion_locals(expansion, expansion_context(expansion, context)->function), region);
    FOR_EACH_ID(other, builder->pointers->regions.items) {
        bool may_hold = builder_region(builder, other)->is_escaped &&
                        builder_region(builder, region)->is_escaped;
        FOR_EACH(struct deposit, deposit, builder_region(builder, other)->deposits)
            may_hold |= may_point_to(builder, &deposit->value, region);
        for (uint32_t cell = 0; may_hold && cell < builder->layouts[other].cells->len; cell++)
            if (model_variable(builder->model, builder->regions[other].cells[cell].object))
                term_array_add(builder->regions[region].holders,
                               builder->regions[other].cells[cell].object);
    }
}

/* A local in a loop keeps its number and its variables. Pointers to its earlier instances are given
   another number instead, which costs nothing unless one is used later. */
static void replace_instance(struct builder *builder, region_id region)
{
    struct terms *terms = builder->terms;
    if (!builder->regions[region].holders)
        find_holders(builder, region);
    FOR_EACH(term_id, holder, builder->regions[region].holders) {
        uint32_t index_width = term_get(terms, *holder).index_width;
        term_id object =
            property_of(builder, *holder, index_width ? term_bound(terms, index_width) : NO_TERM);
        object = term_if(terms, object_is_in(builder, object, region),
                         builder_number(builder, REPLACED_OBJECTS + (uint64_t)region), object);
        builder_set(builder, *holder,
                    index_width ? term_lambda(terms, index_width, object) : object);
    }
}

static term_id next_instance(struct builder *builder, region_id region)
{
    struct terms *terms = builder->terms;
    const struct region_state *state = &builder->regions[region];
    term_id serial = builder_get(builder, state->serial);
    builder_assume(builder,
                   term_not(terms, term_equal_constant(terms, serial, wide_mask(SERIAL_BITS))));
    builder_set(builder, state->serial, term_add_constant(terms, serial, 1));
    term_id object = term_add_constant(terms, term_resize(terms, serial, OBJECT_BITS, false),
                                       first_number(region));
    if (state->current)
        release_in(builder, builder_get(builder, state->current), region);
    builder_set(builder, state->current, object);
    return object;
}

static void make_arbitrary(struct builder *builder, term_id array, term_id object)
{
    set_property(builder, array, object,
                 term_variable(builder->terms, term_width(builder->terms, array), false));
}

void objects_allocate(struct builder *builder)
{
    struct terms *terms = builder->terms;
    region_id region = builder->pointers->region_of_site[builder->point];
    const struct region_state *state = &builder->regions[region];
    term_id object =
        state->serial ? next_instance(builder, region) : builder_number(builder, region);
    bool repeats = expansion_point(builder->expansion, builder->point)->in_cycle;
    if (repeats && !state->serial)
        replace_instance(builder, region);
    if (repeats || state->serial)
        make_arbitrary(builder, builder->bases, object);
    set_property(builder, state->live, object, TERM_TRUE);
    set_property(builder, state->size, object, builder_operand(builder, 0).bits);
    if (state->owed)
        builder_set(builder, state->owed,
                    state->serial ? term_add_constant(terms, builder_get(builder, state->owed), 1)
                                  : TERM_TRUE);
    if (builder_region(builder, region)->is_escaped) {
        make_arbitrary(builder, builder->regions[OUTSIDE_REGION].live, object);
        make_arbitrary(builder, builder->regions[OUTSIDE_REGION].size, object);
        outside_forget(builder, object);
    }
    builder_event(builder, (struct input_event){.kind = INPUT_ALLOCATION});
    cells_renew(builder, region, object);
    builder_result(builder, (struct datum){builder_word(builder, 0), object, NO_TERM});
}

void objects_enter(struct builder *builder, uint32_t context)
{
    if (builder->context_regions[context])
        FOR_EACH(region_id, region, builder->context_regions[context])
            builder_set(builder, builder->regions[*region].current, builder_number(builder, 0));
}

/* Under a shared context, some of the blocks from alloca may belong to callers. */
static void release_all(struct builder *builder, region_id region)
{
    struct terms *terms = builder->terms;
    term_id live = builder->regions[region].live;
    if (expansion_context(builder->expansion, builder->context)->shared)
        builder_scramble(builder, live, TERM_TRUE);
    else
        builder_set(builder, live, term_lambda(terms, OBJECT_BITS, TERM_FALSE));
    if (builder_region(builder, region)->is_escaped)
        builder_scramble(builder, builder->regions[OUTSIDE_REGION].live, TERM_TRUE);
}

void objects_leave(struct builder *builder)
{
    if (!builder->context_regions[builder->context])
        return;
    FOR_EACH(region_id, region, builder->context_regions[builder->context]) {
        const struct region_state *state = &builder->regions[*region];
        if (state->current)
            release_in(builder, builder_get(builder, state->current), *region);
        else if (state->serial)
            release_all(builder, *region);
        else
            release_in(builder, builder_number(builder, *region), *region);
    }
}
