// options: engine=symex property=assert,valid-memsafety,valid-memcleanup,uninitialised effort=build
// expect: true
// A list of any length is reversed in place and freed.
#include "heap.h"

struct node { struct node *next; char *name; };

int main(void)
{
    struct node *list = NULL, *reversed = NULL, *node;
    while (ANY) {
        NEW(node);
        node->name = malloc((unsigned char)ANY);
        node->next = list;
        list = node;
    }
    while ((node = list)) {
        list = node->next;
        node->next = reversed;
        reversed = node;
    }
    while ((node = reversed)) {
        reversed = node->next;
        free(node->name);
        free(node);
    }
}
