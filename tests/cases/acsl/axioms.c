// Axioms are trusted, but a definition without an end proves nothing.

/*@ axiomatic Weights {
        logic integer weight(integer n);
        axiom positive: \forall integer n; weight(n) > 0;
    }
    logic integer endless(integer n) = endless(n) + 1;
    predicate same{Before, After}(int *p) = \at(*p, Before) == \at(*p, After);
*/

/*@ assigns \nothing;
    ensures \result == weight(n);
*/
int weigh(int n);

int divides(int n)
{
    return 100 / weigh(n); // proved
}

//@ ensures endless(0) == endless(0) + 1; // unproved
void absurd(void)
{
}

/*@ requires \valid(p);
    ensures same{Pre, Post}(p); // violated
*/
void changes(int *p)
{
    *p = 0;
}

//@ ensures \result == 1; // proved
int admits(int n)
{
    //@ admit n == 1;
    return n;
}
