// A local is reached through a global, a member, an array, a byte copy and an integer.
#include <assert.h>
#include <stdint.h>
#include <string.h>

extern int __VERIFIER_nondet_int(void);

struct handle {
    int *cell;
};

static int *published;

static void bump_published(void)
{
    ++*published;
}

static void bump_member(struct handle handle)
{
    ++*handle.cell;
}

int main(void)
{
    int uses = 0, spare = 0, *cells[2] = {&spare, &uses};
    struct handle handle = {&uses}, copy;
    published = &uses;
    bump_published();
    bump_member(handle);
    memcpy(&copy, &handle, sizeof copy);
    bump_member(copy);
    ++*(int *)(uintptr_t)&uses;
    assert(uses == 4); // proved
    ++*cells[__VERIFIER_nondet_int() & 1];
    assert(uses + spare == 5); // proved
    assert(uses == 4);         // violated
    return 0;
}
