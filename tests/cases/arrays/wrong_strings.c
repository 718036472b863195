// options: engine=arrays property=valid-deref effort=deep
#include "inputs.h"

int unterminated(void)
{
    const char *text = any_buffer(any_size());
    int length = 0;
    while (text[length]) // unproved
        length++;
    return length;
}

int two_at_a_time(void)
{
    const char *text = any_string(any_size());
    int length = 0;
    while (text[length]) // unproved
        length += 2;
    return length;
}

int overwritten(void)
{
    int size = any_size(), length = 0;
    char *text = any_string(size);
    for (int i = 0; i < size; i++)
        text[i] |= 1;
    while (text[length]) // unproved
        length++;
    return length;
}

void writes_ahead(void)
{
    int size = any_size();
    char *text = any_string(size);
    for (int i = 0; text[i]; i++) // unproved
        if (i + 1 < size)
            text[i + 1] = 'x';
}

void one_byte_short(void)
{
    int size = any_size();
    char *source = any_string(size + 1), *target = any_buffer(size);
    while ((*target++ = *source++)) // unproved
        ;
}

int past_the_terminator(void)
{
    const char *text = any_string(any_size());
    while (*text++) // proved
        ;
    return *text; // unproved
}

int other_string_ends(void)
{
    const char *left = any_string(any_size()), *right = any_string(any_size());
    int same = 0;
    for (int i = 0; left[i]; i++)    // proved
        same |= left[i] == right[i]; // unproved
    return same;
}
