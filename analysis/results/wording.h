/* How results are worded and summed up, shared by the compiler's diagnostics and the command. */
#ifndef VOUCH_RESULTS_WORDING_H
#define VOUCH_RESULTS_WORDING_H

#include "analysis/options/options.h"
#include "analysis/results/results.h"

G_BEGIN_DECLS

enum severity {
    SEVERITY_NOTE,
    SEVERITY_WARNING,
    SEVERITY_ERROR
};

/* One diagnostic. Its members last as long as the call that shows it. */
struct message {
    enum severity severity;
    struct place place;   /* line 0 stands for the whole file */
    const char *function; /* or NULL */
    const char *text;     /* one line of UTF-8 that ends in the tag */
    GArray *events;       /* of struct event, or NULL */
};

/* Calls `show` for each diagnostic that the options ask for, in order. */
void results_tell(const struct results *results, const struct options *options,
                  void (*show)(const struct message *message, void *context), void *context);

/* VERDICT_VIOLATED, VERDICT_PROVED or VERDICT_UNKNOWN, for the unit as a whole. */
enum verdict results_verdict(const struct results *results);

const char *verdict_name(enum verdict verdict);
const char *check_tag(enum check_kind kind);

/* Adds a note about the whole file. */
G_GNUC_PRINTF(3, 4)
void results_add_note(struct results *results, const char *tag, const char *format, ...);

/* The text as one line of UTF-8 without control characters. The caller frees it. */
char *printable_line(const char *text);

G_END_DECLS

#endif
