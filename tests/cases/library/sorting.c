// options: entry=main
#include <assert.h>
#include <stdlib.h>

static int compare(const void *first, const void *second)
{
    return (*(const int *)first > *(const int *)second) - (*(const int *)first < *(const int *)second);
}

int main(void)
{
    int numbers[] = {1, 5, 3}, key = 1;
    assert(bsearch(&key, numbers, 2, sizeof key, compare) == numbers); // proved
    qsort(numbers, 3, sizeof key, compare);
    assert(numbers[1] == 5); // unproved
}
