/* stdio.h and unistd.h: reading. What is read is a declared input. A stream is a pointer from
   outside whose validity is not checked. */
#include "library/shared.h"

static int next_character(void)
{
    int character = __vouch_result_int();
    __vouch_assume((character >= END_OF_FILE) & (character <= 255));
    if (character == END_OF_FILE)
        MAY_SET_ERROR();
    return character;
}

int iso_getchar(void)
{
    return next_character();
}

int iso_getc(IGNORED void *stream)
{
    return next_character();
}

int iso_fgetc(IGNORED void *stream)
{
    return next_character();
}

/* Characters that were pushed back are counted but not kept, and are no free input when they come
   again: see analysis/prepare/habits.c. */
static unsigned pushed_back;

int iso_ungetc(int character, IGNORED void *stream)
{
    pushed_back += character != END_OF_FILE;
    return iso_putchar(character);
}

int read_pushed_back(void)
{
    if (!pushed_back)
        return next_character();
    pushed_back--;
    MAY_SET_ERROR();
    return (int)__vouch_smaller(__vouch_any_size(FROM_UNMODELLED), 256) - 1;
}

void read_past_pushed_back(void)
{
    if (pushed_back)
        __vouch_assume(!__vouch_any_bool(FROM_UNMODELLED));
}

char *iso_fgets(char *line, int size, IGNORED void *stream)
{
    if (size <= 0)
        return NULL;
    __vouch_check_write(line, size);
    int length = __vouch_any_int(FROM_INPUT);
    __vouch_assume((length >= 0) & (length < size));
    if (!length && size > 1) {
        MAY_SET_ERROR();
        return NULL;
    }
    __vouch_scramble(line, length, FROM_INPUT);
    __vouch_fill(line + length, 0, 1);
    return line;
}

/* A partial last item is written too. */
size_t iso_fread(void *target, size_t size, size_t count, IGNORED void *stream)
{
    size_t total = size * count;
    if (!total)
        return 0;
    __vouch_check_write(target, total);
    size_t bytes = __vouch_any_size(FROM_INPUT);
    __vouch_assume(bytes <= total);
    __vouch_scramble(target, bytes, FROM_INPUT);
    if (bytes == total)
        return count;
    MAY_SET_ERROR();
    return bytes / size;
}

long posix_read(IGNORED int file, void *target, size_t size)
{
    __vouch_check_write(target, size);
    long bytes = __vouch_result_long();
    __vouch_assume((bytes == -1) | ((bytes >= 0) & ((size_t)bytes <= size)));
    if (bytes < 0)
        SET_ERROR(1 + (__vouch_any_int(FROM_UNMODELLED) & 4095));
    else
        __vouch_scramble(target, bytes, FROM_INPUT);
    return bytes;
}

/* One conversion of the scanf family: see analysis/prepare/formats.c. */
void scan_value(void *target, size_t size, bool is_input)
{
    __vouch_check_write(target, size);
    if (is_input)
        __vouch_scramble(target, size, FROM_INPUT);
    else
        __vouch_scramble(target, size, FROM_UNMODELLED);
}

/* Where the input ends within a field of characters, glibc counts it as matched. */
void scan_characters(char *target, size_t width, bool is_input, bool is_last)
{
    __vouch_check_write(target, width);
    char *field = __vouch_stack(width);
    scan_value(field, width, is_input);
    __vouch_copy(target, field, 1);
    size_t missing = is_last ? __vouch_smaller(__vouch_any_size(FROM_UNMODELLED), width - 1) : 0;
    __vouch_copy(target + 1, field + 1, width - 1 - missing);
}

void scan_string(char *target, size_t width, bool is_input)
{
    size_t length = is_input ? __vouch_any_size(FROM_INPUT) : __vouch_any_size(FROM_UNMODELLED);
    __vouch_assume((length >= 1) & (length <= width));
    __vouch_check_write(target, length + 1);
    if (is_input)
        __vouch_scramble(target, length, FROM_INPUT);
    else
        __vouch_scramble(target, length, FROM_UNMODELLED);
    __vouch_fill(target + length, 0, 1);
}
