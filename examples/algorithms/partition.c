/* Moves the elements below a pivot to the front. */
#include <stddef.h>

/*@ requires \valid(items + (0 .. count - 1));
    assigns items[0 .. count - 1];
    ensures \result <= count;
    ensures \forall integer k; 0 <= k < \result ==> items[k] < pivot;
    ensures \forall integer k; \result <= k < count ==> items[k] >= pivot;
*/
size_t partition(int *items, size_t count, int pivot)
{
    size_t split = 0;
    /*@ loop invariant 0 <= split <= i <= count;
        loop invariant \forall integer k; 0 <= k < split ==> items[k] < pivot;
        loop invariant \forall integer k; split <= k < i ==> items[k] >= pivot;
        loop assigns i, split, items[0 .. count - 1];
        loop variant count - i;
    */
    for (size_t i = 0; i < count; i++) {
        int item = items[i];
        if (item < pivot) {
            items[i] = items[split];
            items[split++] = item;
        }
    }
    return split;
}
