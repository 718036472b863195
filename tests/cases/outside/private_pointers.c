// options: entry=main
// A callback follows the file's private pointers to the stack and the heap.
#include <assert.h>
#include <stdlib.h>

extern void poll_events(void);

static int *on_stack, *on_heap;

void on_event(void)
{
    if (on_stack && on_heap) {
        *on_stack = 1;
        free(on_heap);
    }
}

int main(void)
{
    int count = 0, kept[1] = {0};
    int *cell = calloc(1, sizeof *cell);
    if (!cell)
        return 0;
    on_stack = &count;
    on_heap = cell;
    poll_events();
    assert(kept[0] == 0); // proved
    assert(count == 0);   // unproved
    return *cell;         // unproved
}
