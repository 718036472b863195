// options: engine=symex property=valid-memsafety
// Each allocation has its own verdict.
#include "heap.h"

struct node { struct node *next; };
static struct node *kept;

int main(void)
{
    struct node *freed = calloc(1, sizeof *freed); // proved
    kept = calloc(1, sizeof *kept); // proved
    struct node *cycle = calloc(1, sizeof *cycle); // violated
    if (!freed || !kept || !cycle)
        abort();
    cycle->next = cycle;
    if (ANY != 1234567)
        free(cycle);
    free(freed);
}
