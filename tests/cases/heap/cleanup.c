// options: engine=symex property=valid-memcleanup
// A block that is still reachable at the end has not been cleaned up.
#include "heap.h"

static char *cache, *buffer;

int main(void)
{
    cache = malloc(8); // violated
    buffer = malloc(8); // proved
    free(buffer);
    if (ANY != 99)
        free(cache);
}
