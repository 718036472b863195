// A contract on a definition counts when the function has been declared before.
// flags: -std=gnu17
struct device {
    volatile int status;
    int count;
};

int count_of(const struct device *device);
static int old_style();

/*@ requires \valid_read(device); */
int count_of(const struct device *device)
{
    return device->count; // proved
}

/*@ requires divisor > 0; */
static int old_style(total, divisor)
int total, divisor;
{
    return total / divisor; // proved
}

int half(int total)
{
    return old_style(total, 2); // proved
}
