#!/usr/bin/env python3
"""Test the heap abstraction on random programs that build and probe linked structures.

Each program is checked twice. As it is, exact symbolic execution refutes the checks that fail on
small structures. Behind a loop of a billion rounds, only the abstraction reaches them, and it must
prove none of those.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

PRELUDE = """\
#include <assert.h>
#include <stdlib.h>
int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()
struct node { struct node *next, *prev, *down; int data; };
static struct node *make(int data)
{
    struct node *node = malloc(sizeof *node);
    if (!node)
        abort();
    node->next = node->prev = node->down = 0;
    node->data = data;
    return node;
}
static struct node *next(struct node *node) { return node ? node->next : 0; }
static struct node *prev(struct node *node) { return node ? node->prev : 0; }
static struct node *down(struct node *node) { return node ? node->down : 0; }
static int data(struct node *node) { return node ? node->data : -1; }
int main(void)
{
    unsigned rounds = 0;
    while (HIDDEN && ANY)
        rounds++;
    if (HIDDEN && rounds < 1000000000)
        return 0;
    struct node *first = make(0), *last = first, *at = first, *new;
"""

# In a step, # stands for a small constant.
MOVES = ["at = first;", "if (at->next) at = at->next;", "at->data = #;"]
STRUCTURES = {
    "singly linked": [
        "new = make(#); new->next = first; first = new;",
        "new = make(#); last->next = new; last = new;",
        "if (at != last) { new = make(#); new->next = at->next; at->next = new; }",
        "new = make(#); new->next = at->down; at->down = new;",
        "new = make(#); new->down = make(#); new->next = first; first = new;",
        "new = make(#); new->down = new; new->next = first; first = new;",
        "new = make(#); new->down = last; new->next = first; first = new;",
        "if (at->next && at->next != last) { new = at->next; at->next = new->next; free(new); }",
    ],
    "doubly linked": [
        "new = make(#); new->next = first; first->prev = new; first = new;",
        "new = make(#); new->prev = last; last->next = new; last = new;",
        "if (at != last) { new = make(#); new->next = at->next; new->prev = at; at->next->prev = new;"
        " at->next = new; }",
        "new = make(#); new->next = first; first = new;",
        "if (at->prev) at = at->prev;",
        "at = last;",
        "if (last->prev && last != at) { new = last; last = new->prev; last->next = 0; free(new); }",
        "new = make(#); new->next = at->down; if (at->down) at->down->prev = new; at->down = new;",
    ],
    "tree": [
        "if (!at->next) { at->next = make(#); at->next->prev = at; }",
        "if (!at->down) { at->down = make(#); at->down->prev = at; }",
        "new = make(#); new->down = first; first->prev = new; first = new;",
        "if (at->down) at = at->down;",
        "if (at->prev) at = at->prev;",
    ],
    "owned": [
        "new = make(#); new->prev = first; new->next = first->next; first->next = new;",
        "new = make(#); new->prev = at; new->down = at->down; at->down = new;",
        "new = make(#); new->next = first; first = at = new;",
        "new = make(#); new->next = first; first = new;"
        " while (ANY) { new = make(#); new->prev = first; new->down = first->down; first->down = new; }",
        "if (at->prev) at = at->prev;",
    ],
    "skipping": [
        "new = make(#); new->next = new->down = first; first = new;",
        "if (first->down) { new = make(#); new->next = first->next; first->next = new; }",
        "new = make(#); new->next = first; new->prev = new->down = make(#); first = new;",
        "new = make(#); new->next = first; new->prev = new->down = make(#); first = new;"
        " while (ANY) { first->prev->next = make(#); first->prev = first->prev->next; }",
        "if (at->down) at = at->down;",
    ],
    "list of queues": [
        "new = make(#); new->next = first; new->prev = new->down = make(#); first = at = new;",
        "new = make(#); new->next = first; new->prev = new->down = make(#); first = new; while (ANY)"
        " { new = make(#); new->prev = first->prev; first->prev->next = new; first->prev = new; }",
        "if (first->down) { new = make(#); new->prev = first->prev; first->prev->next = new;"
        " first->prev = new; }",
        "if (first->down && first->prev->prev) { first->prev = first->prev->prev; first->prev->next = 0; }",
        "if (at->prev) at = at->prev;",
    ],
    "list of rings": [
        "new = make(#); new->next = new->prev = new; new->down = first; first = at = new;",
        "if (at->next) { new = make(#); new->next = at; new->prev = at->prev; at->prev->next = new;"
        " at->prev = new; }",
        "new = make(#); new->next = new->prev = new; new->down = first; first = new;"
        " while (ANY) { new = make(#); new->next = first->next; new->prev = first;"
        " first->next->prev = new; first->next = new; }",
        "if (at->down) at = at->down;",
        "if (at->prev) at = at->prev;",
    ],
}
PROBES = 24
DIAGNOSTIC = re.compile(r".*?:(\d+):(\d+): (warning|note: proved).*\[(vouch-[a-z-]+)\]")
Check = tuple[int, int, str]


def walk(source: random.Random, fields: list[str], start: str) -> str:
    for field in source.choices(fields, k=source.randrange(4)):
        start = f"{field}({start})"
    return start


def probe(source: random.Random, fields: list[str]) -> str:
    """A condition on some block and on what lies near it."""
    block = walk(source, fields, source.choice(["first", "last", "at"]))
    near, other = walk(source, fields, block), walk(source, fields, source.choice([block, "first", "at"]))
    return f"{block} && " + source.choice([
        near, f"!{near}", f"data({near}) == {source.randrange(3)}", f"{near} && {near} == {other}",
        f"{near} && {other} && {near} != {other}", f"{near} && data({near}) != data({other})"])


def program(seed: int) -> str:
    source = random.Random(seed)
    steps = source.choice(list(STRUCTURES.values()))
    lines = []
    for phase in range(source.randint(1, 3)):
        lines.append("while (ANY) {")
        choices = source.sample(steps + MOVES if phase else steps[:4], source.randint(1, 2))
        for step in choices:
            text = re.sub("#", lambda _: str(source.randrange(3)), step)
            lines.append(f"if ({source.choice(['ANY', '1'])}) {{ {text} }}")
        lines.append("}")
    fields = re.findall(r"->(next|prev|down)", "".join(lines)) or ["next"]
    for _ in range(PROBES):
        lines.append(f"if (ANY) {{ assert(!({probe(source, fields)})); exit(0); }}")
    lines.append("exit(0);")
    return PRELUDE + "".join(f"    {line}\n" for line in lines) + "}\n"


@dataclass
class Outcome:
    violated: set[Check]
    proved: set[Check]


def verify(vouch: Path, source: Path, hidden: bool) -> Outcome:
    command = [str(vouch), "check", "--engine=symex", "--effort=build", "--report=all", "--witness=none",
               "--property=assert,valid-memsafety", str(source), "--", f"-DHIDDEN={int(hidden)}"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1, 3) or re.search("internal error|Sanitizer|runtime error", result.stderr):
        raise RuntimeError(f"{source} was not verified:\n{result.stderr}")
    found: dict[str, set[Check]] = {"warning": set(), "note: proved": set()}
    for match in filter(None, map(DIAGNOSTIC.match, (result.stderr + result.stdout).splitlines())):
        found[match[3]].add((int(match[1]), int(match[2]), match[4]))
    return Outcome(found["warning"], found["note: proved"])


def compare(vouch: Path, seed: int) -> Outcome:
    """The checks that small structures fail, and those that the abstraction proves."""
    with tempfile.TemporaryDirectory(prefix="vouch-heap-") as folder:
        source = Path(folder) / "heap.c"
        source.write_text(program(seed))
        return Outcome(verify(vouch, source, False).violated, verify(vouch, source, True).proved)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vouch", type=Path, default=Path("build/vouch"))
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--show", action="store_true", help="print the first seed's program and stop")
    options = parser.parse_args()
    if options.show:
        print(program(options.first), end="")
        return 0
    violated = proved = abstracted = wrong = 0
    for seed in range(options.first, options.first + options.count):
        outcome = compare(options.vouch, seed)
        for line, _, tag in sorted(outcome.violated & outcome.proved):
            print(f"seed {seed}, line {line}: both violated and proved [{tag}]")
            wrong += 1
        abstracted += bool(outcome.proved)
        violated += len(outcome.violated) if outcome.proved else 0
        proved += len(outcome.proved)
    print(f"the abstraction finished on {abstracted} of {options.count} programs; "
          f"there {violated} checks were violated, {proved} proved, and {wrong} both")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
