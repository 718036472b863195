// options: engine=bmc property=assert
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

int main(void)
{
    int values[4] = {0}, other = 0;
    uintptr_t address = (uintptr_t)values + sizeof(int) * (ANY & 3);
    *(int *)address = 9;
    assert(other == 0); // proved
    assert(values[0] + values[1] + values[2] + values[3] == 9); // proved
    assert(values[2] == 0); // violated

    int *from = &other, *to = 0;
    for (unsigned index = 0; index < sizeof from; index++)
        ((char *)&to)[index] = ((char *)&from)[index];
    *to = ANY;
    assert(other != 3); // violated

    uintptr_t tagged = (uintptr_t)&other | 1;
    assert((uintptr_t)&other % sizeof(int) == 0); // proved
    *(int *)(tagged & ~(uintptr_t)1) = ANY;
    assert(other != 4); // violated
    return 0;
}
