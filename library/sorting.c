/* stdlib.h: qsort and bsearch. */
#include "library/shared.h"

/* Any elements may be compared and exchanged, so the result is some permutation. */
void iso_qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    __vouch_check_write(base, count * size);
    void *spare = __vouch_stack(size);
    while (count > 1 && __vouch_any_bool(FROM_UNMODELLED)) {
        size_t first = __vouch_any_size(FROM_UNMODELLED),
               second = __vouch_any_size(FROM_UNMODELLED);
        __vouch_assume((first < count) & (second < count));
        char *left = (char *)base + first * size, *right = (char *)base + second * size;
        compare(left, right);
        if (__vouch_any_bool(FROM_UNMODELLED)) {
            __vouch_copy(spare, left, size);
            __vouch_copy(left, right, size);
            __vouch_copy(right, spare, size);
        }
    }
}

void *iso_bsearch(const void *key, const void *base, size_t count, size_t size,
                  int (*compare)(const void *, const void *))
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        char *element = (char *)base + middle * size;
        int order = compare(key, element);
        if (!order)
            return element;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
