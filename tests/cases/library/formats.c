#include <assert.h>
#include <errno.h>
#include <stdio.h>

void print_number(int number)
{
    char text[12], small[4];
    sprintf(text, "%d", number);              // proved
    snprintf(small, sizeof small, "%d", number); // proved
    sprintf(small, "%d", number % 100);       // unknown
}

void print_too_much(void)
{
    char text[8];
    sprintf(text, "%s: %d", "result", 1); // violated
}

void print_unterminated(void)
{
    char tag[2] = {'o', 'k'};
    printf("%.2s\n", tag); // proved
    printf("%s\n", tag);   // violated
}

int scan_divisor(void)
{
    int parts;
    if (scanf("%d", &parts) != 1) // proved
        return 0;
    return 100 / parts; // violated
}

void scan_words(void)
{
    char word[8];
    scanf("%7s", word); // proved
    scanf("%s", word);  // violated
}

// %n writes through its argument.
int count_printed(void)
{
    int count = 1;
    printf("%n", &count);
    return 1 / count; // unproved
}

void print_may_fail(void)
{
    errno = 0;
    printf("done\n");
    assert(errno == 0); // unproved
}
