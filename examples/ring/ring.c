#include "ring.h"

int ring_push(struct ring *ring, unsigned char byte)
{
    if (ring->count >= 16)
        return 0;
    ring->bytes[(ring->head + ring->count) % 16] = byte;
    ring->count++;
    return 1;
}

int ring_pop(struct ring *ring)
{
    if (ring->count == 0)
        return -1;
    int byte = ring->bytes[ring->head];
    ring->head = (ring->head + 1) % 16;
    ring->count--;
    return byte;
}
