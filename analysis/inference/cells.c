/* The values of cells. */
#include <string.h>

#include "analysis/inference/loops.h"
#include "analysis/inference/values.h"

enum {
    MOST_STEPS = 300, /* that one read looks back */
    LARGEST_TABLE = 4096
};

struct reading {
    struct pass *pass;
    const struct cell *cell;
    int steps;
};

static guint hash_cell(gconstpointer key)
{
    return g_direct_hash(((const struct cell *)key)->area.address) / sizeof(struct form);
}

static gboolean cells_equal(gconstpointer left, gconstpointer right)
{
    const struct cell *first = left, *second = right;
    return first->area.address == second->area.address &&
           first->area.targets == second->area.targets &&
           first->area.extent.low == second->area.extent.low &&
           first->area.extent.high == second->area.extent.high &&
           !memcmp(&first->shape, &second->shape, sizeof first->shape);
}

GHashTable *cells_new_table(void)
{
    return g_hash_table_new(hash_cell, cells_equal);
}

const struct cell *cell_at(struct pass *pass, const struct state *state, const struct form *address,
                           struct scalar shape)
{
    GHashTable *cells = pass->inference->cells;
    struct cell model = {area_new(pass, state, address, form_from_number(pass->store, shape.bytes)),
                         shape, g_hash_table_size(cells) + 1};
    struct cell *cell = g_hash_table_lookup(cells, &model);
    if (!cell) {
        cell = STORE_NEW(pass->store, struct cell, 1);
        *cell = model;
        g_hash_table_add(cells, cell);
    }
    return cell;
}

static const struct form *address_of(struct pass *pass, struct atom model)
{
    model.shape = pass_word(pass, false);
    model.shape.is_pointer = true;
    model.range = scalar_range(model.shape);
    return form_from_atom(pass->store, store_atom(pass->store, model));
}

const struct form *address_of_object(struct pass *pass, object_id object)
{
    return address_of(pass, (struct atom){ATOM_OBJECT, object, .object = object,
                                          .targets = pass->inference->targets.of_object[object]});
}

const struct form *address_of_global(struct pass *pass, variable_id variable)
{
    bool is_named = g_array_index(pass->inference->program->named_outside, bool, variable);
    return address_of(
        pass, (struct atom){ATOM_GLOBAL, variable, .targets = is_named ? TARGET_FOREIGN : 0});
}

target_set cell_targets(const struct pass *pass, const struct cell *cell)
{
    const struct targets *targets = &pass->inference->targets;
    const struct atom *base = form_base(cell->area.address);
    return base && base->kind == ATOM_GLOBAL ? targets->of_variable[base->detail]
                                             : targets_contents(targets, cell->area.targets);
}

static const struct form *value_after(struct pass *pass, const struct moment *moment,
                                      const struct cell *cell, struct interval range)
{
    bool is_named = moment->kind == MOMENT_ENTRY || moment->scope == form_scope(cell->area.address);
    struct atom model = {ATOM_LOAD,
                         moment->site,
                         cell->shape,
                         {cell->area.address},
                         .scope = is_named ? moment->scope : SCOPE_NONE,
                         .birth = moment->time,
                         .range = range,
                         .targets = cell_targets(pass, cell),
                         .moment = moment};
    return form_from_atom(pass->store, store_atom(pass->store, model));
}

static wide_signed initial_number(const struct unit *unit, const struct object *object,
                                  uint64_t offset, struct scalar shape)
{
    wide_bits bits = 0;
    for (uint32_t index = shape.bytes; index-- > 0;)
        bits = bits << 8 | (offset + index < object->bytes.count
                                ? unit->bytes->data[object->bytes.first + offset + index]
                                : 0);
    return shape.is_signed ? wide_sign_extend(bits, shape.bits) : (wide_signed)bits;
}

static bool has_address_at(const struct unit *unit, const struct object *object, int64_t start,
                           int64_t stride, uint32_t bytes)
{
    for (uint32_t index = 0; index < object->pointers.count; index++) {
        int64_t first = (int64_t)unit_relocation(unit, object->pointers.first + index)->offset;
        for (int64_t byte = first; byte < first + unit->header.pointer_bits / 8; byte++)
            if (byte >= start && (byte - start) % stride < bytes)
                return true;
    }
    return false;
}

/* The values at every offset that the address can have. A read outside the table is undefined. */
static struct interval table_range(const struct pass *pass, const struct cell *cell,
                                   const struct object *object)
{
    struct form offset = form_past_base(cell->area.address);
    int64_t size = (int64_t)object->size, stride = form_divisor(&offset) ?: size;
    if (!size || size / stride > LARGEST_TABLE || object->pointers.count > LARGEST_TABLE / 16 ||
        cell->shape.is_pointer || cell->shape.bits != 8 * cell->shape.bytes)
        return scalar_range(cell->shape);
    /* An offset that wraps keeps only the powers of two of its stride. */
    if (cell->area.extent.high == UNBOUNDED)
        stride &= -stride;
    int64_t start = (int64_t)(offset.constant - floor_divide(offset.constant, stride) * stride);
    if (start + cell->shape.bytes > size ||
        has_address_at(pass->unit, object, start, stride, cell->shape.bytes))
        return scalar_range(cell->shape);
    struct interval range = {UNBOUNDED, -UNBOUNDED};
    pass->store->work += (uint64_t)(size / stride / 8);
    for (; start + cell->shape.bytes <= size; start += stride) {
        wide_signed value = initial_number(pass->unit, object, (uint64_t)start, cell->shape);
        range = (struct interval){MIN(range.low, value), MAX(range.high, value)};
    }
    return range;
}

static const struct form *read_constant(struct pass *pass, const struct cell *cell)
{
    const struct atom *base = form_base(cell->area.address);
    const struct object *object = unit_object(pass->unit, base ? base->object : 0);
    if (!base || base->kind != ATOM_OBJECT || base->targets != TARGET_READ_ONLY)
        return NULL;
    bool is_known = !(object->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK));
    struct form offset = form_past_base(cell->area.address);
    for (uint32_t index = 0; is_known && cell->shape.is_pointer && index < object->pointers.count;
         index++) {
        const struct relocation *slot = unit_relocation(pass->unit, object->pointers.first + index);
        if (form_is(&offset, slot->offset))
            return execute_read(pass, &pass->entry, slot->address);
    }
    struct interval range = is_known ? table_range(pass, cell, object) : scalar_range(cell->shape);
    return range.low == range.high ? form_from_number(pass->store, range.low)
                                   : value_after(pass, pass->entry.memory, cell, range);
}

bool moment_stores(const struct moment *moment, const struct cell *cell)
{
    return moment->value && moment->area.address == cell->area.address && cell->shape.bits &&
           moment->shape.bits == cell->shape.bits &&
           moment->shape.is_pointer == cell->shape.is_pointer;
}

static const struct form *look_back(struct reading *reading, struct moment *moment);

static const struct form *read_at_join(struct reading *reading, struct moment *moment,
                                       uint32_t site)
{
    struct pass *pass = reading->pass;
    const struct cell *cell = reading->cell;
    const struct form **values = STORE_NEW(pass->store, const struct form *, moment->way_count);
    bool is_informed = false, differs = false;
    for (uint32_t way = 0; way < moment->way_count; way++) {
        values[way] = look_back(reading, moment->ways[way]);
        const struct atom *atom = form_atom(values[way]);
        is_informed |= !atom || atom->kind != ATOM_LOAD || atom->scope != SCOPE_NONE;
        differs |= values[way] != values[0];
    }
    if (differs && !is_informed)
        return value_after(pass, moment, cell, scalar_range(cell->shape));
    return join_values(pass, moment->join, site, cell->shape, values);
}

static const struct form *read_at_loop(struct reading *reading, struct moment *moment)
{
    const struct cell *cell = reading->cell;
    const struct form *carried = loop_carried_value(moment->loop, cell);
    if (carried)
        return carried;
    return loop_spares(reading->pass, moment->loop, cell)
               ? look_back(reading, moment->earlier)
               : value_after(reading->pass, moment, cell, scalar_range(cell->shape));
}

static const struct form *read_where_paths_meet(struct reading *reading, struct moment *moment)
{
    struct pass *pass = reading->pass;
    uint32_t site = store_site(pass->store, moment->site, reading->cell->site);
    const struct form *value = g_hash_table_lookup(pass->loads, GUINT_TO_POINTER(site));
    if (!value) {
        value = moment->loop ? read_at_loop(reading, moment) : read_at_join(reading, moment, site);
        g_hash_table_insert(pass->loads, GUINT_TO_POINTER(site), (gpointer)value);
    }
    return value;
}

static const struct form *look_back(struct reading *reading, struct moment *moment)
{
    const struct cell *cell = reading->cell;
    uint32_t scope = form_scope(cell->area.address);
    for (; moment->kind != MOMENT_ENTRY && reading->steps-- > 0; moment = moment->earlier) {
        reading->pass->store->work++;
        if (moment->join || moment->loop)
            return read_where_paths_meet(reading, moment);
        if (moment_stores(moment, cell))
            return moment->value;
        if ((scope != SCOPE_NONE && moment->scope == scope) ||
            moment_may_write(reading->pass, moment, &cell->area))
            break;
    }
    return value_after(reading->pass, moment, cell, scalar_range(cell->shape));
}

const struct form *cell_read(struct pass *pass, struct moment *latest, const struct cell *cell)
{
    return read_constant(pass, cell)
               ?: look_back(&(struct reading){pass, cell, MOST_STEPS}, latest);
}

const struct form *cell_load(struct pass *pass, const struct state *state,
                             const struct form *address, struct scalar shape)
{
    return cell_read(pass, state->memory, cell_at(pass, state, address, shape));
}

void cell_store(struct pass *pass, struct state *state, const struct form *address,
                struct scalar shape, const struct form *value)
{
    struct area area = area_new(pass, state, address, form_from_number(pass->store, shape.bytes));
    history_add(pass, &state->memory,
                (struct moment){MOMENT_WRITE, .area = area, .value = value, .shape = shape,
                                .is_certain = true});
}
