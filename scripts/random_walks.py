#!/usr/bin/env python3
"""Test each engine on random programs with loops, jumps, pointers, structs, calls and recursion.

The programs have no undefined behaviour. Compiled, each runs many times on random inputs and shows
the values at its probes. Vouch is then asked whether the least, the greatest and the rarest of them
can occur. It must never prove that one cannot, and must warn of nothing else.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from differential import Tools, run, verdicts_by_line

BATCH = 10
ENGINES = ["auto", "intervals", "symex", "bmc", "kind", "lpi", "arrays", "guess", "predicate"]

PRELUDE = """\
#include <stdlib.h>
#include <string.h>
struct record { unsigned first; unsigned char bytes[4]; unsigned *link; unsigned low : 3; int high : 6; };
union overlay { unsigned word; unsigned short halves[2]; signed char bytes[4]; };
"""
SUBJECT = """\
#include <assert.h>
unsigned __VERIFIER_nondet_uint(void);
#define ANY __VERIFIER_nondet_uint()
#define ROUND (void)0
"""
ORACLE = """\
#include <setjmp.h>
#include <stdio.h>
static jmp_buf too_long;
static unsigned rounds, bias;
#define ANY (rand() % 8 < bias ? 1U : (unsigned)rand() % 8)
#define ROUND if (++rounds > 400) longjmp(too_long, 1)
#define PROBE(value) printf("%d %u\\n", __LINE__, (unsigned)(value))
static void repeat(void (*walk)(void))
{
    for (int count = 0; count < 200; count++) {
        rounds = 0;
        bias = count % 8;
        if (!setjmp(too_long))
            walk();
    }
}
"""

# Each theme adds places that hold a number, and statements. In those, {n} is the program's number,
# {v} a place, {e} an expression and {i} an index.
THEMES = {
    "scalars": (["x", "y", "z", "narrow"], ["{v} = {v} * 2;", "narrow = (signed char){e};"]),
    "arrays": (["a[{i}]", "a[x % 8]", "b[{i}]", "a[2]"], [
        "for (unsigned i = 0; i < 8; i++) a[i] = {e};",
        "for (unsigned i = 0; i < y % 8; i++) b[i] = a[i];",
        "for (unsigned i = 7; i > 0; i--) a[i] = a[i - 1];",
        "memmove(a + 1, a, {e} % 7 * sizeof *a);", "memset(b, {e} % 2, {e} % 32);",
        "memcpy(b, a, sizeof a);", "((unsigned char *)a)[{e} % 32] = {e};"]),
    "pointers": (["*p", "*q", "**r", "*s.link"], [
        "p = &y;", "p = &global{n};", "q = p;", "q = &a[{i}];", "p = &s.first;", "r = &q;", "r = &s.link;",
        "*r = &z;", "*r = p;", "memcpy(&q, r, sizeof q);", "p = (unsigned *)(unsigned long)q;",
        "{{ unsigned *old = p; p = q; q = old; }}", "{v} = p == q;",
        "for (unsigned i = 0; i < sizeof p; i++) ((char *)&p)[i] = ((char *)&q)[i];",
        "{{ unsigned *table[3] = {{p, q, &x}}; table[{e} % 3] = &z; p = table[{e} % 3]; }}"]),
    "records": (["s.first", "t.first", "s.bytes[{e} % 4]", "s.low", "t.high", "s.high", "u.word",
                 "u.halves[{e} % 2]", "u.bytes[1]", "*t.link"],
                ["s = t;", "t = s;", "t = altered{n}(s);", "s.link = &t.first;"]),
    "calls": (["global{n}"], [
        "x = descend{n}({e} % 8, p);", "y = descend{n}(z % 4, &x);", "bump{n}(&{w});", "call(&{w});",
        "call = reset{n};", "call = bump{n};"]),
    "heap": (["*block", "*p"], [
        "{{ unsigned *old = block; block = calloc(2, sizeof *old); if (!block) abort(); "
        "*block = *old + 1; p = &x; free(old); }}", "block[1] = {e};", "{v} = block[{e} % 2];"]),
}
HELPERS = """\
static unsigned global{n};
static void bump{n}(unsigned *place) {{ *place += {k}; global{n}++; }}
static void reset{n}(unsigned *place) {{ global{n} = *place; *place = {k}; }}
static struct record altered{n}(struct record old) {{ old.low++; old.first += {k}; return old; }}
static unsigned descend{n}(unsigned depth, unsigned *place) {{
    unsigned own = depth, kept = global{n};
    if (!depth) return (*place)++;
    {before}
    unsigned below = descend{n}(depth - 1, {passed});
    {after}
    return {result};
}}
void walk{n}(void) {{
    unsigned x = {k}, y = 0, z = ANY % 4, a[8] = {{1, 2}}, b[8] = {{0}}, *p = &x, *q = &z, **r = &p;
    unsigned char narrow = 250;
    struct record s = {{.link = &y}}, t = {{.first = 3, .link = &x, .high = -1}};
    union overlay u = {{0x1ff}};
    void (*call)(unsigned *) = bump{n};
    global{n} = 0;"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.themes = ["scalars", *self.random.sample(list(THEMES), self.random.choice([0, 1, 1, 2]))]
        self.labels = 0

    def fill(self, template: str, depth: int = 1) -> str:
        makers: dict[str, Callable[[], str]] = {
            "{v}": lambda: self.place(depth), "{e}": lambda: self.expression(depth),
            "{i}": lambda: f"{self.expression(0)} % 8", "{w}": lambda: self.random.choice("xyz")}
        for key, make in makers.items():
            while key in template:
                template = template.replace(key, make(), 1)
        return template.format(n=self.seed)

    def place(self, depth: int) -> str:
        theme = self.random.choice(self.themes) if depth else "scalars"
        return f"({self.fill(self.random.choice(THEMES[theme][0]), 0)})"

    def number(self) -> str:
        return f"{self.random.choice([0, 1, 1, 2, 3, 5, 8, 20, 100, 255, 2**31, 2**32 - 1])}U"

    def expression(self, depth: int) -> str:
        left = f"(unsigned){self.place(depth)}"
        right = self.random.choice([self.number(), self.number(), f"(unsigned){self.place(depth)}"])
        return self.random.choice([left, right, f"({left} + {right})", f"({left} - {right})",
                                   f"({left} {self.random.choice('&|^')} {right})",
                                   f"({left} {self.random.choice(['/', '%', '>>', '<<', '*'])} 3U)"])

    def condition(self) -> str:
        cast = self.random.choice(["(int)", "(unsigned)"])
        relation = self.random.choice(["<", "<=", "==", "!=", ">"])
        test = f"{cast}{self.place(1)} {relation} {cast}{self.expression(0)}"
        return self.random.choice(["ANY", test, test])

    def simple(self) -> str:
        if self.random.random() < 0.5:
            return self.fill(self.random.choice(THEMES[self.random.choice(self.themes)][1]))
        return self.fill(self.random.choice(["{v}++;", "{v}++;", "{v}--;", "{v} += 2;", "{v} = {e};",
                                             "{v} += {e};", "{v} = ANY % 8;"]))

    def block(self, depth: int) -> Iterator[str]:
        for _ in range(self.random.randint(1, 3)):
            if depth and self.random.random() < 0.45:
                yield from self.compound(depth - 1)
            else:
                yield self.simple()
        if self.random.random() < 0.2:
            yield self.probe()

    def compound(self, depth: int) -> Iterator[str]:
        self.labels += 1
        name, test = f"l{self.labels}", self.condition()
        rounds = self.random.choice([3, 7, 40, 300])
        parts = self.random.choice([
            [f"if ({test}) {{", "} else {", "}"],
            [f"if ({test}) {{", "}"],
            ["while (ANY) { ROUND;", "}"],
            [f"while ({test}) {{ ROUND;", "}"],
            ["do { ROUND;", f"}} while ({test});"],
            [f"for (int {name} = 0; {name} < {rounds}; {name}++) {{", "}"],
            [f"for (int {name} = 0; {name} < {rounds}; {name}++) {{ ROUND;", f"if ({test}) break;", "}"],
            [f"if ({test}) goto {name}b; {name}a: ROUND;", f"{name}b: ;", f"if (ANY) goto {name}a;"],
        ])
        for part in parts[:-1]:
            yield part
            yield from self.block(depth)
        yield parts[-1]

    def probe(self) -> str:
        value = self.random.choice(["{v}", "{v}", "(unsigned){v} - (unsigned){v}", "{v} < {v}", "{v} % 2"])
        return f"PROBE({self.fill(value)});"

    def lines(self) -> list[str]:
        steps = ["", f"global{self.seed}++;", "*place += 2;", "own++;", "*place = own;"]
        lines = HELPERS.format(
            n=self.seed, k=self.random.randint(0, 3), before=self.random.choice(steps),
            after=self.random.choice(steps), passed=self.random.choice(["place", "&own", "&kept"]),
            result=self.random.choice(["below + 1", "own", "below + own", f"global{self.seed} - kept"]),
        ).splitlines()
        has_heap = "heap" in self.themes
        lines += ["unsigned *block = calloc(2, sizeof *block); if (!block) abort();"] * has_heap
        lines += [*self.block(0), *self.compound(1), *self.block(1), self.probe(), self.probe()]
        return lines + ["free(block);"] * has_heap + ["}"]


def observe(lines: list[str], seeds: Sequence[int], tools: Tools, folder: Path) -> dict[int, Counter[int]]:
    """How often each value was seen, by the probe's index in the lines."""
    calls = " ".join(f"repeat(walk{seed});" for seed in seeds)
    (folder / "oracle.c").write_text(
        "\n".join([PRELUDE, ORACLE, "#line 1", *lines, f"int main(void) {{ {calls} }}\n"]))
    run([tools.compiler, "-w", "oracle.c", "-o", "oracle"], folder)
    seen: dict[int, Counter[int]] = defaultdict(Counter)
    for output, count in Counter(run(["./oracle"], folder).stdout.splitlines()).items():
        line, value = map(int, output.split())
        seen[line - 1][value] = count
    return seen


def subject_lines(lines: list[str], seen: dict[int, Counter[int]]) -> list[str]:
    subject = (PRELUDE + SUBJECT).splitlines()
    for index, line in enumerate(lines):
        if not line.startswith("PROBE"):
            subject.append(line)
        elif values := seen.get(index):
            chosen = sorted({min(values), max(values), values.most_common()[-1][0]})
            value = line.removeprefix("PROBE").removesuffix(";")
            subject += [f"if (ANY) assert((unsigned){value} != {number}U);" for number in chosen]
    return subject


def compare(seeds: Sequence[int], engines: Sequence[str], tools: Tools,
            folder: Path) -> tuple[list[str], Counter[str]]:
    """The wrong answers, and how often each verdict was given."""
    lines = [line for seed in seeds for line in Generator(seed).lines()]
    subject = subject_lines(lines, observe(lines, seeds, tools, folder))
    (folder / "subject.c").write_text("\n".join(subject) + "\n")
    wrong = []
    totals: Counter[str] = Counter()
    for engine in engines:
        output = run([tools.vouch, "check", "subject.c", "--witness", "none", "--cache", "off", "--effort",
                      "build", "--report", "all", "--engine", engine,
                      *([] if engine == "auto" else ["--property", "assert"])], folder, check=False)
        if output.returncode not in (0, 1, 3) or "internal error" in output.stderr:
            wrong.append(f"{engine}: {output.stderr[-500:]}")
        for number, verdicts in verdicts_by_line(output.stderr).items():
            line = subject[number - 1]
            totals.update(verdicts)
            if verdicts == {"proved"} if "assert" in line else "violated" in verdicts:
                wrong.append(f"{engine}: line {number} is {', '.join(sorted(verdicts))}: {line}")
    return wrong, totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=100, help="how many seeds (default 100)")
    parser.add_argument("--first", type=int, default=1, help="the first seed (default 1)")
    parser.add_argument("--engine", choices=ENGINES, action="append", help="may repeat (default: each)")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parent.parent / "build",
                        help="the folder that holds vouch")
    arguments = parser.parse_args()
    if arguments.count < 1 or arguments.first < 0:
        parser.error("--count must be positive, and --first not negative")
    seeds = range(arguments.first, arguments.first + arguments.count)
    totals: Counter[str] = Counter()
    for start in range(0, len(seeds), BATCH):
        with tempfile.TemporaryDirectory(prefix="vouch-walks-") as scratch:
            wrong, verdicts = compare(seeds[start:start + BATCH], arguments.engine or ENGINES,
                                      Tools(arguments.build.resolve() / "vouch"), Path(scratch))
            totals += verdicts + Counter(wrong=len(wrong))
            if wrong:
                kept = Path(f"walks-{seeds[start]}.c")
                kept.write_text((Path(scratch) / "subject.c").read_text())
                print(*(f"{kept}: {answer}" for answer in wrong), sep="\n", flush=True)
    print(*(f"{count:6} {verdict}" for verdict, count in sorted(totals.items())), sep="\n")
    return int(totals["wrong"] > 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"random_walks.py: {error}\n{getattr(error, 'stderr', '')}".strip())
