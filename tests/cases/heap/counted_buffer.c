// options: engine=symex property=valid-memsafety
// expect: true
// An index stays within a buffer of any size.
#include "heap.h"

int main(void)
{
    int count = ANY;
    if (count < 1 || count > 100000000)
        return 0;
    short *samples = malloc(count * sizeof *samples);
    if (!samples)
        return 1;
    for (int index = 0; index < count; index++)
        samples[index] = ANY;
    for (int index = count - 1; index > 0; index--)
        samples[index] -= samples[index - 1];
    free(samples);
}
