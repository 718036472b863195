/* The part of a replay harness that plays the caller of a library function. A witness gives the
   caller's memory at made-up addresses. Each block becomes one from the heap of exactly that size,
   so that AddressSanitizer sees its ends. docs/formats.md describes the lists. */
#include <stddef.h>
#include <string.h>

#define CALLER __builtin_return_address(0)

static int called_from(void *caller, unsigned long first_line, unsigned long last_line);
static void *caller_pointer(void *made_up);

#define NUMBERS(...)                                                                               \
    (struct numbers)                                                                               \
    {                                                                                              \
        (const long long[]){__VA_ARGS__},                                                          \
            sizeof(const long long[]){__VA_ARGS__} / sizeof(long long)                             \
    }

#define CALLER_POINTER(number) caller_pointer((void *)(size_t)(number))

struct numbers {
    const long long *items;
    size_t count;
};

static struct numbers caller_blocks, caller_answers, caller_allocations;
static char **real_blocks;

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

/* Takes the first record for the caller's line out of the list, or gives NULL. */
static const long long *take_record(struct numbers *list, size_t length, void *caller)
{
    for (size_t at = 0; at + length <= list->count; at += length) {
        const long long *record = list->items + at;
        if (called_from(caller, record[0], record[0])) {
            *list = (struct numbers){record + length, list->count - at - length};
            return record;
        }
    }
    return NULL;
}

static void *caller_function(void)
{
    const long long *answer = take_record(&caller_answers, 3, CALLER);
    void *value = answer ? (void *)(size_t)answer[2] : NULL;
    return answer && answer[1] ? caller_pointer(value) : value;
}

/* An address in no block is that of a function. */
static void *caller_pointer(void *made_up)
{
    for (size_t index = 0; 2 * index + 1 < caller_blocks.count; index++) {
        size_t offset = (size_t)made_up - (size_t)caller_blocks.items[2 * index];
        if (offset <= (size_t)caller_blocks.items[2 * index + 1])
            return real_blocks[index] + offset;
    }
    return made_up && real_blocks ? (void *)caller_function : made_up;
}

static void make_blocks(struct numbers blocks)
{
    caller_blocks = blocks;
    real_blocks = __real_calloc(blocks.count + 1, sizeof *real_blocks);
    for (size_t index = 0; 2 * index + 1 < blocks.count; index++)
        real_blocks[index] = __real_calloc(1, blocks.items[2 * index + 1]);
}

/* Without an object, the places are made-up addresses. */
static void place_values(char *object, struct numbers values)
{
    for (const long long *value = values.items; value + 4 <= values.items + values.count;
         value += 4) {
        char *place = object ? object + value[0] : caller_pointer((void *)(size_t)value[0]);
        long long bits =
            value[2] ? (long long)(size_t)caller_pointer((void *)(size_t)value[3]) : value[3];
        if (place && place != (char *)caller_function && (size_t)value[1] <= sizeof bits)
            memcpy(place, &bits, value[1]);
    }
}

static int allocation_fails(void *caller)
{
    const long long *outcome = take_record(&caller_allocations, 2, caller);
    return outcome && outcome[1];
}

void *__wrap_calloc(size_t count, size_t size)
{
    return allocation_fails(CALLER) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return allocation_fails(CALLER) ? NULL : __real_realloc(block, size);
}
