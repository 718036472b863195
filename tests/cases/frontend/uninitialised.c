// A variable starts unwritten on every entry to its block.
extern int __VERIFIER_nondet_int(void);

int main(void)
{
    int flag = __VERIFIER_nondet_int(), guarded, seen = 0;
    if (flag)
        guarded = 1;
    if (flag)
        seen = guarded; // proved
    for (int round = 0; round < 2 && flag; round++) {
        int fresh;
        if (round == 0)
            fresh = 1;
        seen = fresh; // violated
    }
    struct {
        int set, unset;
    } half, copy;
    half.set = seen;
    copy = half;
    seen = copy.set;   // proved
    return copy.unset; // violated
}
