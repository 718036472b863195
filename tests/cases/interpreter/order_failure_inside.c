// A failure inside one operand is no violation when another operand could have prevented it.
static int divide(const int *divisor)
{
    return 100 / *divisor; // unproved
}

static int set(int *divisor)
{
    return *divisor = 4;
}

int main(void)
{
    int divisor = 0;
    return divide(&divisor) + set(&divisor);
}
