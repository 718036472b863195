// options: engine=symex property=assert,valid-free
// Blocks that two nodes share, alive or dead, do not become two.
#include "heap.h"

struct node { struct node *next; int *value; };

static struct node *push(int *value, struct node *next)
{
    struct node *node;
    NEW(node);
    *node = (struct node){next, value};
    return node;
}

int main(void)
{
    ONLY_IN_ABSTRACTION();
    struct node *list = NULL;
    int *value;
    NEW(value);
    list = push(value, push(value, NULL));
    if (ANY) {
        free(value);
        while (ANY)
            list = push(NULL, list);
        for (; list->next; list = list->next)
            assert(!list->value || list->value != list->next->value); // unproved
        return 0;
    }
    do {
        NEW(value);
        list = push(value, list);
    } while (ANY);
    for (; list; list = list->next)
        free(list->value); // unproved
}
