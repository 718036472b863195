// Modules over static state that keep to their bounds.
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// A stack in a struct, with helpers that are handed its address.
static struct stack {
    int items[100];
    int top;
} stack;

static bool is_full(const struct stack *self)
{
    return self->top == 100;
}

void stack_reset(void)
{
    memset(&stack, 0, sizeof stack);
}

bool stack_push(int item)
{
    if (is_full(&stack))
        return false;
    stack.items[stack.top++] = item; // proved
    return true;
}

int stack_pop(void)
{
    return stack.top ? stack.items[--stack.top] : 0; // proved
}

// A pool whose free list runs through an array.
static int8_t following[8];
static int first_free = -1;

void pool_init(void)
{
    for (int slot = 0; slot < 7; slot++)
        following[slot] = (int8_t)(slot + 1);
    following[7] = -1;
    first_free = 0;
}

int pool_take(void)
{
    int slot = first_free;
    if (slot >= 0)
        first_free = following[slot]; // proved
    return slot;
}

void pool_give(int slot)
{
    if (slot < 0 || slot >= 8)
        return;
    following[slot] = (int8_t)first_free;
    first_free = slot;
}

// A state machine driven by a table.
static const uint8_t moves[3][2] = {{0, 1}, {2, 1}, {0, 0}};
static uint8_t state;

int machine_feed(bool bit)
{
    state = moves[state][bit]; // proved
    assert(state < 3);         // proved
    return state;
}

// A line buffer.
static char line[80];
static size_t length;

void line_feed(char letter)
{
    if (letter == '\n' || length + 1 >= sizeof line)
        length = 0;
    else
        line[length++] = letter; // proved
    line[length] = '\0';         // proved
}
