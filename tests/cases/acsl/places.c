// An annotation stands where it is written, with the names and macros of that place.
#include <limits.h>
#include <stdint.h>

typedef unsigned char byte;
enum { RED, GREEN };
int shadowed = 1;
#define TWICE(x) (2 * (x))

void branches(int n)
{
    int m = 0;
    if (n > 0) {
        m = 1;
        //@ assert n > 0; // proved
    }
    //@ check n > 0; // violated
    if (n > 0)
        m = 2;
    //@ check m == 2; // violated
    if (n == 7)
        //@ assert n == 7; // proved
        m = 3;
    if (n != n) {
        //@ assert \false; // proved
    }
    for (int i = 0; i < 2; i++)
        m = i;
    //@ check m == 1; // proved
    switch (n) {
    case 1:
        //@ assert n == 1; // proved
        break;
    default:
        //@ assert n != 1; // proved
        m = 4;
    }
}

void names(int n)
{
    for (int shadowed = 5; shadowed < 6; shadowed++)
        n = 0;
    //@ check shadowed == 5; // violated
    enum { LOCAL = 3 };
    //@ assert TWICE(LOCAL) == 6 && GREEN == 1 && (byte)-1 == 255; // proved
    //@ assert INT64_MAX + 1 > INT_MAX && sizeof(byte) == 1; // proved
    int shadowed = 2;
    //@ assert shadowed == 2 && \valid(&n); // proved
}

void states(int n)
{
    int kept = n;
    n = 0;
again:
    kept = 1;
    //@ assert \at(kept, again) == \at(n, Pre) && n == 0; // proved
}

void loops(void)
{
    int left = 3;
    //@ loop invariant 0 < left <= 3; // proved
    //@ loop variant left; // proved
    do
        left--;
    while (left > 0);
    //@ loop invariant left <= 4; // proved
    //@ loop variant left; // violated
    while (1)
        if (++left > 4)
            break;
}

void unwritten(void)
{
    int fresh, set = 0;
    //@ assert \initialized(&set); // proved
    //@ check \initialized(&fresh); // violated
}
