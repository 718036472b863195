// options: engine=predicate
int __VERIFIER_nondet_int(void);

int main(void)
{
    int limit = __VERIFIER_nondet_int();
    if (limit < 0 || limit > 30000)
        return 0;
    int sum = 0;
    for (int step = 0; step < limit; step++) // proved
        sum += step; /* refinement never ends for this check */
    return sum;
}
