// The source of embedded-1.o, which keeps the first format of embedded units readable.
static int table[4];

int main(void)
{
    int index = 4;
    return table[index];
}
