// options: engine=lpi
#include <assert.h>

void triangle(int size)
{
    int widest = 0;
    for (int row = 0; row < size; row++) { // proved
        int column = 0;
        while (column < row)
            column++; // proved
        assert(column == row); // proved
        widest = column;
    }
    assert(widest == 0 || widest < size); // proved
}
