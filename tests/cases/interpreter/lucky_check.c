// A run without inputs proves nothing when a check passed only because of where an object lay.
static int object;

int main(void)
{
    int page = (int)((unsigned long)&object >> 20 & 255);
    return 100 / (page - 77); // unproved
}
