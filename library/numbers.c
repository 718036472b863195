/* stdlib.h: numbers from text, and division. */
#include "library/shared.h"

struct parsed {
    unsigned long long size;
    bool is_negative, overflows;
};

/* 36 for what is not a digit in any base. */
static unsigned digit_of(unsigned char character)
{
    if (IS_BETWEEN(character, '0', '9'))
        return character - '0';
    return IS_BETWEEN(character | 32, 'a', 'z') ? (character | 32) - 'a' + 10 : 36;
}

static struct parsed parse_integer(const char *text, char **end, unsigned base)
{
    struct parsed number = {0, false, false};
    if (base == 1 || base > 36) {
        SET_ERROR(ERROR_INVALID);
        return number;
    }
    const char *at = text;
    while (IS_SPACE(*at))
        at++;
    number.is_negative = *at == '-';
    at += number.is_negative | (*at == '+');
    if ((base == 0 || base == 16) && at[0] == '0' && (at[1] | 32) == 'x' && digit_of(at[2]) < 16) {
        at += 2;
        base = 16;
    } else if (base == 0) {
        base = *at == '0' ? 8 : 10;
    }
    const unsigned long long most = -1ULL / base, last_digit = -1ULL % base;
    const char *first = at;
    for (unsigned digit; (digit = digit_of(*at)) < base; at++) {
        number.overflows |= (number.size > most) | ((number.size == most) & (digit > last_digit));
        number.size = number.size * base + digit;
    }
    if (end)
        *end = (char *)(at == first ? text : at);
    return number;
}

static long long parse_signed(const char *text, char **end, int base, long long most)
{
    struct parsed number = parse_integer(text, end, base);
    if (number.overflows || number.size > (unsigned long long)most + number.is_negative) {
        SET_ERROR(ERROR_RANGE);
        return number.is_negative ? -most - 1 : most;
    }
    return (long long)(number.is_negative ? -number.size : number.size);
}

static unsigned long long parse_unsigned(const char *text, char **end, int base,
                                         unsigned long long most)
{
    struct parsed number = parse_integer(text, end, base);
    if (number.overflows || number.size > most) {
        SET_ERROR(ERROR_RANGE);
        return most;
    }
    return number.is_negative ? -number.size : number.size;
}

long iso_strtol(const char *text, char **end, int base)
{
    return (long)parse_signed(text, end, base, __LONG_MAX__);
}

long long iso_strtoll(const char *text, char **end, int base)
{
    return parse_signed(text, end, base, __LONG_LONG_MAX__);
}

unsigned long iso_strtoul(const char *text, char **end, int base)
{
    return (unsigned long)parse_unsigned(text, end, base, -1UL);
}

unsigned long long iso_strtoull(const char *text, char **end, int base)
{
    return parse_unsigned(text, end, base, -1ULL);
}

int iso_atoi(const char *text)
{
    return (int)parse_signed(text, NULL, 10, __LONG_MAX__);
}

long iso_atol(const char *text)
{
    return (long)parse_signed(text, NULL, 10, __LONG_MAX__);
}

long long iso_atoll(const char *text)
{
    return parse_signed(text, NULL, 10, __LONG_LONG_MAX__);
}

double iso_strtod(const char *text, char **end)
{
    size_t used = __vouch_smaller(__vouch_any_size(FROM_UNMODELLED), string_length(text));
    if (end)
        *end = (char *)text + used;
    MAY_SET_ERROR();
    return __vouch_any_double(FROM_UNMODELLED);
}

float iso_strtof(const char *text, char **end)
{
    return (float)iso_strtod(text, end);
}

double iso_atof(const char *text)
{
    return iso_strtod(text, NULL);
}

#define DEFINE_DIVISION(name, type, most)                                                          \
    struct name##_result {                                                                         \
        type quotient, remainder;                                                                  \
    };                                                                                             \
    struct name##_result iso_##name(type dividend, type divisor)                                   \
    {                                                                                              \
        __vouch_check_divisor(divisor != 0, dividend, divisor);                                    \
        __vouch_check_fits((dividend != -(most)-1) | (divisor != -1));                             \
        return (struct name##_result){dividend / divisor, dividend % divisor};                     \
    }
DEFINE_DIVISION(div, int, __INT_MAX__)
DEFINE_DIVISION(ldiv, long, __LONG_MAX__)
DEFINE_DIVISION(lldiv, long long, __LONG_LONG_MAX__)
