/* The operations that compute, or that touch memory, on a path's symbols. */
#include "analysis/blame/track.h"
#include "analysis/term/semantics.h"

enum {
    MOST_SCRAMBLED_BYTES = 1 << 12,
    FREE_SCRAMBLED_BYTES = 16, /* the rest are 0 */
    LARGEST_SCALAR = 16
};

struct step {
    struct track *track;
    struct terms *terms;
    const struct operation *operation;
    location_id location;
    const struct type *type; /* of the result */
    struct symbol operands[3];
    string_id name;
    bool is_in_model;
};

static struct symbol computed(const struct step *step, term_id bits)
{
    const struct symbol *operands = step->operands;
    return (struct symbol){
        bits, operands[0].provenance | operands[1].provenance | operands[2].provenance, NULL};
}

/* Two pointers from outside may share an object only where the user's code relates them. */
static struct symbol relate(const struct step *step)
{
    struct terms *terms = step->terms;
    struct region *first = region_of(step->operands[0]), *second = region_of(step->operands[1]);
    term_id left = step->operands[0].bits, right = step->operands[1].bits;
    enum opcode opcode = step->operation->opcode;
    bool is_equality = opcode == OP_EQUAL || opcode == OP_NOT_EQUAL;
    bool may_share = first && second && !first->object && !second->object && !step->is_in_model;
    if (may_share && !is_equality)
        region_relate(step->track, first, second);
    bool is_own = (first && first->object) || (second && second->object);
    /* In mid-run, what looks like a pointer from outside may be one of the unit's. */
    may_share |= step->track->has_any_state && first && second &&
                 !first->object != !second->object && !step->is_in_model;
    if (is_equality && first != second && !may_share && (is_own || (first && second)))
        return computed(step, opcode == OP_EQUAL ? TERM_FALSE : TERM_TRUE);
    switch (opcode) {
    case OP_EQUAL:
        return computed(step, term_equal(terms, left, right));
    case OP_NOT_EQUAL:
        return computed(step, term_not(terms, term_equal(terms, left, right)));
    case OP_SAME_OBJECT:
        return computed(step, first == second || may_share ? TERM_TRUE : TERM_FALSE);
    case OP_POINTER_DIFFERENCE:
        return computed(step, term_subtract(terms, left, right));
    default:
        if (first && first == second) {
            left = term_subtract(terms, left, step->operands[0].region->address);
            right = term_subtract(terms, right, step->operands[1].region->address);
        }
        return computed(step, opcode == OP_LESS
                                  ? term_less(terms, left, right, first == second)
                                  : term_less_equal(terms, left, right, first == second));
    }
}

static struct symbol compute(const struct step *step)
{
    const struct symbol *operands = step->operands;
    const struct unit *unit = step->track->unit;
    if (semantics_is_arithmetic(unit, step->operation)) {
        term_id bits[] = {operands[0].bits, operands[1].bits, operands[2].bits};
        return computed(step, semantics_result(step->terms, unit, step->operation, bits));
    }
    struct symbol result = operands[0];
    switch (step->operation->opcode) {
    case OP_CONVERT:
        if (step->type->kind != TYPE_POINTER && result.region && result.region->object)
            result.provenance |= FROM_UNMODELLED_CODE;
        return region_attach(step->track, result, step->type, 0);
    case OP_SELECT:
        return operands[track_fix(step->track, operands[0].bits, true) ? 1 : 2];
    case OP_POINTER_ADD:
        result = computed(step, term_add(step->terms, operands[0].bits, operands[1].bits));
        result.region = operands[0].region;
        return result;
    default:
        return relate(step);
    }
}

static bool can_touch(const struct step *step, struct symbol pointer)
{
    step->track->is_impossible |= !pointer.region || region_of(pointer)->is_dead;
    return !step->track->is_impossible;
}

static struct symbol load(const struct step *step)
{
    struct symbol value = region_load(step->track, step->operands[0], (uint32_t)step->type->size,
                                      step->type->is_signed);
    value.bits = term_extract(step->terms, value.bits, 0, step->type->bits);
    value.provenance &= ~FROM_NO_WRITE;
    value.provenance |= step->operands[0].provenance;
    return region_attach(step->track, value, step->type, step->name);
}

static term_id is_initialised(const struct step *step)
{
    const struct region *region = region_of(step->operands[0]);
    term_id size = step->operands[1].bits;
    if (!region || !region->object || region->is_escaped || region->is_dead ||
        unit_object(step->track->unit, region->object)->kind == OBJECT_STATIC ||
        !term_is_constant(step->terms, size) || term_value(step->terms, size) - 1 >= LARGEST_SCALAR)
        return TERM_TRUE;
    struct symbol value =
        region_load(step->track, step->operands[0], (uint32_t)term_value(step->terms, size), false);
    return value.provenance & FROM_NO_WRITE ? TERM_FALSE : TERM_TRUE;
}

static term_id is_freeable(const struct step *step)
{
    const struct region *region = region_of(step->operands[0]);
    term_id address = step->operands[0].bits,
            is_null = term_equal_constant(step->terms, address, 0);
    if (!region || region->is_dead ||
        (region->object && unit_object(step->track->unit, region->object)->kind != OBJECT_HEAP))
        return is_null;
    return term_equal(step->terms, address, step->operands[0].region->address);
}

static term_id remaining(const struct step *step)
{
    struct symbol pointer = step->operands[0];
    struct region *region = region_of(pointer);
    if (!region)
        return track_word(step->track, 0);
    if (!region->size)
        TRACK_SET(step->track, region->size,
                  track_word(step->track, MAX(region->least_size, LARGEST_SCALAR)));
    return term_subtract(step->terms, term_add(step->terms, pointer.region->address, region->size),
                         pointer.bits);
}

static term_id is_function(const struct step *step)
{
    struct region *region = region_of(step->operands[0]);
    if (!region || region->object)
        return region && unit_object(step->track->unit, region->object)->kind == OBJECT_FUNCTION
                   ? TERM_TRUE
                   : TERM_FALSE;
    TRACK_SET(step->track, region->is_function, true);
    return term_not(step->terms, term_equal_constant(step->terms, region->address, 0));
}

/* What the same outside function returned at another place, or none. */
static term_id earlier_answer(const struct step *step)
{
    const struct track *track = step->track;
    if (!track->repeats_answers || step->operation->detail != ORIGIN_OUTSIDE ||
        step->operation->opcode != OP_HAVOC || step->type->kind != TYPE_INTEGER)
        return NO_TERM;
    for (const struct note *choice = track->history.choices; choice; choice = choice->next)
        if (choice->number != step->location &&
            unit_operation(track->unit, choice->number)->text == step->operation->text &&
            term_width(step->terms, choice->term) == step->type->bits)
            return choice->term;
    return NO_TERM;
}

static struct symbol choose(const struct step *step, const struct type *type, enum origin origin,
                            bool is_free)
{
    struct track *track = step->track;
    uint32_t provenance = origin == ORIGIN_INPUT        ? FROM_DECLARED_INPUT
                          : origin == ORIGIN_UNMODELLED ? FROM_UNMODELLED_CODE
                          : origin == ORIGIN_FAILURE    ? FROM_ALLOCATOR
                                                        : FROM_ELSEWHERE;
    if (origin == ORIGIN_OUTSIDE && !step->is_in_model)
        provenance |= FROM_OUTSIDE_CALL;
    bool is_plain_address = type->kind == TYPE_POINTER && origin != ORIGIN_OUTSIDE;
    struct symbol value = {.bits = term_constant(step->terms, type->bits, 0),
                           .provenance = provenance};
    term_id earlier = earlier_answer(step);
    if (earlier)
        value.bits = earlier;
    else if (is_free && !is_plain_address)
        value = track_unknown(track, type, provenance, step->operation->text);
    track_note(track, &track->history.choices,
               (struct note){.term = value.bits, .number = step->location});
    return value;
}

static void scramble(const struct step *step, uint64_t size)
{
    static const struct type byte = {.size = 1, .kind = TYPE_INTEGER, .bits = 8};
    struct symbol pointer = step->operands[0];
    step->track->is_impossible |= size > MOST_SCRAMBLED_BYTES;
    for (uint64_t index = 0; index < size && !step->track->is_impossible; index++) {
        struct symbol value =
            choose(step, &byte, step->operation->detail, index < FREE_SCRAMBLED_BYTES);
        if (index <= FREE_SCRAMBLED_BYTES)
            region_store(step->track, pointer, index < FREE_SCRAMBLED_BYTES ? 1 : size - index,
                         value, true);
        pointer.bits = term_add_constant(step->terms, pointer.bits, 1);
    }
}

static void write_block(const struct step *step)
{
    enum opcode opcode = step->operation->opcode;
    const struct symbol *operands = step->operands;
    uint64_t size = track_fix(step->track, operands[opcode == OP_SCRAMBLE ? 1 : 2].bits, true);
    if (!size || !can_touch(step, operands[0]))
        return;
    if (opcode == OP_SCRAMBLE)
        scramble(step, size);
    else if (opcode == OP_FILL)
        region_store(step->track, operands[0], size, operands[1], true);
    else if (can_touch(step, operands[1]))
        region_copy(step->track, operands[0], operands[1], size);
}

static void store(const struct step *step)
{
    struct region *stored = region_of(step->operands[1]);
    if (stored)
        TRACK_SET(step->track, stored->is_stored, true);
    if (can_touch(step, step->operands[0]))
        region_store(step->track, step->operands[0],
                     unit_type_of(step->track->unit, step->operation->operands[1])->size,
                     step->operands[1], false);
}

static void let_arguments_escape(const struct step *step)
{
    for (uint32_t index = 0; index < step->operation->arguments.count; index++) {
        variable_id argument = unit_list_item(step->track->unit, step->operation->arguments, index);
        struct region *region = region_of(track_read(step->track, argument));
        if (region)
            TRACK_SET(step->track, region->is_escaped, true);
    }
}

static struct symbol result_of(const struct step *step)
{
    const struct operation *operation = step->operation;
    struct region *region = NULL;
    switch (operation->opcode) {
    case OP_LOAD:
        return can_touch(step, step->operands[0]) ? load(step) : (struct symbol){0};
    case OP_ALLOCATE:
        region = region_allocate(step->track, operation->detail, step->operands[0].bits);
        return (struct symbol){region->address, 0, region};
    case OP_VALID:
        return computed(step,
                        region_validity(step->track, step->operands[0], step->operands[1].bits));
    case OP_FREEABLE:
        return computed(step, is_freeable(step));
    case OP_INITIALISED:
        return computed(step, is_initialised(step));
    case OP_REMAINING:
        return computed(step, remaining(step));
    case OP_IS_FUNCTION:
        return computed(step, is_function(step));
    case OP_HAVOC:
        if (origin_marks_operands(operation->detail))
            return (struct symbol){.bits = TERM_FALSE};
        return choose(step, step->type, operation->detail, true);
    case OP_UNMODELLED:
        return choose(step, step->type, ORIGIN_UNMODELLED, true);
    default:
        return compute(step);
    }
}

term_id track_open_operand(struct track *track, const struct operation *operation)
{
    term_id open = NO_TERM;
    if (operation->opcode == OP_LOAD || operation->opcode == OP_STORE ||
        operation->opcode == OP_INITIALISED) {
        struct symbol pointer = track_read(track, operation->operands[0]);
        open = pointer.region && pointer.region->object ? pointer.bits : NO_TERM;
        if (open && !term_is_constant(track->terms, open))
            open = term_subtract(track->terms, open, pointer.region->address);
    } else if (operation->opcode >= OP_COPY && operation->opcode <= OP_SCRAMBLE) {
        open =
            track_read(track, operation->operands[operation->opcode == OP_SCRAMBLE ? 1 : 2]).bits;
    }
    return open && !term_is_constant(track->terms, open) ? open : NO_TERM;
}

void track_step(struct track *track, location_id location, bool is_in_model, string_id name)
{
    const struct operation *operation = unit_operation(track->unit, location);
    if (operation->opcode <= OP_LABEL)
        return;
    struct step step = {track,
                        track->terms,
                        operation,
                        location,
                        unit_type_of(track->unit, operation->result),
                        .name = name,
                        .is_in_model = is_in_model};
    for (int index = 0; index < 3; index++)
        step.operands[index] = track_read(track, operation->operands[index]);
    struct region *region = region_of(step.operands[0]);
    switch (operation->opcode) {
    case OP_STORE:
        store(&step);
        break;
    case OP_COPY ... OP_SCRAMBLE:
        write_block(&step);
        break;
    case OP_RELEASE:
        if (region)
            TRACK_SET(track, region->is_dead, true);
        break;
    case OP_ASSUME:
        track_assume(track, step.operands[0].bits, 0);
        break;
    case OP_OUTSIDE:
    case OP_UNMODELLED:
        let_arguments_escape(&step);
        track->is_impossible |=
            operation->opcode == OP_UNMODELLED && operation->detail == UNMODELLED_STATE;
        break;
    default:
        break;
    }
    if (operation->result && !track->is_impossible)
        track_write(track, operation->result, result_of(&step));
}
