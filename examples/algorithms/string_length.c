/* The length of a string in a buffer of known size, by a pointer that walks. */
#include <stddef.h>

/*@ requires \valid_read(text + (0 .. size - 1));
    requires \exists integer k; 0 <= k < size && text[k] == '\0';
    assigns \nothing;
    ensures \result < size && text[\result] == '\0';
    ensures \forall integer k; 0 <= k < \result ==> text[k] != '\0';
*/
size_t string_length(const char *text, size_t size)
{
    const char *end = text;
    size_t length = 0;
    /*@ loop invariant end == text + length && length < size;
        loop invariant \forall integer k; 0 <= k < length ==> text[k] != '\0';
        loop assigns end, length;
        loop variant size - length;
    */
    while (*end++)
        length++;
    return length;
}
