// Definitions, lemmas, axioms, behaviours and termination measures.

//@ lemma sign: \forall integer n; n > 0 ==> n + n > n; // proved
//@ lemma wrong: \forall integer n; n + n >= n; // violated

//@ logic integer triangle(integer n) = n <= 0 ? 0 : n + triangle(n - 1);

/*@ requires 0 <= n <= 1000;
    decreases n; // proved
    assigns \nothing;
    ensures \result == triangle(n) && 0 <= \result <= 1000 * n; // proved
*/
int sum(int n)
{
    return n ? n + sum(n - 1) : 0; // proved
}

/*@ requires 0 <= n <= 5;
    decreases n; // violated
*/
int climbs(int n)
{
    return n < 5 ? climbs(n + 1) : 0;
}

/*@ behavior below:
        assumes n < 0;
        ensures \result == -1; // proved
    behavior above:
        assumes n > 0;
        ensures \result == 1; // proved
    disjoint behaviors; // proved
    complete behaviors; // violated
*/
int sign(int n)
{
    return n < 0 ? -1 : 1;
}

//@ ensures \result == a + b; // violated
unsigned wraps(unsigned a, unsigned b)
{
    return a + b;
}

//@ ensures \let sum = a + b; \result == (unsigned)sum && \result <= sum; // proved
unsigned wraps_as_stated(unsigned a, unsigned b)
{
    return a + b;
}
