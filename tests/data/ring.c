/* The editors' tests open this. It wraps around one slot too late. */
#include <stdio.h>

struct ring {
    char slots[4];
    int head;
};

static void put(struct ring *ring, char byte)
{
    ring->slots[ring->head] = byte;
    ring->head = ring->head < 4 ? ring->head + 1 : 0;
}

int main(void)
{
    struct ring ring = {{0}, 0};
    for (int count = 0; count < 8; count++) {
        int byte = getchar();
        if (byte < 'a' || byte > 'z')
            break;
        put(&ring, (char)byte);
    }
    return ring.slots[0];
}
