// options: engine=arrays property=assert effort=deep
#include "inputs.h"

void copied_twice(void)
{
    int first[SIZE], second[SIZE], third[SIZE];
    fill(first, SIZE);
    for (int i = 0; i < SIZE; i++)
        second[i] = first[i] ^ 5;
    for (int i = SIZE - 1; i >= 0; i--)
        third[i] = second[i];
    for (int i = 0; i < SIZE; i++)
        assert(third[i] == (first[i] ^ 5)); // proved
}

void of_any_size(void)
{
    int count = any_size();
    int items[count];
    for (int *item = items; item < items + count; item++)
        *item = 7;
    for (int i = 0; i < count; i++)
        assert(items[i] == 7); // proved
}

void one_element(unsigned place)
{
    int items[SIZE];
    for (unsigned i = 0; i < SIZE; i++)
        items[i] = 3 * i;
    assert(items[SIZE - 1] == 3 * (SIZE - 1)); // proved
    if (place < SIZE)
        assert(items[place] >= 0); // proved
}

void mirrored(void)
{
    int items[SIZE], mirror[SIZE];
    fill(items, SIZE);
    for (int from = 0, to = SIZE - 1; from < SIZE; from++, to--)
        mirror[to] = items[from];
    for (int i = 0; i < SIZE; i++)
        assert(mirror[i] == items[SIZE - 1 - i]); // proved
}

void reversed_in_place(void)
{
    int items[SIZE], before[SIZE];
    fill(items, SIZE);
    for (int i = 0; i < SIZE; i++)
        before[i] = items[i];
    for (int low = 0, high = SIZE - 1; low < high; low++, high--) {
        int kept = items[low];
        items[low] = items[high];
        items[high] = kept;
    }
    for (int i = 0; i < SIZE; i++)
        assert(items[i] == before[SIZE - 1 - i]); // proved
}

void interleaved(void)
{
    int items[SIZE];
    for (int i = 0; i < SIZE; i += 2)
        items[i] = 1;
    for (int i = 1; i < SIZE; i += 2)
        items[i] = 2;
    for (int i = 0; i < SIZE; i++)
        assert(items[i] == 1 + i % 2); // proved
}

void fields(void)
{
    struct {
        int key, twice;
    } pairs[SIZE];
    for (int i = 0; i < SIZE; i++) {
        pairs[i].key = i;
        pairs[i].twice = 2 * i;
    }
    for (int i = 0; i < SIZE; i++)
        assert(pairs[i].twice == 2 * pairs[i].key); // proved
}

void matrix(void)
{
    static int cells[300][200];
    for (int row = 0; row < 300; row++)
        for (int column = 0; column < 200; column++)
            cells[row][column] = row - column;
    for (int row = 0; row < 300; row++)
        for (int column = 0; column < 200; column++)
            assert(cells[row][column] + column == row); // proved
}
