#include "analysis/interpreter/quick.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define EVERY_BYTE(mark, size) ((mark) * (0x0101010101010101ULL >> (64 - 8 * (size))))

INLINE uint64_t read_word(const uint8_t *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return GUINT64_FROM_LE(word);
}

INLINE void write_word(uint8_t *bytes, size_t size, uint64_t word)
{
    word = GUINT64_TO_LE(word);
    memcpy(bytes, &word, size);
}

/* The page that holds all `size` bytes at a clean pointer, and their index in it; or NULL. */
INLINE struct page *find_page(const struct instance *instances, const struct value *pointer,
                              size_t size, uint64_t *at)
{
    const struct instance *instance = &instances[pointer->instance];
    uint64_t offset = pointer->low - instance->address;
    if (G_UNLIKELY(pointer->taint || offset >= instance->quick_size))
        return NULL;
    struct page *page = instance->first_page;
    if (offset >= PAGE_BYTES)
        page = instance->direct_pages ? instance->direct_pages[offset / PAGE_BYTES] : NULL;
    *at = offset % PAGE_BYTES;
    return G_LIKELY(page && *at + size <= page->size) ? page : NULL;
}

INLINE bool load(const struct instance *instances, const struct instruction *now, size_t size)
{
    uint64_t at;
    struct page *page = find_page(instances, now->first, size, &at);
    if (!page)
        return false;
    uint64_t marks = read_word(page_marks(page) + at, size);
    instance_id owner = 0;
    if (marks != EVERY_BYTE(BYTE_WRITTEN, size)) {
        if (marks != EVERY_BYTE(BYTE_WRITTEN | BYTE_OWNED, size) || !now->moves_address ||
            memcmp(&page->owners[at], &page->owners[at + 1], (size - 1) * sizeof owner) != 0)
            return false;
        owner = page->owners[at];
    }
    now->result->low = read_word(page->bytes + at, size) & now->mask;
    now->result->shadow = (struct value){.instance = owner}.shadow;
    return true;
}

INLINE bool store(const struct instance *instances, const struct instruction *now, size_t size)
{
    uint64_t at;
    struct page *page = find_page(instances, now->first, size, &at);
    instance_id owner = now->second->instance;
    if (!page || now->second->taint || (owner && !page->owners))
        return false;
    for (size_t index = 0; owner && index < size; index++)
        page->owners[at + index] = owner;
    uint8_t *marks = page_marks(page) + at;
    write_word(page->bytes + at, size, now->second->low);
    write_word(marks, size, EVERY_BYTE(owner ? BYTE_WRITTEN | BYTE_OWNED : BYTE_WRITTEN, size));
    return true;
}

INLINE bool is_surely_valid(const struct instance *instances, const struct instruction *now)
{
    const struct instance *instance = &instances[now->first->instance];
    uint64_t offset = now->first->low - instance->address;
    return !(now->first->taint | now->second->shadow | instance->size_taint) &&
           offset < instance->quick_size && now->second->low <= instance->quick_size - offset;
}

INLINE bool is_surely_initialised(const struct instance *instances, const struct instruction *now)
{
    uint64_t at, size = now->second->low;
    if (now->second->shadow || size > 8)
        return false;
    struct page *page = find_page(instances, now->first, size, &at);
    uint8_t common = page ? BYTE_WRITTEN : 0;
    for (uint64_t index = 0; page && index < size; index++)
        common &= page_marks(page)[at + index];
    return common;
}

/* Two literals may share an address, and literals are static. */
INLINE bool is_plain_comparison(const struct interpreter *machine, const struct instruction *now)
{
    instance_id first = now->first->instance, second = now->second->instance;
    return !(now->first->taint | now->second->taint) &&
           (first == second || !first || !second || MAX(first, second) > machine->memory.foreign);
}

/* The actions below speak of the current instruction's operands through these. */
#define FIRST (now->first->low)
#define SECOND (now->second->low)
#define RAISED(bits) ((int64_t)((bits) << now->spare_bits))
#define SIGNED(bits) (RAISED(bits) >> now->spare_bits)
#define WIDTH (64U - now->spare_bits)
#define ARE_CLEAN (!(now->first->shadow | now->second->shadow))

#define GO(target)                                                                                 \
    do {                                                                                           \
        now = (target);                                                                            \
        if (G_UNLIKELY(--fuel < 0))                                                                \
            goto spent;                                                                            \
        goto *actions[now->action];                                                                \
    } while (0)

#define ONLY_IF(condition)                                                                         \
    if (G_UNLIKELY(!(condition)))                                                                  \
    goto GENERAL

#define GIVE(condition, expression)                                                                \
    do {                                                                                           \
        ONLY_IF(condition);                                                                        \
        now->result->low = (uint64_t)(expression)&now->mask;                                       \
        now->result->shadow = 0;                                                                   \
        GO(now->next);                                                                             \
    } while (0)

#define CONCLUDE(outcome, target)                                                                  \
    do {                                                                                           \
        now->result->low = (outcome);                                                              \
        now->result->shadow = 0;                                                                   \
        if (!(target) || G_UNLIKELY(!fuel))                                                        \
            GO(now->next);                                                                         \
        fuel--;                                                                                    \
        GO(target);                                                                                \
    } while (0)

#define TEST(condition, expression)                                                                \
    do {                                                                                           \
        ONLY_IF(condition);                                                                        \
        if (expression)                                                                            \
            CONCLUDE(1, now->when_set);                                                            \
        CONCLUDE(0, now->when_clear);                                                              \
    } while (0)

#define TRY(action)                                                                                \
    do {                                                                                           \
        ONLY_IF(action);                                                                           \
        GO(now->next);                                                                             \
    } while (0)

#define ADDRESS_OF(name) &&name,

/* NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size) */
void quick_run(struct interpreter *machine, uint64_t horizon)
{
    static const void *const actions[] = {QUICK_ACTIONS(ADDRESS_OF)};
    const struct instance *instances;
    const struct instruction *now;
    const struct value *chosen;
    int64_t fuel, exact;

resume:
    while (machine->is_watching && !machine->is_over && machine->steps < horizon)
        machine_step(machine);
    if (machine->is_over || machine->steps >= horizon)
        return;
    instances = machine->memory.instances;
    fuel = (int64_t)(horizon - machine->steps);
    GO(&machine->code[machine->location]);
spent:
    machine->location = (location_id)(now - machine->code);
    machine->steps = horizon;
    return;
TRANSLATE:
    quick_translate(machine, (location_id)(now - machine->code));
    goto *actions[now->action];
GENERAL:
    machine->location = (location_id)(now - machine->code);
    machine->steps = horizon - (uint64_t)fuel - 1;
    machine_step(machine);
    goto resume;
CALL:
    ONLY_IF(!machine_is_out_of_memory(machine));
    machine->location = (location_id)(now - machine->code);
    calls_enter(machine, now->extra, machine_operation(machine));
    GO(&machine->code[machine->location]);
RETURN:
    machine->location = (location_id)(now - machine->code);
    machine->steps = horizon - (uint64_t)fuel;
    calls_return(machine, *now->first);
    goto resume;
SKIP:
    GO(now->next);
BRANCH:
    ONLY_IF(!now->first->shadow);
    if (FIRST)
        GO(now->when_set);
    GO(now->when_clear);
REQUIRE:
    TRY(FIRST && !now->first->shadow);
COPY:
    now->result->low = FIRST;
    now->result->shadow = now->first->shadow;
    GO(now->next);
SELECT:
    ONLY_IF(!now->first->shadow);
    chosen = FIRST ? now->second : &machine->values[now->extra];
    now->result->low = chosen->low;
    now->result->shadow = chosen->shadow;
    GO(now->next);
POINTER_ADD:
    ONLY_IF(!now->second->shadow);
    now->result->low = (FIRST + SECOND) & now->mask;
    now->result->shadow = now->first->shadow;
    GO(now->next);
RESIZE:
    GIVE(!now->first->shadow, FIRST);
SIGN_EXTEND:
    GIVE(!now->first->shadow, SIGNED(FIRST));
ADD:
    GIVE(ARE_CLEAN, FIRST + SECOND);
SUBTRACT:
    GIVE(ARE_CLEAN, FIRST - SECOND);
MULTIPLY:
    GIVE(ARE_CLEAN, FIRST * SECOND);
NEGATE:
    GIVE(!now->first->shadow, -FIRST);
AND:
    GIVE(ARE_CLEAN, FIRST & SECOND);
OR:
    GIVE(ARE_CLEAN, FIRST | SECOND);
XOR:
    GIVE(ARE_CLEAN, FIRST ^ SECOND);
NOT:
    GIVE(!now->first->shadow, ~FIRST);
DIVIDE:
    GIVE(ARE_CLEAN && SECOND, FIRST / SECOND);
DIVIDE_SIGNED:
    GIVE(ARE_CLEAN && SIGNED(SECOND) > 0, SIGNED(FIRST) / SIGNED(SECOND));
REMAINDER:
    GIVE(ARE_CLEAN && SECOND, FIRST % SECOND);
REMAINDER_SIGNED:
    GIVE(ARE_CLEAN && SIGNED(SECOND) > 0, SIGNED(FIRST) % SIGNED(SECOND));
SHIFT_LEFT:
    GIVE(ARE_CLEAN && SECOND < WIDTH, FIRST << SECOND);
SHIFT_RIGHT:
    GIVE(ARE_CLEAN && SECOND < WIDTH, FIRST >> SECOND);
SHIFT_RIGHT_SIGNED:
    GIVE(ARE_CLEAN && SECOND < WIDTH, SIGNED(FIRST) >> SECOND);
EQUAL:
    TEST(ARE_CLEAN, FIRST == SECOND);
NOT_EQUAL:
    TEST(ARE_CLEAN, FIRST != SECOND);
LESS:
    TEST(ARE_CLEAN, FIRST < SECOND);
LESS_SIGNED:
    TEST(ARE_CLEAN, RAISED(FIRST) < RAISED(SECOND));
LESS_EQUAL:
    TEST(ARE_CLEAN, FIRST <= SECOND);
LESS_EQUAL_SIGNED:
    TEST(ARE_CLEAN, RAISED(FIRST) <= RAISED(SECOND));
ADD_FITS:
    TEST(ARE_CLEAN, !__builtin_add_overflow(RAISED(FIRST), RAISED(SECOND), &exact));
SUBTRACT_FITS:
    TEST(ARE_CLEAN, !__builtin_sub_overflow(RAISED(FIRST), RAISED(SECOND), &exact));
MULTIPLY_FITS:
    TEST(ARE_CLEAN, !__builtin_mul_overflow(RAISED(FIRST), SIGNED(SECOND), &exact));
POINTER_EQUAL:
    TEST(is_plain_comparison(machine, now),
         FIRST == SECOND && now->first->instance == now->second->instance);
POINTER_NOT_EQUAL:
    TEST(is_plain_comparison(machine, now),
         FIRST != SECOND || now->first->instance != now->second->instance);
VALID:
    TEST(is_surely_valid(instances, now), true);
INITIALISED:
    TEST(is_surely_initialised(instances, now), true);
LOAD_1:
    TRY(load(instances, now, 1));
LOAD_2:
    TRY(load(instances, now, 2));
LOAD_4:
    TRY(load(instances, now, 4));
LOAD_8:
    TRY(load(instances, now, 8));
STORE_1:
    TRY(store(instances, now, 1));
STORE_2:
    TRY(store(instances, now, 2));
STORE_4:
    TRY(store(instances, now, 4));
STORE_8:
    TRY(store(instances, now, 8));
}
