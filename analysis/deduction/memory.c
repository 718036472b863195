/* Reads, resolved over the layers of memory down to free functions of the address. */
#include "analysis/deduction/generator.h"

enum {
    MOST_LAYERS = 1500,
    WORK_PER_READ = 20
};

struct layer *memory_add_layer(struct generator *generator, struct state *state, struct layer layer)
{
    layer.number = ++generator->layer_count;
    layer.previous = state->memory;
    generator->has_failed |= layer.number > MOST_LAYERS;
    struct layer *kept = generator_keep(generator, &layer, sizeof layer);
    state->memory = kept;
    return kept;
}

expression memory_trigger(struct generator *generator, struct symbol address)
{
    return logic_apply(generator->logic, "cell", 0, false, 2,
                       (expression[]){address.object, address.number});
}

static uint32_t cell_bytes(const struct generator *generator, enum cell_kind cell)
{
    return cell <= CELL_128      ? 1U << cell
           : cell <= CELL_OBJECT ? generator->unit->header.pointer_bits / 8
                                 : 1;
}

/* What the layer holds where nothing says more. */
static expression arbitrary(struct generator *generator, const struct layer *layer,
                            enum cell_kind cell, struct symbol address)
{
    struct logic *logic = generator->logic;
    uint32_t number = layer->number * 16 + cell;
    if (cell >= CELL_WRITTEN)
        return logic_apply(logic, "flag", number, true, cell == CELL_LIVE ? 1 : 2,
                           (expression[]){address.object, address.number});
    expression value = logic_apply(logic, "contents", number, false, 1,
                                   (expression[]){memory_trigger(generator, address)});
    uint32_t bits = 8 * cell_bytes(generator, cell);
    if (cell != CELL_OBJECT && !generator->bound_depth) {
        generator_note(generator, number_fits(generator, value, bits, true),
                       generator->has_quantified);
    } else if (cell != CELL_OBJECT) {
        expression any = logic_apply(logic, "place", 0, false, 0, NULL);
        expression each = logic_apply(logic, "contents", number, false, 1, &any);
        if (g_hash_table_add(generator->instances, each))
            generator_note(
                generator,
                logic_for_all(logic, 1, &any, each, number_fits(generator, each, bits, true)),
                true);
    }
    return value;
}

static expression touches(struct generator *generator, struct extent extent, enum cell_kind cell,
                          struct symbol address, bool wholly)
{
    struct logic *logic = generator->logic;
    expression start = extent.start.number, end = logic_add(logic, start, extent.length);
    expression last =
        logic_add(logic, address.number, logic_number(logic, cell_bytes(generator, cell) - 1));
    expression within =
        logic_and(logic, logic_at_most(logic, start, wholly ? address.number : last),
                  logic_less(logic, wholly ? last : address.number, end));
    within = logic_and(logic, within, logic_less(logic, logic_number(logic, 0), extent.length));
    return logic_and(logic, logic_equal(logic, extent.start.object, address.object), within);
}

expression memory_keeps(struct generator *generator, const struct frame_rule *rule,
                        enum cell_kind cell, struct symbol address)
{
    struct logic *logic = generator->logic;
    expression keeps =
        logic_and(logic, rule->condition, memory_read(generator, rule->before, CELL_LIVE, address));
    FOR_EACH(const struct extent, extent, rule->extents)
        keeps = logic_and(logic, keeps,
                          logic_not(logic, touches(generator, *extent, cell, address, false)));
    return keeps;
}

static expression read_changed(struct generator *generator, const struct layer *layer,
                               enum cell_kind cell, struct symbol address)
{
    struct logic *logic = generator->logic;
    expression value = arbitrary(generator, layer, cell, address);
    if (cell == CELL_LIVE) {
        expression was_live = memory_read(generator, layer->previous, cell, address);
        expression is_block = access_is_on_heap(generator, address.object);
        return logic_if(logic, was_live,
                        layer->change.frees ? logic_implies(logic, is_block, value)
                                            : logic_truth(logic, true),
                        layer->change.allocates ? value : logic_truth(logic, false));
    }
    if (cell == CELL_WRITTEN && !layer->change.copies)
        return logic_or(logic, value,
                        logic_and(logic,
                                  memory_read(generator, layer->previous, CELL_LIVE, address),
                                  memory_read(generator, layer->previous, cell, address)));
    if (!layer->change.writes)
        return memory_read(generator, layer->previous, cell, address);
    for (guint index = 0; layer->rules && cell != CELL_WRITTEN && index < layer->rules->len;
         index++) {
        const struct frame_rule *rule = &g_array_index(layer->rules, struct frame_rule, index);
        value = logic_if(logic, memory_keeps(generator, rule, cell, address),
                         memory_read(generator, rule->before, cell, address), value);
    }
    return value;
}

static expression read_written(struct generator *generator, const struct layer *layer,
                               enum cell_kind cell, struct symbol address, expression before)
{
    struct logic *logic = generator->logic;
    struct symbol start = layer->target.start;
    if (layer->kind == LAYER_STORE &&
        (cell == layer->cell || (cell == CELL_OBJECT && layer->cell == CELL_OFFSET)))
        return logic_if(logic,
                        logic_and(logic, logic_equal(logic, start.object, address.object),
                                  logic_equal(logic, start.number, address.number)),
                        cell == CELL_OBJECT ? layer->value.object : layer->value.number, before);
    expression overlaps = touches(generator, layer->target, cell, address, false);
    if (overlaps == logic_truth(logic, false))
        return before;
    expression inside = cell == CELL_WRITTEN ? logic_truth(logic, true) : NULL;
    if (layer->kind == LAYER_COPY) {
        expression offset = logic_add(logic, layer->value.number,
                                      logic_subtract(logic, address.number, start.number));
        inside = memory_read(generator, layer->previous, cell,
                             (struct symbol){offset, layer->value.object, NULL});
    }
    expression junk = arbitrary(generator, layer, cell, address);
    if (!inside && layer->kind == LAYER_FILL && layer->value.number)
        inside =
            cell == CELL_8
                ? layer->value.number
                : logic_if(logic, logic_equal(logic, layer->value.number, logic_number(logic, 0)),
                           layer->value.number, junk);
    return logic_if(logic, overlaps,
                    logic_if(logic, touches(generator, layer->target, cell, address, true),
                             inside ?: junk, junk),
                    before);
}

static expression resolve(struct generator *generator, const struct layer *layer,
                          enum cell_kind cell, struct symbol address)
{
    struct logic *logic = generator->logic;
    if (layer->kind == LAYER_INITIAL)
        return cell == CELL_WRITTEN && generator->starts_written
                   ? logic_truth(logic, true)
                   : arbitrary(generator, layer, cell, address);
    if (layer->kind == LAYER_CHANGE)
        return read_changed(generator, layer, cell, address);
    expression before = memory_read(generator, layer->previous, cell, address);
    if (layer->kind == LAYER_MERGE)
        return logic_if(logic, layer->condition, before,
                        memory_read(generator, layer->other, cell, address));
    if (layer->kind < LAYER_ALLOCATE)
        return cell == CELL_LIVE ? before : read_written(generator, layer, cell, address, before);
    if (cell < CELL_WRITTEN || (cell == CELL_WRITTEN && layer->kind == LAYER_RELEASE))
        return before;
    return logic_if(logic, logic_equal(logic, layer->target.start.object, address.object),
                    logic_truth(logic, cell == CELL_LIVE && layer->kind == LAYER_ALLOCATE), before);
}

expression memory_read(struct generator *generator, const struct layer *layer, enum cell_kind cell,
                       struct symbol address)
{
    generator->has_failed |= !budget_left(generator->budget);
    if (generator->has_failed)
        return logic_fresh(generator->logic, cell >= CELL_WRITTEN);
    if (cell == CELL_WRITTEN && generator->is_all_written)
        return logic_truth(generator->logic, true);
    gconstpointer parts[] = {layer, GUINT_TO_POINTER(cell * 2 + !generator->bound_depth),
                             address.object, cell == CELL_LIVE ? NULL : address.number};
    g_autoptr(GBytes) key = g_bytes_new(parts, sizeof parts);
    expression value = g_hash_table_lookup(generator->reads, key);
    if (value)
        return value;
    budget_spend(generator->budget, WORK_PER_READ);
    value = resolve(generator, layer, cell, address);
    g_hash_table_insert(generator->reads, g_steal_pointer(&key), value);
    return value;
}
