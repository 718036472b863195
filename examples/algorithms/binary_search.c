/* Binary search in a sorted array. */

/*@ predicate sorted(int *items, integer count) =
        \forall integer i, j; 0 <= i <= j < count ==> items[i] <= items[j];
*/

/*@ requires count >= 0 && \valid_read(items + (0 .. count - 1));
    requires sorted(items, count);
    assigns \nothing;
    ensures -1 <= \result < count;
    ensures \result >= 0 ==> items[\result] == wanted;
    ensures \result == -1 ==> \forall integer k; 0 <= k < count ==> items[k] != wanted;
*/
int binary_search(const int *items, int count, int wanted)
{
    int low = 0, high = count - 1;
    /*@ loop invariant 0 <= low && high < count;
        loop invariant \forall integer k; 0 <= k < count && items[k] == wanted ==> low <= k <= high;
        loop assigns low, high;
        loop variant high - low;
    */
    while (low <= high) {
        int middle = low + (high - low) / 2;
        if (items[middle] < wanted)
            low = middle + 1;
        else if (items[middle] > wanted)
            high = middle - 1;
        else
            return middle;
    }
    return -1;
}
