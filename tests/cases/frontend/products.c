// Whether a product overflows is decided at its exact limit.
extern int __VERIFIER_nondet_int(void);

int main(void)
{
    int side = __VERIFIER_nondet_int();
    if (side >= -46340 && side <= 46340)
        return side * side; // proved
    if (side >= -46341 && side < 0)
        return side * side; // violated
    return 0;
}
