// options: property=assert
// flags: -fcommon
#include <assert.h>

int tentative;
int settled = 0;

int main(void)
{
    assert(settled == 0); // proved
    assert(tentative == 0); // unproved
    return 0;
}
