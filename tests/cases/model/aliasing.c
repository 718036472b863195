// options: property=assert
#include <assert.h>

int exported, exported_array[2];
static int private;

void through_parameter(int *pointer)
{
    exported = exported_array[0] = private = 1;
    *pointer = 2;
    assert(private == 1); // proved
    assert(exported == 1); // unproved
    assert(exported_array[0] == 1); // unproved
}

void behind_parameter(int *pointer)
{
    int before = *pointer;
    private = 3;
    assert(*pointer == before); // proved
    exported = 3;
    assert(*pointer == before); // unproved
    before = *pointer;
    exported_array[1] = 3;
    assert(*pointer == before); // unproved
}

void two_parameters(int *first, short *second)
{
    *first = 1;
    assert(*first == 1); // proved
    *second = 2;
    assert(*first == 1); // unproved
}
