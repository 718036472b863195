#include "analysis/blame/walker.h"

enum {
    MOST_MISSES = 4,
    LONGEST_APPROACH = 1 << 12,
    LONGEST_BUFFER = 1 << 12
};

static bool is_own_doing(const struct suspect *suspect)
{
    return suspect->basis == BASIS_OWN || suspect->basis == BASIS_FIRST_ROUND ||
           suspect->basis == BASIS_TESTED || suspect->basis == BASIS_LEAK;
}

static struct symbol read_parameter(struct walker *walker, uint32_t index, const struct type **type)
{
    struct span parameters = unit_function(walker->unit, walker->suspect->function)->parameters;
    variable_id parameter = unit_list_item(walker->unit, parameters, index);
    *type = unit_type_of(walker->unit, parameter);
    return track_read(walker->track, parameter);
}

/* Two calls of one outside function may well have to agree, as two of `is_enabled()` would. */
void goal_start(struct walker *walker)
{
    walker->track->repeats_answers = is_own_doing(walker->suspect) && !walker->suspect->is_exact;
}

/* A caller's buffer is exactly as long as the caller says. */
void goal_enter_function(struct walker *walker)
{
    if (walker->suspect->basis != BASIS_LENGTH ||
        walker->now.activation->leg != walker->suspect_leg)
        return;
    struct track *track = walker->track;
    struct terms *terms = track->terms;
    const struct type *type = NULL;
    struct symbol buffer = read_parameter(walker, walker->suspect->buffer, &type);
    term_id length = read_parameter(walker, walker->suspect->length, &type).bits;
    struct region *region = region_of(buffer);
    length = term_resize(terms, length, walker->unit->header.pointer_bits, type->is_signed);
    track_assume(track, term_less(terms, length, track_word(track, LONGEST_BUFFER), false), 0);
    if (!region || region->object || region->size)
        return;
    /* One that a visible caller cut from a larger buffer may well go on. */
    track->is_impossible |= buffer.bits != region->address;
    track_assume(track, term_not(terms, term_equal_constant(terms, region->address, 0)), 0);
    TRACK_SET(track, region->size, length);
}

static void miss(struct walker *walker)
{
    walker->track->is_impossible |= ++walker->now.misses > MOST_MISSES;
}

/* A loop that has to go round many times to reach a limit may be tried again while it gets nearer.
 */
static void note_approach(struct walker *walker, term_id gap)
{
    const struct terms *terms = walker->track->terms;
    if (!term_is_constant(terms, gap))
        return;
    uint64_t size =
        (uint64_t)wide_magnitude(wide_sign_extend(term_value(terms, gap), term_width(terms, gap)));
    if (size < walker->closest && size <= LONGEST_APPROACH)
        g_hash_table_remove_all(walker->retries);
    walker->closest = MIN(walker->closest, size);
}

void goal_pass_origin(struct walker *walker)
{
    struct track *track = walker->track;
    enum basis basis = walker->suspect->basis;
    const struct operation *test = unit_operation(walker->unit, walker->suspect->origin);
    if (basis != BASIS_TESTED && basis != BASIS_LIMIT && basis != BASIS_COUNTER) {
        walker->now.has_passed_origin = true;
        return;
    }
    term_id limit = term_add_constant(track->terms, track_read(track, test->operands[1]).bits,
                                      (wide_bits)walker->suspect->delta);
    term_id is_at_limit =
        term_equal(track->terms, track_read(track, test->operands[0]).bits, limit);
    if (track_may_hold(track, is_at_limit)) {
        track_assume(track, is_at_limit, 0);
        walker->now.has_passed_origin = true;
    }
    /* A counter may fail on its way to the limit, or step over it. */
    walker->now.has_passed_origin |= basis == BASIS_COUNTER && is_at_limit == TERM_FALSE;
    if (basis != BASIS_TESTED)
        note_approach(
            walker, term_subtract(track->terms, track_read(track, test->operands[0]).bits, limit));
    if (is_at_limit != TERM_FALSE || basis == BASIS_TESTED)
        miss(walker);
}

/* Whether every way to the goal makes the call at which the path stands. */
static bool is_unavoidable(const struct walker *walker)
{
    location_id location = walker->now.location;
    for (const struct activation *frame = walker->now.activation; frame; frame = frame->caller) {
        const struct shape *shape = shape_of(walker->shapes, frame->function);
        const uint32_t *block_of = walker->shapes->block_of;
        if (frame->leg == OFF_ROUTE) {
            if (!shape_dominates(shape, block_of[location], shape->exit_dominator))
                return false;
            location = frame->call;
            continue;
        }
        return frame->leg < walker->origin_leg ||
               shape_dominates(shape, block_of[location], block_of[walker->legs[frame->leg].goal]);
    }
    return true;
}

/* `realloc(p, 0)` frees the block and looks like a failure. */
static bool ends_empty_reallocation(const struct walker *walker, const struct operation *operation)
{
    const struct operation *next = unit_operation(walker->unit, operation->next);
    return operation->opcode == OP_RELEASE && next->opcode == OP_RETURN && next->operands[0] &&
           unit_variable(walker->unit, next->operands[0])->storage == STORAGE_CONSTANT &&
           is_synthetic(walker->unit, walker->now.activation->function);
}

static bool may_call_outside(const struct walker *walker)
{
    const struct suspect *suspect = walker->suspect;
    if (!(is_own_doing(suspect) || suspect->basis == BASIS_INPUT) || !walker->now.has_passed_origin)
        return true;
    /* An exact value that was tested is still in the branch of that test. */
    return suspect->is_exact ? suspect->basis != BASIS_TESTED : is_unavoidable(walker);
}

/* Sizes so large that their sum wraps would open paths that no real caller takes. */
static void avoid_wrapping(struct walker *walker, const struct operation *sum)
{
    struct track *track = walker->track;
    const struct type *type = unit_type_of(walker->unit, sum->result);
    if (type->kind != TYPE_INTEGER || type->is_signed || type->bits < walker->unit->header.int_bits)
        return;
    term_id operands[2];
    for (int side = 0; side < 2; side++) {
        operands[side] = track_read(track, sum->operands[side]).bits;
        if (term_is_constant(track->terms, operands[side]) &&
            term_value(track->terms, operands[side]) >> (type->bits - 1))
            return; /* a subtraction in disguise */
    }
    term_id fits = term_fits(track->terms, TERM_ADD_FITS, operands[0], operands[1], false);
    if (track_may_hold(track, fits))
        track_assume(track, fits, 0);
}

void goal_see_operation(struct walker *walker, const struct operation *operation)
{
    if (operation->opcode == OP_ADD && is_own_doing(walker->suspect))
        avoid_wrapping(walker, operation);
    bool leaves = is_outside_call(walker->unit, walker->now.activation->function, operation);
    if ((leaves && !may_call_outside(walker)) || ends_empty_reallocation(walker, operation))
        walker->track->is_impossible = true;
}

void goal_see_result(struct walker *walker, const struct operation *operation)
{
    const struct activation *activation = walker->now.activation;
    if (walker->suspect->basis != BASIS_TESTED || !walker->now.has_passed_origin ||
        activation->leg != walker->origin_leg || operation->opcode != OP_CONVERT ||
        unit_variable(walker->unit, operation->operands[0])->storage != STORAGE_CONSTANT)
        return;
    const struct shape *shape = shape_of(walker->shapes, activation->function);
    const uint32_t *block_of = walker->shapes->block_of;
    uint32_t block = block_of[walker->now.location];
    if (shape->blocks[block].dominator != block_of[walker->suspect->origin] ||
        shape_dominates(shape, block, block_of[walker->legs[activation->leg].goal]))
        return;
    struct symbol value = track_read(walker->track, operation->result);
    value.provenance |= FROM_TEST;
    track_write(walker->track, operation->result, value);
}

static bool leaves_route(const struct walker *walker, location_id target)
{
    const struct leg *leg = &walker->legs[walker->now.activation->leg];
    return !target || leg->distances[walker->shapes->block_of[target]] == NO_DISTANCE;
}

bool goal_allows_side(const struct walker *walker, const struct operation *branch, bool is_taken)
{
    const struct suspect *suspect = walker->suspect;
    uint32_t leg = walker->now.activation->leg;
    uint32_t provenance = walker->track->values[branch->operands[0]].provenance;
    if (provenance & FROM_UNMODELLED_CODE)
        return false;
    if (provenance & FROM_ALLOCATOR && is_taken)
        return suspect->basis == BASIS_TESTED && !walker->now.has_passed_origin;
    /* An input has to fail whatever outside code says of it. */
    bool is_related =
        provenance & FROM_DECLARED_INPUT && provenance & (FROM_ARGUMENT | FROM_ELSEWHERE);
    if (suspect->basis == BASIS_INPUT && walker->now.has_passed_origin &&
        (is_related || provenance & FROM_OUTSIDE_CALL))
        return false;
    if (leg == OFF_ROUTE || leg < walker->origin_leg)
        return true;
    /* After `n = p ? p->n : 0`, a guard that asks about `n` may well stand for the test. */
    if (provenance & FROM_TEST && leaves_route(walker, is_taken ? branch->otherwise : branch->next))
        return false;
    if (suspect->basis == BASIS_ROUNDS)
        return !walker->now.has_passed_origin;
    return is_taken || !is_own_doing(suspect) || !is_last_case(walker->unit, branch);
}

static term_id leak(struct walker *walker, const struct operation *operation)
{
    struct region *region = walker->track->history.regions;
    while (region &&
           unit_object(walker->unit, region->object)->leak_check != walker->suspect->check)
        region = region->next;
    bool is_lost = region && !region->is_dead && !region->is_escaped && !region->is_stored &&
                   region != track_read(walker->track, operation->operands[0]).region;
    return is_lost ? TERM_TRUE : TERM_FALSE;
}

static term_id read_past_length(struct walker *walker, const struct operation *check, term_id fails)
{
    struct track *track = walker->track;
    struct symbol pointer = track_read(track, check->operands[1]);
    const struct region *region = region_of(pointer);
    if (!region || !region->size || region->is_dead)
        return TERM_FALSE;
    term_id offset = term_subtract(track->terms, pointer.bits, region->address);
    return term_and(track->terms, fails,
                    term_less(track->terms, offset, track_word(track, REACH_AFTER), false));
}

/* Such a check may still pass, with a size of 0 or a null pointer, but that is not what it is for.
 */
static bool has_faulty_pointer(struct walker *walker, const struct operation *check)
{
    struct track *track = walker->track;
    enum check_kind kind = unit_check(walker->unit, check->detail)->kind;
    if ((kind != CHECK_DEREFERENCE && kind != CHECK_FREE) || !check->operands[1])
        return false;
    const struct region *region = region_of(track_read(track, check->operands[1]));
    return !region || region->is_dead ||
           !track_may_hold(track, term_not(track->terms,
                                           term_equal_constant(track->terms, region->address, 0)));
}

static term_id failure_by_rule(struct walker *walker, const struct operation *check)
{
    struct track *track = walker->track;
    struct symbol condition = track_read(track, check->operands[0]);
    term_id fails = term_not(track->terms, condition.bits);
    switch (walker->suspect->basis) {
    case BASIS_LENGTH:
        return read_past_length(walker, check, fails);
    case BASIS_CLAIM:
        return condition.provenance & ~(FROM_ARGUMENT | FROM_DECLARED_INPUT) ? TERM_FALSE : fails;
    case BASIS_INPUT:
        return condition.provenance & ~FROM_DECLARED_INPUT && track_may_hold(track, condition.bits)
                   ? TERM_FALSE
                   : fails;
    case BASIS_ALWAYS:
        return fails;
    default:
        return walker->suspect->is_joint || has_faulty_pointer(walker, check) ||
                       !track_may_hold(track, condition.bits)
                   ? fails
                   : TERM_FALSE;
    }
}

term_id goal_failure(struct walker *walker, const struct operation *operation)
{
    enum basis basis = walker->suspect->basis;
    if (!walker->now.has_passed_origin)
        return TERM_FALSE;
    term_id failure =
        basis == BASIS_LEAK ? leak(walker, operation) : failure_by_rule(walker, operation);
    bool is_counting = basis != BASIS_CLAIM && basis != BASIS_LENGTH && basis != BASIS_TESTED &&
                       track_read(walker->track, operation->operands[0]).bits == TERM_TRUE;
    if (!is_counting)
        miss(walker);
    return failure;
}
