#include "analysis/modules/course.h"

#include "analysis/term/semantics.h"

enum {
    BYTES_PER_WORK = 32
};

struct change {
    slot_id slot;
    struct held before;
};

struct course course_new(const struct cells *cells, struct budget *budget)
{
    struct terms *terms = terms_new();
    return (struct course){cells->unit,
                           cells,
                           terms,
                           evaluator_new(terms, budget),
                           budget,
                           g_new0(struct held, cells->unit->variables->len + cells->all->len),
                           g_array_new(FALSE, FALSE, sizeof(struct change))};
}

void course_clear(struct course *course)
{
    evaluator_free(course->evaluator);
    terms_free(course->terms);
    g_free(course->slots);
    g_array_unref(course->trail);
}

struct course_mark course_mark(struct course *course)
{
    return (struct course_mark){course->trail->len, evaluator_mark(course->evaluator)};
}

void course_undo(struct course *course, struct course_mark mark)
{
    for (guint index = course->trail->len; index-- > mark.trail;) {
        const struct change *change = &g_array_index(course->trail, struct change, index);
        course->slots[change->slot] = change->before;
    }
    g_array_set_size(course->trail, mark.trail);
    evaluator_undo(course->evaluator, mark.assumptions);
}

void course_set(struct course *course, slot_id slot, struct held value)
{
    g_array_append_vals(course->trail, &(struct change){slot, course->slots[slot]}, 1);
    course->slots[slot] = value;
}

object_id course_join_objects(const struct course *course, object_id first, object_id second)
{
    if (first == second)
        return first;
    return course_reaches_cells(course, first) || course_reaches_cells(course, second) ? ANY_OBJECT
                                                                                       : 0;
}

term_id course_any(struct course *course, const struct range *range)
{
    uint64_t value;
    if (range_is_constant(range, &value))
        return term_constant(course->terms, (uint32_t)range->width, value);
    term_id variable = term_variable(course->terms, (uint32_t)range->width, false);
    evaluator_restrict(course->evaluator, variable, range);
    return variable;
}

static struct held arbitrary(struct course *course, variable_id variable)
{
    const struct type *type = unit_type_of(course->unit, variable);
    return (struct held){term_variable(course->terms, type->bits, type->is_signed), 0};
}

struct held course_read(struct course *course, variable_id variable)
{
    const struct variable *record = unit_variable(course->unit, variable);
    uint32_t cell = course->cells->of_variable[variable];
    if (record->storage == STORAGE_CONSTANT)
        return (struct held){term_constant(course->terms,
                                           unit_type(course->unit, record->type)->bits,
                                           variable_value(record)),
                             record->value_object};
    if (cell)
        return course->slots[slot_of_cell(course, cell)];
    bool is_known = record->storage == STORAGE_LOCAL && course->slots[variable].term;
    return is_known ? course->slots[variable] : arbitrary(course, variable);
}

void course_write(struct course *course, variable_id variable, struct held value)
{
    uint32_t cell = course->cells->of_variable[variable];
    course_set(course, cell ? slot_of_cell(course, cell) : variable, value);
}

void course_forget(struct course *course, variable_id variable)
{
    if (variable)
        course_write(course, variable, arbitrary(course, variable));
}

struct range course_cell_range(struct course *course, uint32_t cell)
{
    return evaluator_range(course->evaluator, course->slots[slot_of_cell(course, cell)].term);
}

/* The offsets at which `size` bytes fit in the object. Any other access is undefined. When there is
   none, `low` exceeds `high`. */
static struct progression offsets_of(struct course *course, struct held pointer, uint64_t size)
{
    struct range range = evaluator_range(course->evaluator, pointer.term);
    wide_signed last = (wide_signed)unit_object(course->unit, pointer.object)->size - size;
    if (last >= 0)
        range = range_clip(&range, false, 0, last);
    if (last < 0 || range_is_empty(&range))
        return (struct progression){1, 0, 1};
    struct progression offsets = range_hull(&range, false);
    offsets.stride = MAX(offsets.stride, 1);
    budget_spend(course->budget,
                 (uint64_t)((offsets.high - offsets.low) / offsets.stride / BYTES_PER_WORK));
    return offsets;
}

/* The cell of which the access is always exactly one copy; or none. */
static uint32_t exact_cell(const struct course *course, object_id object,
                           struct progression offsets, uint64_t size)
{
    const struct cell_byte *bytes = course->cells->of_object[object];
    uint32_t cell = offsets.low <= offsets.high ? bytes[offsets.low].cell : 0;
    for (wide_signed offset = offsets.low; offset <= offsets.high; offset += offsets.stride)
        if (bytes[offset].cell != cell || bytes[offset].index)
            return 0;
    return cell_at(course->cells, cell)->size == size ? cell : 0;
}

static term_id load_fixed(struct course *course, struct held pointer, uint32_t size)
{
    const struct object *object = unit_object(course->unit, pointer.object);
    struct progression offsets = offsets_of(course, pointer, size);
    struct range range = range_empty(8 * size);
    for (wide_signed offset = offsets.low; offset <= offsets.high && budget_left(course->budget);
         offset += offsets.stride) {
        uint64_t value = initial_contents(course->unit, object, (uint64_t)offset, size);
        if (!range_contains(&range, value))
            range_include(&range, (struct progression){value, value, 0});
    }
    return range_is_empty(&range) ? NO_TERM : course_any(course, &range);
}

static term_id load_cell(struct course *course, struct held pointer, uint64_t size)
{
    uint32_t cell = exact_cell(course, pointer.object, offsets_of(course, pointer, size), size);
    if (!cell)
        return NO_TERM;
    struct range range = course_cell_range(course, cell);
    return cell_at(course->cells, cell)->copies == 1
               ? course->slots[slot_of_cell(course, cell)].term
               : course_any(course, &range);
}

static struct held load(struct course *course, const struct operation *operation)
{
    const struct type *type = unit_type_of(course->unit, operation->result);
    struct held pointer = course_read(course, operation->operands[0]);
    term_id term = NO_TERM;
    if (type->kind != TYPE_INTEGER || type->size > sizeof(uint64_t) || pointer.object == ANY_OBJECT)
        return arbitrary(course, operation->result);
    if (course->cells->is_fixed[pointer.object])
        term = load_fixed(course, pointer, (uint32_t)type->size);
    else if (course->cells->of_object[pointer.object])
        term = load_cell(course, pointer, type->size);
    return term ? (struct held){term_resize(course->terms, term, type->bits, false), 0}
                : arbitrary(course, operation->result);
}

static void update_cell(struct course *course, uint32_t cell, term_id value, bool replaces)
{
    if (!replaces) {
        struct range before = course_cell_range(course, cell);
        struct range added = evaluator_range(course->evaluator, value);
        struct range both = range_join(&before, &added);
        value = course_any(course, &both);
    }
    course_set(course, slot_of_cell(course, cell), (struct held){value, 0});
}

static void spoil_cell(struct course *course, uint32_t cell)
{
    uint32_t width = 8 * cell_at(course->cells, cell)->size;
    update_cell(course, cell, term_variable(course->terms, width, false), true);
}

/* Bytes from `start` to `end` are written. With a `pattern`, all of them are, with its bytes. */
static void overwrite(struct course *course, object_id object, uint64_t start, uint64_t end,
                      const uint64_t *pattern)
{
    const struct cell_byte *bytes = course->cells->of_object[object];
    g_autofree uint32_t *whole = g_new0(uint32_t, course->cells->all->len);
    g_autofree bool *is_cut = g_new0(bool, course->cells->all->len);
    budget_spend(course->budget, (end - start) / BYTES_PER_WORK);
    for (uint64_t offset = start; offset < end; offset++) {
        struct cell_byte byte = bytes[offset];
        whole[byte.cell] += !byte.index;
        is_cut[byte.cell] |= !pattern || offset < start + byte.index ||
                             offset - byte.index + cell_at(course->cells, byte.cell)->size > end;
    }
    FOR_EACH_ID(cell, course->cells->all) {
        const struct cell *record = cell_at(course->cells, cell);
        if (is_cut[cell])
            spoil_cell(course, cell);
        else if (whole[cell] && pattern)
            update_cell(course, cell,
                        term_constant(course->terms, 8 * record->size,
                                      *pattern & wide_mask(8 * record->size)),
                        whole[cell] == record->copies);
    }
}

static void write_block(struct course *course, struct held pointer, term_id length, term_id filling)
{
    struct range lengths = evaluator_range(course->evaluator, length);
    struct range starts = evaluator_range(course->evaluator, pointer.term);
    struct progression offsets = offsets_of(course, pointer, 1);
    if (offsets.low > offsets.high || range_is_empty(&lengths))
        return;
    uint64_t size = unit_object(course->unit, pointer.object)->size;
    uint64_t end = (uint64_t)MIN(offsets.high + range_hull(&lengths, false).high, size);
    uint64_t value = 0;
    bool is_exact = filling && term_is_constant(course->terms, filling) &&
                    range_is_constant(&lengths, &value) && range_is_constant(&starts, &value);
    uint64_t pattern =
        is_exact ? (uint64_t)term_value(course->terms, filling) * (G_MAXUINT64 / 255) : 0;
    overwrite(course, pointer.object, (uint64_t)offsets.low, end, is_exact ? &pattern : NULL);
}

static void store(struct course *course, struct held pointer, variable_id source)
{
    const struct type *type = unit_type_of(course->unit, source);
    struct progression offsets = offsets_of(course, pointer, type->size);
    uint32_t cell = exact_cell(course, pointer.object, offsets, type->size);
    if (cell && type->kind == TYPE_INTEGER && (type->bits == 8 * type->size || !type->is_signed)) {
        term_id value = term_resize(course->terms, course_read(course, source).term,
                                    8 * (uint32_t)type->size, false);
        update_cell(course, cell, value, cell_at(course->cells, cell)->copies == 1);
        return;
    }
    const struct cell_byte *bytes = course->cells->of_object[pointer.object];
    g_autofree bool *is_hit = g_new0(bool, course->cells->all->len);
    for (wide_signed offset = offsets.low; offset <= offsets.high; offset += offsets.stride)
        for (uint64_t index = 0; index < type->size; index++)
            is_hit[bytes[offset + index].cell] = true;
    FOR_EACH_ID(hit, course->cells->all)
        if (is_hit[hit])
            spoil_cell(course, hit);
}

static void write_memory(struct course *course, const struct operation *operation)
{
    const variable_id *operands = operation->operands;
    struct held pointer = course_read(course, operands[0]);
    if (pointer.object == ANY_OBJECT) {
        FOR_EACH_ID(cell, course->cells->all)
            if (cell_at(course->cells, cell)->size)
                spoil_cell(course, cell);
    } else if (!course->cells->of_object[pointer.object]) {
        return;
    } else if (operation->opcode == OP_STORE) {
        store(course, pointer, operands[1]);
    } else {
        write_block(course, pointer,
                    course_read(course, operands[operation->opcode == OP_SCRAMBLE ? 1 : 2]).term,
                    operation->opcode == OP_FILL ? course_read(course, operands[1]).term : NO_TERM);
    }
}

static struct held compute_with_pointers(struct course *course, const struct operation *operation,
                                         const struct held operands[3])
{
    struct terms *terms = course->terms;
    term_id left = operands[0].term;
    term_id right = operands[1].term;
    bool gives_pointer = unit_type_of(course->unit, operation->result)->kind == TYPE_POINTER;
    if (operation->opcode == OP_POINTER_ADD)
        return (struct held){term_add(terms, left, right), operands[0].object};
    if (operation->opcode == OP_CONVERT && gives_pointer && operands[0].object)
        return operands[0];
    if (operation->opcode == OP_SELECT)
        return (struct held){term_if(terms, left, right, operands[2].term),
                             course_join_objects(course, operands[1].object, operands[2].object)};
    object_id object = operands[0].object;
    if (!object || object == ANY_OBJECT || object != operands[1].object)
        return arbitrary(course, operation->result);
    switch (operation->opcode) {
    case OP_EQUAL:
        return (struct held){term_equal(terms, left, right), 0};
    case OP_NOT_EQUAL:
        return (struct held){term_not(terms, term_equal(terms, left, right)), 0};
    case OP_LESS:
        return (struct held){term_less(terms, left, right, true), 0};
    case OP_LESS_EQUAL:
        return (struct held){term_less_equal(terms, left, right, true), 0};
    case OP_POINTER_DIFFERENCE:
        return (struct held){term_subtract(terms, left, right), 0};
    default:
        return arbitrary(course, operation->result);
    }
}

static struct held compute(struct course *course, const struct operation *operation)
{
    struct held operands[3] = {0};
    term_id terms[3] = {0};
    for (int index = 0; index < 3 && operation->operands[index]; index++) {
        operands[index] = course_read(course, operation->operands[index]);
        terms[index] = operands[index].term;
    }
    if (!semantics_is_arithmetic(course->unit, operation))
        return compute_with_pointers(course, operation, operands);
    return (struct held){semantics_result(course->terms, course->unit, operation, terms), 0};
}

void course_step(struct course *course, const struct operation *operation)
{
    switch (operation->opcode) {
    case OP_ADD ... OP_POINTER_DIFFERENCE:
        course_write(course, operation->result, compute(course, operation));
        break;
    case OP_LOAD:
        course_write(course, operation->result, load(course, operation));
        break;
    case OP_STORE ... OP_SCRAMBLE:
        write_memory(course, operation);
        break;
    default:
        course_forget(course, operation->result);
    }
}
