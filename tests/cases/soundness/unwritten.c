// options: property=uninitialised
// needs: __LDBL_MANT_DIG__ > __DBL_MANT_DIG__
#include <stdio.h>
#include <string.h>

struct flags {
    unsigned is_open : 1, is_dirty : 1;
};

int neighbour(void)
{
    struct flags flags;
    flags.is_open = 1;
    int result = flags.is_open;     // proved
    return result + flags.is_dirty; // violated
}

int whole(const struct flags *given)
{
    struct flags copied, listed = {.is_open = 1}, cleared;
    copied = *given;
    memset(&cleared, 0, sizeof cleared);
    return copied.is_dirty + listed.is_dirty + cleared.is_dirty; // proved
}

long double wide(int choice)
{
    long double unset, set = 1;
    if (choice == 1)
        return set + 1; // proved
    if (choice == 2)
        return unset; // violated
    if (choice == 3)
        return unset * 2; // violated
    return unset < 0 ? 1 : 2; // violated
}

double parts(int choice)
{
    _Complex double half, both;
    __real__ half = 1;
    __real__ both = 1;
    __imag__ both = 2;
    if (choice == 1)
        return __real__ half + __real__(both * both); // proved
    if (choice == 2)
        return __imag__ half; // violated
    return __real__(half * both); // violated
}

int declared_again(void)
{
    int rounds = 0, kept;
again:;
    int number;
    if (rounds++) {
        int sum = kept;      // proved
        return sum + number; // violated
    }
    kept = number = 1;
    goto again;
}

int array_declared_again(void)
{
    int rounds = 0;
again:;
    int cells[2];
    if (rounds++)
        return cells[0]; // violated
    cells[0] = 1;
    goto again;
}

// glibc counts a field as matched even if the input ends within it.
int short_field(int choice)
{
    char first[3], last[3];
    if (scanf("%3c%3c", first, last) != 2)
        return 0;
    if (choice)
        return first[2] + last[0]; // proved
    return last[2];                // unproved
}
