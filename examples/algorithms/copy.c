/* Copying between arrays that do not overlap. */
#include <stddef.h>

/*@ requires \valid(target + (0 .. count - 1)) && \valid_read(source + (0 .. count - 1));
    requires \separated(target + (0 .. count - 1), source + (0 .. count - 1));
    assigns target[0 .. count - 1];
    ensures \forall integer k; 0 <= k < count ==> target[k] == \old(source[k]);
*/
void copy(int *target, const int *source, size_t count)
{
    /*@ loop invariant 0 <= i <= count;
        loop invariant \forall integer k; 0 <= k < i ==> target[k] == \at(source[k], Pre);
        loop assigns i, target[0 .. i - 1];
        loop variant count - i;
    */
    for (size_t i = 0; i < count; i++)
        target[i] = source[i];
}
