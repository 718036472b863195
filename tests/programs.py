"""Small programs that several test modules use."""

PRELUDE = "#include <assert.h>\n#include <stdlib.h>\nint __VERIFIER_nondet_int(void);\n"

# The division, at line 6, column 16, fails when the input is 7.
FAULTY = PRELUDE + """static int share(int count)
{
    return 100 / count;
}
int main(void)
{
    int input = __VERIFIER_nondet_int();
    if (input > 0 && input < 10)
        return share(input - 7);
    return 0;
}
"""

PROVED = PRELUDE + """int main(void)
{
    int count = 0;
    while (__VERIFIER_nondet_int()) {
        if (count < 100)
            count++;
    }
    assert(count <= 100);
    return 0;
}
"""

CONDITIONAL = "int share(int count)\n{\n    return 100 / count;\n}\n"

# Line 8 fails for an input of 0. No engine decides line 15: it holds if the Collatz conjecture does.
ENDLESS = PRELUDE + """int main(void)
{
    unsigned __int128 start = (unsigned)__VERIFIER_nondet_int(), value, steps = 0;
    start = start << 32 | (unsigned)__VERIFIER_nondet_int();
    assert(start != 0);
    value = start;
    while (value != 1) {
        value = value % 2 ? 3 * value + 1 : value / 2;
        steps++;
        if (value == 1)
            break;
        assert(value != start);
    }
    return 0;
}
"""
