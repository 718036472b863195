#include <assert.h>
#include <stdio.h>

static char buffer[BUFSIZ];
static int kept;

int main(void)
{
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    buffer[0] = 0;
    kept = 1;
    putchar('a');
    assert(kept == 1);      // proved
    assert(buffer[0] == 0); // unproved
}
