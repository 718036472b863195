#include <assert.h>

extern int plain(const int *cell);
extern int reads(const int *cell) __attribute__((pure));
extern void leaf(void) __attribute__((leaf));
extern void die(void) __attribute__((noreturn));
extern char *name(void) __attribute__((returns_nonnull));

static int level;

void set_level(int wanted)
{
    level = wanted;
}

void writes_through_arguments(void)
{
    int cell = 1;
    reads(&cell);
    assert(cell == 1); // proved
    plain(&cell);
    assert(cell == 1); // conditional
}

void calls_back(void)
{
    level = 1;
    leaf();
    assert(level == 1); // proved
    plain(0);
    assert(level == 1); // conditional
}

unsigned never_returns(unsigned parts)
{
    assert(name()); // proved
    if (!parts)
        die();
    return 8 / parts; // proved
}
