/* The part of a replay harness that is the same for every program. It is compiled with the program,
   never into Vouch, which carries it as text. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#include <sanitizer/lsan_interface.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CALLER __builtin_return_address(0)

/* A pointer in a witness stands for one into the caller's memory. */
#define RELOCATED(value)                                                                           \
    _Generic((value), void *: caller_pointer(_Generic((value), void *: (value), default: NULL)), default: (value))

/* Returns the next of the values, for as long as they last. */
#define FEED(type, applies, ...)                                                                   \
    do {                                                                                           \
        static type const values[] = {__VA_ARGS__};                                                \
        static size_t next;                                                                        \
        if (next < sizeof values / sizeof *values && (applies))                                    \
            return RELOCATED(values[next++]);                                                      \
    } while (0)

/* Gives a fresh object its bytes. */
#define FILL(object, size, applies, ...)                                                           \
    do {                                                                                           \
        static const size_t bytes[] = {__VA_ARGS__};                                               \
        static size_t earlier;                                                                     \
        if ((object) && (applies))                                                                 \
            vouch_replay_fill(object, size, bytes, sizeof bytes, earlier++);                       \
    } while (0)

/* Defines a function of the program under a name that no header can have declared otherwise. */
#define STAND_IN(type, name, parameters)                                                           \
    type stand_in_##name parameters __asm__(#name);                                                \
    type stand_in_##name parameters

static void run_entry(void);
static void *caller_pointer(void *made_up);

static int called_from(void *caller, unsigned long first_line, unsigned long last_line)
{
    static struct {
        void *caller;
        unsigned long line;
    } cache[4093];
    size_t slot = (size_t)caller % (sizeof cache / sizeof *cache);
    if (cache[slot].caller != caller) {
        char text[64];
        __sanitizer_symbolize_pc(caller, "%l", text, sizeof text);
        cache[slot].caller = caller;
        cache[slot].line = strtoul(text, NULL, 10);
    }
    return first_line <= cache[slot].line && cache[slot].line <= last_line;
}

/* Each byte is three numbers: how many objects came before its own, its offset and its value. */
void *vouch_replay_fill(void *object, size_t size, const size_t *bytes, size_t size_of_bytes,
                        size_t earlier)
{
    memset(object, 0, size);
    for (size_t index = 0; index + 2 < size_of_bytes / sizeof *bytes; index += 3)
        if (bytes[index] == earlier && bytes[index + 1] < size)
            ((unsigned char *)object)[bytes[index + 1]] = (unsigned char)bytes[index + 2];
    return NULL;
}

/* AddressSanitizer gives a block of no bytes one. */
static void *without_room_if_empty(void *block, size_t size)
{
    if (block && !size)
        __asan_poison_memory_region(block, 1);
    return block;
}

/* Pointers that returned functions left on the stack would hide a leak. */
static void wipe_dead_stack(void)
{
    volatile char dead[1 << 16];
    for (size_t index = 0; index < sizeof dead; index++)
        dead[index] = 0;
}

static void look_for_leaks(void)
{
    wipe_dead_stack();
    /* NOLINTNEXTLINE(bugprone-signal-handler): in a handler, the run is about to end anyway */
    if (__lsan_do_recoverable_leak_check())
        _exit(EXIT_FAILURE);
}

/* The witness says nothing about what follows, so a leak must have happened by now. */
static void run_out_of_values(void)
{
    static unsigned long long times;
    if (times++ == 0)
        look_for_leaks();
}

static void stop(int signal_number)
{
    look_for_leaks();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void vouch_replay_fail(void *caller, const char *failure)
{
    char place[4096];
    __sanitizer_symbolize_pc(caller, "%s:%l", place, sizeof place);
    dprintf(STDERR_FILENO, "\n%s: runtime error: %s\n", place, failure);
    abort();
}

int vouch_replay_label(void)
{
    vouch_replay_fail(CALLER, "the error label is reached");
    return 0;
}

/* The linker's --wrap=main makes this the program's start. */
int __wrap_main(void)
{
    signal(SIGABRT, stop);
    signal(SIGXCPU, stop);
    run_entry();
    look_for_leaks();
    return EXIT_SUCCESS;
}

/* Memory for a pointer about which the witness says nothing. It stays reachable. */
static void *zeroed_block(void)
{
    static char blocks[64][1 << 16] __attribute__((aligned(64)));
    static size_t next;
    return blocks[next++ % (sizeof blocks / sizeof *blocks)];
}

/* A witness may ask for more arguments than memory holds. Those after the first million are null.
 */
static char **empty_arguments(int count)
{
    size_t size = ((size_t)count + 1) * sizeof(char *);
    char **arguments = mmap(NULL, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    for (int index = 0; arguments != MAP_FAILED && index < count && index < 1000000; index++)
        arguments[index] = "";
    return arguments;
}
