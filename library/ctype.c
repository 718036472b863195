/* ctype.h in the "C" locale: the functions, and the tables behind glibc's macros. */
#include "library/shared.h"

/* Other libraries give other values, so there these functions are outside code. */
#if IS_GLIBC

#define IS_DIGIT(value) IS_BETWEEN(value, '0', '9')
#define IS_ALPHA(value) IS_BETWEEN((value) | 32, 'a', 'z')
#define IS_GRAPH(value) IS_BETWEEN(value, '!', '~')

/* X(name, glibc's bit, test of c). A function returns the bit, or 1 where GCC inlines it. */
#define CLASSES(X, c)                                                                              \
    X(isupper, 0x100, IS_BETWEEN(c, 'A', 'Z'))                                                     \
    X(islower, 0x200, IS_BETWEEN(c, 'a', 'z'))                                                     \
    X(isalpha, 0x400, IS_ALPHA(c))                                                                 \
    X(isdigit, 0x800, IS_DIGIT(c))                                                                 \
    X(isxdigit, 0x1000, IS_DIGIT(c) | IS_BETWEEN((c) | 32, 'a', 'f'))                              \
    X(isspace, 0x2000, IS_SPACE(c))                                                                \
    X(isprint, 0x4000, IS_BETWEEN(c, ' ', '~'))                                                    \
    X(isgraph, 0x8000, IS_GRAPH(c))                                                                \
    X(isblank, 0x1, ((c) == ' ') | ((c) == '\t'))                                                  \
    X(iscntrl, 0x2, IS_BETWEEN(c, 0, 31) | ((c) == 127))                                           \
    X(ispunct, 0x4, IS_GRAPH(c) & !IS_ALPHA(c) & !IS_DIGIT(c))                                     \
    X(isalnum, 0x8, IS_ALPHA(c) | IS_DIGIT(c))

#define DEFINE_CLASSIFIER(name, bit, test)                                                         \
    int iso_##name(int character)                                                                  \
    {                                                                                              \
        if (!(test))                                                                               \
            return 0;                                                                              \
        return __vouch_any_int(FROM_INPUT) & 1 ? 1 : (bit);                                        \
    }
CLASSES(DEFINE_CLASSIFIER, character)

/* The tables start at -128, and glibc maps a negative char other than EOF to its unsigned value. */
#define AS_UNSIGNED(c) (IS_BETWEEN(c, -128, -2) ? (c) + 256 : (c))
#define LOWER_OF(c) (IS_BETWEEN(c, 'A', 'Z') ? (c) + 32 : AS_UNSIGNED(c))
#define UPPER_OF(c) (IS_BETWEEN(c, 'a', 'z') ? (c)-32 : AS_UNSIGNED(c))

int iso_tolower(int character)
{
    return LOWER_OF(character);
}

int iso_toupper(int character)
{
    return UPPER_OF(character);
}

#define BIT_IF(name, bit, test) | ((test) ? (bit) : 0)
#define CLASSES_OF(c) (0 CLASSES(BIT_IF, c))
#define FOUR(F, c) F(c), F(c + 1), F(c + 2), F(c + 3)
#define SIXTEEN(F, c) FOUR(F, c), FOUR(F, c + 4), FOUR(F, c + 8), FOUR(F, c + 12)
#define SIXTY_FOUR(F, c) SIXTEEN(F, c), SIXTEEN(F, c + 16), SIXTEEN(F, c + 32), SIXTEEN(F, c + 48)
#define HALF(F, c) SIXTY_FOUR(F, c), SIXTY_FOUR(F, c + 64)

static const unsigned short character_classes[384] = {[128] = HALF(CLASSES_OF, 0)};
static const int lower_case[384] = {HALF(LOWER_OF, -128), HALF(LOWER_OF, 0), HALF(LOWER_OF, 128)};
static const int upper_case[384] = {HALF(UPPER_OF, -128), HALF(UPPER_OF, 0), HALF(UPPER_OF, 128)};

const unsigned short *const *iso___ctype_b_loc(void)
{
    static const unsigned short *const classes = character_classes + 128;
    return &classes;
}

const int *const *iso___ctype_tolower_loc(void)
{
    static const int *const lower = lower_case + 128;
    return &lower;
}

const int *const *iso___ctype_toupper_loc(void)
{
    static const int *const upper = upper_case + 128;
    return &upper;
}

#endif
