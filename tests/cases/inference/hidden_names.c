// options: engine=inference
// A parameter may have the name of a global or of a function. No condition may confuse the two.
static int place, table[8];

void set_place(int value)
{
    place = value;
}

static int global_place(void)
{
    return place;
}

static int read_both(int place)
{
    int first = table[place];             // proved
    return first ^ table[global_place()]; // unproved
}

int read_third(void)
{
    return read_both(3);
}

int read_global(int place)
{
    return place ^ table[global_place()]; // unknown
}

int read_global_beside_object(int place)
{
    int *own = &place;
    return *own ^ table[global_place()]; // unknown
}

/*@ frees \nothing; */
void notify(int event);

void notify_directly(void)
{
    notify(1);
}

int notify_through(void (*notify)(int), int *cell)
{
    *cell = 1;
    notify(1);
    return *cell; // unproved
}
