// A pointer that the module hands out lets its caller undo any invariant.
static int cells[64];
static int low, high = 64, sent, stored;

void push_low(int value)
{
    if (low != high)
        cells[low++] = value; // unproved
}

int *limit(void)
{
    return &high;
}

void send(int **place)
{
    *place = &sent;
}

int sent_cell(void)
{
    return cells[sent]; // unproved
}

int *exported;

void store(void)
{
    exported = &stored;
}

int stored_cell(void)
{
    return cells[stored]; // unproved
}

static int *borrowed;

void borrow(int *index)
{
    *index = 0;
    borrowed = index;
}

int borrowed_cell(void)
{
    return borrowed ? cells[*borrowed] : 0; // unproved
}

int borrowed_value(void)
{
    return borrowed ? *borrowed : 0; // unproved
}

static long hidden;
static int disguised;

long disguise(void)
{
    return hidden = (long)&disguised;
}

int disguised_cell(void)
{
    return cells[disguised]; // unproved
}
