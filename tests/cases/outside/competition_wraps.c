// options: svcomp property=unreach-call
// expect: false
// Arithmetic wraps, and the call is the violation even when the function has a body.
extern int __VERIFIER_nondet_int(void);

void reach_error(void)
{
}

int main(void)
{
    int number = __VERIFIER_nondet_int();
    if (number > 0 && number + 1 < 0)
        reach_error();
}
