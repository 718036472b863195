// options: property=assert
// An address that passes through something that Vouch does not follow still reaches its object.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>

void through_volatile(void)
{
    int number = 0;
    int *volatile pointer = &number;
    *pointer = 1;
    assert(number == 0); // unproved
}

void through_volatile_integer(void)
{
    int number = 0;
    volatile uintptr_t address = (uintptr_t)&number;
    *(int *)address = 1;
    assert(number == 0); // unproved
}

void through_volatile_struct(void)
{
    int number = 0;
    volatile struct box { int *pointer; } first = {&number};
    struct box second = first;
    *second.pointer = 1;
    assert(number == 0); // unproved
}

void through_atomic(void)
{
    int number = 0;
    _Atomic(int *) pointer = &number;
    *pointer = 1;
    assert(number == 0); // unproved
}

void through_exchange(void)
{
    int number = 0, *pointer = 0, *expected = 0;
    __atomic_compare_exchange_n(&pointer, &expected, &number, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    *pointer = 1;
    assert(number == 0); // unproved
}

void through_vector(void)
{
    typedef long pair __attribute__((vector_size(2 * sizeof(long))));
    int number = 0;
    pair addresses = {(long)&number, 0};
    addresses += (pair){0, 1};
    *(int *)addresses[0] = 1;
    assert(number == 0); // unproved
}

void through_long_double(void)
{
    int number = 0;
    long double address = (uintptr_t)&number;
    *(int *)(uintptr_t)address = 1;
    assert(number == 0); // unproved
}

void through_reversed_bytes(void)
{
    int number = 0;
    struct __attribute__((scalar_storage_order("big-endian"))) { uintptr_t address; } box;
    box.address = (uintptr_t)&number;
    *(int *)box.address = 1;
    assert(number == 0); // unproved
}

void through_text(void)
{
    int number = 0;
    char text[32];
    void *pointer;
    sprintf(text, "%p", (void *)&number);
    if (sscanf(text, "%p", &pointer) == 1)
        *(int *)pointer = 1;
    assert(number == 0); // unproved
}

void through_assembly(void)
{
    int number = 0;
    uintptr_t address = (uintptr_t)&number;
    __asm__("" : "+r"(address));
    *(int *)address = 1;
    assert(number == 0); // unproved
}

void bystander(void)
{
    int number = 0, other = 0, *kept = &other;
    int *volatile pointer = &number;
    *pointer = 1;
    assert(*kept == 0); // proved
}

int level;
extern int same_level __asm__("level");

void through_label(void)
{
    level = 1;
    same_level = 2;
    assert(level == 1); // unproved
}
