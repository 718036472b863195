// options: engine=bmc property=assert,valid-deref,valid-free
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

int main(void)
{
    int *blocks[3];
    for (int index = 0; index < 3; index++) {
        if (!(blocks[index] = malloc((index + 1) * sizeof(int))))
            abort();
        blocks[index][index] = index; // proved
    }
    unsigned chosen = ANY % 3u;
    assert(blocks[chosen][chosen] == chosen); // proved
    free(blocks[1]); // proved
    if (ANY)
        blocks[chosen][0] = 1; // violated
    if (ANY && chosen != 1)
        blocks[chosen][1] = 1; // violated
    free(blocks[chosen]); // violated
    return 0;
}
