/* A queue of up to 16 bytes. */
#ifndef RING_H
#define RING_H

struct ring {
    unsigned head, count;
    unsigned char bytes[16];
};

/* Gives 0 when the ring is full. */
int ring_push(struct ring *ring, unsigned char byte);
/* Gives -1 when it is empty. */
int ring_pop(struct ring *ring);

#endif
