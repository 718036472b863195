// expect: false
// options: property=unreach-label
// No goto names the label, so an ordinary compile drops it.
extern int __VERIFIER_nondet_int(void);

int main(void)
{
    if (__VERIFIER_nondet_int() == 1) {
    ERROR:;
    }
    return 0;
}
