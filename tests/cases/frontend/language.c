// expect: true
// options: property=assert,valid-memsafety,no-overflow,uninitialised
// Constructs that the front end lowers by itself compute what the compiled program computes.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>

struct packed {
    signed small : 3;
    unsigned long long wide : 41;
    _Bool flag : 1;
} __attribute__((packed));

struct point {
    int x, y;
};

static int trail, started;
static struct point corners[2] = {[1] = {3, 4}}, *last = &corners[1];

__attribute__((constructor)) static void start(void)
{
    started = 1;
}

static void record(int *digit)
{
    trail = trail * 10 + *digit;
}

static int cleaned(void)
{
    __attribute__((cleanup(record))) int outer = 1;
    for (;;) {
        __attribute__((cleanup(record))) int inner = 2;
        break;
    }
    __attribute__((cleanup(record))) int late = 3;
    return trail;
}

static long long gather(int count, ...)
{
    va_list list, again;
    va_start(list, count);
    va_copy(again, list);
    long long sum = va_arg(list, int);
    sum += (long long)va_arg(list, double);
    sum += va_arg(list, struct point).y;
    sum += va_arg(again, int);
    va_end(again);
    va_end(list);
    return sum;
}

static struct point swapped(struct point point)
{
    return (struct point){point.y, point.x};
}

static int old_style(letter, scale)
char letter;
float scale;
{
    return letter * scale;
}

static int dispatch(int index)
{
    static void *const targets[] = {&&even, &&odd};
    goto *targets[index];
even:
    return 10;
odd:
    return 11;
}

int main(void)
{
    struct packed bits = {-3, 0x1234567890ULL, 1};
    bits.wide += 1ULL << 40;
    assert(bits.small == -3 && bits.wide == 0x11234567890ULL && bits.flag);

    assert(started && cleaned() == 2);
    assert(trail == 231);
    assert(gather(3, -1, 2.5, *last) == 4);
    *last = swapped(*last);
    assert(corners[1].x == 4 && corners[1].y == 3);
    assert(old_style(258, 1.5) == 3 && dispatch(1) == 11);

    int highest = INT_MAX, sum;
    unsigned char byte;
    assert(__builtin_add_overflow(highest, 1, &sum) && sum == INT_MIN);
    assert(!__builtin_sub_overflow(highest, INT_MAX - 255LL, &byte) && byte == 255);
    assert(__builtin_mul_overflow(started, -1, &byte));

    double zero = 0, infinite = 1 / zero;
    assert(isinf(-infinite) && isnan(zero / zero) && !isnormal(zero) && signbit(-zero));
    assert(fpclassify(zero + 1e-310) == FP_SUBNORMAL && isfinite(zero));

    int rows = 2, columns = 3, grid[rows][columns];
    grid[1][2] = 7;
    assert(sizeof grid == 6 * sizeof(int) && ((int *)grid)[5] == 7);

    switch (highest) {
    case 1 ... 9:
        assert(0);
    case 10 ... INT_MAX:
        return __builtin_expect(0, 1);
    }
    __builtin_unreachable();
}
