// A body beats a model, and a POSIX name means nothing without its header.
#include <assert.h>

extern long read(int channel, void *settings, unsigned long mode);

static int rand(void)
{
    return 4;
}

void use(void)
{
    assert(rand() == 4);        // proved
    assert(read(0, 0, 8) <= 8); // conditional
}
