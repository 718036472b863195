#include <assert.h>

__attribute__((weak)) int slots = 4;

__attribute__((weak)) int share(int parts)
{
    return 4 / parts; // unproved
}

int main(void)
{
    assert(slots == 4);    // conditional
    assert(share(1) == 4); // conditional
}
