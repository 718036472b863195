/* Keeps the last 16 characters of its input. No input, however long, breaks it. */
#include <assert.h>
#include <stdio.h>

static char ring[16];

int main(void)
{
    int next = 0;
    int character;
    while ((character = getchar()) != EOF) {
        ring[next] = (char)character;
        next = next == 15 ? 0 : next + 1;
    }
    assert(next < 16);
    return 0;
}
