// options: engine=bmc svcomp property=valid-deref
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

int main(void)
{
    int *earlier = 0;
    for (int round = 0; round < 2; round++) {
        int local = round;
        int *current = &local;
        *current = 1;
        if (earlier && ANY)
            *earlier = 2; // violated
        earlier = current;
    }
    return 0;
}
