// A function is the user's though a system header declares it, before or after its definition.
// needs: __gnu_linux__
#include <stdlib.h>

static int table[8];

static void mark(int index)
{
    table[index] = 1; // unproved
}

int atoi(const char *text)
{
    return table[8]; // violated
}

int isatty(int file)
{
    mark(file);
    return 0;
}

#include <unistd.h>

static void mark_again(int index)
{
    table[index] = 1; // unproved
}

void mark_first(void)
{
    mark(0);
    mark_again(0);
}

// Whoever links with it can call what it points to.
void (*error_print_progname)(void) = (void (*)(void))mark_again;

#include <error.h>
