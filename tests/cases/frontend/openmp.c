// needs: __linux__
// flags: -fopenmp
// A parallel function is left undecided as a whole; the others are not affected.
static int share(int parts)
{
    return 100 / parts; // unproved
}

int sum(int count) // unknown
{
#pragma omp parallel for
    for (int index = 0; index < count; index++)
        share(index);
    return 0;
}

int version(void)
{
    return share(1) > 0 ? _OPENMP / 100 : 0;
}
