/* The program's start and end, and what it asks of its environment. */
#include "library/shared.h"

enum {
    EXACT_ARGUMENTS = 4,
    LONGEST_ARGUMENT = 1 << 17, /* Linux's limit */
    MOST_EXIT_HANDLERS = 32     /* the least that ISO C grants */
};

/* Each use is an allocation site of its own, in the frame that outlives main. */
#define MAKE_ARGUMENT(index)                                                                       \
    if ((index) < count) {                                                                         \
        size_t length = (unsigned)__vouch_any_int(FROM_INPUT) % LONGEST_ARGUMENT;                  \
        char *text = __vouch_unaligned_stack(length + 1);                                          \
        __vouch_scramble(text, length, FROM_INPUT);                                                \
        __vouch_fill(text + length, 0, 1);                                                         \
        arguments[index] = text;                                                                   \
    }

/* The arguments after the first few are not modelled, so that no engine has to cross a loop. */
void run_main(int count)
{
    __vouch_assume(count < __INT_MAX__ / (int)sizeof(char *));
    size_t size = (size_t)count * sizeof(char *);
    char **arguments = __vouch_stack(size + sizeof(char *));
    if (count > EXACT_ARGUMENTS)
        __vouch_scramble(arguments + EXACT_ARGUMENTS, size - EXACT_ARGUMENTS * sizeof(char *),
                         FROM_UNMODELLED);
    MAKE_ARGUMENT(0)
    MAKE_ARGUMENT(1)
    MAKE_ARGUMENT(2)
    MAKE_ARGUMENT(3)
    arguments[count] = NULL;
    __vouch_main(count, arguments, __vouch_any_pointer(FROM_OUTSIDE));
}

static void (*exit_handlers[MOST_EXIT_HANDLERS])(void);
static unsigned exit_handler_count;

int iso_atexit(void (*handler)(void))
{
    if (exit_handler_count < MOST_EXIT_HANDLERS) {
        __vouch_copy(exit_handlers + exit_handler_count++, &handler, sizeof handler);
        return 0;
    }
    return __vouch_any_int(FROM_OUTSIDE);
}

void run_exit_handlers(void)
{
    while (exit_handler_count - 1 < MOST_EXIT_HANDLERS)
        exit_handlers[--exit_handler_count]();
}

char *iso_getenv(const char *name)
{
    string_length(name);
    return __vouch_any_pointer(FROM_OUTSIDE);
}

int iso_rand(void)
{
    int number = __vouch_result_int();
    __vouch_assume(number >= 0);
    return number;
}

long posix_random(void)
{
    return iso_rand();
}

/* After a new seed, numbers that were drawn may come again: see analysis/prepare/habits.c. */
static bool has_drawn, may_repeat;

int draw_seeded(void)
{
    has_drawn = true;
    return may_repeat ? __vouch_any_int(FROM_UNMODELLED) & __INT_MAX__ : iso_rand();
}

void iso_srand(IGNORED unsigned seed)
{
    may_repeat = has_drawn;
}

void posix_srandom(unsigned seed)
{
    iso_srand(seed);
}

long iso_time(long *copy)
{
    long seconds = __vouch_any_long(FROM_OUTSIDE);
    if (copy)
        *copy = seconds;
    return seconds;
}

long iso_clock(void)
{
    return __vouch_any_long(FROM_OUTSIDE);
}

int posix_getpid(void)
{
    int process = __vouch_any_int(FROM_OUTSIDE);
    __vouch_assume(process > 0);
    return process;
}
