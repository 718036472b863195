// What `assigns` promises to callers, and demands of each write.
#include <string.h>

int counter, other;
struct pair { int first, second; };

/*@ requires counter < 100;
    assigns counter;
    ensures counter == \old(counter) + 1; // proved
*/
void count(void)
{
    counter++; // proved
}

/*@ requires counter == 0;
    ensures other == \old(other) && counter == 1; // proved
*/
void caller(void)
{
    count(); // proved
}

//@ assigns counter;
void strays(int n)
{
    counter = 0; // proved
    if (n == 3)
        other = 1; // violated
}

/*@ requires \valid(pair);
    assigns pair->first;
*/
void overreaches(struct pair *pair, int n)
{
    int local[2];
    local[n & 1] = 0; // proved
    pair->first = 0;  // proved
    pair->second = 0; // violated
}

/*@ requires \valid(a) && \valid(b);
    ensures *a == 1; // violated
*/
void aliased(int *a, int *b)
{
    *a = 1;
    *b = 2;
}

/*@ requires \valid(a) && \valid(b);
    ensures *a == 1; // unproved
*/
void aliased_by_bytes(int *a, char *b)
{
    *a = 1;
    *b = 2;
}

/*@ requires \valid(a) && \valid(b) && \separated(a, b);
    ensures *a == 1; // proved
*/
void separated(int *a, char *b)
{
    *a = 1;
    *b = 2;
}

//@ requires 0 < n < 9 && \valid(a + (0 .. n - 1));
void past_the_end(int *a, int n)
{
    a[n - 1] = 0; // proved
    a[n] = 0;     // violated
}

//@ requires \valid(a + (0 .. 3));
void omits(int *a)
{
    int last = 0;
    //@ loop assigns i, a[0 .. 3];
    for (int i = 0; i < 4; i++)
        last = a[i] = i; // violated
}

//@ requires \valid(a + (0 .. 3));
void omits_an_element(int *a)
{
    //@ loop assigns i, a[0 .. 2];
    for (int i = 0; i < 4; i++)
        a[i] = i; // violated
}

/*@ assigns \nothing;
    ensures \result.first == given.second; // proved
*/
struct pair swapped(struct pair given)
{
    struct pair result = {given.second, given.first};
    return result;
}

/*@ requires \valid(cell);
    assigns *cell;
    ensures 0 < *cell < 10;
*/
void fetch(int *cell);

int uses_a_trusted_contract(void)
{
    int cells[2] = {0, 5};
    fetch(cells); // proved
    return 10 / cells[0] + 10 / cells[1]; // proved
}

//@ ensures \valid(\result); // violated
int *dangles(void)
{
    int local = 0, *address = &local;
    return address;
}

//@ requires \valid_read(p);
void may_be_read_only(int *p)
{
    //@ assert \valid(p); // unproved
}

/*@ requires \valid(p);
    ensures *p == \old(*p); // unproved
*/
void may_point_to_a_global(int *p)
{
    counter = 1;
}
