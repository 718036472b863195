// A declaration's attributes are obligations on its callers.
extern int __VERIFIER_nondet_int(void);
extern void need(const int *pointer) __attribute__((nonnull));
extern void fill(int *cells, int count) __attribute__((access(write_only, 1, 2)));

int main(void)
{
    int cells[4], *nothing = 0;
    void (*no_function)(void) = 0;
    switch (__VERIFIER_nondet_int()) {
    case 0:
        need(nothing); // violated
        break;
    case 1:
        fill(cells, 5); // violated
        break;
    case 2:
        no_function(); // violated
        break;
    default:
        fill(cells, 4); // proved
    }
    return 0;
}
