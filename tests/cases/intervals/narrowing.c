// options: engine=intervals
// Widening overshoots the counters, and thresholds and narrowing bring them back.
#include <assert.h>

int table(void)
{
    int cells = 0;
    int row;
    for (row = 0; row < 100000; row++) { // proved
        for (int column = row; column != 200000; column++) // proved
            cells = (cells + 1) % 1000; // proved
        assert(row < 100000); // proved
    }
    assert(row == 100000); // proved
    return 1000 / (1000 - cells); // proved
}
