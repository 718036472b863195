/* No interval bounds `written`, for the loop only ever tests `read`. Local policy iteration finds
   that it stays within twice `read`, however long the text is. */
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    int length = __VERIFIER_nondet_int();
    if (length < 0 || length > 1000000)
        return 1;
    int written = 0;
    for (int read = 0; read < length; read++) {
        if (__VERIFIER_nondet_int())
            written++; /* an escape character */
        written++;
    }
    assert(written <= 2 * length);
    return 0;
}
