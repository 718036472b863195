// A caller in another unit can pass the address of an exported variable.
int divisor;
static int hidden;

int through_exported(int *cell)
{
    divisor = 1;
    *cell = 0;
    return 100 / divisor; // unproved
}

int through_static(int *cell)
{
    hidden = 1;
    *cell = 0;
    return 100 / hidden; // proved
}
