#include "analysis/inference/form.h"

#include <string.h>

/* With these, no sum of products of a factor and a bound overflows. */
#define LARGEST_FACTOR ((wide_signed)1 << 40)
#define LARGEST_CONSTANT (UNBOUNDED / 2)

enum {
    CHUNK_BYTES = 1 << 18,
    ALIGNMENT = 16
};

static guint mix(guint hash, uint64_t value)
{
    return (guint)(((hash ^ value) * 0x9e3779b97f4a7c15U) >> 32);
}

static guint hash_form(gconstpointer key)
{
    const struct form *form = key;
    guint hash = mix(0, (uint64_t)form->constant);
    FOR_EACH_SUMMAND(item, form)
    hash = mix(hash, (uint64_t)item->factor << 32 ^ item->atom->number);
    return hash;
}

static gboolean forms_equal(gconstpointer left, gconstpointer right)
{
    const struct form *first = left, *second = right;
    return first->constant == second->constant && first->count == second->count &&
           !memcmp(first->summands, second->summands, first->count * sizeof(struct summand));
}

static guint hash_atom(gconstpointer key)
{
    const struct atom *atom = key;
    guint hash = mix(atom->kind, (uint64_t)atom->detail << 8);
    for (int index = 0; index < MOST_ATOM_OPERANDS && atom->operands[index]; index++)
        hash = mix(hash, (uintptr_t)atom->operands[index]);
    return hash;
}

static gboolean atoms_equal(gconstpointer left, gconstpointer right)
{
    const struct atom *first = left, *second = right;
    return first->kind == second->kind && first->detail == second->detail &&
           !memcmp(&first->shape, &second->shape, sizeof first->shape) &&
           !memcmp(first->operands, second->operands, sizeof first->operands);
}

static guint hash_pair(gconstpointer key)
{
    return mix(0, *(const uint64_t *)key);
}

void store_init(struct store *store)
{
    *store = (struct store){.forms = g_hash_table_new(hash_form, forms_equal),
                            .atoms = g_hash_table_new(hash_atom, atoms_equal),
                            .sites = g_hash_table_new(hash_pair, g_int64_equal),
                            .chunks = g_ptr_array_new_with_free_func(g_free)};
    store->zero = form_from_number(store, 0);
    store->one = form_from_number(store, 1);
}

void store_clear(struct store *store)
{
    g_hash_table_unref(store->forms);
    g_hash_table_unref(store->atoms);
    g_hash_table_unref(store->sites);
    g_ptr_array_unref(store->chunks);
}

void *store_allocate(struct store *store, size_t size)
{
    size = (size + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
    if (size > store->room) {
        store->room = MAX(size, CHUNK_BYTES);
        g_ptr_array_add(store->chunks, g_malloc0(store->room));
    }
    store->room -= size;
    return (char *)store->chunks->pdata[store->chunks->len - 1] + store->room;
}

uint32_t store_site(struct store *store, uint32_t outer, uint32_t inner)
{
    uint64_t pair = (uint64_t)outer << 32 | inner;
    uint32_t site = GPOINTER_TO_UINT(g_hash_table_lookup(store->sites, &pair));
    if (site)
        return site;
    uint64_t *key = STORE_NEW(store, uint64_t, 1);
    *key = pair;
    site = g_hash_table_size(store->sites) + 1;
    g_hash_table_insert(store->sites, key, GUINT_TO_POINTER(site));
    return site;
}

static uint32_t shared_scope(uint32_t first, uint32_t second)
{
    return first == SCOPE_ANY                       ? second
           : second == SCOPE_ANY || second == first ? first
                                                    : SCOPE_NONE;
}

struct atom *store_atom(struct store *store, struct atom model)
{
    struct atom *atom = g_hash_table_lookup(store->atoms, &model);
    if (atom && atom->pass == store->pass)
        return atom;
    model.number = atom ? atom->number : g_hash_table_size(store->atoms);
    model.pass = store->pass;
    model.facts_before = store->fact_count;
    model.signature = (uint64_t)1 << model.number % 64;
    for (int index = 0; index < MOST_ATOM_OPERANDS && model.operands[index]; index++) {
        model.signature |= model.operands[index]->signature;
        model.birth = MAX(model.birth, form_birth(model.operands[index]));
        model.scope = shared_scope(model.scope, form_scope(model.operands[index]));
        FOR_EACH_SUMMAND(item, model.operands[index])
        model.weight = MIN(HEAVIEST, model.weight + item->atom->weight + 1);
    }
    if (atom) {
        *atom = model;
        return atom;
    }
    atom = STORE_NEW(store, struct atom, 1);
    *atom = model;
    g_hash_table_add(store->atoms, atom);
    return atom;
}

const struct form *store_form(struct store *store, const struct form *draft)
{
    if (draft->is_too_large)
        return NULL;
    store->work++;
    struct form *form = g_hash_table_lookup(store->forms, draft);
    if (form)
        return form;
    form = STORE_NEW(store, struct form, 1);
    *form = *draft;
    form->signature = 0;
    FOR_EACH_SUMMAND(item, form)
    form->signature |= item->atom->signature;
    g_hash_table_add(store->forms, form);
    return form;
}

const struct form *form_from_number(struct store *store, wide_signed value)
{
    struct form draft = draft_number(value);
    return store_form(store, &draft);
}

const struct form *form_from_atom(struct store *store, struct atom *atom)
{
    return store_form(store, &(struct form){.count = 1, .summands = {{atom, 1}}});
}

const struct form *form_shifted(struct store *store, const struct form *form, wide_signed amount)
{
    struct form draft = *form;
    draft.constant += amount;
    return store_form(store, &draft);
}

const struct form *form_negation(struct store *store, const struct form *truth)
{
    struct form draft = draft_sum(store->one, -1, truth, 0);
    return store_form(store, &draft);
}

struct form draft_number(wide_signed value)
{
    return (struct form){.constant = value};
}

void draft_add_atom(struct form *draft, struct atom *atom, wide_signed factor)
{
    uint32_t index = 0;
    while (index < draft->count && draft->summands[index].atom->number < atom->number)
        index++;
    struct summand *place = draft->summands + index;
    bool is_present = index < draft->count && place->atom == atom;
    factor += is_present ? place->factor : 0;
    if (ABS(factor) > LARGEST_FACTOR || (!is_present && factor && draft->count == MOST_SUMMANDS)) {
        draft->is_too_large = true;
    } else if (factor) {
        if (!is_present)
            memmove(place + 1, place, (draft->count++ - index) * sizeof *place);
        *place = (struct summand){atom, (int64_t)factor};
    } else if (is_present) {
        memmove(place, place + 1, (--draft->count - index) * sizeof *place);
    }
}

void draft_add(struct form *draft, const struct form *form, wide_signed factor)
{
    wide_signed constant;
    if (form->is_too_large || (form->count && ABS(factor) > LARGEST_FACTOR) ||
        __builtin_mul_overflow(form->constant, factor, &constant) ||
        constant > LARGEST_CONSTANT - draft->constant ||
        constant < -LARGEST_CONSTANT - draft->constant) {
        draft->is_too_large = true;
        return;
    }
    draft->constant += constant;
    FOR_EACH_SUMMAND(item, form)
    draft_add_atom(draft, item->atom, item->factor * factor);
}

struct form draft_sum(const struct form *left, wide_signed factor, const struct form *right,
                      wide_signed constant)
{
    struct form draft = *left;
    draft_add(&draft, right, factor);
    draft.constant += constant;
    return draft;
}

void draft_divide(struct form *draft, int64_t divisor)
{
    for (uint32_t index = 0; index < draft->count; index++)
        draft->summands[index].factor /= divisor;
    draft->constant = floor_divide(draft->constant, divisor);
}

int64_t form_factor(const struct form *form, const struct atom *atom)
{
    FOR_EACH_SUMMAND(item, form)
    if (item->atom == atom)
        return item->factor;
    return 0;
}

int64_t form_divisor(const struct form *form)
{
    int64_t divisor = 0;
    FOR_EACH_SUMMAND(item, form)
    divisor = common_divisor(divisor, item->factor);
    return divisor;
}

struct atom *form_atom(const struct form *form)
{
    bool is_atom = form->count == 1 && form->summands[0].factor == 1 && !form->constant;
    return is_atom ? form->summands[0].atom : NULL;
}

struct atom *form_base(const struct form *pointer)
{
    FOR_EACH_SUMMAND(item, pointer)
    if (item->atom->shape.is_pointer)
        return item->atom;
    return NULL;
}

struct form form_past_base(const struct form *pointer)
{
    struct form offset = *pointer;
    struct atom *base = form_base(pointer);
    if (base)
        draft_add_atom(&offset, base, -1);
    return offset;
}

uint32_t form_birth(const struct form *form)
{
    uint32_t birth = 0;
    FOR_EACH_SUMMAND(item, form)
    birth = MAX(birth, item->atom->birth);
    return birth;
}

uint32_t form_scope(const struct form *form)
{
    uint32_t scope = SCOPE_ANY;
    FOR_EACH_SUMMAND(item, form)
    scope = shared_scope(scope, item->atom->scope);
    return scope;
}

static wide_signed highest(const struct form *form, int sign)
{
    wide_signed sum = sign * form->constant;
    FOR_EACH_SUMMAND(item, form)
    {
        int64_t factor = sign * item->factor;
        wide_signed bound = factor > 0 ? item->atom->range.high : item->atom->range.low;
        if (ABS(bound) == UNBOUNDED)
            return UNBOUNDED;
        sum += factor * bound;
    }
    return form->is_too_large ? UNBOUNDED : CLAMP(sum, 1 - UNBOUNDED, UNBOUNDED);
}

struct interval form_range(const struct form *form)
{
    return (struct interval){-highest(form, -1), highest(form, 1)};
}

struct scalar scalar_of(const struct type *type)
{
    bool is_opaque = type->kind == TYPE_FLOAT || type->bits > 64;
    return (struct scalar){is_opaque ? 0 : type->bits, (type->bits + 7) / 8,
                           type->kind == TYPE_INTEGER && type->is_signed,
                           type->kind == TYPE_POINTER};
}

struct interval scalar_range(struct scalar shape)
{
    if (!shape.bits || shape.is_pointer)
        return (struct interval){-UNBOUNDED, UNBOUNDED};
    wide_signed count = (wide_signed)1 << shape.bits, low = shape.is_signed ? -count / 2 : 0;
    return (struct interval){low, low + count - 1};
}

wide_signed floor_divide(wide_signed dividend, wide_signed divisor)
{
    return divisor == 1 ? dividend : dividend / divisor - (dividend % divisor < 0);
}

int64_t common_divisor(int64_t first, int64_t second)
{
    while (second) {
        int64_t rest = first % second;
        first = second;
        second = rest;
    }
    return ABS(first);
}
