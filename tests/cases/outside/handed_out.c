// A caller may pass back any address that it was given.
#include <assert.h>

extern const int limits[2];
static int cell;

static void action(void)
{
}

int *address_of_cell(void)
{
    return &cell;
}

void (*address_of_action(void))(void)
{
    return action;
}

void write_both(int *other)
{
    cell = 1;
    *other = 2;
    assert(cell == 1); // unproved
}

void compare(void (*given)(void))
{
    assert(given != action); // unproved
}

void read_foreign_constant(void)
{
    assert(limits[1] == 0); // unproved
}
