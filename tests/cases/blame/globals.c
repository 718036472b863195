// A caller may set an exported global. Nobody does before main.
static int table[8];
int is_verbose;
unsigned limit = 8;

int when_verbose(unsigned slot)
{
    return is_verbose && slot <= 8 ? table[slot] : 0; // violated
}

int within_the_limit(unsigned slot)
{
    return slot <= 8 && slot < limit ? table[slot] : 0; // unproved
}

int main(void)
{
    int cells[2] = {0}, last = 2;
    return is_verbose ? cells[last] : 0;
}
