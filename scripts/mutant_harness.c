/* Linked with a mutant, this runs its `main` on many random inputs, each in a child process. A run
   that fails prints one line that starts with "failed:", or a sanitizer's report. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

enum {
    RUNS = 100,
    MOST_SLOW_RUNS = 4,
    MOST_FAILURES = 3,
    MICROSECONDS_A_RUN = 20000
};

static unsigned run;

/* The run's number picks a temper: small values pass most guards, and zeros end most loops. */
static uint64_t draw(void)
{
    uint64_t bits = (uint64_t)random() << 42 ^ (uint64_t)random() << 21 ^ (uint64_t)random();
    static const int ranges[] = {2, 3, 5, 12, 40, 1100};
    int range = ranges[run % 6];
    switch (run % 5 < 3 ? 0 : random() % 6) {
    case 1:
        return -(bits % range);
    case 2:
        return ((uint64_t)1 << ((8 << random() % 4) - 1)) + bits % 3 - 1;
    case 3:
        return bits;
    default:
        return bits % range;
    }
}

/* Narrow values come back as `int`, since many programs call these without a declaration. */
#define NONDET(result, type, name)                                                                 \
    WEAK result __VERIFIER_nondet_##name(void)                                                     \
    {                                                                                              \
        return (type)(int64_t)draw();                                                              \
    }                                                                                              \
    WEAK result nondet_##name(void)                                                                \
    {                                                                                              \
        return (type)(int64_t)draw();                                                              \
    }
NONDET(int, int, int)
NONDET(unsigned, unsigned, uint)
NONDET(long, long, long)
NONDET(unsigned long, unsigned long, ulong)
NONDET(int, short, short)
NONDET(int, unsigned short, ushort)
NONDET(int, char, char)
NONDET(int, unsigned char, uchar)
NONDET(int, _Bool, bool)
NONDET(int, _Bool, _Bool)
NONDET(float, float, float)
NONDET(double, double, double)

int getchar(void)
{
    return random() % (2 + run) ? (unsigned char)draw() : EOF;
}

static _Noreturn void fail(const char *property)
{
    fprintf(stderr, "failed: %s\n", property);
    _exit(1);
}

WEAK void __VERIFIER_assume(int holds)
{
    if (!holds)
        _exit(0);
}

WEAK void __VERIFIER_assert(int holds)
{
    if (!holds)
        fail("assert");
}

WEAK void assert(int holds)
{
    if (!holds)
        fail("assert");
}

void __assert_fail(void)
{
    fail("assert");
}

WEAK void reach_error(void)
{
    fail("unreach-call");
}

WEAK void __VERIFIER_error(void)
{
    fail("unreach-call");
}

void mutant_reached_label(void)
{
    fail("unreach-label");
}

/* The call is the failure, even where the program gives the function a body. */
void __cyg_profile_func_enter(void *function, __attribute__((unused)) void *caller)
{
    if (function == (void *)reach_error || function == (void *)__VERIFIER_error)
        fail("unreach-call");
}

void __cyg_profile_func_exit(void)
{
}

/* What `main` returns says nothing about a failure. */
static void end_quietly(void)
{
    _exit(0);
}

__attribute__((constructor)) static void run_many_times(void)
{
    int slow_runs = 0;
    int failures = 0;
    for (; run < RUNS && slow_runs < MOST_SLOW_RUNS && failures < MOST_FAILURES; run++) {
        if (fork() == 0) {
            srandom(run + 1);
            atexit(end_quietly);
            setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, MICROSECONDS_A_RUN}},
                      NULL);
            return;
        }
        int status = 0;
        wait(&status);
        slow_runs += WIFSIGNALED(status) && WTERMSIG(status) == SIGVTALRM;
        failures += WIFEXITED(status) && WEXITSTATUS(status);
    }
    _exit(0);
}
