// options: engine=predicate property=assert effort=deep
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    int state = 10, open = 0, sent = 0;
    while (__VERIFIER_nondet_int()) {
        int event = __VERIFIER_nondet_int();
        if (state == 10 && event == 1) {
            state = 30;
            open = 1;
        } else if (state == 30 && event == 2) {
            assert(open); // proved
            state = 20;
            sent = 1;
        } else if (state == 20 && event == 3) {
            state = 40;
            open = 0;
        } else if (state == 40) {
            assert(!open && sent); // proved
            state = 10;
        }
        assert(!(state == 30 && sent)); // violated
    }
    return 0;
}
