// needs: __GNUC__ >= 14
// flags: -std=gnu2x
#include <assert.h>
#include <stdarg.h>
#include <stdckdint.h>
#include <stddef.h>

int __VERIFIER_nondet_int(void);

enum small : unsigned char { LOW, HIGH = 255 };

static int first_of(...)
{
    va_list list;
    va_start(list);
    int value = va_arg(list, int);
    va_end(list);
    return value;
}

int main(void)
{
    int x = __VERIFIER_nondet_int(), sum;
    constexpr int limit = 1'000;
    int zeros[4] = {};
    auto copy = x;
    typeof(x) *pointer = nullptr;
    bool truth = x;
    enum small level = x;

    assert(zeros[3] == 0 && copy == x && !pointer); // proved
    assert(truth == (x != 0));                      // proved
    assert(level <= 255);                           // proved
    assert(first_of(7) == 7);                       // proved
    assert(ckd_add(&sum, x, 1) == (x == __INT_MAX__)); // proved
    switch (__VERIFIER_nondet_int()) {
    case 0:
        return x + limit > x; // violated
    case 1:
        return *pointer; // violated
    case 2:
        if (x == 3)
            unreachable(); // violated
        break;
    case 3:
        return zeros[(constexpr int){4}]; // violated
    case 4:
        constexpr int most = __INT_MAX__;
        return most + 1; // violated
    }
}
