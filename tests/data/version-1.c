/* version-1.unit is this file as the first unit format stored it, for x86-64. Never regenerate it:
   it stands for the units that users already have. */
static const char name[] = "sample";
static struct {
    const char *text;
    unsigned kind : 3;
} entry = {name + 1, 5};
double scale = 0.5;

static int share(int total, int parts)
{
    return total / parts;
}

int main(void)
{
    int total = 0;
    for (unsigned index = 0; index < entry.kind; index++)
        total += entry.text[index];
    return share((int)(total * scale), total - 527);
}
