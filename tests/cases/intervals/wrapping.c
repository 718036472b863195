// A counter that wraps is not bounded by where it started.
#include <assert.h>

int main(void)
{
    unsigned char level = 250;
    for (int step = 0; step < 2; step++)
        level += 3;
    assert(level >= 250); // violated
    return 0;
}
