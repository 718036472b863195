// flags: -std=gnu17
#include <assert.h>
#include <stdarg.h>

static long sum(int count, ...)
{
    va_list list;
    va_start(list, count);
    long total = va_arg(list, int);
    total += (long)va_arg(list, double);
    if (count > 2)
        total += *va_arg(list, char *); // violated
    va_end(list);
    return total;
}

static int old_style();

int main(void)
{
    assert(sum(3, -1, 2.0f, "a") == 98); // proved
    assert(old_style(300, 1.5) == 45);   // proved
    return sum(3, 1, 2.0);
}

static int old_style(byte, real)
unsigned char byte;
float real;
{
    return byte + (real == 1.5f);
}
