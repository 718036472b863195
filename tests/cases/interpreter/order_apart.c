// Operands that write through different pointers can go in any order.
#include <assert.h>

static int bump(int *counter)
{
    return ++*counter;
}

int main(void)
{
    int first = 0, second = 10, third = 100, *view = &third;
    int sum = bump(&first) + (bump(&second) - *view);
    assert(sum == -88); // proved
    return sum;
}
