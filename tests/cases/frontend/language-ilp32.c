// expect: true
// options: property=assert,valid-memsafety,no-overflow,uninitialised
// flags: -m32
#include "language.c"
