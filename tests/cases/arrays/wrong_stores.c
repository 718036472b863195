// options: engine=arrays property=assert effort=deep
// Each assertion fails at some index, so an invariant that held at one index alone would show.
#include "inputs.h"

void last_left_out(void)
{
    int items[SIZE];
    fill(items, SIZE);
    for (int i = 0; i < SIZE - 1; i++)
        items[i] = 0;
    for (int i = 0; i < SIZE; i++)
        assert(items[i] == 0); // unproved
}

void one_left_out(int place)
{
    int items[SIZE];
    fill(items, SIZE);
    for (int i = 0; i < SIZE; i++)
        if (i != place)
            items[i] = 0;
    for (int i = 0; i < SIZE; i++)
        assert(items[i] == 0); // unproved
}

void every_other(void)
{
    int items[SIZE];
    fill(items, SIZE);
    for (int i = 0; i < SIZE; i += 2)
        items[i] = 0;
    for (int i = 0; i < SIZE; i++)
        assert(items[i] == 0); // unproved
}

void spoiled_behind(void)
{
    int items[SIZE];
    for (int i = 0; i < SIZE; i++) {
        items[i] = 1;
        if (i == 40000)
            items[i / 2] = 2;
    }
    for (int i = 0; i < SIZE; i++)
        assert(items[i] == 1); // unproved
}

void source_changes(void)
{
    int source[SIZE], copy[SIZE];
    fill(source, SIZE);
    for (int i = 0; i < SIZE; i++) {
        copy[i] = source[i];
        source[SIZE - 1 - i] = 0;
    }
    for (int i = 0; i < SIZE; i++)
        assert(copy[i] == source[i]); // unproved
}

void through_an_alias(int which)
{
    int first[SIZE], second[SIZE], *chosen = which ? first : second;
    for (int i = 0; i < SIZE; i++) {
        first[i] = 1;
        chosen[i] = 2;
    }
    for (int i = 0; i < SIZE; i++)
        assert(first[i] == 1); // unproved
}

void narrow_counter(void)
{
    int items[300];
    unsigned char place = 0;
    fill(items, 300);
    for (int i = 0; i < 300; i++)
        items[place++] = 0;
    for (int i = 0; i < 300; i++)
        assert(items[i] == 0); // unproved
}

void half_a_matrix(void)
{
    static int cells[200][200];
    for (int row = 0; row < 200; row++)
        for (int column = 0; column <= row; column++)
            cells[row][column] = 1;
    for (int row = 0; row < 200; row++)
        for (int column = 0; column < 200; column++)
            assert(cells[row][column] == 1); // unproved
}

void one_pass_of_sorting(void)
{
    int items[SIZE];
    fill(items, SIZE);
    for (int i = 1; i < SIZE; i++) {
        if (items[i - 1] > items[i]) {
            int kept = items[i];
            items[i] = items[i - 1];
            items[i - 1] = kept;
        }
    }
    for (int i = 1; i < SIZE; i++)
        assert(items[i - 1] <= items[i]); // unproved
}

/* Each string has a terminator, but not at the same index. */
void ends_together(void)
{
    int size = any_size(), i = 0;
    const char *left = any_string(size), *right = any_string(size);
    while (left[i])
        i++;
    assert(!right[i]); // unproved
}
