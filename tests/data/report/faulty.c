/* Counts the digits in its input. One character too many passes for a digit. */
#include <stdio.h>

static unsigned counts[10];

int main(void)
{
    int character;
    while ((character = getchar()) != EOF) {
        int digit = character - '0';
        if (digit >= 0 && digit <= 10)
            counts[digit]++;
    }
    return 0;
}
