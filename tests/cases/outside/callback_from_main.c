// options: entry=main
// A callback sees what main wrote, and main sees what the callback writes through main's pointer.
#include <assert.h>

extern void run(void (*callback)(void));

static int mode, limits[1], result;
static int *target;

static void callback(void)
{
    if (target)
        *target = 1;
    assert(mode == 0);      // unproved
    assert(limits[0] == 0); // unproved
}

int main(void)
{
    mode = 1;
    limits[0] = 1;
    target = &result;
    run(callback);
    assert(mode == 1);   // proved
    assert(result == 0); // unproved
}
