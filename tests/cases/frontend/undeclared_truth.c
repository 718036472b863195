// options: property=assert
#include <assert.h>

#pragma GCC diagnostic ignored "-Wimplicit-function-declaration"

int main(void)
{
    int answer = __VERIFIER_nondet_bool();
    assert(answer == 0 || answer == 1); // proved
    assert(answer == 0); // violated
    return 0;
}
