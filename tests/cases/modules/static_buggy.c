// Modules over static state that their own functions drive out of bounds.
#include <assert.h>
#include <stdbool.h>
#include <string.h>

void trace(void);

static int items[20], top;

bool stack_push(int item)
{
    trace();
    if (top > 20)
        return false;
    items[top++] = item; // violated
    return true;
}

int stack_pop(void)
{
    return top ? items[--top] : 0;
}

// Only one order of tokens reaches the last state.
static const char *const names[4] = {"idle", "opened", "named", "valued"};
static unsigned state;

void machine_feed(char token)
{
    switch (state) {
    case 0:
        state = token == '<';
        break;
    case 1:
        state = token == 'a' ? 2 : 0;
        break;
    case 2:
        state = token == '=' ? 3 : 0;
        break;
    default:
        state = token == '>' ? 4 : 0;
    }
}

const char *machine_name(void)
{
    return names[state]; // violated
}

static int samples, total;

void mean_add(void)
{
    samples++;
    total += 2;
}

int mean_take(void)
{
    int mean = total / samples; // violated
    samples = total = 0;
    return mean;
}
