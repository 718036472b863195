#include "analysis/guess/sampler.h"

#include <string.h>

#include "analysis/guess/evaluator.h"

enum {
    SHORTEST_RUN = 60, /* blocks; the lengths differ so that no limit passes for a bound */
    RUN_SPREAD = 127,
    TRIES = 6,
    TRIES_AT_START = 24,
    MOST_SAMPLES = 1500,
    DENSE_VISITS = 10, /* after so many to a block, a run is sampled there now and then */
    SPARSENESS = 7,
    LONGEST_FOLLOWING = 48,
    PATIENCE = 4,
    RETURNS = 8, /* to a block that calls */
    STEPS_PER_WORK = 8
};

/* A state in which a call was due. Once the callee has been seen to return, it can be skipped. */
struct bookmark {
    GArray *state;
    uint32_t block, returns;
};

struct sampler {
    const struct blocks *blocks;
    const struct vocabulary *vocabulary;
    struct budget *budget;
    struct evaluator evaluator;
    GPtrArray **samples; /* by block */
    GHashTable
        *seen; /* by a state's hash: twice the latest run that had it, plus 1 if another did */
    uint32_t *visits; /* by block, in this run */
    uint64_t random;
    uint32_t run;
    uint32_t block; /* where the run stands */
    GArray *state;  /* of wide_bits: the variables live there */
    GArray *next, *leaves;
    GArray *bookmarks;
    GArray *inputs; /* of struct input: those drawn for this try */
};

struct input {
    wide_bits value;
    term_id variable;
};

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static uint32_t random_below(struct sampler *sampler, uint32_t limit)
{
    sampler->random += 0x9e3779b97f4a7c15U;
    return (uint32_t)(mix(sampler->random) % limit);
}

/* Mostly small, so that loops end and nothing wraps. How often an input is 0 is fixed for the run,
   so that some runs stay long in a loop on that input. */
static wide_bits draw(struct sampler *sampler, term_id variable)
{
    static const uint32_t zero_in[] = {2, 5, 12, 30};
    const struct terms *terms = sampler->evaluator.terms;
    uint64_t style = mix((uint64_t)sampler->run << 32 | variable);
    if (term_width(terms, variable) == 1 &&
        blocks_at(sampler->blocks, sampler->block)->applications->len)
        return random_below(sampler, 2);
    if (random_below(sampler, zero_in[style % G_N_ELEMENTS(zero_in)]) == 0)
        return 0;
    if (term_width(terms, variable) == 1)
        return 1;
    const GArray *constants = sampler->vocabulary->constants;
    uint32_t kind = random_below(sampler, 16);
    if (kind < 4)
        return g_array_index(constants, wide_signed, random_below(sampler, constants->len));
    if (kind == 4 && term_prefers_signed(terms, variable))
        return -(wide_bits)(1 + random_below(sampler, 8));
    return 1 + random_below(sampler, kind < 8 ? 40 : 9);
}

static wide_bits draw_input(void *data, term_id variable)
{
    struct sampler *sampler = data;
    struct input input = {.value = draw(sampler, variable), .variable = variable};
    input.value &= wide_mask(term_width(sampler->evaluator.terms, variable));
    if (!term_is_array(sampler->evaluator.terms, variable))
        g_array_append_val(sampler->inputs, input);
    return input.value;
}

static void clear_bookmark(void *bookmark)
{
    g_array_unref(((struct bookmark *)bookmark)->state);
}

struct sampler *sampler_new(const struct blocks *blocks, const struct vocabulary *vocabulary,
                            struct budget *budget)
{
    struct sampler *sampler = g_new0(struct sampler, 1);
    sampler->blocks = blocks;
    sampler->vocabulary = vocabulary;
    sampler->budget = budget;
    evaluator_init(&sampler->evaluator, blocks->model->terms);
    sampler->evaluator.source = draw_input;
    sampler->evaluator.source_data = sampler;
    sampler->samples = g_new(GPtrArray *, blocks->items->len);
    for (uint32_t block = 0; block < blocks->items->len; block++)
        sampler->samples[block] = g_ptr_array_new_with_free_func(g_free);
    sampler->visits = g_new0(uint32_t, blocks->items->len);
    sampler->seen = g_hash_table_new(NULL, NULL);
    sampler->state = g_array_new(FALSE, FALSE, sizeof(wide_bits));
    sampler->next = g_array_new(FALSE, FALSE, sizeof(wide_bits));
    sampler->leaves = g_array_new(FALSE, FALSE, sizeof(wide_bits));
    sampler->inputs = g_array_new(FALSE, FALSE, sizeof(struct input));
    sampler->bookmarks = g_array_new(FALSE, FALSE, sizeof(struct bookmark));
    g_array_set_clear_func(sampler->bookmarks, clear_bookmark);
    return sampler;
}

void sampler_free(struct sampler *sampler)
{
    if (!sampler)
        return;
    for (uint32_t block = 0; block < sampler->blocks->items->len; block++)
        g_ptr_array_unref(sampler->samples[block]);
    g_free(sampler->samples);
    g_free(sampler->visits);
    evaluator_release(&sampler->evaluator);
    g_hash_table_unref(sampler->seen);
    g_array_unref(sampler->state);
    g_array_unref(sampler->next);
    g_array_unref(sampler->leaves);
    g_array_unref(sampler->inputs);
    g_array_unref(sampler->bookmarks);
    g_free(sampler);
}

const GPtrArray *sampler_samples(const struct sampler *sampler, uint32_t block)
{
    return sampler->samples[block];
}

static const GArray *live_here(const struct sampler *sampler)
{
    return model_node(sampler->blocks->model, blocks_at(sampler->blocks, sampler->block)->node)
        ->live;
}

/* Binds the state, and the inputs drawn so far. */
static void load(struct sampler *sampler)
{
    const GArray *live = live_here(sampler);
    evaluator_clear(&sampler->evaluator);
    for (uint32_t index = 0; index < sampler->state->len; index++)
        evaluator_bind(&sampler->evaluator, term_array_at(live, index),
                       g_array_index(sampler->state, wide_bits, index));
    FOR_EACH(struct input, input, sampler->inputs)
        evaluator_bind(&sampler->evaluator, input->variable, input->value);
    sampler->evaluator.steps += 4 + (sampler->state->len + sampler->inputs->len) / 2;
}

/* Whether the actual is what the call yields: an input that nothing has read yet. */
static bool is_open(const struct sampler *sampler, term_id actual)
{
    return term_get(sampler->evaluator.terms, actual).op == TERM_VARIABLE &&
           !evaluator_knows(&sampler->evaluator, actual);
}

static bool matches(struct sampler *sampler, const GArray *actuals, const struct sample *sample)
{
    sampler->evaluator.steps++;
    for (uint32_t index = 0; index < actuals->len; index++) {
        term_id actual = g_array_index(actuals, struct assignment, index).value;
        if (!is_open(sampler, actual) &&
            evaluator_value(&sampler->evaluator, actual) != sample->values[index])
            return false;
    }
    return true;
}

/* A skipped call goes as one that an earlier run saw return, given the same arguments. */
static bool recall(struct sampler *sampler, const struct application *call)
{
    uint32_t exit = sampler->blocks->block_of_node[call->exit];
    if (!exit)
        return true;
    FOR_EACH(struct assignment, actual, call->actuals)
        if (term_is_array(sampler->evaluator.terms, actual->variable))
            return false;
    const GPtrArray *samples = sampler->samples[exit - 1];
    for (uint32_t position = samples->len; position-- > 0;) {
        const struct sample *sample = g_ptr_array_index(samples, position);
        if (!matches(sampler, call->actuals, sample))
            continue;
        for (uint32_t index = 0; index < call->actuals->len; index++) {
            term_id actual = g_array_index(call->actuals, struct assignment, index).value;
            if (is_open(sampler, actual))
                evaluator_bind(&sampler->evaluator, actual, sample->values[index]);
        }
        return true;
    }
    return false;
}

static const struct block_exit *find_exit(struct sampler *sampler)
{
    const struct block *block = blocks_at(sampler->blocks, sampler->block);
    struct evaluator *evaluator = &sampler->evaluator;
    FOR_EACH(struct application, call, block->applications)
        if (evaluator_value(evaluator, call->guard) && !recall(sampler, call))
            return NULL;
    FOR_EACH(struct block_exit, exit, block->exits)
        if (evaluator_value(evaluator, exit->guard))
            return evaluator->has_failed ? NULL : exit;
    return NULL;
}

/* The input drawn last is the likeliest to have been turned away, so the others mostly stay. */
static const struct block_exit *search_exit(struct sampler *sampler)
{
    g_array_set_size(sampler->inputs, 0);
    for (int tries = sampler->block ? TRIES : TRIES_AT_START; tries > 0; tries--) {
        load(sampler);
        const struct block_exit *exit = find_exit(sampler);
        if (exit || !sampler->inputs->len)
            return exit;
        uint32_t count = sampler->inputs->len;
        g_array_set_size(sampler->inputs,
                         random_below(sampler, 4) ? count - 1 : random_below(sampler, count));
    }
    return NULL;
}

/* Moves to the next cut point, and evaluates its leaves. */
static bool step(struct sampler *sampler)
{
    struct evaluator *evaluator = &sampler->evaluator;
    const struct block_exit *exit = search_exit(sampler);
    if (!exit)
        return false;
    GArray *next = sampler->next;
    g_array_set_size(next, exit->assignments->len);
    for (uint32_t index = 0; index < next->len; index++)
        g_array_index(next, wide_bits, index) = evaluator_value(
            evaluator, g_array_index(exit->assignments, struct assignment, index).value);
    if (evaluator->has_failed)
        return false;
    sampler->next = sampler->state;
    sampler->state = next;
    sampler->block = exit->target;
    g_array_set_size(sampler->inputs, 0);
    load(sampler);
    const GArray *leaves = sampler->vocabulary->words[sampler->block].leaves;
    g_array_set_size(sampler->leaves, leaves->len);
    for (uint32_t index = 0; index < leaves->len; index++)
        g_array_index(sampler->leaves, wide_bits, index) =
            evaluator_value(evaluator, term_array_at(leaves, index));
    return !evaluator->has_failed;
}

/* Keeps the state unless two runs have had it; false when it is not new to this run. */
static bool record(struct sampler *sampler)
{
    uint64_t hash = sampler->block;
    FOR_EACH(wide_bits, value, sampler->leaves)
        hash = mix(hash + (uint64_t)*value) + 1;
    gpointer key = GSIZE_TO_POINTER(hash);
    gsize earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(sampler->seen, key));
    if (earlier >> 1 == sampler->run)
        return false;
    g_hash_table_insert(sampler->seen, key, GSIZE_TO_POINTER(sampler->run << 1 | (earlier != 0)));
    GPtrArray *samples = sampler->samples[sampler->block];
    uint32_t visits = sampler->visits[sampler->block]++;
    bool is_return =
        model_node(sampler->blocks->model, blocks_at(sampler->blocks, sampler->block)->node)
            ->is_shared_exit;
    if (!(earlier & 1) && (is_return || visits < DENSE_VISITS || visits % SPARSENESS == 0) &&
        samples->len < MOST_SAMPLES) {
        struct sample *sample = g_malloc(sizeof *sample + sampler->leaves->len * sizeof(wide_bits));
        sample->run = sampler->run;
        for (uint32_t index = 0; index < sampler->leaves->len; index++)
            sample->values[index] = g_array_index(sampler->leaves, wide_bits, index);
        g_ptr_array_add(samples, sample);
    }
    return true;
}

static void begin(struct sampler *sampler, uint32_t block)
{
    sampler->run++;
    sampler->block = block;
    g_array_set_size(sampler->state, 0);
    evaluator_drop_arrays(&sampler->evaluator);
}

static void pay(struct sampler *sampler)
{
    budget_spend(sampler->budget, 1 + sampler->evaluator.steps / STEPS_PER_WORK);
    sampler->evaluator.steps = 0;
}

static void leave_bookmark(struct sampler *sampler)
{
    struct bookmark bookmark = {g_array_copy(sampler->state), sampler->block, RETURNS};
    g_array_append_val(sampler->bookmarks, bookmark);
}

static bool return_to_bookmark(struct sampler *sampler)
{
    GArray *bookmarks = sampler->bookmarks;
    if (!bookmarks->len)
        return false;
    struct bookmark *last = &g_array_index(bookmarks, struct bookmark, bookmarks->len - 1);
    sampler->block = last->block;
    g_array_set_size(sampler->state, 0);
    g_array_append_vals(sampler->state, last->state->data, last->state->len);
    if (!--last->returns)
        g_array_set_size(bookmarks, bookmarks->len - 1);
    return true;
}

static void explore_once(struct sampler *sampler, uint64_t end)
{
    begin(sampler, 0);
    memset(sampler->visits, 0, sampler->blocks->items->len * sizeof *sampler->visits);
    g_array_set_size(sampler->bookmarks, 0);
    uint32_t length = SHORTEST_RUN + sampler->run * 37 % RUN_SPREAD;
    for (uint32_t repeats = 0; length && sampler->budget->spent < end; pay(sampler)) {
        bool moved = step(sampler);
        repeats = moved && record(sampler) ? 0 : repeats + 1;
        length -= !repeats;
        bool calls = blocks_at(sampler->blocks, sampler->block)->applications->len;
        if (!repeats && calls)
            leave_bookmark(sampler);
        if (!moved || (repeats && calls) || repeats > 4 * PATIENCE) {
            if (!return_to_bookmark(sampler))
                length = 0;
            repeats = 0;
        }
    }
}

void sampler_explore(struct sampler *sampler, uint32_t runs, uint64_t work)
{
    uint64_t end = sampler->budget->spent + work;
    for (; runs && sampler->budget->spent < end; runs--)
        explore_once(sampler, end);
}

void sampler_follow(struct sampler *sampler, uint32_t block, const wide_bits *values,
                    sampler_listener *listener, void *data)
{
    begin(sampler, block);
    FOR_EACH(term_id, variable, live_here(sampler))
        if (term_is_array(sampler->evaluator.terms, *variable))
            return;
    g_array_append_vals(sampler->state, values, live_here(sampler)->len);
    for (uint32_t length = 0, dull = 0;
         length < LONGEST_FOLLOWING && dull < PATIENCE && step(sampler); length++)
        dull = listener(data, sampler->block, (const wide_bits *)(void *)sampler->leaves->data)
                   ? 0
                   : dull + 1;
    pay(sampler);
}
