// options: entry=main
// A table from another file may hold any function.
#include <assert.h>

extern void (*const hooks[2])(void);
int ready;

int main(void)
{
    hooks[1]();
    assert(ready); // unproved
}
