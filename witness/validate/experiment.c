#include "witness/validate/experiment.h"

#include "witness/validate/expression.h"

static void clear_hook(void *element)
{
    g_free(((struct hook *)element)->code);
}

static void clear_insertion(void *element)
{
    g_free(((struct insertion *)element)->text);
}

static void clear_step(void *element)
{
    struct step *step = element;
    g_free(step->guard);
    g_free(step->action);
}

static GArray *new_array(guint size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, TRUE, size);
    g_array_set_clear_func(array, clear);
    return array;
}

struct experiment *experiment_new(const struct submission *submission)
{
    struct experiment *experiment = g_new(struct experiment, 1);
    *experiment =
        (struct experiment){.submission = submission,
                            .hooks = new_array(sizeof(struct hook), clear_hook),
                            .insertions = new_array(sizeof(struct insertion), clear_insertion),
                            .steps = new_array(sizeof(struct step), clear_step),
                            .goals = new_array(sizeof(struct goal), NULL),
                            .subjects = g_ptr_array_new_with_free_func(g_free),
                            .depths = new_array(sizeof(uint32_t), NULL),
                            .milestones = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(experiment->subjects, 2);
    if (submission->witness->unsupported) {
        experiment_note(&experiment->looser, "%s is not supported",
                        submission->witness->unsupported);
        experiment->stricter =
            submission->witness->is_violation ? g_strdup(experiment->looser) : NULL;
    }
    return experiment;
}

void experiment_free(struct experiment *experiment)
{
    if (!experiment)
        return;
    GArray *arrays[] = {experiment->hooks, experiment->insertions, experiment->steps,
                        experiment->goals, experiment->depths};
    for (size_t index = 0; index < G_N_ELEMENTS(arrays); index++)
        g_array_unref(arrays[index]);
    g_ptr_array_unref(experiment->subjects);
    g_ptr_array_unref(experiment->milestones);
    g_free(experiment->invalid);
    g_free(experiment->looser);
    g_free(experiment->stricter);
    g_free(experiment);
}

void experiment_note(char **reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!*reason)
        *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void experiment_add_hook(struct experiment *experiment, struct site site, char *code)
{
    g_array_append_val(experiment->hooks, ((struct hook){site, code}));
}

/* A contract may be written in ACSL, GraphML's places are vague, and ghost variables are not
   declared. Elsewhere an expression that cannot be used is the witness's fault. */
static void note_unusable(struct experiment *experiment, const char *subject, const char *problem)
{
    const struct witness *witness = experiment->submission->witness;
    bool is_excused =
        witness->nodes->len || witness->unsupported || g_str_has_prefix(subject, "the contract");
    experiment_note(is_excused ? &experiment->looser : &experiment->invalid,
                    "%s cannot be used: %s", subject, problem);
}

static char *on_own_line(struct experiment *experiment, const char *before, const char *expression,
                         const char *after, const char *subject)
{
    const struct submission *submission = experiment->submission;
    const char *problem = g_hash_table_lookup(submission->uncompilable, subject);
    g_autofree char *code =
        problem ? NULL : expression_as_code(expression, submission->macros, &problem);
    if (!code) {
        note_unusable(experiment, subject, problem);
        return NULL;
    }
    g_ptr_array_add(experiment->subjects, g_strdup(subject));
    return g_strdup_printf("\n# %u \"" MONITOR_FILE "\"\n%s(%s)%s\n# 1 \"" MONITOR_FILE "\"\n",
                           experiment->subjects->len - 1, before, code, after);
}

char *experiment_statement(struct experiment *experiment, const char *verb, const char *expression,
                           const char *subject)
{
    g_autofree char *call = g_strdup_printf(MONITOR_PREFIX "%s(!!", verb);
    return on_own_line(experiment, call, expression, ");", subject) ?: g_strdup("");
}

char *experiment_expression(struct experiment *experiment, const char *expression,
                            const char *subject)
{
    return on_own_line(experiment, "", expression, "", subject) ?: g_strdup("0");
}

char *experiment_claims(struct experiment *experiment, const char *noun, const char *expression,
                        const char *where)
{
    g_autoptr(GPtrArray) conjuncts = expression_conjuncts(expression);
    GString *code = g_string_new(NULL);
    for (unsigned index = 0; index < conjuncts->len; index++) {
        const char *conjunct = conjuncts->pdata[index];
        g_autofree char *subject = g_strdup_printf("the %s '%s' %s", noun, conjunct, where);
        g_autofree char *claim = experiment_statement(experiment, "claim", conjunct, subject);
        g_string_append(code, claim);
    }
    return g_string_free(code, FALSE);
}

/* Whether a macro may supply what the outline lacks on that line. */
static bool may_be_hidden(const struct submission *submission,
                          const struct witness_location *location)
{
    const struct outline *outline = submission->outline;
    for (uint32_t token = c_token_from_line(outline->tokens, location->line);
         outline_token(outline, token)->line == location->line; token++)
        if (g_hash_table_contains(submission->macros, outline_token(outline, token)->text) ||
            (!outline_owner(outline, token)->kind && location->function &&
             !outline_find_definition(outline, location->function)))
            return true;
    return false;
}

static bool is_elsewhere(const struct submission *submission, const char *file)
{
    const char *program = submission->witness->program_file;
    return file && program && !source_names_agree(file, program) &&
           !source_names_agree(file, submission->outline->source->path);
}

uint32_t experiment_locate(struct experiment *experiment, const struct witness_location *location,
                           enum anchor anchor, const char *subject)
{
    const struct submission *submission = experiment->submission;
    uint32_t token = locate(submission->outline, location, anchor);
    const char *function = outline_function_at(submission->outline, token);
    if (is_elsewhere(submission, location->file) ||
        (!token && may_be_hidden(submission, location))) {
        experiment_note(&experiment->looser, "%s lies in a macro or in another file", subject);
        if (submission->witness->is_violation)
            experiment_note(&experiment->stricter, "%s", experiment->looser);
    } else if (!token) {
        experiment_note(&experiment->invalid, "%s does not point at %s", subject,
                        anchor_name(anchor));
    } else if (location->function && *location->function && *function &&
               !g_str_equal(function, location->function) &&
               !g_hash_table_contains(submission->macros, function)) {
        experiment_note(&experiment->invalid, "%s lies in '%s', not in '%s'", subject, function,
                        location->function);
    } else {
        return token;
    }
    return 0;
}

/* Whether the hook's brackets enclose less than the grammar already does. */
static bool adds_brackets(const struct outline *outline, struct site site)
{
    const struct statement *owner = outline_owner(outline, site.first);
    if (site.kind == SITE_AFTER)
        return outline_statement(outline, owner->parent)->kind != STATEMENT_BLOCK;
    return site.kind > SITE_LOOP &&
           (site.first != owner->test_first || site.last != owner->test_last);
}

static void distrust_macros(struct experiment *experiment, struct site site)
{
    const struct submission *submission = experiment->submission;
    const struct c_tokens *tokens = submission->outline->tokens;
    for (uint32_t token = site.first; token <= site.last; token = c_token_skip(tokens, token)) {
        const struct c_token *use = c_token_at(tokens, token);
        if (!macro_spills(use->text, submission->macros))
            continue;
        experiment_note(&experiment->looser,
                        "the macro '%s' at line %u hides where an operation ends", use->text,
                        use->line);
        experiment_note(&experiment->stricter, "%s", experiment->looser);
    }
}

GString *experiment_text(struct experiment *experiment)
{
    FOR_EACH(struct hook, hook, experiment->hooks)
        if (adds_brackets(experiment->submission->outline, hook->site))
            distrust_macros(experiment, hook->site);
    return rewrite(experiment->submission->outline, experiment->hooks, experiment->insertions);
}
