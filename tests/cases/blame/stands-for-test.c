// A value that a test for null has set may carry that test on to a later guard.
#include <stddef.h>

struct list {
    int count, items[4];
};

struct operation {
    int arity, needs_items;
    const struct operation *next;
};

int misses;

static const struct operation *find(const struct operation *operation, int arity)
{
    while (operation && operation->arity != arity)
        operation = operation->next;
    return operation;
}

int looks_up_the_count(const struct list *list, const struct operation *operations)
{
    int count = list ? list->count : 0;
    const struct operation *operation = find(operations, count);
    if (operation && operation->needs_items)
        return list->items[0]; // unproved
    return 0;
}

int compares_the_count(const struct list *list, int wanted)
{
    int count = list ? list->count : 0;
    if (wanted < count)
        return list->items[0]; // unproved
    return 0;
}

int looks_up_something_else(const struct list *list, const struct operation *operations)
{
    misses = list ? list->count : 0;
    const struct operation *operation = find(operations, 1);
    if (operation && operation->needs_items)
        return list->items[0]; // violated
    return 0;
}

int fails_on_either_side(const struct list *list, int wanted)
{
    int count = list ? list->count : 0;
    if (wanted > count)
        misses = 1;
    return list->items[0]; // violated
}
