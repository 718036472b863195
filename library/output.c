/* stdio.h and unistd.h: writing, and the streams themselves. Whether a call succeeds is up to the
   environment. */
#include "library/shared.h"

void may_set_error(void)
{
    MAY_SET_ERROR();
}

/* What a call returns; any call may set errno. */
static int any_outcome(void)
{
    MAY_SET_ERROR();
    int outcome = __vouch_any_int(FROM_OUTSIDE);
    __vouch_assume(outcome >= END_OF_FILE);
    return outcome;
}

/* 0 for success, or -1. */
static int any_status(void)
{
    return -(any_outcome() == END_OF_FILE);
}

int iso_putchar(int character)
{
    return (unsigned char)character | -(any_outcome() == END_OF_FILE);
}

int iso_putc(int character, IGNORED void *stream)
{
    return iso_putchar(character);
}

int iso_fputc(int character, IGNORED void *stream)
{
    return iso_putchar(character);
}

int iso_puts(const char *text)
{
    string_length(text);
    return any_outcome();
}

int iso_fputs(const char *text, IGNORED void *stream)
{
    string_length(text);
    return any_outcome();
}

void iso_perror(const char *text)
{
    if (text)
        string_length(text);
    any_outcome();
}

size_t iso_fwrite(const void *source, size_t size, size_t count, IGNORED void *stream)
{
    __vouch_check_read(source, size * count);
    MAY_SET_ERROR();
    return __vouch_smaller(__vouch_any_size(FROM_OUTSIDE), count);
}

long posix_write(IGNORED int file, const void *source, size_t size)
{
    __vouch_check_read(source, size);
    MAY_SET_ERROR();
    return (long)__vouch_smaller(__vouch_any_size(FROM_OUTSIDE), size + 1) - 1;
}

void *iso_fopen(const char *path, const char *mode)
{
    string_length(path);
    string_length(mode);
    MAY_SET_ERROR();
    return __vouch_any_pointer(FROM_OUTSIDE);
}

#define DEFINE_ON_HANDLE(name, type, result)                                                       \
    int name(type handle)                                                                          \
    {                                                                                              \
        (void)handle;                                                                              \
        return result();                                                                           \
    }
DEFINE_ON_HANDLE(iso_fclose, void *, any_status)
DEFINE_ON_HANDLE(iso_fflush, void *, any_status)
DEFINE_ON_HANDLE(iso_feof, void *, any_outcome)
DEFINE_ON_HANDLE(iso_ferror, void *, any_outcome)
DEFINE_ON_HANDLE(posix_fileno, void *, any_outcome)
DEFINE_ON_HANDLE(posix_close, int, any_status)
DEFINE_ON_HANDLE(posix_isatty, int, any_outcome)
DEFINE_ON_HANDLE(posix_usleep, unsigned, any_status)

static long any_offset(void)
{
    MAY_SET_ERROR();
    return __vouch_any_long(FROM_OUTSIDE);
}

int iso_fseek(IGNORED void *stream, IGNORED long offset, IGNORED int origin)
{
    return any_status();
}

long iso_ftell(IGNORED void *stream)
{
    return any_offset();
}

long posix_lseek(IGNORED int file, IGNORED long offset, IGNORED int origin)
{
    return any_offset();
}

int iso_remove(const char *path)
{
    string_length(path);
    return any_status();
}

/* The sprintf family, given bounds on the length of the text: see analysis/prepare/formats.c. */
static size_t length_between(size_t least, size_t most)
{
    if (least == most)
        return least;
    return least + __vouch_smaller(__vouch_any_size(FROM_UNMODELLED), most - least);
}

static void write_text(char *target, size_t length)
{
    __vouch_check_write(target, length + 1);
    __vouch_scramble(target, length, FROM_UNMODELLED);
    __vouch_fill(target + length, 0, 1);
}

/* The least length comes first, since only a failure with that one is certain. */
void check_printed_apart(char *target, size_t room, size_t least, size_t most, const char *source,
                         size_t length, bool reads_end)
{
    size_t read = length + reads_end;
    if (!room | !read)
        return;
    size_t written = __vouch_smaller(least + 1, room);
    CHECK_APART(target, written, source, read);
    written = __vouch_smaller(length_between(least, most) + 1, room);
    CHECK_APART(target, written, source, read);
}

int print_to_string(char *target, size_t least, size_t most)
{
    __vouch_check_write(target, least + 1);
    size_t length = length_between(least, most);
    write_text(target, length);
    return (int)length;
}

int print_to_buffer(char *target, size_t size, size_t least, size_t most)
{
    __vouch_check_write(target, __vouch_smaller(least + 1, size));
    size_t length = length_between(least, most);
    if (size)
        write_text(target, __vouch_smaller(length, size - 1));
    return (int)length;
}
