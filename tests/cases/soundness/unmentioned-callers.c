// Other files can call these static functions, though no code here hands out their addresses.
static int table[8];

static void renamed(int index)
{
    table[index] = 1; // unproved
}
#pragma weak public_name = renamed

static void listed(int index)
{
    table[index] = 1; // unproved
}

struct __attribute__((scalar_storage_order("big-endian"))) header {
    int length;
};

// Its initial bytes are not modelled.
struct {
    struct header header;
    void (*action)(int);
} record = {{1}, listed};

void call_both(void)
{
    renamed(0);
    listed(0);
}
