/* Three stations take turns, and no two ever have the same number. One round says nothing of
   `first` and `second` in the next, but three rounds in a row do: k-induction. */
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    unsigned first = __VERIFIER_nondet_int();
    unsigned second = first ^ 1;
    unsigned third = first ^ 2;
    int turn = 0;
    while (__VERIFIER_nondet_int()) {
        assert(first != second && turn < 3);
        unsigned oldest = first;
        first = second;
        second = third;
        third = oldest;
        turn = turn == 2 ? 0 : turn + 1;
    }
    return 0;
}
