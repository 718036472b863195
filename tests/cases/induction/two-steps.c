// options: engine=kind property=assert
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

int main(void)
{
    int first = ANY, second = first ^ 1, third = first ^ 2;
    while (ANY) {
        assert(first != second); // proved
        int oldest = first;
        first = second;
        second = third;
        third = oldest;
    }
    return 0;
}
