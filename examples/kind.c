/* Three counters take turns, and each gains one when its turn is over. That `first` and `second`
   differ in one round says nothing of the next, but three rounds in a row do: k-induction. The
   range of `turn` comes from an invariant that strengthens the induction. */
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    unsigned first = __VERIFIER_nondet_int();
    unsigned second = first + 10;
    unsigned third = first + 20;
    int turn = 0;
    while (__VERIFIER_nondet_int()) {
        assert(first != second && turn < 3);
        unsigned oldest = first;
        first = second;
        second = third;
        third = oldest + 1;
        turn = turn == 2 ? 0 : turn + 1;
    }
    return 0;
}
