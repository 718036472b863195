// options: engine=symex
// Memory is exact at unknown offsets and sizes.
#include "heap.h"

struct record { char text[8]; int *value; };

int main(void)
{
    unsigned index = ANY, count = ANY;
    if (index >= 8 || count > 8)
        return 0;
    int first = 1, second = 2, *both[] = {&first, &second};
    struct record record = {"abcdefg", &first}, copy;
    record.text[index] = 'z';
    assert(record.text[index] == 'z' && *record.value == 1); // proved
    assert(record.text[0] == 'a' || index == 0); // proved
    *both[index % 2] = 7;
    assert(first + second == (index % 2 ? 8 : 9)); // proved
    copy = record;
    memset(copy.text, '-', count);
    assert((copy.text[index] == '-') == (index < count)); // proved
    assert(copy.value == &first); // proved
    memmove(record.text + 1, record.text, count ? count - 1 : 0);
    assert(count < 3 || index < 2 || record.text[2] == 'b'); // proved
    assert(record.text[5] != 'z' || index == 5); // violated
    return copy.text[index + count]; // violated
}
