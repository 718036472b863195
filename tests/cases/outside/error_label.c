// options: property=unreach-label
extern int __VERIFIER_nondet_int(void);

static void never(int number)
{
    if (number > 9) {
    ERROR:; // proved
    }
}

int main(void)
{
    int digit = __VERIFIER_nondet_int() & 7;
    never(digit);
    if (digit == 7) {
    ERROR: // violated
        return 1;
    }
}
