/* The functions that read into memory, for a replay harness. Each takes numbers from the witness in
   the order in which its model in library/input.c chooses them. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CALLER __builtin_return_address(0)

/* AddressSanitizer's test of a write. A reader may fill all the room that it is promised. */
void __asan_storeN(void *target, size_t size);

static long long next_number(void *caller);

static void read_bytes(void *caller, char *target, size_t count)
{
    for (size_t index = 0; index < count; index++)
        target[index] = (char)next_number(caller);
}

char *__wrap_fgets(char *line, int size)
{
    long long length = size > 0 ? next_number(CALLER) : 0;
    if (length <= 0 && size != 1)
        return NULL;
    __asan_storeN(line, (size_t)size);
    read_bytes(CALLER, line, (size_t)length);
    line[length] = '\0';
    return line;
}

size_t __wrap_fread(void *target, size_t size, size_t count)
{
    if (size * count == 0)
        return 0;
    __asan_storeN(target, size * count);
    size_t bytes = (size_t)next_number(CALLER);
    read_bytes(CALLER, target, bytes);
    return bytes / size;
}

ssize_t __wrap_read(int file, void *target, size_t size)
{
    (void)file;
    __asan_storeN(target, size);
    long long bytes = next_number(CALLER);
    read_bytes(CALLER, target, bytes < 0 ? 0 : (size_t)bytes);
    return (ssize_t)bytes;
}

static size_t size_of_number(const char *modifier, char letter)
{
    if (strchr("fFeEgGaA", letter))
        return *modifier == letter ? sizeof(float) : sizeof(double);
    if (*modifier == 'h')
        return modifier[1] == 'h' ? sizeof(char) : sizeof(short);
    if (strchr("jLq", *modifier) || strncmp(modifier, "ll", 2) == 0)
        return sizeof(long long);
    return strchr("lztp", *modifier) ? sizeof(long) : sizeof(int);
}

/* Carries out the conversion that follows a percent sign, and returns its last character. */
static const char *convert(void *caller, const char *format, char *target)
{
    char *modifier = NULL;
    size_t size = strtoul(format, &modifier, 10);
    const char *letter = modifier + strspn(modifier, "hljztLq");
    int is_string = *letter == 's' || *letter == '[';
    if (is_string)
        size = (size_t)next_number(caller);
    else
        size = *letter == 'c' ? size ?: 1 : size_of_number(modifier, *letter);
    __asan_storeN(target, size + is_string);
    read_bytes(caller, target, size);
    if (is_string)
        target[size] = '\0';
    return *letter == '[' ? strchr(letter + 2 + (letter[1] == '^'), ']') : letter;
}

static int scan(void *caller, const char *format, va_list targets)
{
    int count = (int)next_number(caller);
    for (int done = 0; done < count && format && (format = strchr(format, '%'));) {
        if (format[1] == '%' || format[1] == '*') {
            format += 2;
        } else {
            format = convert(caller, format + 1, va_arg(targets, char *));
            done++;
        }
    }
    return count;
}

#define SCANNER(name, ...)                                                                         \
    int __wrap_##name(__VA_ARGS__, ...)                                                            \
    {                                                                                              \
        va_list targets;                                                                           \
        va_start(targets, format);                                                                 \
        int count = scan(CALLER, format, targets);                                                 \
        va_end(targets);                                                                           \
        return count;                                                                              \
    }

SCANNER(scanf, const char *format)
SCANNER(__isoc99_scanf, const char *format)
SCANNER(fscanf, FILE *stream, const char *format)
SCANNER(__isoc99_fscanf, FILE *stream, const char *format)
