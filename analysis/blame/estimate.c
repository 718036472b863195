#include "analysis/blame/estimate.h"

enum {
    CHUNK_ESTIMATES = 512
};

void pool_clear(struct pool *pool)
{
    g_clear_pointer(&pool->chunks, g_ptr_array_unref);
    pool->used = 0;
}

struct estimate *pool_copy(struct pool *pool, const struct estimate *model)
{
    if (!pool->chunks)
        pool->chunks = g_ptr_array_new_with_free_func(g_free);
    if (pool->used / CHUNK_ESTIMATES == pool->chunks->len)
        g_ptr_array_add(pool->chunks, g_new(struct estimate, CHUNK_ESTIMATES));
    struct estimate *chunk = pool->chunks->pdata[pool->used / CHUNK_ESTIMATES];
    struct estimate *copy = &chunk[pool->used++ % CHUNK_ESTIMATES];
    *copy = *model;
    return copy;
}

uint64_t atom_mix(uint64_t first, uint64_t second)
{
    uint64_t mixed = (first ^ first >> 29) * 0x9e3779b97f4a7c15U + second + 1;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;
    return mixed ^ mixed >> 31;
}

uint64_t pool_atom(struct pool *pool)
{
    return atom_mix(++pool->atoms, 0);
}

struct estimate *estimate_unknown(struct pool *pool, const struct type *type, uint16_t sources)
{
    bool is_pointer = type->kind == TYPE_POINTER;
    return pool_copy(pool, &(struct estimate){.sum.atom = pool_atom(pool),
                                              .bits = (uint8_t)type->bits,
                                              .is_signed = type->is_signed || is_pointer,
                                              .is_pointer = is_pointer,
                                              .sources = sources});
}

static void point_to_object(struct estimate *pointer, const struct object *object, object_id id,
                            int64_t offset)
{
    pointer->sum = (struct sum){atom_mix(0, id), offset};
    pointer->is_not_null = true;
    if (object->kind != OBJECT_STATIC || object->flags & OBJECT_UNSIZED ||
        object->linkage & LINKAGE_WEAK)
        return;
    pointer->extent = object->size;
    pointer->is_literal = object->flags & OBJECT_LITERAL;
    pointer->low = pointer->high = (struct sample){.value = offset, .basis = BASIS_OWN};
    pointer->is_exact = true;
}

struct estimate *estimate_constant(struct pool *pool, const struct unit *unit, variable_id constant)
{
    const struct variable *variable = unit_variable(unit, constant);
    const struct type *type = unit_type(unit, variable->type);
    struct estimate *value = estimate_unknown(pool, type, 0);
    int64_t number = wrap_like(value, variable->value_low);
    if (variable->value_object) {
        point_to_object(value, unit_object(unit, variable->value_object), variable->value_object,
                        number);
    } else if (type->kind == TYPE_POINTER && !number) {
        value->sum.atom = 0;
        value->fault = (struct sample){.value = FAULT_NULL, .basis = BASIS_OWN};
        value->is_sure_fault = true;
    } else if (type->kind == TYPE_INTEGER && type->bits <= 64) {
        value->sum = (struct sum){0, number};
        value->low = value->high = (struct sample){.value = number, .basis = BASIS_OWN};
        value->is_exact = true;
    }
    return value;
}

const struct estimate *estimate_inform(struct pool *pool, const struct estimate *value,
                                       const struct estimate *known)
{
    if (value == known || value->is_pointer != known->is_pointer)
        return value;
    struct estimate *informed = pool_copy(pool, value);
    int64_t shift = wrapping_subtract(value->sum.offset, known->sum.offset);
    informed->low = known->low;
    informed->high = known->high;
    informed->low.value = wrap_like(value, (uint64_t)wrapping_add(known->low.value, shift));
    informed->high.value = wrap_like(value, (uint64_t)wrapping_add(known->high.value, shift));
    informed->fault = known->fault;
    informed->is_exact = known->is_exact;
    informed->is_sure_fault = known->is_sure_fault;
    informed->is_not_null = known->is_not_null;
    return informed;
}

static bool survives(const struct sample *sample, const struct sample *other, uint32_t excuses)
{
    switch (sample->basis) {
    case BASIS_OWN:
        return !excuses;
    case BASIS_TESTED:
    case BASIS_INPUT:
        return !(excuses & EXCUSE_DETOUR);
    case BASIS_COUNTER:
        return true;
    case BASIS_LIMIT:
        return other->basis; /* a test whose other side gets here too guards nothing */
    default:
        return false;
    }
}

static bool samples_agree(const struct sample *first, const struct sample *second)
{
    return first->basis && second->basis && first->value == second->value;
}

static struct sample join_samples(const struct estimate *like, const struct sample *first,
                                  const struct sample *second, const uint32_t excuses[2],
                                  bool wants_high)
{
    if (samples_agree(first, second))
        return *first;
    /* The side that may not have returned says nothing against the other one's guard. */
    bool keeps_first = survives(first, excuses[1] & EXCUSE_DETOUR ? first : second, excuses[0]);
    bool keeps_second = survives(second, excuses[0] & EXCUSE_DETOUR ? second : first, excuses[1]);
    if ((excuses[0] ^ excuses[1]) & EXCUSE_DETOUR) {
        keeps_first &= !(excuses[0] & EXCUSE_DETOUR) || first->basis == BASIS_COUNTER;
        keeps_second &= !(excuses[1] & EXCUSE_DETOUR) || second->basis == BASIS_COUNTER;
    } else if (excuses[0] & EXCUSE_DETOUR) {
        keeps_first = survives(first, second, excuses[0]);
        keeps_second = survives(second, first, excuses[1]);
    }
    if (keeps_first && keeps_second)
        return is_less(like, first->value, second->value) == wants_high ? *second : *first;
    return keeps_first ? *first : keeps_second ? *second : (struct sample){0};
}

/* Where the pointer's object would end if the pointer had that value. */
static struct sum moved_end(const struct estimate *pointer, struct sum value)
{
    return (struct sum){
        pointer->end.atom - pointer->sum.atom + value.atom,
        wrapping_add(wrapping_subtract(pointer->end.offset, pointer->sum.offset), value.offset)};
}

void estimate_renew(struct pool *pool, struct estimate *value)
{
    struct sum fresh = {pool_atom(pool), 0};
    if (value->end.atom)
        value->end = moved_end(value, fresh);
    value->sum = fresh;
}

/* Of two objects the smaller one is kept, with its offsets. */
static void join_objects(struct estimate *joined, const struct estimate *first,
                         const struct estimate *second)
{
    if (first->extent != second->extent) {
        const struct estimate *kept = second->extent - 1 < first->extent - 1 ? second : first;
        joined->extent = kept->extent;
        joined->low = kept->low;
        joined->high = kept->high;
    }
    if (!first->end.atom && second->end.atom)
        joined->end = moved_end(second, first->sum);
    if (first->buffer != second->buffer)
        joined->buffer = 0;
    joined->is_not_null &= second->is_not_null;
    joined->is_sure_fault =
        first->is_sure_fault && second->is_sure_fault && joined->fault.basis &&
        (first->fault.value == second->fault.value || joined->fault.value == FAULT_FREED);
}

struct estimate *estimate_join(struct pool *pool, const struct estimate *sides[2],
                               const uint32_t excuses[2])
{
    const struct estimate *first = sides[0], *second = sides[1];
    struct estimate *joined = pool_copy(pool, first);
    joined->low = join_samples(first, &first->low, &second->low, excuses, false);
    joined->high = join_samples(first, &first->high, &second->high, excuses, true);
    joined->fault = join_samples(first, &first->fault, &second->fault, excuses, true);
    joined->is_exact = first->is_exact && second->is_exact && first->extent == second->extent &&
                       samples_agree(&first->low, &second->low);
    joined->sources |= second->sources;
    joined->is_own_counter |= second->is_own_counter;
    if (first->test != second->test)
        joined->test = 0;
    if (first->is_pointer)
        join_objects(joined, first, second);
    return joined;
}
