#include "analysis/prepare/standard.h"

#include <glib.h>
#include <string.h>

static const char functions[] =
    " aligned_alloc asctime at_quick_exit atexit atof atoi atol atoll bsearch btowc calloc "
    "call_once clearerr clock ctime difftime div fclose feclearexcept fegetenv fegetexceptflag "
    "fegetround feholdexcept feof feraiseexcept ferror fesetenv fesetexceptflag fesetround "
    "fetestexcept feupdateenv fflush fgetc fgetpos fgets fgetwc fgetws fopen fprintf fputc fputs "
    "fread free freopen fscanf fseek fsetpos ftell fwrite getc getchar getenv gets gmtime imaxdiv "
    "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
    "isxdigit ldiv lldiv localeconv localtime malloc mblen mbrlen mbrtowc mbsrtowcs mbstowcs "
    "mbtowc "
    "memchr memcmp memcpy memmove memset mktime perror printf putc putchar puts qsort quick_exit "
    "raise rand realloc remove rename rewind scanf setbuf setlocale setvbuf snprintf sprintf srand "
    "sscanf strcat strchr strcmp strcoll strcpy strcspn strerror strftime strlen strncat strncmp "
    "strncpy strpbrk strrchr strspn strstr strtod strtof strtoimax strtok strtol strtold strtoll "
    "strtoul strtoull strtoumax strxfrm swprintf swscanf system time timespec_get tmpfile tmpnam "
    "tolower toupper ungetc vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf wcrtomb "
    "wcscat wcschr wcscmp wcscpy wcslen wcsncat wcsncmp wcsncpy wcsrchr wcsstr wcstombs wctomb "
    "wmemchr wmemcmp wmemcpy wmemmove wmemset ";

/* Each also exists with the suffixes f and l. */
static const char mathematics[] =
    " acos acosh asin asinh atan atan2 atanh cabs carg cbrt ceil cexp cimag conj copysign cos cosh "
    "cpow creal csqrt erf erfc exp exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb "
    "ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint "
    "nextafter nexttoward pow remainder remquo rint round scalbln scalbn sin sinh sqrt tan tanh "
    "tgamma trunc __finite __fpclassify __isinf __isnan __signbit fpclassify isfinite isinf isnan "
    "isnormal signbit ";

bool is_among(const char *name, const char *words)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    return strstr(words, word);
}

bool standard_has_function(const char *name)
{
    bool has_suffix = g_str_has_suffix(name, "f") || g_str_has_suffix(name, "l");
    g_autofree char *stem = g_strndup(name, strlen(name) - has_suffix);
    return is_among(name, functions) || is_among(name, mathematics) || is_among(stem, mathematics);
}

bool standard_is_long_jump(const char *name)
{
    return is_among(name, " longjmp _longjmp siglongjmp __longjmp_chk __builtin_longjmp ");
}
