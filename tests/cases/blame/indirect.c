// Failures whose guard or operand comes by way of a flag, a string's length or a local object.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct point {
    int x, y;
};

extern void show(const char *text);
extern void fill(struct point *point);
static int table[8];

int with_a_hint(int slot)
{
    if (__builtin_expect(!!(slot < 0 || slot > 8), 0))
        return -1;
    return table[slot]; // violated
}

int with_a_flag(int slot)
{
    bool is_valid = slot >= 0 && slot <= 8;
    return is_valid ? table[slot] : -1; // violated
}

static bool is_slot(int slot)
{
    return slot >= 0 && slot <= 8;
}

int with_a_helper(int slot)
{
    if (!is_slot(slot))
        return -1;
    return table[slot]; // violated
}

int at_random(const struct point *point)
{
    return point->x == 3 ? table[rand() % 9] : 0; // violated
}

int at_random_below(int count)
{
    int slot = rand();
    return slot < count ? table[slot] : 0; // unproved
}

void no_room_for_the_end(const char *name)
{
    char copy[40];
    if (strlen(name) > sizeof copy)
        return;
    strcpy(copy, name); // violated
    show(copy);
}

void room_for_the_end(const char *name)
{
    char copy[40];
    if (strlen(name) >= sizeof copy)
        return;
    strcpy(copy, name);
    show(copy);
}

char *duplicate(const char *name)
{
    char *copy = malloc(strlen(name));
    if (copy)
        strcpy(copy, name); // violated
    return copy;
}

void long_literal(const struct point *point)
{
    char word[4];
    if (point->x != 3)
        return;
    strcpy(word, "four"); // violated
    show(word);
}

int forgotten_member(const struct point *from)
{
    struct point copy;
    if (from->x != 3)
        return 0;
    copy.x = from->x;
    return copy.y; // violated
}

void only_mentioned(void)
{
    struct point point;
    (void)point.x;
}

int filled_elsewhere(void)
{
    struct point point;
    fill(&point);
    return point.y;
}
