// options: engine=intervals
#include <assert.h>

int smooth(unsigned rounds)
{
    float level = 0;
    while (rounds--)
        level = level / 2 + 1;
    assert(level <= 2); // proved
    return (int)level;  // proved
}

int clamp(double value)
{
    if (value > -1e6 && value < 1e6)
        return (int)(value * 100); // proved
    if (value < -1e6 || value > 1e6)
        return 0;
    return (int)value; // unproved
}
