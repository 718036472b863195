// options: engine=arrays property=assert effort=deep
#include "inputs.h"

void least(void)
{
    int items[SIZE];
    fill(items, SIZE);
    int lowest = items[0];
    for (int i = 1; i < SIZE; i++)
        if (items[i] < lowest)
            lowest = items[i];
    for (int i = 0; i < SIZE; i++)
        assert(lowest <= items[i]); // proved
}

void place_of_greatest(void)
{
    int items[SIZE];
    fill(items, SIZE);
    int best = 0;
    for (int i = 1; i < SIZE; i++)
        if (items[i] > items[best])
            best = i;
    for (int i = 0; i < SIZE; i++)
        assert(items[i] <= items[best]); // proved
}

void first_match(int wanted)
{
    int items[SIZE];
    fill(items, SIZE);
    int place = 0;
    while (place < SIZE && items[place] != wanted)
        place++;
    for (int i = 0; i < place; i++)
        assert(items[i] != wanted); // proved
}

void validated(void)
{
    int items[SIZE];
    fill(items, SIZE);
    for (int i = 0; i < SIZE; i++)
        if (items[i] <= 0)
            return;
    for (int i = SIZE; i-- > 0;)
        assert(items[i] > 0); // proved
}

void partitioned(void)
{
    int items[SIZE], low[SIZE], high[SIZE];
    int lows = 0, highs = 0;
    fill(items, SIZE);
    for (int i = 0; i < SIZE; i++) {
        if (items[i] < 10)
            low[lows++] = items[i];
        else
            high[highs++] = items[i];
    }
    for (int i = 0; i < lows; i++)
        assert(low[i] < 10); // proved
    for (int i = 0; i < highs; i++)
        assert(high[i] >= 10); // proved
}

void counted(void)
{
    int items[SIZE];
    for (int i = 0; i < SIZE; i++)
        items[i] = 2;
    int odd = 0;
    for (int i = 0; i < SIZE; i++)
        if (items[i] != 2)
            odd++;
    assert(odd == 0); // proved
}

void sorted_by_selection(void)
{
    int items[SIZE];
    fill(items, SIZE);
    for (int i = 0; i < SIZE; i++) {
        int best = i;
        for (int j = i + 1; j < SIZE; j++)
            if (items[j] < items[best])
                best = j;
        int kept = items[i];
        items[i] = items[best];
        items[best] = kept;
    }
    for (int i = 0; i < SIZE; i++)
        for (int j = i + 1; j < SIZE; j++)
            assert(items[i] <= items[j]); // proved
}
