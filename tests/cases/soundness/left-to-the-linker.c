// options: entry=main
// A weak symbol may be missing, and a flexible array from elsewhere may have elements.
#include <assert.h>

extern int optional __attribute__((weak));
void hook(void) __attribute__((weak));
extern struct {
    int count, items[];
} table;

static int *pointer = &optional;
static void (*const hooks[])(void) = {hook};

int main(int count, char **words)
{
    if (count == 1)
        assert(pointer); // unproved
    if (count == 2)
        assert(hooks[0]); // unproved
    return table.items[3]; // unproved
}
