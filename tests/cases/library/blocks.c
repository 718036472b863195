// A model's checks are reported at the call, one call at a time.
#include <assert.h>
#include <string.h>

void copy_fits(void)
{
    char source[8] = "1234567", target[8];
    memcpy(target, source, sizeof source); // proved
    assert(target[6] == '7');              // proved
}

void copy_too_much(void)
{
    char source[16] = "", target[8];
    char *end = target + 4;
    memcpy(end, source, 5); // violated
}

void copy_overlapping(void)
{
    char bytes[8] = "1234567";
    memmove(bytes + 1, bytes, 4); // proved
    assert(bytes[4] == '4');      // proved
    memcpy(bytes + 1, bytes, 4);  // violated
}

void fill_callers_block(char *block)
{
    memset(block, 0, 4); // conditional
}

void compare_blocks(void)
{
    assert(memcmp("abc", "abd", 2) == 0); // proved
    assert(memcmp("abc", "abd", 3) < 0);  // proved
}
