// needs: __gnu_linux__
// What the library reads is a declared input.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char seen[256];

void mark_checked(void)
{
    int character = getchar();
    if (character != EOF)
        seen[character] = 1; // proved
}

void mark_unchecked(void)
{
    seen[getchar()] = 1; // violated
}

void pick(void)
{
    seen[rand() % 256] = 1; // proved
}

void terminate_after_read(void)
{
    char line[16];
    ssize_t length = read(0, line, sizeof line); // proved
    if (length >= 0)
        line[length] = 0; // violated
}

void read_line(void)
{
    char line[16];
    if (!fgets(line, 16, stdin)) // proved
        fgets(line, 17, stdin);  // violated
}
