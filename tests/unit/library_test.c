/* Compiles the library models natively, over plain versions of the primitives, and compares them
   with the real functions. Where a model leaves a result open, the real one must be among those
   that it allows. */
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/unit/native_library.h"

enum {
    ROUNDS = 3000,
    ROOM = 48
};

static int sign_of(int number)
{
    return (number > 0) - (number < 0);
}

static void fill_text(GRand *random, char *text, const char *alphabet, int longest)
{
    memset(text, '#', ROOM);
    int length = g_rand_int_range(random, 0, longest + 1);
    for (int index = 0; index < length; index++)
        text[index] = alphabet[g_rand_int_range(random, 0, (int)strlen(alphabet))];
    text[length] = 0;
}

static void for_random_texts(gconstpointer test)
{
    void (*compare)(const char *, const char *, size_t) = test;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        char first[ROOM], second[ROOM];
        fill_text(random, first, "abAB,\xe9", 8);
        fill_text(random, second, "abAB,\xe9", 3);
        native.integer = g_rand_int(random);
        compare(first, second, g_rand_int_range(random, 0, 10));
        g_assert_false(native.has_failed || native.is_discarded);
    }
}

#define SAME(model, real, ...) g_assert_true(model(__VA_ARGS__) == real(__VA_ARGS__))
#define SAME_SIGN(model, real, ...)                                                                \
    g_assert_cmpint(sign_of(model(__VA_ARGS__)), ==, sign_of(real(__VA_ARGS__)))

static void compare_orders(const char *first, const char *second, size_t limit)
{
    SAME_SIGN(iso_strcmp, strcmp, first, second);
    SAME_SIGN(iso_strncmp, strncmp, first, second, limit);
    SAME_SIGN(iso_memcmp, memcmp, first, second, limit);
    SAME_SIGN(posix_strcasecmp, strcasecmp, first, second);
    SAME_SIGN(posix_strncasecmp, strncasecmp, first, second, limit);
}

static void compare_searches(const char *first, const char *second, size_t limit)
{
    SAME(iso_strlen, strlen, first);
    SAME(posix_strnlen, strnlen, first, limit);
    SAME(iso_memchr, memchr, first, second[0], limit);
    SAME(iso_strchr, strchr, first, second[0]);
    SAME(iso_strrchr, strrchr, first, second[0]);
    SAME(iso_strspn, strspn, first, second);
    SAME(iso_strcspn, strcspn, first, second);
    SAME(iso_strpbrk, strpbrk, first, second);
    SAME(iso_strstr, strstr, first, second);
}

/* Each side writes into its own copy of `first`. */
#define SAME_WRITE(model, real, ...)                                                               \
    do {                                                                                           \
        char ours[ROOM], theirs[ROOM];                                                             \
        memcpy(ours, first, ROOM);                                                                 \
        memcpy(theirs, first, ROOM);                                                               \
        g_assert_cmpint((char *)model(ours, __VA_ARGS__) - ours, ==,                               \
                        (char *)real(theirs, __VA_ARGS__) - theirs);                               \
        g_assert_cmpmem(ours, ROOM, theirs, ROOM);                                                 \
    } while (0)

static void compare_copies(const char *first, const char *second, size_t limit)
{
    SAME_WRITE(iso_memcpy, memcpy, second, limit);
    SAME_WRITE(iso_memmove, memmove, second, limit);
    SAME_WRITE(posix_mempcpy, mempcpy, second, limit);
    SAME_WRITE(iso_memset, memset, second[0], limit);
    SAME_WRITE(iso_strncpy, strncpy, second, limit);
    SAME_WRITE(iso_strncat, strncat, second, limit);
    SAME_WRITE(posix_stpcpy, stpcpy, second);
    SAME_WRITE(iso_strcpy, strcpy, second); /* NOLINT: the buffers are large enough */
    SAME_WRITE(iso_strcat, strcat, second); /* NOLINT */
}

static void compare_tokens(const char *first, const char *second, G_GNUC_UNUSED size_t limit)
{
    g_autofree char *ours = g_strdup(first), *theirs = g_strdup(first);
    char *token = iso_strtok(ours, second), *real = strtok(theirs, second);
    for (; real; token = iso_strtok(NULL, second), real = strtok(NULL, second))
        g_assert_cmpstr(token, ==, real);
    g_assert_null(token);
}

static void compare_duplicates(const char *first, G_GNUC_UNUSED const char *second, size_t limit)
{
    g_autofree char *whole = posix_strdup(first), *part = posix_strndup(first, limit);
    g_autofree char *real = strndup(first, limit);
    g_assert_cmpstr(whole, ==, first);
    g_assert_cmpstr(part, ==, real);
}

static void test_overlap(void)
{
    char bytes[16] = "abcdefg";
    iso_memcpy(bytes + 4, bytes, 4);
    iso_memcpy(bytes, bytes + 4, 4);
    g_assert_false(native.has_failed);
    iso_memcpy(bytes + 3, bytes, 4);
    g_assert_true(native.has_failed);
    native.has_failed = false;
}

static void test_characters(void)
{
    static const struct {
        int (*model)(int), (*real)(int);
    } classes[] = {{iso_isalnum, isalnum}, {iso_isalpha, isalpha}, {iso_isblank, isblank},
                   {iso_iscntrl, iscntrl}, {iso_isdigit, isdigit}, {iso_isgraph, isgraph},
                   {iso_islower, islower}, {iso_isprint, isprint}, {iso_ispunct, ispunct},
                   {iso_isspace, isspace}, {iso_isupper, isupper}, {iso_isxdigit, isxdigit},
                   {iso_tolower, tolower}, {iso_toupper, toupper}};
    native.integer = 0;
    for (int character = -128; character < 256; character++) {
        for (size_t index = 0; index < G_N_ELEMENTS(classes); index++)
            g_assert_cmpint(!classes[index].model(character), ==, !classes[index].real(character));
        SAME(iso_tolower, tolower, character);
        SAME(iso_toupper, toupper, character);
        g_assert_cmpint((*iso___ctype_b_loc())[character], ==, (*__ctype_b_loc())[character]);
        g_assert_cmpint((*iso___ctype_tolower_loc())[character], ==, tolower(character));
        g_assert_cmpint((*iso___ctype_toupper_loc())[character], ==, toupper(character));
    }
}

#define SAME_NUMBER(model, real)                                                                   \
    do {                                                                                           \
        char *our_end, *their_end;                                                                 \
        error_number = errno = 0;                                                                  \
        g_assert_true(model(text, &our_end, base) == real(text, &their_end, base));                \
        g_assert_true(our_end == their_end && error_number == errno);                              \
    } while (0)

static void compare_numbers(const char *text, int base)
{
    SAME_NUMBER(iso_strtol, strtol);
    SAME_NUMBER(iso_strtoul, strtoul);
    SAME_NUMBER(iso_strtoll, strtoll);
    SAME_NUMBER(iso_strtoull, strtoull);
    g_assert_cmpint(iso_atoi(text), ==, (int)strtol(text, NULL, 10));
    g_assert_cmpint(iso_atoll(text), ==, strtoll(text, NULL, 10));
}

static void test_numbers(void)
{
    static const char *const edges[] = {"9223372036854775807",
                                        "9223372036854775808",
                                        "-9223372036854775808",
                                        "-9223372036854775809",
                                        "18446744073709551615",
                                        "18446744073709551616",
                                        "0x",
                                        " \t+0Xfg",
                                        "-"};
    static const int bases[] = {0, 2, 8, 10, 16, 36};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t base = 0; base < G_N_ELEMENTS(bases); base++) {
        for (size_t index = 0; index < G_N_ELEMENTS(edges); index++)
            compare_numbers(edges[index], bases[base]);
        for (int round = 0; round < ROUNDS; round++) {
            char text[ROOM];
            fill_text(random, text, round % 2 ? "0019fzx- " : "0123456789", round % 2 ? 5 : 22);
            compare_numbers(text, bases[base]);
        }
    }
    g_assert_cmpint(iso_div(-7, 2).quotient, ==, div(-7, 2).quot);
    g_assert_cmpint(iso_lldiv(-7, 2).remainder, ==, lldiv(-7, 2).rem);
}

static void compare_bits(unsigned long long wide)
{
    unsigned narrow = (unsigned)wide;
    SAME(builtin_popcount, __builtin_popcount, narrow);
    SAME(builtin_popcountll, __builtin_popcountll, wide);
    SAME(builtin_parityl, __builtin_parityl, wide);
    SAME(posix_ffs, __builtin_ffs, (int)narrow);
    SAME(posix_ffsll, __builtin_ffsll, (long long)wide);
    SAME(builtin_bswap16, __builtin_bswap16, (unsigned short)narrow);
    SAME(builtin_bswap32, __builtin_bswap32, narrow);
    SAME(builtin_bswap64, __builtin_bswap64, wide);
    g_assert_cmpuint(posix_htonl(narrow), ==, htonl(narrow));
    if (narrow) {
        SAME(builtin_clz, __builtin_clz, narrow);
        SAME(builtin_ctz, __builtin_ctz, narrow);
    }
    if (wide) {
        SAME(builtin_clzll, __builtin_clzll, wide);
        SAME(builtin_ctzll, __builtin_ctzll, wide);
    }
}

static void test_bits(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    compare_bits(-1ULL);
    for (int round = 0; round < ROUNDS; round++) {
        unsigned long long bits = (unsigned long long)g_rand_int(random) << 32;
        bits |= g_rand_int(random);
        compare_bits(bits >> round % 64 << round / 64 % 64);
    }
    g_assert_false(native.is_discarded);
}

static const double reals[] = {0.0,     -0.0,    0.5,   -0.5,     1.0,       -1.0, 1.5,
                               2.5,     -2.5,    3.75,  1e-40,    1e-310,    1e9,  -1e300,
                               DBL_MAX, FLT_MAX, 710.0, INFINITY, -INFINITY, NAN};

static bool are_identical(double first, double second)
{
    return isnan(first) ? isnan(second) : first == second && signbit(first) == signbit(second);
}

#define SAME_REAL(name, ...)                                                                       \
    g_assert_true(are_identical(iso_##name(__VA_ARGS__), name(__VA_ARGS__)) &&                     \
                  are_identical(iso_##name##f(__VA_ARGS__), name##f(__VA_ARGS__)))

#define ALLOWS(name, ...)                                                                          \
    do {                                                                                           \
        native.real = name(__VA_ARGS__);                                                           \
        iso_##name(__VA_ARGS__);                                                                   \
        native.real = name##f(__VA_ARGS__);                                                        \
        iso_##name##f(__VA_ARGS__);                                                                \
        g_assert_false(native.is_discarded);                                                       \
    } while (0)

static void compare_exact(double x, double y)
{
    g_assert_true(are_identical(iso_fabs(x), fabs(x)));
    g_assert_true(are_identical(iso_fabsf((float)x), fabsf((float)x)));
    SAME_REAL(sqrt, x);
    SAME_REAL(floor, x);
    SAME_REAL(ceil, x);
    SAME_REAL(trunc, x);
    SAME_REAL(round, x);
    SAME_REAL(rint, x);
    SAME_REAL(copysign, x, y);
    SAME_REAL(fdim, x, y);
    g_assert_true(are_identical(iso_fmin(x, y) + 0.0, fmin(x, y) + 0.0));
    g_assert_true(are_identical(iso_fmax(x, y) + 0.0, fmax(x, y) + 0.0));
    double ours, theirs;
    g_assert_true(are_identical(iso_modf(x, &ours), modf(x, &theirs)));
    g_assert_true(are_identical(ours, theirs));
    g_assert_cmpint(iso___fpclassify(x), ==, fpclassify(x));
    g_assert_cmpint(iso___fpclassifyf((float)x), ==, fpclassify((float)x));
    g_assert_cmpint(iso___isinf(x), ==, isinf(x));
    g_assert_cmpint(!iso___signbit(x), ==, !signbit(x));
    g_assert_cmpint(iso___finite(x), ==, !!isfinite(x));
    if (fabs(x) < 2e9) {
        SAME(iso_lround, lround, x);
        SAME(iso_llrint, llrint, x);
    }
}

static void compare_estimates(double x, double y)
{
    ALLOWS(sin, x);
    ALLOWS(cos, x);
    ALLOWS(tan, x);
    ALLOWS(asin, x);
    ALLOWS(acos, x);
    ALLOWS(tanh, x);
    ALLOWS(atan, x);
    ALLOWS(exp, x);
    ALLOWS(exp2, x);
    ALLOWS(log, x);
    ALLOWS(log2, x);
    ALLOWS(log10, x);
    ALLOWS(atan2, x, y);
    ALLOWS(hypot, x, y);
    ALLOWS(pow, x, y);
    ALLOWS(fmod, x, y);
}

static void test_mathematics(void)
{
    for (size_t first = 0; first < G_N_ELEMENTS(reals); first++) {
        for (size_t second = 0; second < G_N_ELEMENTS(reals); second++) {
            compare_exact(reals[first], reals[second]);
            compare_estimates(reals[first], reals[second]);
        }
    }
    g_assert_true(isnan(iso_nan("")) && isnan(iso_nanf("")) && builtin_inff() == INFINITY);
}

static int order_of_ints(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

static void test_binary_search(void)
{
    static const int sorted[] = {1, 3, 4, 8, 9};
    for (int key = 0; key < 11; key++)
        for (size_t count = 0; count <= G_N_ELEMENTS(sorted); count++)
            SAME(iso_bsearch, bsearch, &key, sorted, count, sizeof key, order_of_ints);
}

/* The models are told how much the real functions read, and must then agree on the rest. */
static void test_streams(void)
{
    char text[] = "one\nseventeen";
    for (int size = 1; size < 20; size++) {
        FILE *stream = fmemopen(text, strlen(text), "r");
        char ours[ROOM], theirs[ROOM];
        g_assert_nonnull(fgets(theirs, size, stream));
        native.integer = strlen(theirs);
        g_assert_true(iso_fgets(ours, size, stream) == ours && strlen(ours) == strlen(theirs));
        native.integer = MIN(strlen(text) - strlen(theirs), 2 * (size_t)size);
        g_assert_cmpuint(iso_fread(ours, 2, size, stream), ==, fread(theirs, 2, size, stream));
        native.integer = fgetc(stream);
        g_assert_cmpint(iso_fgetc(stream), ==, native.integer);
        native.integer = read(-1, theirs, size);
        g_assert_cmpint(posix_read(-1, ours, size), ==, -1);
        native.integer = snprintf(theirs, size, "%d", size * 999) - 1;
        g_assert_cmpint(print_to_buffer(ours, size, 1, 11), ==, native.integer + 1);
        g_assert_cmpuint(strlen(ours), ==, strlen(theirs));
        g_assert_cmpint(fclose(stream), ==, 0);
    }
    g_assert_false(native.is_discarded);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/library/orders", compare_orders, for_random_texts);
    g_test_add_data_func("/library/searches", compare_searches, for_random_texts);
    g_test_add_data_func("/library/copies", compare_copies, for_random_texts);
    g_test_add_data_func("/library/tokens", compare_tokens, for_random_texts);
    g_test_add_data_func("/library/duplicates", compare_duplicates, for_random_texts);
    g_test_add_func("/library/overlap", test_overlap);
    g_test_add_func("/library/characters", test_characters);
    g_test_add_func("/library/numbers", test_numbers);
    g_test_add_func("/library/bits", test_bits);
    g_test_add_func("/library/mathematics", test_mathematics);
    g_test_add_func("/library/binary-search", test_binary_search);
    g_test_add_func("/library/streams", test_streams);
    return g_test_run();
}
