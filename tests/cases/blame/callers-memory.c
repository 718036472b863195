// Rule 2 where the way to the failure leads through memory that a caller owns.
#include <stdlib.h>
#include <string.h>

struct node {
    struct node *next;
    char *label;
    int (*weigh)(int);
    int value;
};

extern void fatal(void);

int inverted_test(const struct node *node)
{
    if (node->value != 42 || node->next != NULL)
        return 0;
    return node->next->value; // violated
}

int wrong_connective(const struct node *node)
{
    return node == NULL && node->value; // violated
}

int past_the_last(const struct node *node, int wanted)
{
    while (node != NULL && node->value != wanted)
        node = node->next;
    return node->value; // violated
}

int unset_callback(const struct node *node, unsigned *misses)
{
    if (!node->weigh)
        ++*misses;
    return node->weigh(1); // violated
}

void free_all(struct node *node)
{
    while (node) {
        free(node);
        node = node->next; // violated
    }
}

static void destroy(struct node *node)
{
    if (node)
        free(node);
}

int read_after_destroying(struct node *node)
{
    if (node->weigh(node->value) != 3)
        return 0;
    destroy(node);
    return node->value; // violated
}

char *without_room_for_the_end(const char *text, size_t length)
{
    char *copy = malloc(length);
    if (!copy)
        return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0'; // violated
    return copy;
}

struct node *size_of_a_pointer(void)
{
    struct node *node = malloc(sizeof node);
    if (node)
        memset(node, 0, sizeof *node); // violated
    return node;
}

int lost_on_bad_input(struct node *node)
{
    char *label = malloc(8); // violated
    if (!label || node->next->value < 0)
        return -1;
    node->label = label;
    return 0;
}

int second_counter(const struct node *node)
{
    int values[6], used = 0;
    for (int round = 0; round < 4; round++) {
        values[used++] = node->value; // violated
        values[used++] = round;
    }
    return values[0];
}

void freed_twice(struct node *node)
{
    free(node->label);
    if (node->value == 3)
        free(node->label); // violated
}

int tested_at_the_bottom(const struct node *node)
{
    int values[4], used = 0;
    do
        values[used] = node->value; // violated
    while (++used <= 4);
    return values[0];
}

// The rest depend on a duty of the caller.

int found_by_contract(const struct node *node, int count, int wanted)
{
    const struct node *found = NULL;
    for (int index = 0; index < count; index++)
        if (node[index].value == wanted) {
            found = node + index;
            break;
        }
    return found->value; // unproved
}

int stopped_by_a_flag(const struct node *node)
{
    int is_bad = 0;
    if (!node->next)
        is_bad = 1;
    if (is_bad)
        fatal();
    return node->next->value; // unproved
}

static void release(struct node *node)
{
    if (--node->value == 0)
        free(node);
}

int still_referenced(struct node *node)
{
    release(node);
    return node->value; // unproved
}

static size_t save(const size_t *length, char *target, size_t room)
{
    size_t used = *length + 3;
    if (used <= room)
        *target = 0; // unproved
    return used;
}

size_t only_measured(const size_t *length)
{
    return save(length, NULL, 0);
}

int unchecked_allocation(void)
{
    int *cell = malloc(sizeof *cell);
    *cell = 1; // unproved
    free(cell);
    return 0;
}
