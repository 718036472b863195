/* What outside and unmodelled code may change, and how outside pointers alias the unit's memory. */
#include "analysis/translation/builder.h"

static void scramble_datum(struct builder *builder, struct datum variables, term_id guard)
{
    builder_scramble(builder, variables.bits, guard);
    builder_scramble(builder, variables.object, guard);
}

static void scramble_contents(struct builder *builder, region_id region, term_id guard)
{
    if (storage_is_read_only(builder, region))
        return;
    for (uint32_t cell = 0; cell < builder->layouts[region].cells->len; cell++)
        scramble_datum(builder, builder->regions[region].cells[cell], guard);
}

void outside_forget(struct builder *builder, term_id object)
{
    struct terms *terms = builder->terms;
    if (!builder->layouts[OUTSIDE_REGION].cells->len)
        return;
    term_id memory = builder->regions[OUTSIDE_REGION].cells[0].bits;
    term_id bound = term_bound(terms, OBJECT_BITS + builder->word);
    term_id is_hit =
        term_equal(terms, term_extract(terms, bound, builder->word, OBJECT_BITS), object);
    term_id element =
        term_if(terms, is_hit, term_select(terms, term_variable_like(terms, memory), bound),
                term_select(terms, builder_get(builder, memory), bound));
    builder_set(builder, memory, term_lambda(terms, term_width(terms, bound), element));
}

void outside_note_write(struct builder *builder, region_id region, term_id object, term_id guard)
{
    struct terms *terms = builder->terms;
    if (region != OUTSIDE_REGION) {
        if (builder_region(builder, region)->is_escaped)
            outside_forget(builder, builder_region(builder, region)->is_multiple
                                        ? object
                                        : builder_number(builder, region));
        return;
    }
    for (region_id other = OUTSIDE_REGION + 1; other < builder->pointers->regions.items->len;
         other++)
        if (builder_region(builder, other)->is_escaped)
            scramble_contents(builder, other,
                              term_and(terms, guard, object_is_in(builder, object, other)));
    FOR_EACH(variable_id, global, builder->expansion->globals)
        if (global_is_named_outside(builder->program, *global))
            scramble_datum(
                builder, builder_slot(builder, 0, *global),
                term_and(terms, guard,
                         term_equal_constant(terms, object, GLOBAL_OBJECTS + (uint64_t)*global)));
}

/* Where `guard` holds, any of the region's instances may be freed. */
static void free_some(struct builder *builder, region_id region, term_id guard)
{
    struct terms *terms = builder->terms;
    term_id variable = builder->regions[region].live;
    uint32_t index_width = term_get(terms, variable).index_width;
    term_id live = builder_get(builder, variable);
    term_id dies = term_variable_like(terms, variable);
    if (index_width) {
        live = term_select(terms, live, term_bound(terms, index_width));
        dies = term_select(terms, dies, term_bound(terms, index_width));
    }
    live = term_and(terms, live, term_not(terms, term_and(terms, guard, dies)));
    builder_set(builder, variable, index_width ? term_lambda(terms, index_width, live) : live);
}

static void count_as_initialised(struct builder *builder, term_id variable, term_id guard)
{
    struct terms *terms = builder->terms;
    uint32_t index_width = term_get(terms, variable).index_width;
    term_id all = index_width ? term_lambda(terms, index_width, TERM_TRUE) : TERM_TRUE;
    builder_set(builder, variable, term_if(terms, guard, all, builder_get(builder, variable)));
}

/* What an argument points to is taken to be initialised from now on, and no longer ours to free. */
static void hand_over(struct builder *builder, variable_id argument, bool writes)
{
    struct terms *terms = builder->terms;
    term_id object = builder_read(builder, argument).object;
    const struct abstract_value *targets =
        pointers_value(builder->pointers, builder->context, argument);
    for (uint32_t index = 0; object && index < value_target_count(targets); index++) {
        region_id region = value_target(targets, index).region;
        const struct region_state *state = &builder->regions[region];
        if (builder_region(builder, region)->is_multiple)
            continue;
        term_id is_there = object_is_in(builder, object, region);
        if (state->owed)
            builder_set(
                builder, state->owed,
                term_and(terms, builder_get(builder, state->owed), term_not(terms, is_there)));
        for (uint32_t cell = 0; writes && cell < builder->layouts[region].cells->len; cell++)
            if (state->cells[cell].initialised)
                count_as_initialised(builder, state->cells[cell].initialised, is_there);
    }
}

static void change_globals(struct builder *builder, term_id acts, bool changes_all, bool calls_back)
{
    const struct program *program = builder->program;
    FOR_EACH(variable_id, global, builder->expansion->globals)
        if (changes_all || global_is_named_outside(program, *global) ||
            (calls_back && flag_is_set(program->written_by_callbacks, *global)))
            scramble_datum(builder, builder_slot(builder, 0, *global), acts);
}

static void change_regions(struct builder *builder, term_id acts, bool writes, bool frees)
{
    FOR_EACH_ID(region, builder->pointers->regions.items) {
        if (!builder_region(builder, region)->is_escaped)
            continue;
        if (writes)
            scramble_contents(builder, region, acts);
        if (frees &&
            (region == OUTSIDE_REGION || builder_object(builder, region)->kind == OBJECT_HEAP))
            free_some(builder, region, acts);
    }
    if (writes)
        builder_scramble(builder, builder->owners, acts);
}

/* For OP_OUTSIDE and OP_UNMODELLED, but for the latter's result. */
void outside_translate(struct builder *builder)
{
    const struct operation *operation = builder->operation;
    bool is_unmodelled = operation->opcode == OP_UNMODELLED;
    if (is_unmodelled && operation->detail != UNMODELLED_STATE)
        return;
    uint32_t limits = is_unmodelled ? 0 : operation->detail;
    bool writes = !(limits & OUTSIDE_NO_WRITE);
    term_id acts = term_variable(builder->terms, 1, false);
    builder_take_liberty(builder, acts);
    for (uint32_t index = 0; !is_unmodelled && index < operation->arguments.count; index++)
        hand_over(builder, unit_list_item(builder->unit, operation->arguments, index), writes);
    if (writes)
        change_globals(builder, acts, is_unmodelled, !(limits & OUTSIDE_NO_CALLBACK));
    change_regions(builder, acts, writes, !(limits & OUTSIDE_NO_FREE));
}
