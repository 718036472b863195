/* GCC's builtins on bits, and the byte order functions. They neither loop nor branch on bits. */
#include "library/shared.h"

#define DEFINE_COUNT(name, type)                                                                   \
    static int name(type bits)                                                                     \
    {                                                                                              \
        const type all = (type)-1;                                                                 \
        bits -= bits >> 1 & all / 3;                                                               \
        bits = (bits & all / 5) + (bits >> 2 & all / 5);                                           \
        bits = (bits + (bits >> 4)) & all / 17;                                                    \
        bits += bits >> 8;                                                                         \
        bits += bits >> 16;                                                                        \
        bits += bits >> 16 >> 16;                                                                  \
        int count = (int)(bits & 127);                                                             \
        __vouch_assume(count <= (int)sizeof bits * 8);                                             \
        return count;                                                                              \
    }
DEFINE_COUNT(count_in_int, unsigned)
DEFINE_COUNT(count_in_long_long, unsigned long long)
#if __SIZEOF_LONG__ == 4
#define count_in_long count_in_int
#else
#define count_in_long count_in_long_long
#endif

/* Counting the zeros of 0 is undefined, and gives whatever the processor leaves. */
#define DEFINE_BIT_FUNCTIONS(suffix, type, count)                                                  \
    int builtin_popcount##suffix(type bits)                                                        \
    {                                                                                              \
        return count(bits);                                                                        \
    }                                                                                              \
    int builtin_parity##suffix(type bits)                                                          \
    {                                                                                              \
        return count(bits) & 1;                                                                    \
    }                                                                                              \
    int builtin_ctz##suffix(type bits)                                                             \
    {                                                                                              \
        if (!bits)                                                                                 \
            return __vouch_any_int(FROM_UNMODELLED);                                               \
        return count(~bits & (bits - 1)) & (sizeof bits * 8 - 1);                                  \
    }                                                                                              \
    int builtin_clz##suffix(type bits)                                                             \
    {                                                                                              \
        if (!bits)                                                                                 \
            return __vouch_any_int(FROM_UNMODELLED);                                               \
        bits |= bits >> 1;                                                                         \
        bits |= bits >> 2;                                                                         \
        bits |= bits >> 4;                                                                         \
        bits |= bits >> 8;                                                                         \
        bits |= bits >> 16;                                                                        \
        bits |= bits >> 16 >> 16;                                                                  \
        return count(~bits) & (sizeof bits * 8 - 1);                                               \
    }                                                                                              \
    int posix_ffs##suffix(type bits)                                                               \
    {                                                                                              \
        return bits ? count(bits ^ (bits - 1)) : 0;                                                \
    }
DEFINE_BIT_FUNCTIONS(, unsigned, count_in_int)
DEFINE_BIT_FUNCTIONS(l, unsigned long, count_in_long)
DEFINE_BIT_FUNCTIONS(ll, unsigned long long, count_in_long_long)

unsigned short builtin_bswap16(unsigned short bits)
{
    return (unsigned short)(bits << 8 | bits >> 8);
}

unsigned builtin_bswap32(unsigned bits)
{
    return bits << 24 | (bits & 0xff00) << 8 | (bits >> 8 & 0xff00) | bits >> 24;
}

unsigned long long builtin_bswap64(unsigned long long bits)
{
    return (unsigned long long)builtin_bswap32((unsigned)bits) << 32 |
           builtin_bswap32((unsigned)(bits >> 32));
}

unsigned short posix_htons(unsigned short bits)
{
    return builtin_bswap16(bits);
}

unsigned short posix_ntohs(unsigned short bits)
{
    return builtin_bswap16(bits);
}

unsigned posix_htonl(unsigned bits)
{
    return builtin_bswap32(bits);
}

unsigned posix_ntohl(unsigned bits)
{
    return builtin_bswap32(bits);
}
