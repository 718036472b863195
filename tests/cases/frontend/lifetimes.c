// An object ends with its block, however the block is left.
#include <alloca.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    int *kept = 0, length = 2;
    switch (__VERIFIER_nondet_int()) {
    case 0: {
        {
            int inner = 1;
            kept = &inner;
        }
        return *kept; // violated
    }
    case 1:
        for (;;) {
            int inner = 1;
            kept = &inner;
            break;
        }
        return *kept; // violated
    case 2: {
        int cells[length];
        cells[1] = 1; // proved
        kept = cells + 1;
        goto after;
    }
    case 3: {
        kept = &(int){1};
    }
        return *kept; // violated
    case 4:
        goto inside;
        {
            int skipped = 1;
        inside:
            return skipped; // violated
        }
    default: {
        kept = alloca(sizeof *kept);
    }
        *kept = 1; // proved
        return 0;
    }
after:
    return *kept; // violated
}
