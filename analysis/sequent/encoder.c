#include "analysis/sequent/encoder.h"

#include "analysis/sequent/sum.h"

enum {
    WIDEST_SHIFT = 64
};

void encoder_init(struct encoder *encoder, const struct execution *execution)
{
    struct symbolic *symbolic = execution->symbolic;
    struct generator *generator = &encoder->generator;
    symbolic->logic = symbolic->logic ?: logic_new();
    encoder->symbolic = symbolic;
    encoder->start =
        generator_begin(generator, symbolic->contracts, symbolic->logic, &symbolic->budget);
    generator->is_all_written = !symbolic->survey.has_uninitialised_objects;
    generator->starts_written = execution->starts_written;
    encoder->activation = (struct activation){.labels = generator_table(generator)};
    encoder->prepared = generator_table(generator);
    encoder->bit_operations = g_ptr_array_new();
    g_hash_table_insert(encoder->activation.labels, GUINT_TO_POINTER(ENTRY_EPOCH), encoder->start);
}

void encoder_clear(struct encoder *encoder)
{
    problem_free(encoder->generator.problem);
    generator_end(&encoder->generator);
    g_ptr_array_unref(encoder->bit_operations);
}

static struct symbol value_of(struct encoder *encoder, form any)
{
    return encoder_encode(encoder, form_unfold(encoder->symbolic, any, 0), EITHER);
}

static const struct state *state_of(struct encoder *encoder, state_label label);

/* A loop's regions may speak of the very state that they help to describe, so they start out as
   names. */
static void add_change(struct encoder *encoder, struct state *state, const struct epoch *epoch)
{
    struct generator *generator = &encoder->generator;
    struct logic *logic = generator->logic;
    guint count = epoch->fences ? epoch->fences->len : 0;
    GArray *rules = generator_array(generator, sizeof(struct frame_rule));
    for (guint index = 0; index < count; index++) {
        const struct fence *fence = &g_array_index(epoch->fences, struct fence, index);
        struct frame_rule rule = {
            generator_name(generator, value_of(encoder, fence->condition).number),
            state_of(encoder, fence->before)->memory,
            generator_array(generator, sizeof(struct extent))};
        FOR_EACH(const struct region, region, fence->regions) {
            struct extent extent = {{logic_fresh(logic, false), logic_fresh(logic, false), NULL},
                                    logic_fresh(logic, false)};
            if (!((region->pointer->flags | region->length->flags) & FORMULA_READS_MEMORY))
                extent = (struct extent){value_of(encoder, region->pointer),
                                         value_of(encoder, region->length).number};
            g_array_append_val(rule.extents, extent);
        }
        g_array_append_val(rules, rule);
    }
    memory_add_layer(generator, state,
                     (struct layer){LAYER_CHANGE, .change = epoch->change, .rules = rules});
    for (guint index = 0; index < count; index++) {
        const struct extent *named =
            (const void *)g_array_index(rules, struct frame_rule, index).extents->data;
        FOR_EACH(const struct region, region,
                 g_array_index(epoch->fences, struct fence, index).regions) {
            expression start =
                symbols_are_equal(logic, named->start, value_of(encoder, region->pointer));
            expression length =
                logic_equal(logic, named->length, value_of(encoder, region->length).number);
            generator_note(generator, logic_and(logic, start, length), generator->has_quantified);
            named++;
        }
    }
}

static void add_layer(struct encoder *encoder, struct state *state, const struct epoch *epoch)
{
    struct generator *generator = &encoder->generator;
    if (epoch->kind == EPOCH_WRITE) {
        struct symbol operands[3] = {value_of(encoder, epoch->pointer),
                                     value_of(encoder, epoch->value),
                                     value_of(encoder, epoch->length)};
        memory_add_layer(generator, state,
                         access_write(generator, epoch->opcode,
                                      unit_type(generator->unit, epoch->type), operands));
    } else if (epoch->kind == EPOCH_ALLOCATE) {
        object_id site = form_version(encoder->symbolic, epoch->pointer)->object;
        expression size = value_of(encoder, epoch->length).number;
        state_set(generator, encoder->start, epoch->pointer->index,
                  access_allocate(generator, state, site, size));
    } else if (epoch->kind == EPOCH_RELEASE) {
        struct symbol start = value_of(encoder, epoch->pointer);
        memory_add_layer(generator, state,
                         (struct layer){LAYER_RELEASE, .target = {.start = start}});
    } else if (epoch->kind == EPOCH_JOIN) {
        const struct layer *other = state_of(encoder, epoch->other)->memory;
        memory_add_layer(generator, state,
                         (struct layer){LAYER_MERGE, .other = other,
                                        .condition = logic_fresh(generator->logic, true)});
    } else {
        add_change(encoder, state, epoch);
    }
}

/* All the states share one table of values, by version. */
static const struct state *state_of(struct encoder *encoder, state_label label)
{
    GHashTable *states = encoder->activation.labels;
    struct state *state = g_hash_table_lookup(states, GUINT_TO_POINTER(label));
    if (state)
        return state;
    const struct epoch *epoch = symbolic_epoch(encoder->symbolic, label);
    state = generator_keep(&encoder->generator, state_of(encoder, epoch->previous), sizeof *state);
    g_hash_table_insert(states, GUINT_TO_POINTER(label), state);
    add_layer(encoder, state, epoch);
    return state;
}

static struct symbol any_symbol(struct encoder *encoder, form leaf, const struct version *version)
{
    struct generator *generator = &encoder->generator;
    const struct type *type = unit_type(generator->unit, version->type);
    g_autofree char *name =
        g_strcanon(g_strdup(version->notation == NOTATION_OPERATOR ? "result" : version->name),
                   G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_autofree char *offset = g_strconcat(name, ".value", NULL);
    g_autofree char *object = g_strconcat(name, ".object", NULL);
    struct symbol value = {.number =
                               logic_apply(generator->logic, offset, leaf->index, false, 0, NULL)};
    if (leaf->sort == SORT_POINTER)
        value.object = logic_apply(generator->logic, object, leaf->index, false, 0, NULL);
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER)
        generator_note(generator,
                       number_fits(generator, value.number, type->bits,
                                   type->is_signed || type->kind == TYPE_POINTER),
                       false);
    return value;
}

static void prepare_version(struct encoder *encoder, form leaf, const struct version *version)
{
    struct generator *generator = &encoder->generator;
    struct symbol value;
    if (version->kind == VERSION_OBJECT && version->epoch) {
        state_of(encoder, version->epoch);
        return;
    }
    if (version->kind == VERSION_OBJECT) {
        value = (struct symbol){logic_number(generator->logic, 0),
                                logic_number(generator->logic, version->object), NULL};
        access_describe_static(generator, version->object);
    } else if (version->kind == VERSION_QUERY) {
        struct symbol operands[3] = {value_of(encoder, version->operands[0])};
        value =
            access_inspect(generator, state_of(encoder, version->epoch), version->opcode, operands);
    } else {
        value = version->definition ? value_of(encoder, version->definition)
                                    : any_symbol(encoder, leaf, version);
    }
    state_set(generator, encoder->start, leaf->index, value);
}

/* Deduction leaves a bit operation free unless an operand is a suitable constant. */
static void describe_bits(struct encoder *encoder, form operation)
{
    struct generator *generator = &encoder->generator;
    struct logic *logic = generator->logic;
    struct bounds bounds = form_bounds(encoder->symbolic, operation);
    expression result = encoder_encode(encoder, operation, EITHER).number;
    g_ptr_array_add(encoder->bit_operations, (gpointer)operation);
    if (bounds.high < FAR_BOUND)
        generator_note(generator,
                       logic_and(logic,
                                 logic_at_most(logic, logic_number(logic, bounds.low), result),
                                 logic_at_most(logic, result, logic_number(logic, bounds.high))),
                       false);
    if (operation->kind < FORMULA_SHIFT_LEFT || operation->operands[1]->kind == FORMULA_CONSTANT)
        return;
    expression value = encoder_encode(encoder, operation->operands[0], EITHER).number,
               count = encoder_encode(encoder, operation->operands[1], EITHER).number;
    for (int each = 0; each < WIDEST_SHIFT; each++) {
        expression fixed = logic_number(logic, each);
        expression exact = number_compute(generator, operation->kind, value, fixed);
        generator_note(generator,
                       logic_implies(logic, logic_equal(logic, count, fixed),
                                     logic_equal(logic, result, exact)),
                       false);
    }
}

static void prepare_parts(struct encoder *encoder, form any)
{
    if (g_hash_table_contains(encoder->prepared, any))
        return;
    for (uint32_t index = 0; index < any->count; index++)
        prepare_parts(encoder, any->operands[index]);
    if (any->kind == FORMULA_VARIABLE)
        prepare_version(encoder, any, form_version(encoder->symbolic, any));
    else if (any->label)
        state_of(encoder, any->label);
    if (g_hash_table_add(encoder->prepared, (gpointer)any) && any->kind >= FORMULA_BIT_AND &&
        any->kind <= FORMULA_SHIFT_RIGHT && form_is_closed(any))
        describe_bits(encoder, any);
}

struct symbol encoder_encode(struct encoder *encoder, form any, enum polarity polarity)
{
    prepare_parts(encoder, any);
    encoder->generator.has_quantified = false;
    return scope_translate(
        &(struct scope){&encoder->generator, &encoder->activation, encoder->start, NULL}, any,
        polarity);
}
