// Rule 5: assertions about what a function computed from scalar arguments.
#include <assert.h>

extern unsigned limit;

int magnitude(int value)
{
    int result = value < -100 ? 100 : value < -1 ? -value : value;
    assert(result >= 0); // violated
    return result;
}

static unsigned mean(unsigned low, unsigned high)
{
    return (low + high) / 2;
}

unsigned middle(unsigned low, unsigned high)
{
    if (low > high)
        return 0;
    assert(mean(low, high) >= low); // violated
    return mean(low, high);
}

unsigned digits(unsigned value)
{
    unsigned count = 0;
    for (; value; value /= 10)
        count++;
    assert(count > 0); // violated
    return count;
}

static unsigned share(unsigned total, unsigned parts)
{
    assert(parts != 0); // violated
    return total / parts;
}

unsigned share_of_none(unsigned total)
{
    return share(total, 0);
}

// These restate a duty of the caller, or read what it owns.

unsigned only_sums(unsigned start, unsigned length, unsigned size)
{
    unsigned end = start + length;
    assert(end <= size);   // unproved
    assert(size % 4 == 0); // unproved
    return end;
}

unsigned from_memory(const unsigned *size)
{
    unsigned rounded = (*size + 15) & ~15u;
    assert(rounded >= *size); // unproved
    return rounded;
}

unsigned from_a_global(unsigned size)
{
    unsigned half = size / 2;
    assert(half < limit); // unproved
    return half;
}

unsigned chosen_by_memory(const int *is_wide, unsigned size)
{
    unsigned bytes = *is_wide ? 8 : 4;
    assert(bytes * size != 8); // unproved
    return bytes;
}

int every_kind(int kind)
{
    switch (kind) {
    case 0:
        return 1;
    default:
        assert(0); // unproved
        return 0;
    }
}
