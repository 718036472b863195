/* Linear search. */
#include <stddef.h>

/*@ requires \valid_read(items + (0 .. count - 1));
    assigns \nothing;
    behavior present:
        assumes \exists integer k; 0 <= k < count && items[k] == wanted;
        ensures \result < count && items[\result] == wanted;
        ensures \forall integer k; 0 <= k < \result ==> items[k] != wanted;
    behavior absent:
        assumes \forall integer k; 0 <= k < count ==> items[k] != wanted;
        ensures \result == count;
    complete behaviors;
    disjoint behaviors;
*/
size_t find(const int *items, size_t count, int wanted)
{
    /*@ loop invariant 0 <= i <= count;
        loop invariant \forall integer k; 0 <= k < i ==> items[k] != wanted;
        loop assigns i;
        loop variant count - i;
    */
    for (size_t i = 0; i < count; i++)
        if (items[i] == wanted)
            return i;
    return count;
}
