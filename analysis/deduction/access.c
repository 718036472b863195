/* The operations on memory. A cell holds an integer as a signed number. */
#include "analysis/deduction/generator.h"

static expression size_of(struct generator *generator, expression object)
{
    return logic_apply(generator->logic, "size", 0, false, 1, &object);
}

expression access_is_writable(struct generator *generator, expression object)
{
    return logic_apply(generator->logic, "writable", 0, true, 1, &object);
}

expression access_is_on_heap(struct generator *generator, expression object)
{
    return logic_apply(generator->logic, "heap", 0, true, 1, &object);
}

static enum cell_kind cell_for(const struct type *type)
{
    if (type->kind == TYPE_POINTER)
        return CELL_OFFSET;
    bool is_whole = type->kind == TYPE_INTEGER &&
                    (type->bits == type->size * 8 || (type->bits == 1 && !type->is_signed));
    return is_whole ? (enum cell_kind)__builtin_ctzll(type->size) : CELL_OPAQUE;
}

struct symbol access_load(struct generator *generator, const struct layer *layer,
                          struct symbol address, type_id id)
{
    struct logic *logic = generator->logic;
    const struct type *type = unit_type(generator->unit, id);
    enum cell_kind cell = cell_for(type);
    generator->has_failed |= cell == CELL_OPAQUE && generator->bound_depth;
    if (cell == CELL_OPAQUE)
        return symbol_any(generator, id);
    expression number = memory_read(generator, layer, cell, address);
    if (cell == CELL_OFFSET)
        return (struct symbol){number, memory_read(generator, layer, CELL_OBJECT, address), NULL};
    if (type->bits == 1)
        number = logic_equal(logic, logic_modulo(logic, number, logic_number(logic, 2)),
                             logic_number(logic, 1));
    else if (!type->is_signed)
        number = logic_if(logic, logic_at_most(logic, logic_number(logic, 0), number), number,
                          logic_add(logic, number, logic_power(logic, type->bits)));
    return (struct symbol){.number = number};
}

/* No object fills more than half of the address space. */
expression access_is_valid(struct generator *generator, const struct layer *layer,
                           struct extent extent)
{
    struct logic *logic = generator->logic;
    expression size = size_of(generator, extent.start.object);
    expression inside =
        logic_and(logic, logic_at_most(logic, logic_number(logic, 0), extent.start.number),
                  logic_at_most(logic, logic_add(logic, extent.start.number, extent.length), size));
    inside = logic_and(
        logic, inside,
        logic_less(logic, size, logic_power(logic, generator->unit->header.pointer_bits - 1)));
    inside = logic_and(
        logic, inside,
        logic_not(logic, logic_equal(logic, extent.start.object, logic_number(logic, 0))));
    return logic_and(logic, memory_read(generator, layer, CELL_LIVE, extent.start), inside);
}

expression access_is_written(struct generator *generator, const struct layer *layer,
                             struct extent extent)
{
    struct logic *logic = generator->logic;
    struct symbol byte = extent.start;
    int64_t length;
    if (generator->is_all_written)
        return logic_truth(logic, true);
    if (logic_is_number(logic, extent.length, &length) && length <= 16) {
        expression all = logic_truth(logic, true);
        for (int64_t index = 0; index < length; index++) {
            byte.number = logic_add(logic, extent.start.number, logic_number(logic, index));
            all = logic_and(logic, all, memory_read(generator, layer, CELL_WRITTEN, byte));
        }
        return all;
    }
    byte.number = logic_fresh(logic, false);
    generator->bound_depth++;
    expression is_written = memory_read(generator, layer, CELL_WRITTEN, byte);
    generator->bound_depth--;
    generator->has_quantified = true;
    expression inside = logic_and(
        logic, logic_at_most(logic, extent.start.number, byte.number),
        logic_less(logic, byte.number, logic_add(logic, extent.start.number, extent.length)));
    return logic_for_all(logic, 1, &byte.number, NULL, logic_implies(logic, inside, is_written));
}

void access_describe_static(struct generator *generator, object_id id)
{
    struct logic *logic = generator->logic;
    const struct object *object = unit_object(generator->unit, id);
    struct symbol start = {logic_number(logic, 0), logic_number(logic, id), NULL};
    if (object->kind != OBJECT_STATIC || object->flags & OBJECT_UNSIZED ||
        object->linkage & LINKAGE_WEAK)
        return;
    expression facts =
        logic_and(logic, memory_read(generator, generator->initial_memory, CELL_LIVE, start),
                  logic_not(logic, access_is_on_heap(generator, start.object)));
    facts = logic_and(
        logic, facts,
        logic_equal(logic, size_of(generator, start.object), logic_number(logic, object->size)));
    if (!(object->flags & OBJECT_READ_ONLY))
        facts = logic_and(logic, facts, access_is_writable(generator, start.object));
    generator_note(generator, facts, false);
}

struct symbol access_allocate(struct generator *generator, struct state *state, object_id site,
                              expression size)
{
    struct logic *logic = generator->logic;
    const struct object *record = unit_object(generator->unit, site);
    expression zero = logic_number(logic, 0);
    struct symbol start = {zero, logic_fresh(logic, false), NULL};
    expression was_live =
        logic_or(logic, memory_read(generator, state->memory, CELL_LIVE, start),
                 memory_read(generator, generator->initial_memory, CELL_LIVE, start));
    expression facts =
        logic_and(logic, logic_not(logic, was_live), logic_less(logic, start.object, zero));
    facts = logic_and(logic, facts, logic_equal(logic, size_of(generator, start.object), size));
    facts = logic_and(logic, facts, access_is_writable(generator, start.object));
    facts = logic_and(logic, facts,
                      logic_equal(logic, access_is_on_heap(generator, start.object),
                                  logic_truth(logic, record->kind == OBJECT_HEAP)));
    state_assume(generator, state, facts, 0);
    struct extent whole = {start, size};
    memory_add_layer(generator, state, (struct layer){LAYER_ALLOCATE, .target = whole});
    if (record->flags & OBJECT_ZEROED)
        memory_add_layer(generator, state,
                         (struct layer){LAYER_FILL, .target = whole, .value = {.number = zero}});
    return start;
}

static struct symbol as_stored(struct generator *generator, struct symbol value,
                               const struct type *type)
{
    struct logic *logic = generator->logic;
    expression number = symbol_number(generator, value);
    if (type->kind == TYPE_INTEGER && !type->is_signed && type->bits > 1)
        number = logic_if(logic, logic_less(logic, number, logic_power(logic, type->bits - 1)),
                          number, logic_subtract(logic, number, logic_power(logic, type->bits)));
    return (struct symbol){generator_name(generator, number), value.object, NULL};
}

struct layer access_write(struct generator *generator, enum opcode opcode, const struct type *type,
                          const struct symbol operands[3])
{
    struct layer layer = {LAYER_FILL,
                          .target = {operands[0], operands[opcode == OP_SCRAMBLE ? 1 : 2].number}};
    if (opcode == OP_STORE)
        layer = (struct layer){LAYER_STORE,
                               .target = {operands[0], logic_number(generator->logic, type->size)},
                               .cell = cell_for(type)};
    if (opcode == OP_COPY)
        layer.kind = LAYER_COPY;
    if (opcode != OP_SCRAMBLE)
        layer.value = as_stored(generator, operands[1], type);
    return layer;
}

static void run_write(struct generator *generator, struct state *state,
                      const struct operation *operation, const struct symbol operands[3])
{
    struct layer layer =
        access_write(generator, operation->opcode,
                     unit_type_of(generator->unit, operation->operands[1]), operands);
    if (!contracts_local_target(generator->contracts, operation->operands[0]))
        frame_require_write(generator, state, layer.target);
    memory_add_layer(generator, state, layer);
}

struct symbol access_inspect(struct generator *generator, const struct state *state,
                             enum opcode opcode, const struct symbol operands[3])
{
    struct logic *logic = generator->logic;
    expression zero = logic_number(logic, 0);
    struct extent extent = {operands[0], operands[1].number ?: zero};
    expression is_valid = access_is_valid(generator, state->memory, extent);
    switch (opcode) {
    case OP_VALID:
        return (struct symbol){.number = is_valid};
    case OP_INITIALISED:
        return (struct symbol){
            .number = logic_or(
                logic, logic_equal(logic, extent.length, zero),
                logic_and(logic, is_valid, access_is_written(generator, state->memory, extent)))};
    case OP_FREEABLE:
        is_valid = logic_and(logic, memory_read(generator, state->memory, CELL_LIVE, extent.start),
                             access_is_on_heap(generator, extent.start.object));
        return (struct symbol){
            .number = logic_and(
                logic, logic_equal(logic, extent.start.number, zero),
                logic_or(logic, logic_equal(logic, extent.start.object, zero), is_valid))};
    case OP_REMAINING:
        return (struct symbol){
            .number = logic_if(
                logic, is_valid,
                logic_subtract(logic, size_of(generator, extent.start.object), extent.start.number),
                zero)};
    default:
        return (struct symbol){.number = logic_fresh(logic, true)};
    }
}

void access_run(struct generator *generator, struct activation *activation, struct state *state,
                const struct operation *operation)
{
    struct symbol operands[3] = {0}, result = {0};
    for (size_t index = 0; index < 3 && operation->operands[index]; index++)
        operands[index] = state_get(generator, state, operation->operands[index]);
    if (operation->opcode == OP_LOAD) {
        result = access_load(generator, state->memory, operands[0],
                             unit_variable(generator->unit, operation->result)->type);
        result = (struct symbol){generator_name(generator, result.number),
                                 generator_name(generator, result.object), NULL};
    } else if (operation->opcode <= OP_SCRAMBLE) {
        run_write(generator, state, operation, operands);
    } else if (operation->opcode == OP_ALLOCATE) {
        result = access_allocate(generator, state, operation->detail, operands[0].number);
        if (unit_object(generator->unit, operation->detail)->kind != OBJECT_HEAP)
            g_array_append_val(activation->objects, result);
    } else if (operation->opcode == OP_RELEASE) {
        memory_add_layer(generator, state,
                         (struct layer){LAYER_RELEASE, .target = {.start = operands[0]}});
    } else {
        result = access_inspect(generator, state, operation->opcode, operands);
        if (generator->has_quantified)
            result.number = generator_name(generator, result.number);
        generator->has_quantified = false;
    }
    state_set(generator, state, operation->result, result);
}
