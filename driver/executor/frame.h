/* How messages cross a launcher or a file, between this process and a worker. docs/formats.md
   describes it. Law: a body that is read is one that the same build of Vouch wrote, unchanged. */
#ifndef VOUCH_EXECUTOR_FRAME_H
#define VOUCH_EXECUTOR_FRAME_H

#include "driver/job.h"

enum frame_kind {
    FRAME_REQUEST,
    FRAME_PULSE, /* the worker is alive */
    FRAME_ANSWER,
    FRAME_FAILURE, /* why the worker has no answer, as text */
    FRAME_KIND_COUNT
};

/* `body` may be NULL. */
bool frame_write(int file, enum frame_kind kind, GBytes *body);

/* Reads one stream. Lines that start no frame, such as a login banner, are skipped. */
struct frame_reader {
    GByteArray *pending;
    size_t skipped;
    uint64_t progress; /* grows with each byte that belongs to a frame */
    char *stray;       /* the last line that was skipped, or NULL */
    /* The frame whose header has been read, if `checksum` is set. */
    char *checksum;
    enum frame_kind kind;
    size_t size;
};

struct frame_reader frame_reader_new(void);
void frame_reader_clear(struct frame_reader *reader);

/* Takes in what one read of the file gives. False at its end. */
bool frame_reader_fill(struct frame_reader *reader, int file);

/* The body of the next frame of that kind, or NULL. Without an error, more input is needed. The
   error is JOB_REFUSED when the other side is another version, and else JOB_GAVE_UP. */
GBytes *frame_reader_next(struct frame_reader *reader, enum frame_kind wanted, GError **error);

/* Reads until that frame has come. */
GBytes *frame_read(int file, enum frame_kind wanted, GError **error);

#endif
