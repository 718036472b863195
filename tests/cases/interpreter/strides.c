// options: property=assert,no-overflow
#include <assert.h>

static unsigned two_more(unsigned value)
{
    return value + 2;
}

int main(void)
{
    unsigned even = 0;
    unsigned char wrapping = 0;
    long long total = 5;
    while (even < 4000000001u) {
        even = two_more(even);
        for (int inner = 0; inner < 3; inner++)
            total -= 7;
    }
    for (int round = 0; round < 100003; round++)
        wrapping += 3;
    int is_exact = even == 4000000002u && total == 5 - 21 * 2000000001LL && wrapping == 233;
    for (int rising = 0; is_exact; rising += 5) // violated
        assert(rising != 2000000001);
    return 0;
}
