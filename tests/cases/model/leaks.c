// options: engine=predicate property=valid-memtrack
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

static char *kept;

int main(void)
{
    kept = malloc(1); // proved
    char *freed = malloc(1); // proved
    char *dropped = malloc(1); // violated
    if (ANY)
        dropped = 0;
    free(dropped);
    while (ANY)
        kept = kept;
    free(freed);
    return 0;
}
