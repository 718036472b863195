// options: engine=lpi
#include <assert.h>

void count(int limit)
{
    if (limit < 0 || limit > 1000000)
        return;
    int total = 0;
    int left = limit;
    for (int done = 0; done < limit; done++) { // proved
        total += 3; // proved
        left--;     // proved
    }
    assert(left == 0);          // proved
    assert(total == 3 * limit); // proved
}
