// needs: __gnu_linux__
#include <assert.h>
#include <fenv.h>

void round_up(void)
{
    double one = 1, tiny = 1e-30;
    fesetround(FE_UPWARD);
    assert(one + tiny == one); // unknown
}
