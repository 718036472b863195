// options: engine=inference
// A loop that a switch or a goto enters in its middle.
struct decoder {
    int state;
    unsigned slot;
    char window[16];
};

static int table[4];

void resume(struct decoder *decoder)
{
    switch (decoder->state) {
    case 0:
        while (decoder->slot != 99) {
            decoder->window[decoder->slot & 15] = 0; // conditional
        case 1:
            decoder->slot++;
        }
    }
}

int late(int skips, unsigned rounds)
{
    int kept = 1, moved = 0;
    if (skips) {
        kept = 7;
        goto middle;
    }
    do {
        table[kept] = 0;  // unproved
        table[moved] = 0; // unproved
    middle:
        moved = 5;
    } while (rounds--);
    return table[kept & 3]; // proved
}
