// options: engine=symex property=assert,valid-memsafety,valid-memcleanup,uninitialised effort=build
// expect: true
// Insertion anywhere keeps the links consistent, and the list is freed from its end.
#include "heap.h"

struct node { struct node *next, *previous; };
struct list { struct node *first, *last; };

static void insert_after(struct list *list, struct node *before)
{
    struct node *node;
    NEW(node);
    node->previous = before;
    node->next = before ? before->next : list->first;
    *(node->next ? &node->next->previous : &list->last) = node;
    *(before ? &before->next : &list->first) = node;
}

int main(void)
{
    struct list list = {0};
    while (ANY) {
        struct node *place = list.last;
        while (place && ANY)
            place = place->previous;
        insert_after(&list, place);
    }
    for (struct node *node = list.first; node; node = node->next)
        assert(node->next ? node->next->previous == node : node == list.last);
    while (list.last) {
        struct node *node = list.last;
        list.last = node->previous;
        free(node);
    }
}
