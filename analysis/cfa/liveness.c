#include "analysis/cfa/liveness.h"

#include "analysis/cfa/flow.h"

/* A place is a location's rank in reverse postorder, where each basic block is consecutive. */
enum {
    PLACES_PER_BUCKET = 32
};

/* The variable is live before each place from `first` to `last`. */
struct range {
    variable_id variable;
    uint32_t first, last;
};

struct liveness {
    GHashTable *places; /* location to 1 + its place */
    GPtrArray *buckets; /* of arrays of the ranges that touch the bucket, sorted by variable */
};

struct mention {
    variable_id variable;
    uint32_t place;
    bool is_write;
};

struct block {
    uint32_t first, last;
    GArray *predecessors; /* of block indices */
    /* Each names the variable being traced when it holds for that variable. */
    variable_id written, live_in, live_out;
    uint32_t last_write;
};

struct tracer {
    GArray *blocks;
    uint32_t *block_of; /* by place */
    GArray *pending;    /* blocks whose predecessors have yet to learn of the variable */
    GArray *ranges;     /* of the variable being traced */
};

static uint32_t place_of(const struct liveness *liveness, location_id location)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(liveness->places, GUINT_TO_POINTER(location))) - 1;
}

static void mention(const struct unit *unit, GArray *mentions, struct mention found)
{
    if (found.variable && unit_variable(unit, found.variable)->storage == STORAGE_LOCAL)
        g_array_append_val(mentions, found);
}

static gint compare_mentions(gconstpointer left, gconstpointer right)
{
    variable_id first = ((const struct mention *)left)->variable;
    variable_id second = ((const struct mention *)right)->variable;
    return (first > second) - (first < second);
}

/* By variable, then in the order of execution: the sort is stable. */
static GArray *find_mentions(const struct unit *unit, const GArray *order)
{
    GArray *mentions = g_array_new(FALSE, FALSE, sizeof(struct mention));
    for (uint32_t place = 0; place < order->len; place++) {
        const struct operation *operation =
            unit_operation(unit, g_array_index(order, location_id, place));
        for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
            mention(unit, mentions, (struct mention){operation->operands[index], place, false});
        uint32_t count = operation->opcode == OP_LOOP ? 0 : operation->arguments.count;
        for (uint32_t index = 0; index < count; index++) {
            variable_id argument = unit_list_item(unit, operation->arguments, index);
            mention(unit, mentions, (struct mention){argument, place, false});
        }
        mention(unit, mentions, (struct mention){operation->result, place, true});
    }
    g_array_sort(mentions, compare_mentions);
    return mentions;
}

static struct block *block_at(const struct tracer *tracer, uint32_t index)
{
    return &g_array_index(tracer->blocks, struct block, index);
}

static bool *find_leaders(const struct unit *unit, const struct liveness *liveness,
                          const GArray *order)
{
    bool *leaders = g_new0(bool, order->len + 1);
    leaders[0] = true;
    for (uint32_t place = 0; place < order->len; place++) {
        const struct operation *operation =
            unit_operation(unit, g_array_index(order, location_id, place));
        if (!operation->otherwise && operation->next &&
            place_of(liveness, operation->next) == place + 1)
            continue;
        leaders[place + 1] = true;
        if (operation->next)
            leaders[place_of(liveness, operation->next)] = true;
        if (operation->otherwise)
            leaders[place_of(liveness, operation->otherwise)] = true;
    }
    return leaders;
}

static void find_blocks(const struct unit *unit, const struct liveness *liveness,
                        const GArray *order, struct tracer *tracer)
{
    g_autofree bool *leaders = find_leaders(unit, liveness, order);
    for (uint32_t place = 0; place < order->len; place++) {
        if (leaders[place]) {
            struct block block = {.first = place,
                                  .predecessors = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
            g_array_append_val(tracer->blocks, block);
        }
        tracer->block_of[place] = tracer->blocks->len - 1;
        block_at(tracer, tracer->blocks->len - 1)->last = place;
    }
    for (uint32_t index = 0; index < tracer->blocks->len; index++) {
        const struct operation *end =
            unit_operation(unit, g_array_index(order, location_id, block_at(tracer, index)->last));
        location_id successors[] = {end->next, end->otherwise};
        for (size_t side = 0; side < G_N_ELEMENTS(successors); side++) {
            if (!successors[side])
                continue;
            uint32_t target = tracer->block_of[place_of(liveness, successors[side])];
            g_array_append_val(block_at(tracer, target)->predecessors, index);
        }
    }
}

/* The variable is needed at `last`, a place in the block `index`, after the writes seen so far. */
static void reach_back(struct tracer *tracer, variable_id variable, uint32_t index, uint32_t last)
{
    struct block *block = block_at(tracer, index);
    bool is_written = block->written == variable;
    struct range range = {variable, is_written ? block->last_write + 1 : block->first, last};
    if (range.first <= range.last)
        g_array_append_val(tracer->ranges, range);
    if (!is_written && block->live_in != variable) {
        block->live_in = variable;
        g_array_append_val(tracer->pending, index);
    }
}

static void trace_predecessors(struct tracer *tracer, variable_id variable)
{
    while (tracer->pending->len) {
        uint32_t index = g_array_index(tracer->pending, uint32_t, tracer->pending->len - 1);
        g_array_set_size(tracer->pending, tracer->pending->len - 1);
        FOR_EACH(uint32_t, predecessor, block_at(tracer, index)->predecessors) {
            struct block *block = block_at(tracer, *predecessor);
            if (block->live_out == variable)
                continue;
            block->live_out = variable;
            reach_back(tracer, variable, *predecessor, block->last);
        }
    }
}

static gint compare_ranges(gconstpointer left, gconstpointer right)
{
    uint32_t first = ((const struct range *)left)->first;
    uint32_t second = ((const struct range *)right)->first;
    return (first > second) - (first < second);
}

static void file_range(struct liveness *liveness, struct range range)
{
    for (uint32_t bucket = range.first / PLACES_PER_BUCKET;
         bucket <= range.last / PLACES_PER_BUCKET; bucket++)
        g_array_append_val(g_ptr_array_index(liveness->buckets, bucket), range);
}

static void file_merged_ranges(struct liveness *liveness, GArray *ranges)
{
    if (!ranges->len)
        return;
    g_array_sort(ranges, compare_ranges);
    struct range merged = g_array_index(ranges, struct range, 0);
    FOR_EACH(struct range, range, ranges) {
        if (range->first > merged.last + 1) {
            file_range(liveness, merged);
            merged = *range;
        }
        merged.last = MAX(merged.last, range->last);
    }
    file_range(liveness, merged);
    g_array_set_size(ranges, 0);
}

static void trace_variables(struct liveness *liveness, struct tracer *tracer,
                            const GArray *mentions)
{
    const struct mention *all = (const struct mention *)(void *)mentions->data;
    for (guint index = 0; index < mentions->len; index++) {
        const struct mention *current = &all[index];
        uint32_t block = tracer->block_of[current->place];
        if (current->is_write) {
            block_at(tracer, block)->written = current->variable;
            block_at(tracer, block)->last_write = current->place;
        } else {
            reach_back(tracer, current->variable, block, current->place);
        }
        if (index + 1 == mentions->len || all[index + 1].variable != current->variable) {
            trace_predecessors(tracer, current->variable);
            file_merged_ranges(liveness, tracer->ranges);
        }
    }
}

struct liveness *liveness_new(const struct unit *unit, function_id function)
{
    g_autoptr(GArray) order = flow_locations(unit, function);
    struct liveness *liveness = g_new0(struct liveness, 1);
    liveness->places = g_hash_table_new(NULL, NULL);
    liveness->buckets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t place = 0; place < order->len; place++) {
        g_hash_table_insert(liveness->places,
                            GUINT_TO_POINTER(g_array_index(order, location_id, place)),
                            GUINT_TO_POINTER(place + 1));
        if (place % PLACES_PER_BUCKET == 0)
            g_ptr_array_add(liveness->buckets, g_array_new(FALSE, FALSE, sizeof(struct range)));
    }

    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct range));
    g_autoptr(GArray) mentions = find_mentions(unit, order);
    g_autofree uint32_t *block_of = g_new0(uint32_t, order->len + 1);
    struct tracer tracer = {blocks, block_of, pending, ranges};
    find_blocks(unit, liveness, order, &tracer);
    trace_variables(liveness, &tracer, mentions);
    FOR_EACH(struct block, block, blocks)
        g_array_unref(block->predecessors);
    return liveness;
}

void liveness_free(struct liveness *liveness)
{
    if (!liveness)
        return;
    g_hash_table_unref(liveness->places);
    g_ptr_array_unref(liveness->buckets);
    g_free(liveness);
}

static const GArray *bucket_of(const struct liveness *liveness, uint32_t place)
{
    uint32_t bucket = place / PLACES_PER_BUCKET;
    return bucket < liveness->buckets->len ? g_ptr_array_index(liveness->buckets, bucket) : NULL;
}

bool liveness_is_live(const struct liveness *liveness, location_id location, variable_id variable)
{
    uint32_t place = place_of(liveness, location);
    const GArray *bucket = bucket_of(liveness, place);
    guint low = 0, high = bucket ? bucket->len : 0;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const struct range *range = &g_array_index(bucket, struct range, middle);
        if (range->variable < variable || (range->variable == variable && range->last < place))
            low = middle + 1;
        else if (range->variable > variable || range->first > place)
            high = middle;
        else
            return true;
    }
    return false;
}

GArray *liveness_list(const struct liveness *liveness, location_id location)
{
    GArray *live = g_array_new(FALSE, FALSE, sizeof(variable_id));
    uint32_t place = place_of(liveness, location);
    const GArray *bucket = bucket_of(liveness, place);
    if (!bucket)
        return live;
    FOR_EACH(const struct range, range, bucket)
        if (range->first <= place && place <= range->last)
            g_array_append_val(live, range->variable);
    return live;
}
