/* The integer square root, by sums of odd numbers. */

/*@ requires 0 <= number <= 100000000;
    assigns \nothing;
    ensures \result * \result <= number < (\result + 1) * (\result + 1);
*/
int square_root(int number)
{
    int root = 0, next_square = 1;
    /*@ loop invariant 0 <= root < next_square;
        loop invariant next_square == (root + 1) * (root + 1);
        loop invariant next_square - 2 * root - 1 <= number;
        loop assigns root, next_square;
        loop variant number - root;
    */
    while (next_square <= number) {
        root++;
        next_square += 2 * root + 1;
    }
    return root;
}
