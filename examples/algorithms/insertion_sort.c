/* Insertion sort leaves the array in order. */

/*@ predicate sorted(int *items, integer count) =
        \forall integer p, q; 0 <= p < q < count ==> items[p] <= items[q];
*/

/*@ requires count >= 0 && \valid(items + (0 .. count - 1));
    assigns items[0 .. count - 1];
    ensures sorted(items, count);
*/
void insertion_sort(int *items, int count)
{
    /*@ loop invariant 0 <= i <= count;
        loop invariant sorted(items, i);
        loop assigns i, items[0 .. count - 1];
        loop variant count - i;
    */
    for (int i = 0; i < count; i++) {
        int moved = items[i], gap = i;
        /*@ loop invariant 0 <= gap <= i;
            loop invariant \forall integer p, q;
                0 <= p < q <= i && p != gap && q != gap ==> items[p] <= items[q];
            loop invariant \forall integer q; gap < q <= i ==> moved < items[q];
            loop assigns gap, items[0 .. i];
            loop variant gap;
        */
        while (gap > 0 && items[gap - 1] > moved) {
            items[gap] = items[gap - 1];
            gap--;
        }
        items[gap] = moved;
    }
}
