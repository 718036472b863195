extern int __VERIFIER_nondet_int(void);
extern void reach_error(void);

int pour(int level, int amount)
{
    return amount > 0 && amount < 10 ? level + amount : level;
}

int main(void)
{
    int level = 0;
    for (int round = 0; round < 3; round++)
        level = pour(level, __VERIFIER_nondet_int());
    switch (level) {
    case 0:
        return 0;
    case 27:
        reach_error();
        break;
    default:
        if (level == 5)
            reach_error();
    }
    return 1;
}
