// options: engine=kind property=assert
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

int main(void)
{
    unsigned count = 0, flag = 0;
    if (ANY)
        goto inner;
outer:
    count += 2;
    flag = count == 2001;
inner:
    assert(count != 7777 || !flag); // proved
    assert(!flag); // unproved
    if (count == 1000)
        count++;
    if (ANY)
        goto outer;
    return 0;
}
