// options: engine=symex property=assert,valid-memsafety,valid-memcleanup,uninitialised effort=build
// expect: true
// A search tree with parent pointers is built, and freed without a stack.
#include "heap.h"

struct node { int key; struct node *left, *right, *parent; };

int main(void)
{
    struct node *root = NULL;
    while (ANY) {
        int key = ANY;
        struct node **place = &root, *parent = NULL;
        while (*place) {
            parent = *place;
            place = key < parent->key ? &parent->left : &parent->right;
        }
        NEW(*place);
        **place = (struct node){.key = key, .parent = parent};
    }
    for (struct node *node = root; node;) {
        struct node *parent = node->parent;
        if (node->left || node->right) {
            node = node->left ? node->left : node->right;
            continue;
        }
        assert(!parent || parent->left == node || parent->right == node);
        if (parent)
            *(parent->left == node ? &parent->left : &parent->right) = NULL;
        free(node);
        node = parent;
    }
}
