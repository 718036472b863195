// An entry point finds any state that earlier calls could leave, and no other.
#include <assert.h>

static int changed = 1, untouched = 1;
static int table[2] = {1, 1}, fixed_table[2] = {1, 1}, behind_pointer = 1;
static int *pointer = &behind_pointer;
int exported = 1;

static void clear(int *cell)
{
    *cell = 0;
}

void reset(void)
{
    changed = 0;
    clear(table + 1);
    *pointer = 0;
}

void look(void)
{
    assert(untouched == 1);      // proved
    assert(fixed_table[1] == 1); // proved
    assert(changed == 1);        // unproved
}

void look_in_table(void)
{
    assert(table[1] == 1); // unproved
}

void look_behind_pointer(void)
{
    assert(behind_pointer == 1); // unproved
}

void look_at_exported(void)
{
    assert(exported == 1); // conditional
}
