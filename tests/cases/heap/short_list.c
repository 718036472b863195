// options: engine=symex property=assert,valid-memsafety,valid-memcleanup,uninitialised effort=build
// expect: true
// A list of exactly four blocks keeps its length beside one of any length.
#include "heap.h"

struct node { struct node *next; };

static void push(struct node **list)
{
    struct node *node;
    NEW(node);
    node->next = *list;
    *list = node;
}

static void pop(struct node **list)
{
    struct node *node = *list;
    *list = node->next;
    free(node);
}

int main(void)
{
    struct node *spares = NULL, *work = NULL;
    for (int count = 0; count < 4; count++)
        push(&spares);
    while (ANY)
        push(&work);
    while (work)
        pop(&work);
    for (int count = 0; count < 4; count++)
        pop(&spares);
}
