/* Prints the last 16 bytes of its input. On its own, ring.c is only safe with a proper caller;
   verified together with this one, it is proved. */
#include <stdio.h>

#include "ring.h"

int main(void)
{
    struct ring ring = {0};
    int byte;
    while ((byte = getchar()) != EOF) {
        if (ring.count == 16)
            ring_pop(&ring);
        ring_push(&ring, (unsigned char)byte);
    }
    while ((byte = ring_pop(&ring)) >= 0)
        putchar(byte);
    return 0;
}
