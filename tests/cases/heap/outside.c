// options: engine=symex property=assert,valid-memsafety
// Code without a body can change and free only what it can reach.
#include "heap.h"

void publish(int **holder);
int *lookup(void);

int main(void)
{
    int *private = malloc(sizeof *private); // proved
    int *public = malloc(sizeof *public); // unproved
    int *holder = public;
    if (!private || !public)
        abort();
    *private = *public = 1;
    publish(&holder);
    assert(*private == 1); // proved
    assert(lookup() != private); // proved
    if (ANY)
        assert(lookup() != public); // unproved
    if (ANY)
        *public = 2; // unproved
    free(private); // proved
}
