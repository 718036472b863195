// needs: __GNUC__ >= 15
// From GCC 15, {0} clears only a union's first member.
#include <assert.h>

union mixed {
    char first;
    int whole;
};

int main(void)
{
    union mixed cleared = {}, partly = {0};
    assert(cleared.whole == 0); // proved
    assert(partly.whole == 0);  // unproved
}
