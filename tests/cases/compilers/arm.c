// needs: __ARM_EABI__ && !__linux__
// options: property=assert,no-overflow,div-by-zero,valid-deref
// flags: -mcpu=cortex-m4 -mthumb
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);

enum colour { RED, GREEN };

static long long second_of(int count, ...)
{
    va_list list, copy;
    va_start(list, count);
    va_arg(list, int);
    va_copy(copy, list);
    long long value = va_arg(copy, long long);
    va_end(copy);
    va_end(list);
    return value;
}

int main(void)
{
    int x = __VERIFIER_nondet_int(), *error = &errno;
    char byte = x, table[2] = {0};
    enum colour colour = x;
    void *block;
    assert(byte >= 0);                             // proved
    assert(sizeof colour == 1 && colour <= 255);   // proved
    assert(second_of(2, 1, 1LL << 40) == 1LL << 40); // proved
    assert(*strchr("a\xff", 255) == 255);          // proved
    switch (__VERIFIER_nondet_int()) {
    case 0:
        assert(byte != 200); // violated
        break;
    case 1:
        colour = 256;
        return 1 / colour; // violated
    case 2:
        return table[byte >> 6]; // violated
    case 3:
        block = malloc(1);
        assert((uintptr_t)block % 16 == 0); // unproved
        free(block);
        break;
    case 4:
        assert((uintptr_t)second_of % 2 == 0); // unproved
        break;
    case 5:
        assert((isdigit)('1') != 4); // unproved
        break;
    case 6:
        assert((tolower)(-5) == 251); // unproved
        break;
    case 7:
        *error = 0;
        strtol("99999999999", NULL, 10);
        assert(*error == 0); // violated
        break;
    case 8:
        block = realloc(malloc(1), 0);
        assert(!block); // unproved
        break;
    case 9:
        return (long)x * 2 > 0; // violated
    }
}
