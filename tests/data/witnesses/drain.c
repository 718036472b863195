extern unsigned __VERIFIER_nondet_uint(void);
extern void reach_error(void);
unsigned calls;

unsigned lower(unsigned level)
{
    calls++;
    level--;
    return level;
}

int main(void)
{
    unsigned start = __VERIFIER_nondet_uint();
    unsigned level = start;
    while (level > 0) {
        level = lower(level);
    }
    if (calls != start)
        reach_error();
    return 0;
}
