/* Reversal in place, with a helper that has a contract of its own. */

/*@ requires \valid(first) && \valid(second);
    assigns *first, *second;
    ensures *first == \old(*second) && *second == \old(*first);
*/
static void swap(int *first, int *second)
{
    int kept = *first;
    *first = *second;
    *second = kept;
}

/*@ requires count >= 0 && \valid(items + (0 .. count - 1));
    assigns items[0 .. count - 1];
    ensures \forall integer k; 0 <= k < count ==> items[k] == \old(items[count - 1 - k]);
*/
void reverse(int *items, int count)
{
    /*@ loop invariant 0 <= low <= high + 2 && low + high == count - 1;
        loop invariant \forall integer k; 0 <= k < low ==> items[k] == \at(items[count - 1 - k], Pre);
        loop invariant \forall integer k; low <= k <= high ==> items[k] == \at(items[k], Pre);
        loop invariant \forall integer k; high < k < count ==> items[k] == \at(items[count - 1 - k], Pre);
        loop assigns low, high, items[0 .. count - 1];
        loop variant high - low;
    */
    for (int low = 0, high = count - 1; low < high; low++, high--)
        swap(&items[low], &items[high]);
}
