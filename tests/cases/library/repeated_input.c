// What was pushed back, or follows from a seed that was used before, is no free input.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static int digits[10];

int main(int count, char **arguments)
{
    if (count == 1) {
        int next = getchar();
        ungetc(next, stdin);
        if (next >= '0' && next <= '9')
            digits[getchar() - '0'] = 1; // unproved
    } else if (count == 2) {
        int number;
        ungetc('7', stdin);
        assert(scanf("%1d", &number) == 1); // unproved
    } else if (count == 3) {
        digits[getchar() & 15] = 1; // violated
    } else {
        srand(1);
        int first = rand();
        digits[first % 11] = 1; // violated
        srand(1);
        assert(rand() == first); // unproved
    }
}
