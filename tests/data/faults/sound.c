#include <assert.h>

int main(int argc, char **argv)
{
    int level = argc;
    while (level > 8)
        level -= 8;
    assert(level > 0);
    return 8 / level;
}
