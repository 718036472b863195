// options: engine=symex property=assert
// Folding forgets how long a list is, but loses no length.
#include "heap.h"

struct node { struct node *next; int mark; };

int main(void)
{
    ONLY_IN_ABSTRACTION();
    struct node *list = NULL, *node;
    int length = 0;
    do {
        NEW(node);
        node->next = list;
        node->mark = list && !list->next ? 2 : 1;
        list = node;
    } while (ANY);
    for (node = list; node->next; node = node->next)
        length++;
    assert(node->mark == 1); // proved
    if (ANY)
        assert(length != 0); // unproved
    if (ANY)
        assert(length != 1000); // unproved
    for (node = list->next; node; node = node->next)
        assert(node->mark == 1); // unproved
}
