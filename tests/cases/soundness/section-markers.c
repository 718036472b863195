// The two ends of a section are declared as two arrays, but one leads to the other.
#include <assert.h>

extern char section_start[], section_end[];

void clear_section(void)
{
    for (char *at = section_start; at < section_end; at++)
        *at = 0;
}

void pass_section(void)
{
    for (char *at = section_start; at != section_end; at++)
        continue;
    assert(section_end - section_start == 8); // unproved
}
