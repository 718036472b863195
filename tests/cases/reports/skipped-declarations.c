// A jump past a declaration leaves the variable alive, but skips its initialiser.
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    goto inside;
    {
        int cells[2], *cursor;
    inside:
        cursor = cells;
        cursor[1] = 5;
        assert(cells[1] == 5); // proved
    }
    switch (__VERIFIER_nondet_int()) {
        static int kept = 3;
        int skipped = 4, stored[2];
    case 1:
        stored[0] = kept;
        /* fall through */
    case 2:
        stored[1] = kept;
        assert(stored[1] == 3); // proved
        return stored[0];       // violated
    default:
        return skipped; // violated
    }
}
