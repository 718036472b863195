// options: entry=main
#include <assert.h>
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf recovery;
static int depth;

int main(void)
{
    char *block = malloc(1);
    if (!block)
        return 0;
    if (setjmp(recovery)) {
        assert(depth == 0); // unproved
        *block = 0;         // unproved
        return 1;
    }
    assert(depth == 0); // proved
    depth = 1;
    free(block);
    longjmp(recovery, 1);
}
