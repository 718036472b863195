// options: svcomp property=unreach-call
// expect: unknown
// A standard function without a model is no source of inputs, whoever declares it.
extern void reach_error(void);
extern double cbrt(double);

int main(void)
{
    double eight = 8;
    if (cbrt(eight) != 2)
        reach_error();
}
