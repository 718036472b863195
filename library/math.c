/* math.h, once for double and once for float. */
#include "library/shared.h"

#define REAL double
#define BITS unsigned long long
#define FRACTION_BITS 52
#define NAME(name) name
#define PRIMITIVE(name) __vouch_##name##_double
#include "library/math.inc"

#define REAL float
#define BITS unsigned
#define FRACTION_BITS 23
#define NAME(name) name##f
#define PRIMITIVE(name) __vouch_##name##_float
#include "library/math.inc"
