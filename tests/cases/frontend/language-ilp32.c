// needs: __has_include(<gnu/stubs-32.h>)
// expect: true
// options: property=assert,valid-memsafety,no-overflow,uninitialised
// flags: -m32
#include "language.c"
