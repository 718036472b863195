/* Loads, stores and block operations: each goes to whichever of its pointer's targets it hits. */
#include "analysis/translation/builder.h"

/* An operand that is a pointer. */
struct reference {
    struct datum pointer;
    const struct abstract_value *targets;
};

/* A range of bytes to write. `contents` gives what goes into one cell, at `shift` from the start.
 */
struct writing {
    term_id size;
    struct low_bits known_size;
    bool prefers_range;
    struct datum (*contents)(struct builder *builder, const struct writing *writing,
                             const struct cell *cell, term_id shift);
    struct datum value;
};

static struct reference reference_of(struct builder *builder, int operand)
{
    return (struct reference){builder_operand(builder, operand), builder_targets(builder, operand)};
}

static struct spot spot_of(struct builder *builder, struct reference reference, uint32_t index,
                           term_id shift)
{
    struct terms *terms = builder->terms;
    struct target target = value_target(reference.targets, index);
    uint64_t known_shift = term_is_constant(terms, shift) ? (uint64_t)term_value(terms, shift) : 0;
    term_id start = low_bits_are_exact(target.offset) ? builder_word(builder, target.offset.value)
                                                      : reference.pointer.bits;
    return (struct spot){target.region, reference.pointer.object, term_add(terms, start, shift),
                         target.offset.value + known_shift};
}

static bool is_in_range(const struct builder *builder, term_id term)
{
    return term_get(builder->terms, term).flags & TERM_HAS_BOUND;
}

/* `targets` are those that the value may have, as a pointer or as an address. */
static struct datum as_kind(struct builder *builder, struct datum value, bool is_pointer,
                            const struct abstract_value *targets)
{
    term_id initialised = value.initialised;
    if (value.object && !is_pointer) {
        bool is_many = is_in_range(builder, value.bits) || is_in_range(builder, value.object);
        value.bits =
            is_many ? address_of(builder, value) : address_publish(builder, value, targets);
        value.object = NO_TERM;
    } else if (!value.object && is_pointer) {
        value.object = builder_number(builder, 0);
        if (value_target_count(targets))
            value = address_resolve(builder, value.bits);
    }
    value.initialised = initialised;
    return value;
}

static struct datum choose(struct builder *builder, term_id guard, struct datum then,
                           struct datum otherwise)
{
    struct terms *terms = builder->terms;
    return (struct datum){term_if(terms, guard, then.bits, otherwise.bits),
                          then.object ? term_if(terms, guard, then.object, otherwise.object)
                                      : NO_TERM,
                          term_if(terms, guard, then.initialised, otherwise.initialised)};
}

static struct datum read_bytes(struct builder *builder, struct reference from, term_id shift,
                               const struct cell *shape)
{
    struct datum value = {0};
    if (!value_target_count(from.targets))
        return (struct datum){term_variable(builder->terms, shape->size * 8, shape->is_signed),
                              shape->is_pointer ? builder_number(builder, 0) : NO_TERM, TERM_TRUE};
    for (uint32_t index = 0; index < value_target_count(from.targets); index++) {
        struct spot spot = spot_of(builder, from, index, shift);
        struct datum part = cells_read(builder, spot, shape->size, !is_in_range(builder, shift));
        if (!part.object != !shape->is_pointer) {
            struct abstract_value held = {0};
            part = as_kind(builder, part, shape->is_pointer,
                           cells_targets(builder, spot.region, &held));
            g_clear_pointer(&held.targets, g_array_unref);
        }
        value = index
                    ? choose(builder, object_is_in(builder, spot.object, spot.region), part, value)
                    : part;
    }
    return value;
}

/* Without checks on accesses, a run may go on past an invalid one, but cannot be replayed. */
static void note_access(struct builder *builder, struct reference reference, term_id size)
{
    struct terms *terms = builder->terms;
    if (builder->checks_accesses)
        return;
    term_id is_fine = term_or(terms, term_equal_constant(terms, size, 0),
                              objects_valid(builder, reference.pointer, reference.targets, size));
    builder_take_liberty(builder, term_not(terms, is_fine));
}

static void load(struct builder *builder)
{
    const struct type *type = unit_type_of(builder->unit, builder->operation->result);
    struct reference from = reference_of(builder, 0);
    struct cell shape = {.size = (uint32_t)type->size,
                         .is_pointer = type->kind == TYPE_POINTER,
                         .is_signed = type->is_signed};
    note_access(builder, from, builder_word(builder, type->size));
    struct datum value = read_bytes(builder, from, builder_word(builder, 0), &shape);
    value.bits = term_resize(builder->terms, value.bits, type->bits, false);
    builder_result(builder, value);
}

struct pending_write {
    struct spot spot;
    struct cell_use use;
    struct datum value;
    term_id guard;
    bool is_range;
};

static void plan_write(struct builder *builder, const struct writing *writing,
                       struct pending_write write, GArray *writes)
{
    region_id region = write.spot.region;
    write.is_range = !block_is_small(writing->known_size) ||
                     (writing->prefers_range && builder->layouts[region].is_array);
    if (write.is_range) {
        term_id shift =
            term_subtract(builder->terms, cells_bound_offset(builder, region), write.spot.offset);
        write.value = writing->contents(builder, writing, cells_at(builder, region, 0), shift);
        g_array_append_val(writes, write);
        return;
    }
    g_autoptr(GArray) uses = cells_covered(builder, write.spot, writing->known_size.value);
    FOR_EACH(struct cell_use, use, uses) {
        write.use = *use;
        write.value = writing->contents(builder, writing, cells_at(builder, region, use->cell),
                                        builder_word(builder, use->shift));
        g_array_append_val(writes, write);
    }
}

/* All is read before anything is written, as the ranges of a copy may overlap. */
static void write_bytes(struct builder *builder, const struct writing *writing)
{
    struct reference to = reference_of(builder, 0);
    note_access(builder, to, writing->size);
    g_autoptr(GArray) writes = g_array_new(FALSE, FALSE, sizeof(struct pending_write));
    for (uint32_t index = 0; index < value_target_count(to.targets); index++) {
        struct pending_write write = {
            .spot = spot_of(builder, to, index, builder_word(builder, 0)),
            .guard = object_guard(builder, to.pointer.object, to.targets, index)};
        if (write.guard != TERM_FALSE && !storage_is_read_only(builder, write.spot.region))
            plan_write(builder, writing, write, writes);
    }
    region_id latest = 0;
    FOR_EACH(struct pending_write, write, writes) {
        if (write->is_range)
            cells_write_range(builder, write->spot, writing->size, write->value, write->guard);
        else
            cells_write(builder, write->spot, write->use, write->value, write->guard);
        if (write->spot.region != latest)
            outside_note_write(builder, write->spot.region, write->spot.object, write->guard);
        latest = write->spot.region;
    }
}

static struct datum stored_part(struct builder *builder, const struct writing *writing,
                                const struct cell *cell, term_id shift)
{
    const struct abstract_value *targets = builder_targets(builder, 1);
    if (cell->size == writing->known_size.value)
        return as_kind(builder, writing->value, cell->is_pointer, targets);
    struct datum part = as_kind(builder, writing->value, false, targets);
    part.bits = term_extract(builder->terms, part.bits,
                             (uint32_t)term_value(builder->terms, shift) * 8, cell->size * 8);
    return as_kind(builder, part, cell->is_pointer, targets);
}

static void store(struct builder *builder)
{
    uint64_t size = unit_type_of(builder->unit, builder->operation->operands[1])->size;
    struct writing writing = {builder_word(builder, size),
                              {size, ALL_BITS},
                              false,
                              stored_part,
                              builder_operand(builder, 1)};
    writing.value.bits = term_resize(builder->terms, writing.value.bits, (uint32_t)size * 8, false);
    writing.value.initialised = TERM_TRUE;
    write_bytes(builder, &writing);
}

static struct datum copied_part(struct builder *builder,
                                G_GNUC_UNUSED const struct writing *writing,
                                const struct cell *cell, term_id shift)
{
    return read_bytes(builder, reference_of(builder, 1), shift, cell);
}

/* `value` is one byte for all, or an array of bytes. */
static struct datum repeated_part(struct builder *builder, const struct writing *writing,
                                  const struct cell *cell, term_id shift)
{
    struct terms *terms = builder->terms;
    struct datum part = {.object = builder_number(builder, 0), .initialised = TERM_TRUE};
    for (uint32_t index = 0; index < cell->size; index++) {
        term_id byte = writing->value.bits;
        if (term_is_array(terms, byte))
            byte = term_select(terms, byte, term_add_constant(terms, shift, index));
        part.bits = part.bits ? term_concat(terms, byte, part.bits) : byte;
    }
    if (cell->is_pointer && writing->value.object)
        part.object = term_select(terms, writing->value.object, shift);
    return part;
}

static struct writing block_of(struct builder *builder, int size_operand)
{
    return (struct writing){.size = builder_operand(builder, size_operand).bits,
                            .known_size = builder_targets(builder, size_operand)->number,
                            .prefers_range = true,
                            .contents = repeated_part};
}

static bool may_hold_pointer_cells(struct builder *builder, const struct abstract_value *targets)
{
    for (uint32_t index = 0; index < value_target_count(targets); index++)
        FOR_EACH(struct cell, cell, builder->layouts[value_target(targets, index).region].cells)
            if (cell->is_pointer)
                return true;
    return false;
}

static void copy(struct builder *builder)
{
    struct writing writing = block_of(builder, 2);
    writing.prefers_range = false;
    writing.contents = copied_part;
    note_access(builder, reference_of(builder, 1), writing.size);
    write_bytes(builder, &writing);
    /* Addresses made for a whole range at once were not entered. */
    if (!block_is_small(writing.known_size) &&
        may_hold_pointer_cells(builder, builder_targets(builder, 1)))
        builder_scramble(builder, builder->owners, TERM_TRUE);
}

static void fill(struct builder *builder)
{
    struct writing writing = block_of(builder, 2);
    writing.value.bits = builder_operand(builder, 1).bits;
    write_bytes(builder, &writing);
}

static void scramble(struct builder *builder)
{
    struct writing writing = block_of(builder, 1);
    writing.value.bits = term_array_variable(builder->terms, builder->word, 8, false);
    if (origin_may_point_outside(builder->operation->detail))
        writing.value.object =
            term_array_variable(builder->terms, builder->word, OBJECT_BITS, false);
    builder_event(builder, (struct input_event){.kind = INPUT_BYTES,
                                                .input = writing.value.bits,
                                                .count = writing.size});
    write_bytes(builder, &writing);
}

static term_id is_initialised_in(struct builder *builder, struct spot spot, struct low_bits size)
{
    if (!builder->layouts[spot.region].tracks_initialisation)
        return TERM_TRUE;
    if (!block_is_small(size))
        return term_variable(builder->terms, 1, false);
    term_id answer = TERM_TRUE;
    g_autoptr(GArray) uses = cells_covered(builder, spot, size.value);
    FOR_EACH(struct cell_use, use, uses) {
        struct spot part = {spot.region, spot.object,
                            term_add_constant(builder->terms, spot.offset, use->shift),
                            spot.known_offset + use->shift};
        uint32_t bytes = cells_at(builder, spot.region, use->cell)->size;
        answer =
            term_and(builder->terms, answer, cells_read(builder, part, bytes, false).initialised);
    }
    return answer;
}

static void test_initialised(struct builder *builder)
{
    struct reference from = reference_of(builder, 0);
    term_id answer = TERM_TRUE;
    for (uint32_t index = 0; index < value_target_count(from.targets); index++) {
        struct spot spot = spot_of(builder, from, index, builder_word(builder, 0));
        answer =
            term_if(builder->terms, object_is_in(builder, spot.object, spot.region),
                    is_initialised_in(builder, spot, builder_targets(builder, 1)->number), answer);
    }
    builder_result(builder, (struct datum){.bits = answer});
}

void memory_translate(struct builder *builder)
{
    static void (*const translations[OPCODE_COUNT])(struct builder *) = {
        [OP_LOAD] = load, [OP_STORE] = store,       [OP_COPY] = copy,
        [OP_FILL] = fill, [OP_SCRAMBLE] = scramble, [OP_INITIALISED] = test_initialised};
    translations[builder->operation->opcode](builder);
}
