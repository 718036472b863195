// A variable whose block has ended holds nothing.
#include <stdlib.h>

int main(void)
{
    char *outer;
    {
        char *lost = malloc(4); // unproved
        char *kept = malloc(4); // proved
        outer = kept;
        if (lost)
            *lost = 0;
    }
    exit(outer == NULL);
}
