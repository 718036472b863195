// options: engine=symex property=assert,valid-deref,valid-free
// Pointers survive being treated as numbers and as bytes.
#include "heap.h"

int main(void)
{
    long *block, *other, *copy;
    NEW(block);
    NEW(other);
    *block = 5;
    uintptr_t tagged = (uintptr_t)block | 1, mixed = (uintptr_t)block ^ (uintptr_t)other;
    assert(*(long *)(tagged & ~(uintptr_t)1) == 5); // proved
    assert((long *)(mixed ^ (uintptr_t)other) == block); // proved
    for (size_t index = 0; index < sizeof copy; index++)
        ((char *)&copy)[index] = ((char *)&block)[index];
    assert(*copy == 5); // proved
    assert((uintptr_t)block < (uintptr_t)other); // unproved
    free(copy); // proved
    return *block; // violated
}
