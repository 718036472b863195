// options: engine=symex property=assert,valid-deref
// One missing back link in a long list is not folded away.
#include "heap.h"

struct node { struct node *next, *previous; };

static struct node *append(struct node *last)
{
    NEW(last->next);
    *last->next = (struct node){NULL, last};
    return last->next;
}

int main(void)
{
    ONLY_IN_ABSTRACTION();
    struct node *first, *last;
    NEW(first);
    *first = (struct node){0};
    for (last = first; ANY;)
        last = append(last);
    last = append(append(append(last)));
    last->previous = NULL;
    for (last = append(append(last)); ANY;)
        last = append(last);
    struct node *node = first;
    while (node->next) {
        assert(!node->next->previous || node->next->previous == node); // proved
        node = node->next;
    }
    assert(node == last); // proved
    while (node != first)
        node = node->previous; // unproved
}
