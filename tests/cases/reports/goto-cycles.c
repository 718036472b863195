// Cycles without a loop statement, or with a second way in: each fails only after some rounds.
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

static void two_entries(void)
{
    int steps = 0;
    if (__VERIFIER_nondet_int())
        goto second;
first:
    steps += 2;
second:
    assert(steps != 9); // violated
    steps++;
    if (steps < 10)
        goto first;
}

static void into_loop_body(void)
{
    int level = 3;
    goto middle;
    do {
        level--;
    middle:
        assert(level >= 0); // violated
    } while (__VERIFIER_nondet_int());
}

static void through_switch(void)
{
    int state = 0, visits = 0;
again:
    switch (state) {
    case 2:
        assert(visits < 3); // violated
        state = 0;
        goto again;
    case 0:
        state = 1;
        goto again;
    default:
        visits++;
        state = 2;
        goto again;
    }
}

static void bounded(void)
{
    int credit = 3;
    goto spend;
audit:
    assert(credit >= 0); // proved
    if (credit == 0)
        return;
spend:
    credit--;
    goto audit;
}

int main(void)
{
    bounded();
    if (__VERIFIER_nondet_int())
        two_entries();
    else if (__VERIFIER_nondet_int())
        into_loop_body();
    else
        through_switch();
    return 0;
}
