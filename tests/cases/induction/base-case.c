// options: engine=kind property=assert
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

int main(void)
{
    int value = ANY & 1;
    while (ANY) {
        assert(value == 0); // violated
        value = 0;
    }
    return 0;
}
