// options: property=overlap
#include <stdio.h>

void append(void)
{
    char line[32] = "one";
    sprintf(line, "%s two", line); // violated
}

void append_within_size(void)
{
    char line[32] = "one";
    snprintf(line, sizeof line, "%s two", line); // violated
}

void apart(int number)
{
    char line[32], word[8] = "one";
    sprintf(line, "%s %d", word, number); // proved
}

void in_one_object(int number)
{
    struct {
        char line[8], word[8];
    } record = {"", "one"};
    snprintf(record.line, sizeof record.line, "%s %d", record.word, number); // proved
    sprintf(record.line, "%s %d", record.word, number);                      // unproved
}
