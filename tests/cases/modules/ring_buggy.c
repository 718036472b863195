// Both faults lie in states that the module's own functions produce after ring_init.
#include <assert.h>
#include <stdint.h>
#define CAP 16

struct ring {
    unsigned head, tail, count;
    uint8_t buf[CAP];
};

void ring_init(struct ring *r)
{
    r->head = r->tail = r->count = 0;
}

int ring_push(struct ring *r, uint8_t v)
{
    if (r->count == CAP)
        return -1;
    r->buf[r->head] = v; // violated
    if (++r->head > CAP)
        r->head = 0;
    r->count++;
    return 0;
}

int ring_pop(struct ring *r, uint8_t *v)
{
    if (r->count == 0)
        return -1;
    *v = r->buf[r->tail];
    r->tail = (r->tail + 1) % CAP;
    r->count--;
    return 0;
}

void ring_drop(struct ring *r, unsigned n)
{
    if (n > CAP)
        n = CAP;
    r->tail = (r->tail + n) % CAP;
    r->count -= n;
    assert(r->count <= CAP); // violated
}
