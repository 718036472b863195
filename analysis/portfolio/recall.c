/* A record gives checks and locations by their numbers in the footprint, and a line by the number
   of a location on it. Its parts: whether the task goes on, its checks, postings and invariants. */
#include "analysis/portfolio/recall.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/cache/footprint.h"
#include "analysis/cache/key.h"
#include "analysis/engine/ledger.h"
#include "analysis/portfolio/schedule.h"

#define LINE_WORD "line "

enum {
    IS_OPEN = 1 << 0,
    IS_PROVED = 1 << 1,
    GIVEN_UNIT = 1 << 2,
    WORK_BITS = 3 /* the significant ones of a budget */
};

struct recall {
    struct attempt *attempt;
    const struct unit *unit;
    struct footprint footprint;
    bool is_unfit; /* for a record */
};

uint64_t recall_round_work(uint64_t work)
{
    unsigned bits = g_bit_storage(work);
    if (bits <= WORK_BITS || bits > 60)
        return work;
    uint64_t step = UINT64_C(1) << (bits - WORK_BITS);
    return (work + step - 1) / step * step;
}

static void add_checks(GChecksum *key, const struct recall *recall)
{
    const struct numbering *checks = &recall->footprint.checks;
    g_autofree uint8_t *states = g_new0(uint8_t, checks->index_of->len);
    FOR_EACH(check_id, check, recall->attempt->unproved)
        states[checks->number_of[*check]] = 1;
    FOR_EACH_ID(number, checks->index_of)
        states[number] += 2 * recall->attempt->task->open[numbering_index(checks, number)];
    key_add_bytes(key, states, checks->index_of->len);
}

static void add_attempt(GChecksum *key, const struct recall *recall)
{
    const struct attempt *attempt = recall->attempt;
    key_add_number(key, attempt->work);
    add_checks(key, recall);
    FOR_EACH(function_id, function, recall->footprint.functions.index_of)
        key_add_number(key, call_graph_sole_root(attempt->call_graph, *function) ==
                                attempt->task->harness);
}

static struct position position_of(const struct recall *recall, uint32_t number)
{
    return unit_operation(recall->unit, numbering_index(&recall->footprint.locations, number))
        ->position;
}

/* When two files have that line, the text does not say which is meant. */
static uint32_t number_of_line(struct recall *recall, uint32_t line)
{
    uint32_t found = 0;
    FOR_EACH_ID(number, recall->footprint.locations.index_of) {
        if (position_of(recall, number).line != line)
            continue;
        found = found ?: number;
        recall->is_unfit |= position_of(recall, number).file != position_of(recall, found).file;
    }
    recall->is_unfit |= !found;
    return found;
}

static uint32_t line_of_number(struct recall *recall, uint32_t number)
{
    return position_of(recall, number).line;
}

/* Replaces the N of each "line N". */
static char *convert_lines(struct recall *recall, const char *text,
                           uint32_t (*convert)(struct recall *, uint32_t))
{
    GString *converted = g_string_new(NULL);
    for (const char *word = NULL; (word = strstr(text, LINE_WORD));) {
        const char *digits = word + strlen(LINE_WORD);
        g_string_append_len(converted, text, digits - text);
        text = digits;
        if (g_ascii_isdigit(*digits))
            g_string_append_printf(converted, "%u",
                                   convert(recall, (uint32_t)strtoul(digits, (char **)&text, 10)));
    }
    return g_string_free(g_string_append(converted, text), FALSE);
}

static uint32_t number_in(struct recall *recall, const struct numbering *numbering, uint32_t index)
{
    recall->is_unfit |= index && !numbering->number_of[index];
    return numbering->number_of[index];
}

static bool is_reason(enum posting_kind kind)
{
    return kind == POSTING_REASON || kind == POSTING_FINAL_REASON;
}

static GVariant *pack_postings(struct recall *recall, const GArray *journal)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(yuuayay)"));
    FOR_EACH(struct posting, posting, journal) {
        recall->is_unfit |= posting->kind == POSTING_VIOLATION;
        g_autofree char *reason =
            is_reason(posting->kind) ? convert_lines(recall, posting->text, number_of_line) : NULL;
        g_variant_builder_add(&list, "(yuu^ay^ay)", posting->kind,
                              number_in(recall, &recall->footprint.checks, posting->check),
                              number_in(recall, &recall->footprint.locations, posting->culprit),
                              reason ?: posting->text ?: "", posting->invariant ?: "");
    }
    return g_variant_builder_end(&list);
}

static void replay_postings(struct recall *recall, GVariant *postings)
{
    for (gsize index = 0; index < g_variant_n_children(postings); index++) {
        guint8 kind = 0;
        guint32 check = 0, culprit = 0;
        char *text = NULL, *invariant = NULL;
        g_variant_get_child(postings, index, "(yuu^&ay^&ay)", &kind, &check, &culprit, &text,
                            &invariant);
        g_autofree char *reason =
            is_reason(kind) ? convert_lines(recall, text, line_of_number) : NULL;
        struct posting posting = {kind, numbering_index(&recall->footprint.checks, check),
                                  numbering_index(&recall->footprint.locations, culprit),
                                  reason ?: text, *invariant ? invariant : NULL};
        ledger_post(recall->attempt->task->ledger, &posting);
    }
}

static uint32_t number_of_loop(struct recall *recall, const struct place *place)
{
    FOR_EACH_ID(number, recall->footprint.locations.index_of) {
        struct position position = position_of(recall, number);
        if (position.line == place->line && position.column == place->column &&
            g_str_equal(unit_string(recall->unit, position.file), place->file))
            return number;
    }
    recall->is_unfit = true;
    return 0;
}

static GVariant *pack_invariants(struct recall *recall, guint first)
{
    const GArray *invariants = recall->attempt->results->invariants;
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(uayay)"));
    for (guint index = first; index < invariants->len; index++) {
        const struct loop_invariant *invariant =
            &g_array_index(invariants, struct loop_invariant, index);
        g_variant_builder_add(&list, "(u^ay^ay)", number_of_loop(recall, &invariant->place),
                              invariant->function, invariant->expression);
    }
    return g_variant_builder_end(&list);
}

static void replay_invariants(const struct recall *recall, GVariant *invariants)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recall->attempt->supervision->lock);
    for (gsize index = 0; index < g_variant_n_children(invariants); index++) {
        struct loop_invariant invariant = {0};
        guint32 loop = 0;
        g_variant_get_child(invariants, index, "(u^ay^ay)", &loop, &invariant.function,
                            &invariant.expression);
        struct position position = position_of(recall, loop);
        invariant.place = (struct place){g_strdup(unit_string(recall->unit, position.file)),
                                         position.line, position.column};
        g_array_append_val(recall->attempt->results->invariants, invariant);
    }
}

/* For each check, its flags and above them the number of the check that it is given. */
static GVariant *pack_checks(struct recall *recall)
{
    const struct attempt *attempt = recall->attempt;
    const struct numbering *checks = &recall->footprint.checks;
    g_autofree uint32_t *states = g_new0(uint32_t, checks->index_of->len);
    FOR_EACH_ID(number, checks->index_of) {
        check_id check = numbering_index(checks, number);
        states[number] = attempt->task->open[check] * IS_OPEN +
                         attempt->task->proved[check] * IS_PROVED +
                         number_in(recall, checks, attempt->given[check]) * GIVEN_UNIT;
    }
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, states, checks->index_of->len,
                                     sizeof *states);
}

static void replay_checks(const struct recall *recall, GVariant *packed)
{
    struct attempt *attempt = recall->attempt;
    const struct numbering *checks = &recall->footprint.checks;
    gsize count = 0;
    const uint32_t *states = g_variant_get_fixed_array(packed, &count, sizeof *states);
    for (uint32_t number = 1; number < count; number++) {
        check_id check = numbering_index(checks, number);
        if (!(states[number] & IS_OPEN))
            task_close(attempt->task, check);
        attempt->task->proved[check] = states[number] & IS_PROVED;
        attempt->given[check] = numbering_index(checks, states[number] / GIVEN_UNIT);
    }
}

static void replay(struct recall *recall, GVariant *record)
{
    gboolean goes_on = FALSE;
    g_autoptr(GVariant) checks = NULL;
    g_autoptr(GVariant) postings = NULL;
    g_autoptr(GVariant) invariants = NULL;
    g_variant_get(record, "(b***)", &goes_on, &checks, &postings, &invariants);
    recall->attempt->goes_on = goes_on;
    replay_checks(recall, checks);
    replay_postings(recall, postings);
    replay_invariants(recall, invariants);
}

static void run_and_record(struct recall *recall, const char *key,
                           void (*run)(struct attempt *, void *), void *context)
{
    struct attempt *attempt = recall->attempt;
    guint first_invariant = attempt->results->invariants->len;
    ledger_open_journal(attempt->task->ledger);
    run(attempt, context);
    g_autoptr(GArray) journal = ledger_close_journal(attempt->task->ledger);
    g_autoptr(GVariant) record = g_variant_ref_sink(
        g_variant_new("(b***)", attempt->goes_on, pack_checks(recall),
                      pack_postings(recall, journal), pack_invariants(recall, first_invariant)));
    if (!recall->is_unfit && !g_atomic_int_get(&attempt->supervision->stop))
        memo_add(attempt->supervision->memo, key, record);
}

/* Each task that was spared counts as one unit of work. */
static void count_hit(const struct attempt *attempt, uint32_t decided)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&attempt->supervision->lock);
    struct stage_cost *cost = schedule_cost(attempt->results, "cache (same functions)");
    cost->work++;
    cost->decided += decided;
}

void recall_or_run(struct attempt *attempt, void (*run)(struct attempt *, void *), void *context)
{
    struct task *task = attempt->task;
    if (!attempt->supervision->memo) {
        run(attempt, context);
        return;
    }
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    struct recall recall = {attempt, task->program->unit,
                            .footprint = footprint_new(task->program, task->harness, key)};
    add_attempt(key, &recall);
    GVariant *record = memo_find(attempt->supervision->memo, g_checksum_get_string(key));
    if (record) {
        uint32_t open_count = task->open_count;
        replay(&recall, record);
        count_hit(attempt, open_count - task->open_count);
    } else {
        run_and_record(&recall, g_checksum_get_string(key), run, context);
    }
    footprint_clear(&recall.footprint);
}
