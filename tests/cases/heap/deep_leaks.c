// options: engine=symex property=valid-memtrack
// A leak of folded blocks counts against every site that they came from.
#include "heap.h"

struct node { struct node *next; char *name; };

int main(void)
{
    ONLY_IN_ABSTRACTION();
    char *scratch = malloc(16); // proved
    struct node *list = calloc(1, sizeof *list); // unproved
    while (list && ANY) {
        struct node *node = calloc(1, sizeof *node); // unproved
        if (!node)
            abort();
        node->name = malloc(4); // unproved
        node->next = list;
        list = node;
    }
    while (list && ANY) {
        struct node *next = list->next;
        free(list->name);
        free(list);
        list = next;
    }
    free(scratch);
}
