// options: engine=arrays property=valid-deref effort=deep
#include "inputs.h"

#include <string.h>

long measured(void)
{
    const char *text = any_string(any_size()), *end = text;
    while (*end) // proved
        end++;
    return end - text;
}

int copied_and_measured(void)
{
    int size = any_size();
    char *source = any_string(size), *target = any_buffer(size);
    for (char *from = source, *to = target; (*to++ = *from++);) // proved
        ;
    int length = 0;
    while (target[length]) // proved
        length++;
    return length;
}

int compared(void)
{
    const char *left = any_string(any_size()), *right = any_string(any_size());
    while (*left && *left == *right) // proved
        left++, right++;
    return *left - *right; // proved
}

void appended(void)
{
    int first = any_size(), second = any_size();
    char *end = any_buffer(first + second), *tail = any_string(second);
    end[first - 1] = 0;
    while (*end) // proved
        end++;
    while ((*end++ = *tail++)) // proved
        ;
}

int spanned(void)
{
    const char *text = any_string(any_size()), *set = any_string(any_size());
    int length = 0;
    for (; text[length]; length++) { // proved
        const char *member = set;
        while (*member && *member != text[length]) // proved
            member++;
        if (!*member) // proved
            break;
    }
    return length;
}

int searched(void)
{
    const char *text = any_string(any_size()), *word = any_string(any_size());
    for (; *text; text++) { // proved
        const char *here = text, *letter = word;
        while (*letter && *here == *letter) // proved
            here++, letter++;
        if (!*letter) // proved
            return 1;
    }
    return 0;
}

void reversed(void)
{
    char *low = any_string(any_size()), *high = low;
    while (*high) // proved
        high++;
    for (; high - low > 1; low++) {
        char kept = *--high; // proved
        *high = *low;        // proved
        *low = kept;         // proved
    }
}

void copied_up_to(void)
{
    int room = any_size();
    char *target = any_buffer(room), *source = any_string(any_size());
    while (room > 0 && *source) { // proved
        *target++ = *source++;    // proved
        room--;
    }
    while (room-- > 0)
        *target++ = 0; // proved
}

size_t with_the_library(void)
{
    char *text = any_string(any_size());
    char *copy = malloc(strlen(text) + 1); // proved
    if (!copy)
        return 0;
    strcpy(copy, text);  // proved
    return strlen(copy); // proved
}

int through_a_table(void)
{
    int next[SIZE], place = 0;
    for (int i = 0; i < SIZE; i++)
        next[i] = SIZE - 1 - i;
    for (int i = 0; i < SIZE; i++)
        place ^= next[next[i]]; // proved
    return place;
}
