#include "analysis/explorer/contents.h"

#include <string.h>

#include "analysis/explorer/address.h"
#include "analysis/explorer/trail.h"

enum {
    CHUNK_BYTES = 8
};

static uint64_t end_of(const struct cell *cell)
{
    return cell->offset + cell->size;
}

/* The index of the first cell that ends after `offset`. */
static uint32_t find_cell(const struct region *region, uint64_t offset)
{
    uint32_t low = 0, high = region->cell_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (end_of(&region->cells[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct cell part_of(struct search *search, struct state *state, struct cell cell,
                           uint64_t from, uint64_t to)
{
    from = MAX(from, cell.offset);
    uint32_t size = (uint32_t)(MIN(to, end_of(&cell)) - from);
    if (size == cell.size)
        return cell;
    term_id number = address_as_number(search, state, cell.value);
    term_id part =
        term_extract(search->terms, number, 8 * (uint32_t)(from - cell.offset), 8 * size);
    return (struct cell){from, plain(part), cell.written, size};
}

void contents_write(struct search *search, struct state *state, region_id id,
                    const struct cell *cells, uint32_t count)
{
    if (state_region(state, id)->references > 1)
        search->ticks += 10 + state_region(state, id)->cell_count / 2;
    struct region *region = state_change(state, id);
    uint64_t from = cells[0].offset, to = end_of(&cells[count - 1]);
    uint32_t first = find_cell(region, from), after = find_cell(region, to);
    struct cell head = {0}, tail = {0};
    if (first < region->cell_count && region->cells[first].offset < from)
        head = part_of(search, state, region->cells[first], 0, from);
    if (after < region->cell_count && region->cells[after].offset < to)
        tail = part_of(search, state, region->cells[after++], to, UINT64_MAX);
    uint32_t room = count + (head.size != 0) + (tail.size != 0);
    search->ticks += count + (room == after - first ? 0 : (region->cell_count - after) / 8);
    struct cell *place = region_splice(region, first, after - first, room);
    if (head.size)
        *place++ = head;
    memcpy(place, cells, count * sizeof *cells);
    if (tail.size)
        place[count] = tail;
}

term_id contents_is_written(struct search *search, const struct region *region, term_id offset)
{
    if (!term_is_array(search->terms, region->written))
        return region->written;
    return term_select(search->terms, region->written, offset);
}

static term_id initial_byte(struct search *search, const struct region *region, uint64_t offset)
{
    struct span bytes = search_site(search, region)->bytes;
    bool is_given = region->backdrop == BACKDROP_INITIAL && offset < bytes.count;
    return term_constant(search->terms, 8,
                         is_given ? search->unit->bytes->data[bytes.first + offset] : 0);
}

static term_id backdrop_value(struct search *search, const struct region *region, uint64_t offset,
                              uint32_t size)
{
    term_id value = NO_TERM;
    for (uint64_t at = offset; at < offset + size; at++) {
        term_id byte = region->backdrop == BACKDROP_ARRAY
                           ? term_select(search->terms, region->bytes, search_word(search, at))
                           : initial_byte(search, region, at);
        value = value ? term_concat(search->terms, byte, value) : byte;
    }
    return value;
}

/* The start of a gap between cells. Arbitrary bytes become a cell, so that they read the same. */
static struct cell read_gap(struct search *search, struct state *state, region_id id,
                            uint64_t offset, uint64_t length)
{
    const struct region *region = state_region(state, id);
    bool is_uniform = !term_is_array(search->terms, region->written);
    struct cell cell = {.offset = offset,
                        .size = is_uniform ? (uint32_t)MIN(length, CHUNK_BYTES) : 1,
                        .written =
                            contents_is_written(search, region, search_word(search, offset))};
    if (region->backdrop != BACKDROP_ARBITRARY) {
        cell.value = plain(backdrop_value(search, region, offset, cell.size));
        return cell;
    }
    cell.value = plain(term_variable(search->terms, 8 * cell.size, true));
    trail_add(search, state,
              (struct trail_event){.kind = TRAIL_INITIAL_VALUE,
                                   .place = region->serial,
                                   .offset = offset,
                                   .term = cell.value.term});
    contents_write(search, state, id, &cell, 1);
    return cell;
}

GArray *contents_slice(struct search *search, struct state *state, region_id id, uint64_t offset,
                       uint64_t size)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    for (uint64_t end = offset + size; offset < end;) {
        const struct region *region = state_region(state, id);
        uint32_t index = find_cell(region, offset);
        uint64_t next = index < region->cell_count ? MIN(region->cells[index].offset, end) : end;
        struct cell cell = next <= offset
                               ? part_of(search, state, region->cells[index], offset, end)
                               : read_gap(search, state, id, offset, next - offset);
        g_array_append_val(cells, cell);
        offset += cell.size;
    }
    search->ticks += 10 + 4 * (uint64_t)cells->len;
    return cells;
}

struct scalar contents_read(struct search *search, struct state *state, region_id id,
                            uint64_t offset, uint32_t size)
{
    const struct region *region = state_region(state, id);
    uint32_t index = find_cell(region, offset);
    if (index < region->cell_count && region->cells[index].offset == offset &&
        region->cells[index].size == size)
        return region->cells[index].value;
    g_autoptr(GArray) cells = contents_slice(search, state, id, offset, size);
    term_id value = NO_TERM;
    FOR_EACH(struct cell, cell, cells) {
        term_id number = address_as_number(search, state, cell->value);
        value = value ? term_concat(search->terms, number, value) : number;
    }
    return plain(value);
}

void contents_store(struct search *search, struct region *region, term_id offset, term_id value,
                    term_id written)
{
    struct terms *terms = search->terms;
    bool is_uniform = !term_is_array(terms, region->written);
    bool changes_written = !is_uniform || written != region->written;
    if (is_uniform && changes_written)
        region->written = term_lambda(terms, search->pointer_bits, region->written);
    for (uint32_t byte = 0; byte < term_width(terms, value) / 8; byte++) {
        term_id at = term_add_constant(terms, offset, byte);
        region->bytes =
            term_store(terms, region->bytes, at, term_extract(terms, value, 8 * byte, 8));
        if (changes_written)
            region->written = term_store(terms, region->written, at, written);
    }
}

static term_id backdrop_array(struct search *search, struct state *state,
                              const struct region *region)
{
    struct terms *terms = search->terms;
    if (region->backdrop == BACKDROP_ARBITRARY) {
        term_id array = term_array_variable(terms, search->pointer_bits, 8, false);
        trail_add(search, state,
                  (struct trail_event){
                      .kind = TRAIL_INITIAL_BYTES, .place = region->serial, .term = array});
        return array;
    }
    term_id zero = term_constant(terms, 8, 0);
    term_id array = term_lambda(terms, search->pointer_bits, zero);
    uint32_t count =
        region->backdrop == BACKDROP_INITIAL ? search_site(search, region)->bytes.count : 0;
    for (uint32_t offset = 0; offset < count; offset++) {
        term_id byte = initial_byte(search, region, offset);
        if (byte != zero)
            array = term_store(terms, array, search_word(search, offset), byte);
    }
    return array;
}

struct region *contents_spread(struct search *search, struct state *state, region_id id)
{
    struct region *region = state_change(state, id);
    if (region->backdrop != BACKDROP_ARRAY)
        region->bytes = backdrop_array(search, state, region);
    region->backdrop = BACKDROP_ARRAY;
    uint32_t kept = 0;
    FOR_EACH_CELL(cell, region)
        if (cell->value.region)
            region->cells[kept++] = *cell;
        else
            contents_store(search, region, search_word(search, cell->offset), cell->value.term,
                           cell->written);
    region->cell_count = kept;
    return region;
}
