// Guards that are right, or that leave the rest to the caller: no warning.
#include <stdint.h>
#include <string.h>

struct list {
    unsigned count;
    int items[8];
};

static int table[8];
static unsigned large;

int only_one_side(int slot)
{
    return slot < 8 ? table[slot] : 0; // unproved
}

int tighter_later(unsigned slot)
{
    if (slot > 100)
        return -1;
    return slot <= 8 && slot != 8 ? table[slot] : 0;
}

int only_counted(unsigned slot)
{
    if (slot > 100)
        large++;
    return table[slot]; // unproved
}

int against_a_variable(const struct list *list, unsigned slot)
{
    return slot <= list->count ? list->items[slot] : 0; // unproved
}

int not_negative(int total, int parts)
{
    return parts >= 0 ? total / parts : 0; // unproved
}

int scaled(int sample)
{
    if (sample < -128)
        sample = -128;
    return sample > 127 ? 127 << 8 : sample << 8; // unproved
}

int masked(unsigned key)
{
    return table[key & 15]; // unproved
}

int found_or_not(int key)
{
    int slot = 0;
    while (slot < 8 && table[slot] != key)
        slot++;
    return slot == 8 ? -1 : table[slot];
}

unsigned pairs(const uint8_t *bytes, size_t size)
{
    unsigned sum = 0;
    for (size_t at = 0; at < size; at++)
        if (bytes[at] == 0x80 && size - at >= 2)
            sum += bytes[at + 1];
    return sum;
}

unsigned rows(const uint8_t *pixels, size_t width, size_t stride)
{
    unsigned sum = 0;
    for (size_t at = 0; at < width; at++)
        sum += pixels[at] + pixels[at + stride]; // unproved
    return sum;
}

int text_may_go_on(const char *text, size_t length)
{
    for (size_t at = 0; at < length; at++)
        if (text[at] == '\r')
            return text[at + 1]; // unproved
    return 0;
}

void null_when_empty(char *target, const char *source, size_t size, unsigned *nulls)
{
    if (target == NULL)
        ++*nulls;
    if (size > 0)
        memcpy(target, source, size); // unproved
}
