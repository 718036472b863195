"""Programs of any size, for scripts/growth. None has a bug, so any warning is a false alarm."""

from collections.abc import Callable
from typing import NamedTuple

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"

# In all templates, @ is a running number and $ is a small size that varies with it.
LIBRARY_FUNCTIONS = ["""
struct queue_@ { unsigned char bytes[$]; unsigned head, count; };
int put_@(struct queue_@ *queue, const unsigned char *bytes, size_t length)
{
    if (queue->count > $ || length > $ - queue->count)
        return -1;
    for (size_t index = 0; index < length; index++)
        queue->bytes[(queue->head + queue->count++) % $] = bytes[index];
    return 0;
}
""", """
int parse_@(const char *text)
{
    int value = 0;
    for (int index = 0; index < 4 && text[index] >= '0' && text[index] <= '9'; index++)
        value = value % 1000 * 10 + (text[index] - '0');
    return value < @ ? value : -1;
}
""", """
char *copy_@(const char *text, size_t length)
{
    char *copy = length < 4096 + @ ? malloc(length + 1) : NULL;
    if (!copy)
        return NULL;
    memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}
""", """
unsigned commonest_@(const unsigned *values, int count)
{
    unsigned seen[$] = {0}, best = 0;
    for (int index = 0; index < count; index++)
        seen[values[index] % $]++;
    for (unsigned index = 1; index < $; index++)
        if (seen[index] > seen[best])
            best = index;
    return best;
}
"""]

LAYER = """
int layer_@(const unsigned char *bytes, int length, int depth)
{
    if (length < 2 || depth < 0 || depth > 100000)
        return -1;
    if (bytes[0] == $)
        return bytes[1] * $ + depth;
    return BELOW(bytes + 1, length - 1, depth + 1);
}
"""

HELPER = """
static void fill_@(char *text, unsigned room)
{
    if (room > $)
        BELOW(text + 1, room - 1);
    else if (room > 0)
        text[room - 1] = 0;
}
"""

SHARED_STATE = "static int events[64];\nstatic unsigned event_count;\nvoid log_event(int);\n"
STATEFUL = """
static int history_@[$];
static int filled_@;
void record_@(int value)
{
    if (filled_@ == $) {
        log_event(@);
        filled_@ = 0;
    }
    history_@[filled_@++] = value;
    events[event_count++ % 64] = history_@[0];
}
"""

STEP = """
static int step_@(int value)
{
    int parts[$];
    for (int index = 0; index < $; index++)
        parts[index] = value % 100 + index;
    return parts[(unsigned)value % $] + @;
}
"""

CHECKSUM = """
static int checksum_@(int value)
{
    int sum = 0;
    for (int shift = 0; shift < $; shift++)
        sum = sum % 1000 + (int)((unsigned)value >> shift & 255);
    return sum;
}
"""

HANDLER = """
static int handle_@(struct machine *machine, int argument)
{
    if (machine->top < 0 || machine->top >= 32)
        return machine->fail(machine, @);
    machine->stack[machine->top++] = argument % $;
    return 0;
}
"""
MACHINE = "struct machine { int stack[32], top; int (*fail)(struct machine *, int); };\n"

CONTRACT = r"""
/*@ requires 0 <= count <= NUMBER && \valid_read(values + (0 .. count));
    assigns \nothing;
    ensures \result >= 0; */
int last_NUMBER(const int *values, int count)
{
    return values[count] > 0 ? values[count] : count + 1;
}
"""

STATEMENTS = ["""
    if (length > @ && bytes[@] < $)
        counts[bytes[@]]++;
""", """
    for (int index = 0; index < $; index++)
        sum += counts[index] ^ @;
""", """
    int field_@ = length > @ ? bytes[@] : 0;
    if (field_@ == 255)
        return @;
    sum += (unsigned)(field_@ * $);
"""]

CASE = """
        case @:
            if (top < 1 || top > 62)
                return -@;
            stack[top] = stack[top - 1] % 1000 + $;
            top += code[counter] & 1;
            break;
"""

BUFFERS = """
static int samples[@];
int smooth(int seed)
{
    unsigned char marks[@] = {1};
    int *copy = malloc(sizeof samples);
    if (!copy)
        return -1;
    for (int index = 0; index < @; index++)
        samples[index] = seed % 100 + index;
    memcpy(copy, samples, sizeof samples);
    for (int index = 1; index < @; index++)
        marks[index] = copy[index] > copy[index - 1];
    free(copy);
    return marks[(unsigned)seed % @];
}
int main(int argc, char **argv) { return smooth(argc); }
"""

LOOKUPS = """
int weigh(unsigned key) { return 1000 / weights[key % @] + weights[weights[key % @] % @]; }
void reweigh(unsigned key) { current[key % @] = weights[key % @]; }
int total(void)
{
    int sum = 0;
    for (int index = 0; index < @; index++)
        sum = sum % 1000 + current[index] % 1000;
    return sum;
}
"""

KEYWORDS = """
int find(const char *name)
{
    for (int index = 0; index < @; index++)
        if (strcmp(keywords[index].name, name) == 0)
            return keywords[index].code + 1;
    return 0;
}
int main(int argc, char **argv) { return argc > 1 ? find(argv[1]) : keywords[0].name[0]; }
"""


def fill(template: str, number: int) -> str:
    return template.replace("@", str(number)).replace("$", str(8 + number % 23))


def repeat(templates: list[str], count: int, first: int = 1) -> str:
    return "".join(fill(templates[number % len(templates)], number) for number in range(first, first + count))


def independent(count: int) -> list[str]:
    return [HEADERS + repeat(LIBRARY_FUNCTIONS, count)]


def chain(count: int) -> list[str]:
    layers = (fill(LAYER, number).replace("BELOW", f"layer_{number - 1}") for number in range(1, count))
    return ["int layer_0(const unsigned char *bytes, int length, int depth) { return depth; }\n" + "".join(layers)]


def helpers(count: int) -> list[str]:
    layers = (fill(HELPER, number).replace("BELOW", f"fill_{number - 1}") for number in range(1, count))
    return ["static void fill_0(char *text, unsigned room) { *text = 0; }\n" + "".join(layers)
            + f"char line[4096];\nvoid fill_line(unsigned room) {{ fill_{count - 1}(line, room % 4096); }}\n"]


def state(count: int) -> list[str]:
    return [SHARED_STATE + repeat([STATEFUL], count)]


def calls(name: str, count: int, first: int = 1) -> str:
    return repeat([f"    value = {name}_@(value);\n"], count, first) + "    return value;\n}\n"


def program(count: int) -> list[str]:
    return [repeat([STEP], count) + "int main(int value, char **argv)\n{\n" + calls("step", count)]


def callbacks(count: int) -> list[str]:
    table = f"static int (*const handlers[])(struct machine *, int) = {{\n{repeat(['handle_@, '], count)}}};\n"
    run = f"int run(struct machine *machine, unsigned code) {{ return handlers[code % {count}](machine, 1); }}\n"
    return [MACHINE + repeat([HANDLER], count) + table + run]


def contracts(count: int) -> list[str]:
    return ["".join(CONTRACT.replace("NUMBER", str(number)) for number in range(1, count + 1))]


def statements(count: int) -> list[str]:
    start = "unsigned decode(const unsigned char *bytes, int length)\n{\n    unsigned counts[32] = {0}, sum = 0;\n"
    return [start + repeat(STATEMENTS, count) + "    return sum;\n}\n"]


def cases(count: int) -> list[str]:
    start = ("int interpret(const int *code, int length)\n{\n    int stack[64] = {0}, top = 1;\n"
             "    for (int counter = 0; counter < length; counter++)\n        switch (code[counter] >> 1) {\n")
    return [start + repeat([CASE], count) + "        }\n    return stack[0];\n}\n"]


def buffers(count: int) -> list[str]:
    return [HEADERS + fill(BUFFERS, count)]


def numbers(count: int) -> list[str]:
    values = "".join(f"{1 + index * 7919 % 997},\n" for index in range(count))
    return [f"static const int weights[] = {{\n{values}}};\nstatic int current[] = {{\n{values}}};\n"
            + fill(LOOKUPS, count)]


def strings(count: int) -> list[str]:
    rows = repeat(['    {"word@", $},\n'], count)
    return [f"{HEADERS}static const struct {{ const char *name; int code; }} keywords[] = {{\n{rows}}};\n"
            + fill(KEYWORDS, count)]


def files(count: int) -> list[str]:
    parts = [HEADERS + repeat([CHECKSUM], 8, 8 * number) + f"int part_{number}(int value)\n{{\n"
             + calls("checksum", 8, 8 * number) for number in range(1, count)]
    return [*parts, repeat(["int part_@(int);\n"], count - 1) + "int main(int value, char **argv)\n{\n"
            + calls("part", count - 1)]


class Shape(NamedTuple):
    sources: Callable[[int], list[str]]
    size: int  # the smaller of the two that are measured
    grows: str


SHAPES = {
    "independent": Shape(independent, 100, "functions"),
    "chain": Shape(chain, 100, "functions"),
    "helpers": Shape(helpers, 100, "functions"),
    "state": Shape(state, 100, "functions"),
    "program": Shape(program, 100, "functions"),
    "callbacks": Shape(callbacks, 100, "functions"),
    "contracts": Shape(contracts, 50, "functions"),
    "statements": Shape(statements, 100, "statements"),
    "cases": Shape(cases, 100, "cases"),
    "buffers": Shape(buffers, 10000, "elements"),
    "numbers": Shape(numbers, 10000, "elements"),
    "strings": Shape(strings, 2000, "elements"),
    "files": Shape(files, 10, "files"),
}
