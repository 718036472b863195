// options: svcomp property=unreach-call
// A pointer from a function without a body may be valid, so a run goes on past its use.
void reach_error(void);
int *acquire(void);

int main(void)
{
    int *cell = acquire();
    *cell = 1;
    reach_error(); // unproved
}
