/* Claims about memory: that bytes are valid or initialised, or that a block may be freed. */
#include "analysis/inference/judge.h"
#include "analysis/inference/spelling.h"

enum {
    MOST_MOMENTS = 500,
    MOST_PROOFS = 6,        /* that one earlier access covers this one */
    MOST_WRITES_TRIED = 24, /* at varying offsets, to see whether they cover a read */
    LARGEST_OFFSET = 1 << 20,
    MOST_GUARDS = 2
};

/* The bytes that a claim is about. */
struct bytes {
    struct judgement *judgement;
    const struct fact *facts;
    const struct atom *claim;
    const struct form *address, *size;
};

/* A search for the writes that initialise some bytes. */
struct search {
    const struct bytes *bytes;
    int tries;
};

static struct area area_of(const struct bytes *bytes)
{
    return area_new(bytes->judgement->pass, &(struct state){.facts = bytes->facts}, bytes->address,
                    bytes->size);
}

static bool outlives(struct judgement *judgement, const struct moment *moment,
                     const struct area *area)
{
    struct pass *pass = judgement->pass;
    if (!moment_may_end(pass, moment, area))
        return true;
    if (!judgement->may_assume || moment->kind == MOMENT_ANYTHING)
        return false;
    if (moment->kind == MOMENT_OUTSIDE)
        return premises_add_promise(pass->inference, &judgement->premises, PREMISE_FREES_NOTHING,
                                    moment->function);
    struct area ended = hope_area(pass, moment, &judgement->premises);
    return hope_apart(pass, &ended, area, true, &judgement->premises);
}

static bool lasts_since(const struct bytes *bytes, const struct moment *since)
{
    struct judgement attempt = *bytes->judgement;
    struct area area = {bytes->address, .targets = area_targets(bytes->address)};
    g_autoptr(GPtrArray) moments = history_between(
        attempt.pass, (struct moment *)bytes->claim->moment, since, NULL, NULL, MOST_MOMENTS);
    for (guint index = 0; moments && index < moments->len; index++)
        if (!outlives(&attempt, moments->pdata[index], &area))
            return false;
    *bytes->judgement = attempt;
    return moments;
}

static bool lies_in(const struct bytes *bytes, const struct form *address, const struct form *size,
                    int *proofs)
{
    struct store *store = bytes->judgement->pass->store;
    struct form before = draft_sum(address, -1, bytes->address, 0);
    struct form beyond = draft_sum(bytes->size, -1, size, 0);
    draft_add(&beyond, &before, -1);
    if ((!before.count && before.constant > 0) || (!beyond.count && beyond.constant > 0) ||
        ((before.count || beyond.count) && (*proofs)-- <= 0))
        return false;
    struct pass *pass = bytes->judgement->pass;
    if (!size->count)
        return facts_prove(store, bytes->facts, before) && facts_prove(store, bytes->facts, beyond);
    return judge_proves(pass, bytes->facts, truth_at_most(pass, before)) &&
           judge_proves(pass, bytes->facts, truth_at_most(pass, beyond));
}

/* The latest fact of the same kind about these bytes. */
static const struct fact *covering_fact(const struct bytes *bytes)
{
    const struct atom *base = form_base(bytes->address);
    int proofs = MOST_PROOFS;
    bytes->judgement->pass->store->work += facts_work(bytes->facts);
    FOR_EACH_FACT_AFTER(fact, bytes->facts, base->facts_before) {
        if (!(fact->signature & base->signature) || fact->kind != FACT_HOLDS ||
            !truth_is_positive(fact->form))
            continue;
        const struct atom *known = truth_atom(fact->form);
        if (known->kind != bytes->claim->kind || form_base(known->operands[0]) != base)
            continue;
        /* What a contract grants is worth a proof however many accesses came since. */
        proofs = fact->check ? proofs : MAX(proofs, 1);
        if (lies_in(bytes, known->operands[0], known->operands[1], &proofs))
            return fact;
    }
    return NULL;
}

static const struct form *size_of_object(struct pass *pass, const struct atom *base)
{
    const struct object *object = unit_object(pass->unit, base->object);
    if (base->kind != ATOM_OBJECT)
        return base->size;
    return object->kind == OBJECT_STATIC && !(object->flags & OBJECT_UNSIZED)
               ? form_from_number(pass->store, object->size)
               : NULL;
}

static bool is_in_its_object(const struct bytes *bytes)
{
    struct judgement attempt = *bytes->judgement;
    struct pass *pass = attempt.pass;
    const struct atom *base = form_base(bytes->address);
    const struct form *size = size_of_object(pass, base);
    struct form offset = form_past_base(bytes->address),
                end = draft_sum(&offset, 1, bytes->size, 0);
    struct bytes same = *bytes;
    same.judgement = &attempt;
    if (!size ||
        !judge_truth(&attempt, bytes->facts,
                     truth_both(pass,
                                truth_at_most(pass, draft_sum(pass->store->zero, -1, &offset, 0)),
                                truth_at_most(pass, draft_sum(&end, -1, size, 0)))) ||
        (base->kind == ATOM_ALLOCATION && !lasts_since(&same, base->moment)))
        return false;
    *bytes->judgement = attempt;
    return true;
}

static bool is_known_valid(const struct bytes *bytes)
{
    if (!form_base(bytes->address))
        return false;
    if (is_in_its_object(bytes))
        return true;
    const struct fact *fact = covering_fact(bytes);
    if (!fact || !lasts_since(bytes, truth_atom(fact->form)->moment))
        return false;
    bytes->judgement->given = fact->check ?: bytes->judgement->given;
    return true;
}

static struct form round_down(struct form offset, wide_signed unit)
{
    if (form_divisor(&offset) % unit == 0)
        offset.constant = floor_divide(offset.constant, unit) * unit;
    return offset;
}

/* Bounds the offsets of the first byte and of the end by what a contract can name. */
static bool find_span(const struct bytes *bytes, wide_signed unit, struct form span[2])
{
    struct pass *pass = bytes->judgement->pass;
    struct interval extent = area_of(bytes).extent;
    struct form offset = form_past_base(bytes->address);
    span[0] = draft_number(extent.low);
    span[1] = draft_number(extent.high);
    if (floor_divide(extent.low, unit) != floor_divide(extent.high, unit)) {
        const struct form *low = judge_bound(bytes->judgement, bytes->facts,
                                             draft_sum(pass->store->zero, -1, &offset, 0));
        const struct form *high =
            judge_bound(bytes->judgement, bytes->facts, draft_sum(&offset, 1, bytes->size, -1));
        if (!low || !high)
            return false;
        span[0] = draft_sum(pass->store->zero, -1, low, 0);
        span[1] = *high;
    }
    span[0] = round_down(span[0], unit);
    span[1].constant += form_divisor(&span[1]) % unit ? 1 : unit;
    span[1] = round_down(span[1], unit);
    return ABS(span[0].constant) < LARGEST_OFFSET && ABS(span[1].constant) < LARGEST_OFFSET;
}

/* A function that tests a pointer for null, or a length, lets its callers fail that test. */
static const struct form *guards_of(const struct bytes *bytes, bool counts_length)
{
    struct pass *pass = bytes->judgement->pass;
    const struct form *guards = pass->store->one;
    struct atom *base = form_base(bytes->address);
    for (int count = 0; base && count < MOST_GUARDS;
         base = base->kind == ATOM_LOAD ? form_base(base->operands[0]) : NULL) {
        const struct form *tested =
            form_negation(pass->store, truth_null(pass, form_from_atom(pass->store, base)));
        const struct fact *fact = facts_find(bytes->facts, FACT_HOLDS, tested);
        if (fact && fact->is_branch && ++count)
            guards = truth_both(pass, tested, guards);
    }
    FOR_EACH_FACT(fact, bytes->facts)
        if (counts_length && fact->is_branch && fact->kind == FACT_AT_MOST &&
            fact->form->count == 1 && truth_atom(fact->form)->kind == ATOM_PARAMETER &&
            !truth_is_positive(fact->form) && fact->form->constant > 0)
            return truth_both(pass, guards, truth_at_most(pass, *fact->form));
    return guards;
}

static bool require_bytes(const struct bytes *bytes)
{
    struct judgement *judgement = bytes->judgement;
    struct pass *pass = judgement->pass;
    struct atom *base = form_base(bytes->address);
    if (!base || base->scope == SCOPE_NONE || base->scope == SCOPE_ANY ||
        truth_follows(pass, bytes->facts, truth_null(pass, form_from_atom(pass->store, base))))
        return false;
    bool is_validity = bytes->claim->kind == ATOM_VALID;
    wide_signed unit = is_validity ? MAX(spelling_element_size(pass->unit, base), 1) : 1;
    const struct state *state =
        base->scope == SCOPE_ENTRY ? &pass->entry : &pass_outside_call(pass, base->scope)->state;
    struct form span[2];
    if (!find_span(bytes, unit, span) || (is_validity && !lasts_since(bytes, state->life)))
        return false;
    bool is_prefix = is_validity && !span[0].count && span[0].constant > 0;
    span[0] = is_prefix ? draft_number(0) : span[0];
    const struct form *claim =
        truth_of_memory(pass, state, bytes->claim->kind,
                        value_advance(pass, form_from_atom(pass->store, base), &span[0]),
                        value_of_draft(pass, draft_sum(&span[1], -1, &span[0], 0)));
    const struct form *guards =
        guards_of(bytes, is_prefix && !span[1].count && base->kind == ATOM_PARAMETER);
    return claim->count &&
           premises_add_truth(pass, &judgement->premises,
                              truth_either(pass, form_negation(pass->store, guards), claim),
                              is_validity && judgement->writes);
}

static struct bytes unwrapped(const struct bytes *bytes)
{
    struct pass *pass = bytes->judgement->pass;
    struct bytes plain = *bytes;
    struct form address = value_unwrapped(bytes->address, pass->unit->header.pointer_bits);
    plain.address = store_form(pass->store, &address);
    return plain;
}

static bool judge_by_base(const struct bytes *bytes)
{
    struct judgement *judgement = bytes->judgement;
    struct pass *pass = judgement->pass;
    struct atom *base = form_base(bytes->address);
    struct atom claim = *bytes->claim;
    struct state state = {bytes->facts, (struct moment *)claim.moment,
                          (struct moment *)claim.moment};
    return base && base->kind == ATOM_JOINED &&
           judge_by_ways(judgement, bytes->facts,
                         truth_of_memory(pass, &state, claim.kind, bytes->address, bytes->size),
                         form_from_atom(pass->store, base));
}

static bool judge_valid(const struct bytes *bytes)
{
    struct judgement *judgement = bytes->judgement;
    struct bytes plain = unwrapped(bytes);
    struct judgement before = *judgement;
    if (is_known_valid(bytes) || (plain.address != bytes->address && is_known_valid(&plain)))
        return true;
    if (!judgement->may_assume || !form_base(plain.address))
        return judge_by_base(bytes);
    struct form offset = form_past_base(plain.address);
    const struct form *base = form_from_atom(judgement->pass->store, form_base(plain.address));
    const struct form *hoped = hope_form(judgement->pass, bytes->facts, base, &judgement->premises);
    plain.address = value_advance(judgement->pass, hoped, &offset);
    if ((hoped != base && is_known_valid(&plain)) || judge_by_base(&plain) || require_bytes(&plain))
        return true;
    before.splits = judgement->splits;
    *judgement = before;
    /* An offset may be simple on each way, though it is not after they meet. */
    return judge_by_ways(judgement, bytes->facts,
                         form_from_atom(judgement->pass->store, (struct atom *)bytes->claim),
                         bytes->address);
}

static bool is_passed_to(const struct moment *outside, const struct atom *base)
{
    for (const struct form **argument = outside->arguments; argument && *argument; argument++)
        if (form_base(*argument) == base)
            return true;
    return false;
}

/* What is within reach of outside code counts as initialised. */
static bool initialises(void *data, const struct moment *moment)
{
    struct search *search = data;
    const struct bytes *bytes = search->bytes;
    const struct atom *base = form_base(bytes->address);
    if (moment->kind == MOMENT_OUTSIDE)
        return is_passed_to(moment, base);
    if (!moment->area.address || form_base(moment->area.address) != base)
        return false;
    if (moment->kind == MOMENT_ALLOCATE)
        return unit_object(bytes->judgement->pass->unit, base->object)->flags & OBJECT_ZEROED;
    if (moment->area.address != bytes->address && moment->area.address->count > 1 &&
        search->tries-- <= 0)
        return false;
    /* In an earlier round of a loop, the same form was another address. */
    return moment->is_certain && !moment->may_uninitialise &&
           lies_in(bytes, moment->area.address, moment->area.size, &(int){1});
}

static bool may_uninitialise(const struct bytes *bytes, const struct moment *moment,
                             const struct area *area)
{
    const struct pass *pass = bytes->judgement->pass;
    if (moment->kind == MOMENT_LOOP)
        return MAX(form_birth(bytes->address), form_birth(bytes->size)) >= moment->time - 1;
    if (moment->kind == MOMENT_ALLOCATE)
        return moment->area.targets & area->targets &&
               !initialises(&(struct search){.bytes = bytes}, moment) &&
               area_may_share_object(pass, &moment->area, area);
    return moment->kind == MOMENT_ANYTHING ||
           (moment->may_uninitialise && area_may_overlap(pass, &moment->area, area));
}

static bool judge_initialised(const struct bytes *bytes)
{
    struct judgement *judgement = bytes->judgement;
    const struct atom *base = form_base(bytes->address);
    bool is_own = area_targets(bytes->address) & judgement->pass->inference->targets.unwritten;
    if (!base || (!is_own && !base->is_spoilt))
        return !is_own;
    const struct fact *fact = covering_fact(bytes);
    struct area area = area_of(bytes);
    g_autoptr(GPtrArray) moments =
        history_between(judgement->pass, (struct moment *)bytes->claim->moment,
                        fact ? truth_atom(fact->form)->moment : NULL, initialises,
                        &(struct search){bytes, MOST_WRITES_TRIED}, MOST_MOMENTS);
    bool reaches_entry = false;
    for (guint index = 0; moments && index < moments->len; index++) {
        const struct moment *moment = moments->pdata[index];
        if (may_uninitialise(bytes, moment, &area))
            return judge_by_base(bytes);
        reaches_entry |= moment->kind == MOMENT_ENTRY;
    }
    judgement->given = fact ? fact->check : judgement->given;
    if (!moments || !reaches_entry || !is_own)
        return moments;
    if (!judgement->may_assume)
        return judge_by_base(bytes);
    struct bytes hoped = unwrapped(bytes);
    hoped.address = hope_form(judgement->pass, bytes->facts, hoped.address, &judgement->premises);
    return judge_by_base(&hoped) || require_bytes(&hoped);
}

static bool judge_freeable(const struct bytes *bytes)
{
    struct pass *pass = bytes->judgement->pass;
    const struct atom *block = form_atom(bytes->address);
    if (truth_follows(pass, bytes->facts, truth_null(pass, bytes->address)))
        return true;
    if (!block || block->kind != ATOM_ALLOCATION)
        return judge_by_base(bytes);
    return unit_object(pass->unit, block->object)->kind == OBJECT_HEAP &&
           lasts_since(bytes, block->moment);
}

bool judge_access(struct judgement *judgement, const struct fact *facts, const struct atom *access)
{
    struct pass *pass = judgement->pass;
    const struct form *address = join_resolve(pass, facts, access->operands[0]);
    const struct atom *base = form_base(address);
    struct bytes bytes = {judgement, assume_consequences(pass, facts, base ? base->signature : 0),
                          access, address, access->operands[1]};
    if (bytes.facts && bytes.size && bytes.size->count)
        bytes.facts =
            assume_truth(pass, bytes.facts,
                         (struct fact){.form = truth_at_most(
                                           pass, draft_sum(pass->store->one, -1, bytes.size, 0))});
    if (!bytes.facts)
        return true;
    return (access->kind == ATOM_VALID         ? judge_valid
            : access->kind == ATOM_INITIALISED ? judge_initialised
                                               : judge_freeable)(&bytes);
}
