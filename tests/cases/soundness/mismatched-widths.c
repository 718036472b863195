// The upper half of an argument that is passed as an int is whatever the register holds.
// needs: __SIZEOF_LONG__ > __SIZEOF_INT__
// flags: -std=gnu11
#include <assert.h>

static void take();

int main(void)
{
    take(-1);
}

static void take(long wide)
{
    assert(wide == -1); // unknown
}
