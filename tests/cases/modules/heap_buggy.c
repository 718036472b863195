// options: engine=intervals
// Structs that a constructor allocates.
#include <stdlib.h>
#include <string.h>

struct vector {
    int *items;
    size_t length, capacity;
};

struct vector *vector_new(void)
{
    struct vector *vector = malloc(sizeof *vector);
    if (!vector)
        return NULL;
    vector->length = 0;
    vector->capacity = 4;
    vector->items = malloc(4 * sizeof(int));
    if (!vector->items) {
        free(vector);
        return NULL;
    }
    return vector;
}

int vector_append(struct vector *vector, int item)
{
    if (vector->length == vector->capacity) {
        int *items = realloc(vector->items, 2 * vector->capacity);
        if (!items)
            return -1;
        vector->items = items;
        vector->capacity *= 2;
    }
    vector->items[vector->length++] = item; // violated
    return 0;
}

void vector_destroy(struct vector *vector)
{
    free(vector->items);
    free(vector);
}

struct node {
    struct node *next;
    int value;
};

struct queue {
    struct node *first, *last;
};

int queue_create(struct queue **result)
{
    *result = calloc(1, sizeof **result);
    return *result ? 0 : -1;
}

int queue_put(struct queue *queue, int value)
{
    struct node *node = calloc(1, sizeof *node);
    if (!node)
        return -1;
    node->value = value;
    if (queue->last)
        queue->last->next = node; // violated
    else
        queue->first = node;
    queue->last = node;
    return 0;
}

int queue_take(struct queue *queue)
{
    struct node *node = queue->first;
    if (!node)
        return -1;
    int value = node->value;
    queue->first = node->next;
    free(node);
    return value;
}

struct text {
    char *bytes;
    unsigned used;
};

struct text *text_make(unsigned room)
{
    if (room < 1 || room > 24)
        return NULL;
    struct text *text = calloc(1, sizeof *text);
    if (text && !(text->bytes = malloc(room))) {
        free(text);
        return NULL;
    }
    return text;
}

int text_add(struct text *text, const char *bytes, unsigned count)
{
    if (count > 8 || text->used >= 24)
        return -1;
    memcpy(text->bytes + text->used, bytes, count); // violated
    text->used += count;
    return 0;
}

// The caller chooses the capacity.
struct stack {
    int *items;
    int size, capacity;
};

void stack_init(struct stack *stack, int capacity)
{
    stack->items = calloc(capacity, sizeof(int));
    stack->capacity = stack->items ? capacity : 0;
    stack->size = 0;
}

void stack_push(struct stack *stack, int item)
{
    if (stack->size <= stack->capacity)
        stack->items[stack->size++] = item; // violated
}

void stack_push_unchecked(struct stack *stack, int item)
{
    stack->items[stack->size++] = item;
}

int stack_top(const struct stack *stack)
{
    return stack->items[stack->size - 1]; // violated
}
