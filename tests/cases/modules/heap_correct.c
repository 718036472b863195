// options: engine=intervals
// No call follows one that frees the state, and none follows an initialiser that failed.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct vector {
    int *items;
    size_t length, capacity;
};

int vector_init(struct vector *vector, size_t capacity)
{
    memset(vector, 0, sizeof *vector);
    if (capacity == 0)
        return 1;
    vector->items = malloc(capacity * sizeof(int));
    vector->capacity = capacity;
    return !vector->items;
}

int vector_append(struct vector *vector, int item)
{
    if (vector->length == vector->capacity) {
        int *items = realloc(vector->items, 2 * vector->capacity * sizeof(int));
        if (!items)
            return -1;
        vector->items = items;
        vector->capacity *= 2;
    }
    vector->items[vector->length++] = item;
    return 0;
}

int vector_at(const struct vector *vector, size_t index)
{
    return vector->items[index];
}

int vector_pop(struct vector *vector)
{
    assert(vector->length > 0);
    return vector->items[--vector->length];
}

void vector_swap_top(struct vector *vector)
{
    assert(vector->length >= 2);
    vector->items[vector->length - 1] = vector->items[vector->length - 2];
}

void vector_discard(struct vector *vector)
{
    free(vector->items);
}

struct node {
    struct node *next;
};

struct list {
    struct node *first, *last;
    int owners;
};

struct list *list_new(void)
{
    struct list *list = calloc(1, sizeof *list);
    if (list)
        list->owners = 1;
    return list;
}

void list_grow(struct list *list)
{
    struct node *node = calloc(1, sizeof *node);
    if (!node)
        return;
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

int list_destroy(struct list *list, void (*farewell)(void))
{
    while (list->first) {
        struct node *next = list->first->next;
        free(list->first);
        list->first = next;
    }
    return farewell != NULL;
}

int list_let_go(struct list *list, int times)
{
    if (times && --list->owners == 0 && !list->first)
        free(list);
    return times;
}
