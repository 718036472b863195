// options: entry=main
#include <assert.h>
#include <stdlib.h>

static int compare(const void *first, const void *second)
{
    return (*(const int *)first > *(const int *)second) - (*(const int *)first < *(const int *)second);
}

int main(void)
{
    int numbers[] = {1, 5, 3};
    qsort(numbers, 3, sizeof *numbers, compare);
    assert(numbers[1] == 5); // unproved
}
