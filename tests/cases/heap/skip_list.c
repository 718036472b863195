// options: engine=symex property=valid-memsafety,valid-memcleanup effort=build
// expect: true
// The express lane of a skip list only ever leads to blocks of the slow one.
#include "heap.h"

struct node { struct node *slow, *express; };

int main(void)
{
    struct node *head = calloc(1, sizeof *head), *node;
    while (head && ANY) {
        struct node *station = head, *before;
        while (station->express && ANY)
            station = station->express;
        for (before = station; before->slow != station->express && ANY;)
            before = before->slow;
        NEW(node);
        node->slow = before->slow;
        before->slow = node;
        if (ANY) {
            node->express = station->express;
            station->express = node;
        }
    }
    while ((node = head)) {
        head = node->slow;
        free(node);
    }
}
