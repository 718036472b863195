// A static has an invariant only while no pointer to it is out of sight.
#include <string.h>

static int table[4];

static int lent;
int *lend(void)
{
    return &lent;
}
int lent_read(void)
{
    lent &= 3;
    lend();
    return 0;
}
int lent_use(void)
{
    return table[lent]; // unproved
}

int exported;
void exported_reset(void)
{
    exported = 0;
}
int exported_use(void)
{
    return table[exported]; // unproved
}

static int left, right;
static void put(int *place, int value)
{
    *place = value;
}
void put_either(int side, int value)
{
    put(side ? &left : &right, value);
}
int left_use(void)
{
    return table[left]; // unproved
}

static struct {
    char name[4];
    int kept;
} loaded, named;
void load(const void *bytes)
{
    memcpy(&loaded, bytes, sizeof loaded);
}
int loaded_use(void)
{
    return table[loaded.kept]; // unproved
}
void rename_to(const char *name)
{
    memcpy(named.name, name, sizeof named.name);
    put(&named.kept, 3);
}
int named_use(void)
{
    return table[named.kept]; // proved
}

static struct {
    int index;
} punned;
void poke(char byte)
{
    ((char *)&punned)[1] = byte;
}
int punned_use(void)
{
    return table[punned.index]; // unproved
}

static int shared_helper(const int *index)
{
    return table[*index]; // unproved
}
int own_index(void)
{
    return shared_helper(&named.kept);
}
int callers_index(const int *index)
{
    return shared_helper(index);
}
