/* Counting, specified by a recursive logic function. */
#include <stddef.h>

/*@ logic integer occurrences(int *items, integer length, integer wanted) =
        length <= 0 ? 0 : occurrences(items, length - 1, wanted) + (items[length - 1] == wanted ? 1 : 0);
*/

/*@ requires \valid_read(items + (0 .. length - 1));
    assigns \nothing;
    ensures \result == occurrences(items, length, wanted);
*/
size_t count(const int *items, size_t length, int wanted)
{
    size_t found = 0;
    /*@ loop invariant 0 <= found <= i <= length;
        loop invariant found == occurrences(items, i, wanted);
        loop assigns i, found;
        loop variant length - i;
    */
    for (size_t i = 0; i < length; i++)
        if (items[i] == wanted)
            found++;
    return found;
}
