// This compiles only when GCC decides __builtin_constant_p while parsing, as the second try does.
#include <assert.h>

int main(int count, char **arguments)
{
    (void)arguments;
    return __builtin_choose_expr(__builtin_constant_p(count), 1, 0);
}

int halve(int value)
{
    assert(value / 2 <= 1073741823); // proved
    return value / 2;                // proved
}
