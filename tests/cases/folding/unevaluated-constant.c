// An undefined constant operation is no violation where folding hides that it is not evaluated.
int after_or(void)
{
    int set = 1;
    return set || (unsigned)(4294967295U * 9223372036854775807LL); // unproved
}

int after_and(void)
{
    int clear = 0;
    return clear && (2147483647 + 1) * 0; // unproved
}

int in_arm(void)
{
    int clear = 0;
    return clear ? (2147483647 + 1) * 0 : 0; // unproved
}
