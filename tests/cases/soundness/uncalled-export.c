// expect: unknown
// Outside code could call the exported function, but no run is known in which it does.
#include <assert.h>

void outside(void);

void never_called(void)
{
    assert(0);
}

int main(void)
{
    outside();
}
