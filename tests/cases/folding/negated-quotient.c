// A constant division by zero survives the folding of `a / b == 0` to `a < b`.
int compared(int bound)
{
    return bound <= !(5U / 0U); // violated
}

int mixed(int bound)
{
    return bound + !(5 / 0ULL); // violated
}
