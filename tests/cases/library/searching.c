// expect: true
#include <assert.h>
#include <stdlib.h>

static int compare(const void *first, const void *second)
{
    return (*(const int *)first > *(const int *)second) - (*(const int *)first < *(const int *)second);
}

int main(void)
{
    int numbers[] = {1, 5}, key = 1;
    assert(bsearch(&key, numbers, 2, sizeof key, compare) == numbers);
}
