// Checks in every place where an expression can stand.
extern int __VERIFIER_nondet_int(void);

struct box {
    int value;
    int small : 4;
};

static void take(int value)
{
    (void)value;
}

int main(void)
{
    int a = __VERIFIER_nondet_int();
    signed char narrow = (signed char)a;
    struct box box = {a, 7};

    switch (__VERIFIER_nondet_int()) {
    case 0:
        a++; // violated
        break;
    case 1:
        box.value -= 1; // violated
        break;
    case 2:
        for (int round = 0; round < 1; a + 1) // violated
            round = 1;
        break;
    case 3: {
        int list[2] = {0, a * 2}; // violated
        return list[0];
    }
    case 4:
        take(a - 1); // violated
        break;
    case 5:
        return ({ a + 2; }); // violated
    case 6:
        return (struct box){.value = -a}.value; // violated
    case 7: {
        char bytes[(a & 1) - 1]; // violated
        return sizeof bytes > 0;
    }
    case 8:
        switch (a * a) { // violated
        }
        break;
    default:
        narrow++;
        box.small++;
    }
    return 0;
}
