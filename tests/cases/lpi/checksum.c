// options: engine=lpi
// The sum grows by a varying step, and stays within 255 times the index.
extern unsigned char __VERIFIER_nondet_uchar(void);

int main(void)
{
    int sum = 0;
    for (int index = 0; index < 1000000; index++)
        sum += __VERIFIER_nondet_uchar(); // proved
    return sum;
}
