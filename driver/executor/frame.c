#include "driver/executor/frame.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "analysis/results/wording.h"
#include "analysis/version.h"

#define MAGIC "vouch-frame "
#define PROTOCOL "1"

enum {
    LONGEST_HEADER = 256,
    MOST_SKIPPED = 1 << 20,
    LARGEST_BODY = 1 << 30,
    BLOCK_BYTES = 1 << 16
};

/* The first four words mean the same in every version. */
enum word {
    WORD_MAGIC,
    WORD_PROTOCOL,
    WORD_VERSION,
    WORD_SOURCES,
    WORD_KIND,
    WORD_SIZE,
    WORD_CHECKSUM,
    WORD_COUNT
};

/* A digest of the sources, which the Makefile supplies. */
extern const char vouch_sources[];

static const char *const kinds[FRAME_KIND_COUNT] = {"request", "pulse", "answer", "failure"};

static bool write_all(int file, const char *bytes, size_t size)
{
    for (ssize_t count = 0; size; bytes += count, size -= (size_t)count)
        if ((count = TEMP_FAILURE_RETRY(write(file, bytes, size))) <= 0)
            return false;
    return true;
}

bool frame_write(int file, enum frame_kind kind, GBytes *body)
{
    gsize size = 0;
    const char *data = body ? g_bytes_get_data(body, &size) : NULL;
    g_autofree char *checksum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)data, size);
    g_autofree char *header =
        g_strdup_printf("\n" MAGIC PROTOCOL " " VOUCH_VERSION " %s %s %zu %s\n", vouch_sources,
                        kinds[kind], size, checksum);
    return write_all(file, header, strlen(header)) && write_all(file, data, size);
}

struct frame_reader frame_reader_new(void)
{
    return (struct frame_reader){.pending = g_byte_array_new()};
}

void frame_reader_clear(struct frame_reader *reader)
{
    g_byte_array_unref(reader->pending);
    g_free(reader->stray);
    g_free(reader->checksum);
}

bool frame_reader_fill(struct frame_reader *reader, int file)
{
    guint8 block[BLOCK_BYTES];
    ssize_t count = TEMP_FAILURE_RETRY(read(file, block, sizeof block));
    if (count <= 0)
        return false;
    g_byte_array_append(reader->pending, block, (guint)count);
    reader->progress += reader->checksum ? (uint64_t)count : 0;
    return true;
}

static bool refuse(const char *problem, GError **error)
{
    g_set_error_literal(error, JOB_ERROR, JOB_GAVE_UP, problem);
    return false;
}

static bool is_our_build(char **words, GError **error)
{
    if (g_str_equal(words[WORD_PROTOCOL], PROTOCOL) &&
        g_str_equal(words[WORD_VERSION], VOUCH_VERSION) &&
        g_str_equal(words[WORD_SOURCES], vouch_sources))
        return true;
    g_autofree char *theirs =
        g_strdup_printf("%s of Vouch (sources %s, protocol %s)", words[WORD_VERSION],
                        words[WORD_SOURCES], words[WORD_PROTOCOL]);
    g_autofree char *shown = printable_line(theirs);
    g_set_error(error, JOB_ERROR, JOB_REFUSED,
                "the other side is version %s, and this is " VOUCH_VERSION
                " (sources %s, protocol " PROTOCOL "); install the same version on both",
                shown, vouch_sources);
    return false;
}

static bool read_header(struct frame_reader *reader, const char *line, GError **error)
{
    if (g_str_has_suffix(line, "\r"))
        return refuse("the message went through a terminal, which changes bytes", error);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    guint count = g_strv_length(words);
    if (count > WORD_SOURCES && !is_our_build(words, error))
        return false;
    guint64 size = 0;
    if (count != WORD_COUNT ||
        !g_ascii_string_to_unsigned(words[WORD_SIZE], 10, 0, LARGEST_BODY, &size, NULL))
        return refuse("the message has a garbled header, or more than 1 GiB", error);
    reader->kind = 0;
    while (reader->kind < FRAME_KIND_COUNT && !g_str_equal(words[WORD_KIND], kinds[reader->kind]))
        reader->kind++;
    reader->size = size;
    reader->checksum = g_strdup(words[WORD_CHECKSUM]);
    reader->progress++;
    return true;
}

/* Whether a header has been read. */
static bool find_header(struct frame_reader *reader, GError **error)
{
    GByteArray *pending = reader->pending;
    const guint8 *end = NULL;
    guint start = 0;
    while (!reader->checksum && start < pending->len &&
           (end = memchr(pending->data + start, '\n', pending->len - start))) {
        guint length = (guint)(end - pending->data) - start;
        g_autofree char *line =
            g_strndup((const char *)pending->data + start, MIN(length, LONGEST_HEADER));
        start += length + 1;
        if (g_str_has_prefix(line, MAGIC)) {
            if (!read_header(reader, line, error))
                return false;
            reader->skipped = 0;
            continue;
        }
        reader->skipped += length + 1;
        if (*g_strstrip(line)) {
            g_free(reader->stray);
            reader->stray = printable_line(line);
        }
    }
    g_byte_array_remove_range(pending, 0, start);
    if (!reader->checksum && reader->skipped + pending->len > MOST_SKIPPED)
        return refuse("more than 1 MiB came that is no message of Vouch's", error);
    return reader->checksum;
}

static GBytes *take_body(struct frame_reader *reader, GError **error)
{
    g_autofree char *expected = g_steal_pointer(&reader->checksum);
    g_autoptr(GBytes) body = g_bytes_new(reader->pending->data, reader->size);
    g_byte_array_remove_range(reader->pending, 0, (guint)reader->size);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, body);
    if (g_str_equal(checksum, expected))
        return g_steal_pointer(&body);
    refuse("the message is garbled: its checksum is wrong", error);
    return NULL;
}

GBytes *frame_reader_next(struct frame_reader *reader, enum frame_kind wanted, GError **error)
{
    while (find_header(reader, error) && reader->pending->len >= reader->size) {
        g_autoptr(GBytes) body = take_body(reader, error);
        if (!body || reader->kind == wanted)
            return g_steal_pointer(&body);
        if (reader->kind == FRAME_PULSE)
            continue;
        g_autofree char *text =
            reader->kind == FRAME_FAILURE
                ? g_strndup(g_bytes_get_data(body, NULL), g_bytes_get_size(body))
                : NULL;
        refuse(text ?: "a message of the wrong kind came", error);
        break;
    }
    return NULL;
}

GBytes *frame_read(int file, enum frame_kind wanted, GError **error)
{
    struct frame_reader reader = frame_reader_new();
    g_autoptr(GError) problem = NULL;
    GBytes *body = NULL;
    while (!body && !problem && frame_reader_fill(&reader, file))
        body = frame_reader_next(&reader, wanted, &problem);
    if (problem)
        g_propagate_error(error, g_steal_pointer(&problem));
    else if (!body)
        refuse(reader.checksum ? "the message is cut short" : "no message came", error);
    frame_reader_clear(&reader);
    return body;
}
