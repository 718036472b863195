"""The two readings of a random library's macros: plain C for Vouch, and a driver that checks each step.

The driver gives every object a slot of its own, so it knows which one a pointer came from, which a
sanitizer does not. It ends a run at its first failure, and drops a run that does something undefined
for which Vouch has no check.
"""

TYPES = """\
struct node { int key; unsigned size; int cells[3]; unsigned char *data; struct node *next; };
#define PARAMETERS struct node *a, struct node *b, int *p, int *q, unsigned char *s, int k, unsigned n
void call_out(void *);
int ask(void);
"""

PLAIN = """\
#include <assert.h>
#include <stdlib.h>
#include <string.h>
extern volatile int chosen;
#define GET(p, i) (p)[i]
#define SET(p, i, v) (p)[i] = (v)
#define FIELD(a, f) (a)->f
#define PUT(a, f, v) (a)->f = (v)
#define INSIDE(a, f) (int *)&(a)->f
#define MOVE(p, i) ((p) + (i))
#define BELOW(p, q) ((p) < (q))
#define GAP(p, q) ((p) - (q))
#define ADD(x, y) ((x) + (y))
#define SUB(x, y) ((x) - (y))
#define MUL(x, y) ((x) * (y))
#define DIV(x, y) ((x) / (y))
#define REM(x, y) ((x) % (y))
#define SHR(x, y) ((x) >> (y))
#define LOCAL(type, name, count) type name[count]
#define ZEROED(type, name, count) type name[count] = {0}
#define FIRST(array) array
#define TICK
static int table[8];
static struct node root[1];
"""

CHECKED = r"""
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { SLOT = 256, SLOTS = 200, LINES = 2000, STATIC = 0, HEAP, STACK };
static _Alignas(16) char arena[SLOTS][SLOT];
static struct slot { long size; char kind, is_live, is_node, is_written[SLOT]; } slots[SLOTS];
static int used, fuel, depth, failed[LINES], seen[LINES];
static long least[LINES], greatest[LINES];
static jmp_buf over;
static void demand(int holds, int line) { if (!holds) { failed[line] = 1; longjmp(over, 1); } }
static int slot_of(const void *p) { return p ? ((char *)p - arena[0]) / SLOT : 0; }
static void *make(unsigned long size, int kind, int is_written) {
    demand(size < SLOT && ++used < SLOTS, 0);
    slots[used] = (struct slot){size, kind, 1, size == sizeof(struct node)};
    memset(slots[used].is_written, is_written, SLOT);
    return memset(arena[used], 0, SLOT);
}
static int holds(const void *p, __int128 offset, __int128 size) {
    offset += p ? (char *)p - arena[slot_of(p)] : 0;
    return slots[slot_of(p)].is_live && offset >= 0 && offset + size <= slots[slot_of(p)].size;
}
/* `use` is r to read, w to write or p to peek; a capital for a member, which may be a pointer. */
static void *reach(void *p, __int128 offset, unsigned long size, char use, int line) {
    struct slot *slot = slots + slot_of(p);
    demand(offset < 1L << 40 && offset > -(1L << 40), 0);
    demand(holds(p, offset, size), line);
    long start = (char *)p - arena[slot_of(p)] + offset;
    demand(use < 'a' || !slot->is_node || start + size <= __builtin_offsetof(struct node, data), 0);
    demand((use | 32) != 'r' || !memchr(slot->is_written + start, 0, size), line);
    if ((use | 32) == 'w') memset(slot->is_written + start, 1, size);
    return (char *)p + offset;
}
static void *move(void *p, __int128 offset) { demand(holds(p, offset, 0), 0); return (char *)p + offset; }
static void release(void *p, int line) {
    demand(!p || (holds(p, 0, 0) && p == arena[slot_of(p)] && slots[slot_of(p)].kind == HEAP), line);
    slots[slot_of(p)].is_live = 0;
}
static void leave(void *variable) { slots[slot_of(*(void **)variable)].is_live = 0; }
static void fill(void *p, int byte, unsigned long size, int line) {
    if (size) memset(reach(p, 0, size, 'w', line), byte, size);
}
static void copy(void *to, void *from, unsigned long size, int line) {
    if (!size) return;
    memmove(reach(to, 0, size, 'p', line), reach(from, 0, size, 'p', line), size);
    memset(slots[slot_of(to)].is_written + ((char *)to - arena[slot_of(to)]), 1, size);
}
static void hand_over(void) { for (int slot = 1; slot <= used; slot++) memset(slots[slot].is_written, 1, SLOT); }
static void record(int line, long value) {
    if (!seen[line] || value < least[line]) least[line] = value;
    if (!seen[line] || value > greatest[line]) greatest[line] = value;
    seen[line] = 1;
}
#define AT(p, i, use) *(typeof(*(p)) *)reach(p, (__int128)(i) * (long)sizeof *(p), sizeof *(p), use, __LINE__)
#define MEMBER(a, f, use) *(typeof((a)->f) *)reach(a, __builtin_offsetof(struct node, f), sizeof (a)->f, use, __LINE__)
#define GET(p, i) (AT(p, i, 'r'))
#define SET(p, i, v) ({ typeof(*(p)) v_ = (v); AT(p, i, 'w') = v_; })
#define FIELD(a, f) (MEMBER(a, f, 'R'))
#define PUT(a, f, v) ({ typeof((a)->f) v_ = (v); MEMBER(a, f, 'W') = v_; })
#define INSIDE(a, f) (int *)move(a, __builtin_offsetof(struct node, f))
#define MOVE(p, i) ((typeof(*(p)) *)move(p, (__int128)(i) * (long)sizeof *(p)))
#define TOGETHER(p, q) demand(holds(p, 0, 0) && holds(q, 0, 0), 0), demand(slot_of(p) == slot_of(q), __LINE__)
#define BELOW(p, q) (TOGETHER(p, q), (p) < (q))
#define GAP(p, q) (TOGETHER(p, q), (p) - (q))
#define RING(name, x, y) \
    ({ typeof((x) + (y)) r_; demand(!__builtin_##name##_overflow(x, y, &r_) || (typeof(r_))-1 > 0, __LINE__); r_; })
#define ADD(x, y) RING(add, x, y)
#define SUB(x, y) RING(sub, x, y)
#define MUL(x, y) RING(mul, x, y)
#define DIVIDES(x, y) demand((y) != 0, __LINE__), (y) == -1 ? (void)SUB((y) - (y), x) : (void)0
#define DIV(x, y) (DIVIDES(x, y), (x) / (y))
#define REM(x, y) (DIVIDES(x, y), (x) % (y))
#define SHR(x, y) (demand((unsigned long)(y) < 8 * sizeof +(x), __LINE__), (x) >> (y))
#define LOCAL(type, name, count) __attribute__((cleanup(leave))) type *name = make(sizeof(type[count]), STACK, 0)
#define ZEROED(type, name, count) __attribute__((cleanup(leave))) type *name = make(sizeof(type[count]), STACK, 1)
#define TICK demand(fuel-- > 0, 0);
#define FIRST(array) 0
#define chosen (rand() % 2)
#define PROBE(value) record(__LINE__, value);
#define malloc(size) (rand() % 9 ? make(size, HEAP, 0) : 0)
#define free(p) release(p, __LINE__)
#define memset(p, byte, size) fill(p, byte, size, __LINE__)
#define memmove(to, from, size) copy(to, from, size, __LINE__)
static int *table;
static struct node *root;
"""

CALLER = r"""
static void *pool[3][3], *kept;
int ask(void) {
    static const int ends[] = {-1, -2, 127, 128, 255, 256, 32767, 65535, 2147483647, -2147483647 - 1, 1 << 30};
    return rand() % 10 ? rand() % (rand() % 3 ? 3 : 10) : ends[rand() % 11];
}
static void *pick(int kind) { return rand() % 40 ? pool[kind][rand() % 3] : 0; }
static int *pick_numbers(void) {
    return rand() % 4 ? (int *)pool[1][rand() % 3] + rand() % 2 : (int *)pool[0][rand() % 3] + rand() % 3;
}
static void call_in(void) {
    static int (*const entries[])(PARAMETERS) = {entry0, entry1, entry2};
    hand_over();
    entries[rand() % 3](pick(0), pick(0), pick_numbers(), pick_numbers(), pick(1 + !!(rand() % 4)), ask(), ask());
}
void call_out(void *p) {
    hand_over();
    kept = rand() % 2 ? p : kept;
    void *target = rand() % 3 ? kept : pick(rand() % 2);
    if (rand() % 2 && holds(target, 0, sizeof(int))) *(int *)reach(target, 0, sizeof(int), 'w', 0) = ask();
    if (rand() % 8 == 0 && target == arena[slot_of(target)] && slots[slot_of(target)].kind == HEAP) release(target, 0);
    if (rand() % 4 == 0 && depth++ < 2) call_in();
    hand_over();
}
static void start(void) {
    used = depth = level = count = 0, fuel = 150, kept = 0;
    saved = table = make(8 * sizeof(int), STATIC, 1), current = root = make(sizeof *root, STATIC, 1);
    for (int index = 0; index < 3; index++) {
        pool[0][index] = make(sizeof(struct node), HEAP, 1);
        pool[1][index] = make(48, HEAP, 1), pool[2][index] = make(13 + index, HEAP, 1);
        for (int cell = 0; cell < 12; cell++)
            ((int *)pool[1][index])[cell] = ask(), ((char *)pool[2][index])[cell] = ask();
    }
    for (int index = 0; index < 3; index++)
        *(struct node *)pool[0][index] = (struct node){ask(), ask(), {ask(), ask(), ask()}, pick(2), pick(0)};
}
int main(void) {
    for (volatile int run = 0; run < 3000; run++)
        if (!setjmp(over))
            for (start(); fuel > 0; fuel -= 20) call_in();
    for (int line = 1; line < LINES; line++) {
        if (failed[line]) printf("%d\n", line);
        if (seen[line]) printf("%d %ld %ld\n", line, least[line], greatest[line]);
    }
}
"""
