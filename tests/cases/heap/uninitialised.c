// options: engine=symex property=uninitialised,assert
// Bytes stay uninitialised through copies, and hold any value.
#include "heap.h"

int main(void)
{
    int *numbers = malloc(4 * sizeof *numbers), copy[4];
    unsigned index = ANY;
    if (!numbers || index >= 4)
        abort();
    numbers[index] = 3;
    memcpy(copy, numbers, sizeof copy);
    assert(copy[index] == 3); // proved
    return copy[2]; // violated
}
