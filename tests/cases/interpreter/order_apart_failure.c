// A failure after operands that can go in any order is a violation.
static int bump(int *counter)
{
    return ++*counter;
}

int main(void)
{
    int first = 0, second = 0;
    int difference = bump(&first) - bump(&second);
    return 100 / difference; // violated
}
