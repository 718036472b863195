// options: engine=symex property=valid-deref
// expect: true
// A pointer stops at the terminator of a string of any length.
#include "heap.h"

int main(void)
{
    int size = ANY;
    char *text = size > 0 ? malloc(size) : NULL, *end = text;
    if (!text)
        return 0;
    text[size - 1] = '\0';
    while (*end)
        end++;
    return end - text;
}
