// flags: -fwrapv -funsigned-char -fshort-enums
// Flags that change the language change the verdicts.
#include <assert.h>
#include <limits.h>

enum colour { RED, GREEN };

int main(void)
{
    int highest = INT_MAX, code = 256;
    char letter = (char)(code - 1);
    enum colour colour = (enum colour)code;
    assert(highest + 1 == INT_MIN); // proved
    assert(letter == 255);          // proved
    assert(colour == RED);          // proved
    return -highest << 1;           // proved
}
