// options: svcomp property=valid-memsafety
// expect: unknown
// ISO C calls this an access, and no compiler makes one.
int main(void)
{
    int cells[2] = {0}, *end = cells + 2;
    *end;
}
