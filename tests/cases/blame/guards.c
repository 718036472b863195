// Rule 3: a guard whose limit fails against a size or a width that is known here.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct device {
    struct device *self;
    int is_open;
    unsigned channel;
    int gains[4];
    char name[8];
};

extern void complain(void);
extern int next_code(void);
extern int verbosity;
static int table[8];

int above_the_limit(int slot)
{
    if (slot < 0 || slot > 8)
        return -1;
    return table[slot]; // violated
}

int below_the_limit(int slot)
{
    if (slot < 0 || slot > 7)
        return -1;
    return table[slot - 1]; // violated
}

int in_memory(const struct device *device)
{
    if (device == NULL || device->self != device || !device->is_open || device->channel > 4)
        return 0;
    return device->gains[device->channel]; // violated
}

int from_outside(void)
{
    unsigned code = (unsigned)next_code();
    return verbosity == 2 && code <= 8 ? table[code] : 0; // violated
}

int after_a_complaint(unsigned slot)
{
    if (slot > 8)
        complain();
    return table[slot]; // violated
}

uint32_t mask(unsigned bits)
{
    if (bits > 32)
        return 0;
    return (1u << bits) - 1; // violated
}

int area(int side)
{
    if (side < 0 || side > 65536)
        return -1;
    return side * side; // violated
}

void rename_device(struct device *device, const char *name, size_t length)
{
    if (length > sizeof device->name)
        return;
    memcpy(device->name, name, length);
    device->name[length] = '\0'; // violated
}

void clamped(unsigned count)
{
    if (count > 9)
        count = 9;
    for (unsigned index = 0; index < count; index++)
        table[index] = 0; // violated
}

static void clear(int *cells, unsigned count)
{
    while (count--)
        cells[count] = 0; // violated
}

void guarded_in_the_caller(unsigned count)
{
    if (count <= 9)
        clear(table, count);
}

int digit_value(char character)
{
    static const int values[9] = {0};
    if (character >= '0' && character <= '9')
        return values[character - '0']; // violated
    return -1;
}

size_t copy_word(const char *text)
{
    char word[16];
    size_t length = 0;
    while (length < sizeof word && text[length] != ' ') {
        word[length] = text[length];
        length++;
    }
    word[length] = '\0'; // violated
    return strlen(word);
}

void far_too_many(const int *values, int count)
{
    for (int index = 0; index < count && index < 100; index += 3)
        table[index] = values[index]; // violated
}

unsigned next_pair(const uint8_t *bytes, size_t size, size_t at)
{
    if (at >= size)
        return 0;
    unsigned high = bytes[at];
    return high << 8 | bytes[at + 1]; // violated
}

static unsigned read_two(const uint8_t *bytes)
{
    unsigned high = bytes[0];
    return high << 8 | bytes[1]; // violated
}

unsigned sum_of_tagged(const uint8_t *bytes, size_t size)
{
    unsigned sum = 0;
    for (size_t at = 0; at < size; at++)
        if (bytes[at] == 0x80)
            sum += read_two(bytes + at);
    return sum;
}

int skip_field(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at++)
        if (bytes[at] > 0xf0)
            return bytes[at + (bytes[at] & 7)]; // violated
    return 0;
}
