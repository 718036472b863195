// options: engine=lpi
#include <assert.h>

void walk(unsigned path)
{
    unsigned across = 0;
    unsigned down = 1;
    for (; path; path /= 2) {
        across++;
        down += path % 2 ? 1 : -1;
    }
    assert(across != down); // proved
}
