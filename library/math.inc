/* The body of math.c for one floating type. What IEEE 754 defines exactly is exact here. */

#define SIGN_BIT ((BITS)1 << (sizeof(BITS) * 8 - 1))
#define LEAST_NORMAL ((BITS)1 << FRACTION_BITS)
#define INFINITE (SIGN_BIT - LEAST_NORMAL)
#define SIZE_BITS(value) (PRIMITIVE(reinterpret)(value) & ~SIGN_BIT)

REAL NAME(builtin_inf)(void)
{
    return PRIMITIVE(reinterpret_as)(INFINITE);
}

REAL NAME(builtin_huge_val)(void)
{
    return PRIMITIVE(reinterpret_as)(INFINITE);
}

REAL NAME(iso_nan)(const char *payload)
{
    BITS fraction = *payload ? (BITS)__vouch_any_long_long(FROM_UNMODELLED) & ~SIGN_BIT : 0;
    return PRIMITIVE(reinterpret_as)(INFINITE | LEAST_NORMAL >> 1 | fraction);
}

REAL NAME(iso_fabs)(REAL value)
{
    return PRIMITIVE(reinterpret_as)(SIZE_BITS(value));
}

REAL NAME(iso_copysign)(REAL size, REAL sign)
{
    return PRIMITIVE(reinterpret_as)(SIZE_BITS(size) | (PRIMITIVE(reinterpret)(sign) & SIGN_BIT));
}

int NAME(iso___isnan)(REAL value)
{
    return value != value;
}

int NAME(iso_isnan)(REAL value)
{
    return value != value;
}

int NAME(iso___isinf)(REAL value)
{
    REAL infinity = PRIMITIVE(reinterpret_as)(INFINITE);
    return (value == infinity) - (value == -infinity);
}

int NAME(iso_isinf)(REAL value)
{
    return NAME(iso___isinf)(value);
}

int NAME(iso___finite)(REAL value)
{
    return SIZE_BITS(value) < INFINITE;
}

int NAME(iso___signbit)(REAL value)
{
    return PRIMITIVE(reinterpret)(value) & SIGN_BIT ? 1 + (__vouch_any_int(FROM_INPUT) & 255) : 0;
}

/* glibc numbers the classes: not a number, infinite, zero, subnormal, normal. */
int NAME(iso___fpclassify)(REAL value)
{
    BITS size = SIZE_BITS(value);
    if (size >= INFINITE)
        return size == INFINITE;
    return size >= LEAST_NORMAL ? 4 : size ? 3 : 2;
}

REAL NAME(iso_sqrt)(REAL value)
{
    if (value < 0)
        MAY_SET_ERROR();
    return PRIMITIVE(square_root)(value);
}

#define DEFINE_ROUNDING(name, direction)                                                           \
    REAL NAME(name)(REAL value)                                                                    \
    {                                                                                              \
        return PRIMITIVE(round)(value, direction);                                                 \
    }
DEFINE_ROUNDING(iso_floor, TO_BELOW)
DEFINE_ROUNDING(iso_ceil, TO_ABOVE)
DEFINE_ROUNDING(iso_trunc, TO_ZERO)
DEFINE_ROUNDING(iso_round, TO_NEAREST_AWAY)
DEFINE_ROUNDING(iso_rint, TO_NEAREST_EVEN)
DEFINE_ROUNDING(iso_nearbyint, TO_NEAREST_EVEN)

#define DEFINE_ROUNDING_TO(name, type, most, direction)                                            \
    type NAME(name)(REAL value)                                                                    \
    {                                                                                              \
        const REAL least = (REAL)(-(most)-1), rounded = PRIMITIVE(round)(value, direction);        \
        if (rounded >= least && rounded < -least)                                                  \
            return (type)rounded;                                                                  \
        return (type)__vouch_any_long_long(FROM_UNMODELLED);                                       \
    }
DEFINE_ROUNDING_TO(iso_lround, long, __LONG_MAX__, TO_NEAREST_AWAY)
DEFINE_ROUNDING_TO(iso_lrint, long, __LONG_MAX__, TO_NEAREST_EVEN)
DEFINE_ROUNDING_TO(iso_llround, long long, __LONG_LONG_MAX__, TO_NEAREST_AWAY)
DEFINE_ROUNDING_TO(iso_llrint, long long, __LONG_LONG_MAX__, TO_NEAREST_EVEN)

/* Of two zeros, either may be the result. */
REAL NAME(iso_fmin)(REAL first, REAL second)
{
    if (first == second)
        return __vouch_any_int(FROM_INPUT) & 1 ? first : second;
    return (first < second) | (second != second) ? first : second;
}

REAL NAME(iso_fmax)(REAL first, REAL second)
{
    if (first == second)
        return __vouch_any_int(FROM_INPUT) & 1 ? first : second;
    return (first > second) | (second != second) ? first : second;
}

REAL NAME(iso_fdim)(REAL first, REAL second)
{
    if (first <= second)
        return 0;
    REAL difference = first - second;
    if (SIZE_BITS(difference) == INFINITE)
        MAY_SET_ERROR();
    return difference;
}

REAL NAME(iso_modf)(REAL value, REAL *whole)
{
    REAL rounded = PRIMITIVE(round)(value, TO_ZERO);
    *whole = rounded;
    return NAME(iso_copysign)(SIZE_BITS(value) == INFINITE ? 0 : value - rounded, value);
}

/* The rest are not computed. Each result is only known to meet a condition. */
#define DEFINE_ESTIMATE(name, parameters, condition)                                               \
    REAL NAME(name) parameters                                                                     \
    {                                                                                              \
        REAL result = PRIMITIVE(any)(FROM_UNMODELLED);                                             \
        __vouch_assume(condition);                                                                 \
        MAY_SET_ERROR();                                           \
        return result;                                                                             \
    }
#define IS_AT_MOST(limit) ((result >= -(limit)) & (result <= (limit)))
DEFINE_ESTIMATE(iso_sin, (REAL x), IS_AT_MOST(1) | (SIZE_BITS(x) >= INFINITE))
DEFINE_ESTIMATE(iso_cos, (REAL x), IS_AT_MOST(1) | (SIZE_BITS(x) >= INFINITE))
DEFINE_ESTIMATE(iso_tanh, (REAL x), IS_AT_MOST(1) | (x != x))
DEFINE_ESTIMATE(iso_atan, (REAL x), IS_AT_MOST(2) | (x != x))
DEFINE_ESTIMATE(iso_atan2, (REAL y, REAL x), IS_AT_MOST(4) | (x != x) | (y != y))
DEFINE_ESTIMATE(iso_asin, (REAL x), IS_AT_MOST(2) | !(x >= -1) | !(x <= 1))
DEFINE_ESTIMATE(iso_acos, (REAL x), IS_AT_MOST(4) | !(x >= -1) | !(x <= 1))
DEFINE_ESTIMATE(iso_tan, (REAL x), (result == result) | (SIZE_BITS(x) >= INFINITE))
DEFINE_ESTIMATE(iso_exp, (REAL x), (result >= 0) | (x != x))
DEFINE_ESTIMATE(iso_exp2, (REAL x), (result >= 0) | (x != x))
DEFINE_ESTIMATE(iso_hypot, (REAL x, REAL y), (result >= 0) | (x != x) | (y != y))
DEFINE_ESTIMATE(iso_log, (REAL x), (result >= 0) | !(x >= 1))
DEFINE_ESTIMATE(iso_log2, (REAL x), (result >= 0) | !(x >= 1))
DEFINE_ESTIMATE(iso_log10, (REAL x), (result >= 0) | !(x >= 1))
DEFINE_ESTIMATE(iso_pow, (REAL x, REAL y), (result >= 0) | !(x > 0) | (y != y))
DEFINE_ESTIMATE(iso_fmod, (REAL x, REAL y),
                (SIZE_BITS(result) < SIZE_BITS(y)) | (SIZE_BITS(x) >= INFINITE) | (y == 0) |
                    (y != y))

#undef REAL
#undef BITS
#undef FRACTION_BITS
#undef NAME
#undef PRIMITIVE
