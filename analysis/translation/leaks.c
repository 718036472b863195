/* Conditions that are enough to rule out a leak. A lost block stays lost, so it is enough to ask
   where a run ends or goes round a cycle. The only block that a site owes must then be held by a
   variable, or by a cell that is itself within reach. Linked structures are beyond this. */
#include "analysis/translation/builder.h"

static term_id holds_block(struct builder *builder, term_id object, region_id region)
{
    return term_and(builder->terms, object_is_in(builder, object, region),
                    object_is_live(builder, object, region));
}

static term_id held_by_variables(struct builder *builder, uint32_t context, const GArray *variables,
                                 region_id region)
{
    term_id held = TERM_FALSE;
    FOR_EACH(variable_id, variable, variables) {
        if (!unit_variable(builder->unit, *variable)->name ||
            unit_type_of(builder->unit, *variable)->kind != TYPE_POINTER ||
            !value_has_target(pointers_value(builder->pointers, context, *variable), region))
            continue;
        term_id object = builder_get(builder, builder_slot(builder, context, *variable).object);
        held = term_or(builder->terms, held, holds_block(builder, object, region));
    }
    return held;
}

/* A block may only vouch for later ones, so that two lost blocks cannot vouch for each other. */
static bool may_vouch(const struct builder *builder, region_id holder, region_id region)
{
    const struct object *object = builder_object(builder, holder);
    bool may_hold = false;
    FOR_EACH(struct deposit, deposit, builder_region(builder, holder)->deposits)
        may_hold |= value_has_target(&deposit->value, region);
    return may_hold && !builder_region(builder, holder)->is_multiple &&
           !builder->layouts[holder].is_array &&
           (object->kind != OBJECT_HEAP || (holder < region && object->leak_check));
}

static term_id held_by_cells(struct builder *builder, region_id region)
{
    struct terms *terms = builder->terms;
    term_id held = TERM_FALSE;
    FOR_EACH_ID(holder, builder->pointers->regions.items) {
        if (!may_vouch(builder, holder, region))
            continue;
        for (uint32_t cell = 0; cell < builder->layouts[holder].cells->len; cell++) {
            term_id object = builder_get(builder, builder->regions[holder].cells[cell].object);
            if (object)
                held = term_or(terms, held,
                               term_and(terms, object_is_live(builder, NO_TERM, holder),
                                        holds_block(builder, object, region)));
        }
    }
    return held;
}

static term_id is_held(struct builder *builder, uint32_t context, region_id region)
{
    const struct expansion *expansion = builder->expansion;
    term_id held = term_or(builder->terms, held_by_cells(builder, region),
                           held_by_variables(builder, 0, expansion->globals, region));
    while (context) {
        const struct context *frame = expansion_context(expansion, context);
        held = term_or(builder->terms, held,
                       held_by_variables(builder, context,
                                         expansion_locals(expansion, frame->function), region));
        context = expansion_point(expansion, frame->call)->context;
    }
    return held;
}

static void require_paid(struct builder *builder, region_id region, check_id check, term_id held)
{
    struct terms *terms = builder->terms;
    term_id owed = builder_get(builder, builder->regions[region].owed);
    term_id holds = term_or(terms, term_equal_constant(terms, owed, 0),
                            term_and(terms, term_equal_constant(terms, owed, 1), held));
    if (check)
        builder_require(builder, (struct condition){holds, check, .is_passive = true});
}

void leaks_require_held(struct builder *builder, uint32_t context)
{
    FOR_EACH(region_id, region, builder->watched)
        require_paid(builder, *region, builder_object(builder, *region)->leak_check,
                     is_held(builder, context, *region));
}

/* After a pause, a later call may overwrite a global, so only the returned pointer counts. */
void leaks_require_at_stop(struct builder *builder)
{
    enum ending ending = builder->operation->detail;
    term_id returned = builder_operand(builder, 0).object;
    if (ending != ENDING_PAUSE)
        leaks_require_held(builder, builder->context);
    FOR_EACH(region_id, region, builder->watched) {
        const struct object *object = builder_object(builder, *region);
        if (ending == ENDING_PAUSE)
            require_paid(builder, *region, object->leak_check,
                         returned ? holds_block(builder, returned, *region) : TERM_FALSE);
        if (ending != ENDING_DISCARD)
            require_paid(builder, *region, object->cleanup_check, TERM_FALSE);
    }
}
