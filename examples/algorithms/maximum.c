/* The greatest element. */
#include <stddef.h>

/*@ requires count > 0 && \valid_read(items + (0 .. count - 1));
    assigns \nothing;
    ensures \forall integer k; 0 <= k < count ==> items[k] <= \result;
    ensures \exists integer k; 0 <= k < count && items[k] == \result;
*/
int maximum(const int *items, size_t count)
{
    int best = items[0];
    /*@ loop invariant 1 <= i <= count;
        loop invariant \forall integer k; 0 <= k < i ==> items[k] <= best;
        loop invariant \exists integer k; 0 <= k < i && items[k] == best;
        loop assigns i, best;
        loop variant count - i;
    */
    for (size_t i = 1; i < count; i++)
        if (items[i] > best)
            best = items[i];
    return best;
}
