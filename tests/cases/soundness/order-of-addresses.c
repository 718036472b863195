// options: property=assert
// Whichever operand comes first, a write goes to one of the places that the pointer had.
#include <assert.h>

static int *cursor;

static int advance(void)
{
    cursor++;
    return 1;
}

void write_at_cursor(void)
{
    int cells[2] = {0};
    cursor = cells;
    *cursor = advance();
    assert(!cells[0] && !cells[1]); // unproved
}
