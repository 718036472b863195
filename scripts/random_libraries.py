#!/usr/bin/env python3
"""Tests proofs about library code: pointers that alias, buffers, lists, static callees and callbacks.

A compiled driver calls each random library with random arguments. It records the lines at which a run
first fails, and the least and the greatest value at each probe. Vouch must prove no such line, nor
that a probe never sees one of those values.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import library_driver

ROOT = Path(__file__).resolve().parent.parent
HELPERS = 4
ENTRIES = 3
STATE = """\
static int level, *saved = FIRST(table);
static unsigned count;
static struct node *current = FIRST(root);
static const signed char steps[4] = {2, -1, 5, 1};
"""
LOCALS = ["int i = 0, j = 1; unsigned u = 2; unsigned char c = 3; short h = 0; long w = 0; unsigned long z = 0;",
          "ZEROED(int, own, 4); LOCAL(int, raw, 2); ZEROED(unsigned char, text, 6); ZEROED(struct node, mine, 1);",
          "int *r = own;"]
NARROW = ["i", "j", "k", "n", "u", "c", "h", "level", "count"]
LARGE = ["255", "-1", "0x7fffffff", "0x80000000u", "0xffffffffu", "0x9e3779b97f4a7c15ul", "(1l << 40)", "-128"]


class Function:
    """Each uses only a few of the names, so that its statements have to do with each other."""

    def __init__(self, chance: random.Random, callees: list[str]) -> None:
        self.chance, self.callees, self.labels = chance, callees, 0
        self.numbers = chance.sample([*NARROW, "w", "z"], 3) + [chance.choice(["i", "k", "n"])]
        self.pointers = chance.sample(["p", "q", "r", "saved"], 2) + [chance.choice(["p", "r"])]
        self.arrays = self.pointers + chance.sample(["own", "raw", "table", "s", "text"], 2)
        self.nodes = chance.sample(["a", "b", "current"], 2)

    def pick(self, *choices: str) -> str:
        return self.chance.choice(choices)

    def atom(self) -> str:
        kind = self.chance.random()
        return self.pick(*self.numbers) if kind < 0.6 else str(self.chance.randint(0, 4)) if kind < 0.95 \
            else self.pick(*LARGE)

    def value(self) -> str:
        left, right, small = self.pick(*self.numbers), self.atom(), self.chance.randint(1, 5)
        return self.pick(
            right, right, right, f"ADD({left}, {right})", f"ADD({left}, 1)", f"SUB({left}, {right})",
            f"MUL({left}, {right})", f"{self.pick('DIV', 'REM', 'SHR')}({left}, {self.pick(right, str(small))})",
            f"({left} {self.pick('&', '|', '^', '<', '==')} {right})", f"({left} < {right} ? {left} : {right})",
            f"({self.pick('unsigned char', 'signed char', 'unsigned', 'int', '_Bool')}){left}",
            f"steps[{left} & 3]", self.pick(f"~{left}", f"((unsigned){left} << {small})"))

    def index(self) -> str:
        number = self.pick(*self.numbers)
        return self.pick("0", "0", "1", "1", number, number, f"{number} & 1", f"{number} & 3")

    def node(self) -> str:
        return self.pick(*self.nodes, *self.nodes, "mine", "mine", "root")

    def pointer(self) -> str:
        return self.pick(*self.pointers, *self.pointers, "own", "raw", "table", "MOVE(own, 1)",
                         f"INSIDE({self.node()}, {self.pick('key', 'size', 'cells')})")

    def condition(self) -> str:
        left, first, second = self.pick(*self.numbers), self.pick(*self.pointers), self.pick(*self.pointers)
        plain = f"{left} {self.pick('<', '<', '<=', '>', '>=', '==', '!=')} {self.atom()}"
        return self.pick(plain, plain, plain, plain, f"{left} >= 0 && {left} < {self.chance.randint(2, 8)}",
                         f"{plain} {self.pick('&&', '||')} {self.pick(*self.numbers)}", f"{left} & 1",
                         self.pick(first, self.pick(*self.nodes), f"{first} == {second}", f"{first} != own"))

    def probe(self) -> str:
        left, right = self.pick(*self.numbers), self.pick(*self.numbers)
        gap = f"(long){left} - {right}" if left in NARROW and right in NARROW else f"{left} < {right}"
        return f"PROBE({self.pick(f'(long){left}', f'(long){left}', gap, f'!!({self.condition()})')})"

    def read(self) -> str:
        source = self.pick(f"GET({self.pick(*self.arrays)}, {self.index()})",
                           f"FIELD({self.node()}, {self.pick('key', 'size', 'cells[1]')})")
        number = self.pick(*self.numbers)
        return f"{number} = {source};\nPROBE((long){number})"

    def write(self) -> str:
        return self.pick(f"SET({self.pick(*self.arrays)}, {self.index()}, {self.atom()});",
                         f"PUT({self.node()}, {self.pick('key', 'size', 'cells[1]')}, {self.atom()});")

    def reread(self, depth: int) -> str:
        """A cell is written and read back, with anything in between."""
        array, index, node, number = self.pick(*self.arrays), self.index(), self.node(), self.pick(*self.numbers)
        put, get = self.chance.choice([(f"SET({array}, {index}, ", f"GET({array}, {index})"),
                                       (f"PUT({node}, key, ", f"FIELD({node}, key)")])
        between = self.pick(self.block(depth + 1), self.loop(f"{number} = {get};\n{put}ADD({number}, 1));\n"
                                                             + self.block(depth + 2)))
        return f"{put}{self.chance.randint(0, 4)});\n{between}\n{number} = {get};\nPROBE((long){number})"

    def repoint(self) -> str:
        pointer, node, other = self.pick(*self.pointers), self.pick(*self.nodes), self.node()
        return self.pick(
            f"{pointer} = {self.pointer()};", f"{pointer} = {self.pointer()};", f"{node} = {other};",
            f"{pointer} = MOVE({pointer}, {self.index()});", f"{node} = FIELD({other}, next);",
            f"PUT({node}, next, {other});", f"s = FIELD({node}, data);", f"s = (unsigned char *){pointer};",
            f"PUT({other}, data, {self.pick('s', 'text', f'(unsigned char *){pointer}')});",
            f"{pointer} = {self.condition()} ? {self.pointer()} : {self.pointer()};",
            f"{self.pick(*self.numbers)} = GAP({pointer}, {self.pick(*self.pointers, 'own')});")

    def library_call(self) -> str:
        pointer, node = self.pick(*self.pointers), self.pick(*self.nodes)
        size = self.pick("4", "8", "1", f"4 * ({self.pick(*self.numbers)} & 3)")
        return self.pick(
            f"{pointer} = malloc({self.pick('8', '16', size)});\nif (!{pointer}) return 0;",
            f"{node} = malloc(sizeof *{node});\nif (!{node}) return 1;", f"free({self.pick(pointer, node)});",
            f"memset({self.pointer()}, {self.atom()}, {size});", f"memmove({pointer}, {self.pointer()}, {size});",
            f"call_out({self.pick(pointer, node, '0', 'own')});", f"{self.pick(*self.numbers)} = ask();")

    def call(self, callee: str = "") -> str:
        callee = callee or self.pick(*self.callees)
        if self.chance.random() < 0.05:
            callee = f"({self.condition()} ? {callee} : {self.pick(*self.callees)})"
        number = self.pick(*self.numbers)
        return (f"{number} = {callee}({self.node()}, {self.node()}, {self.pointer()}, {self.pointer()}, "
                f"{self.pick('s', 'text')}, {self.atom()}, {self.atom()});\nPROBE((long){number})")

    def loop(self, body: str) -> str:
        number, limit, pointer = self.pick(*self.numbers), self.atom(), self.pick(*self.pointers)
        node, array = self.pick(*self.nodes), self.pick("own", "table", *self.pointers)
        head = self.pick(
            f"for ({number} = 0; {number} {self.pick('<', '<', '<=', '!=')} {limit};\n{number} = ADD({number}, 1))",
            f"for (; {number} < {limit};\n{number} = ADD({number}, {self.pick('1', '2', self.atom())}))",
            f"for ({number} = {limit}; {number} > 0;\n{number} = SUB({number}, {self.pick('1', '2')}))",
            f"for ({pointer} = {array}; BELOW({pointer}, MOVE({array}, 3));\n{pointer} = MOVE({pointer}, 1))",
            f"for (; {node};\n{node} = FIELD({node}, next))", f"while ({self.condition()})")
        leave = self.pick("", "", f"if ({self.condition()}) {self.pick('break', 'continue')};\n")
        return f"{head} {{ TICK\n{leave}{body}\n}}"

    def jump(self, depth: int) -> str:
        self.labels += 1
        label, first, second = f"place{self.labels}", self.block(depth + 1), self.block(depth + 1)
        jump = f"if ({self.condition()}) goto {label};"
        return self.pick(f"{jump}\n" + self.loop(f"{first}\n{label}: TICK;\n{second}"),
                         f"{label}: TICK;\n{first}\n{jump}", f"{jump}\n{first}\n{label}:;",
                         f"switch ({self.pick(*self.numbers)}) {{\ncase 1:;\n{first}\ncase 2:;\n{second}\n}}")

    def statement(self, depth: int) -> str:
        simple: list[Callable[[], str]] = [
            self.probe, self.probe, self.read, self.write, self.write, self.repoint, self.library_call,
            lambda: f"{self.pick(*self.numbers)} = {self.value()};",
            lambda: f"{self.pick(*self.numbers)} = {self.value()};\n{self.probe()}",
            lambda: f"if ({self.condition()}) return {self.atom()};",
            lambda: self.call() if self.callees else self.probe()]
        nested = [lambda: f"if ({self.condition()}) {{\n{self.block(depth + 1)}\n}} else {{\n{self.probe()}\n}}",
                  lambda: self.loop(self.block(depth + 1)) + "\n" + self.probe(), lambda: self.reread(depth),
                  lambda: self.reread(depth), lambda: self.jump(depth)]
        return self.chance.choice(simple + nested if depth < 2 else simple)()

    def block(self, depth: int) -> str:
        return "\n".join(self.statement(depth) for _ in range(self.chance.randint(1, 2)))

    def body(self, called: Sequence[str] = ()) -> str:
        """A statement that always fails would hide the rest, so a run may skip some."""
        parts = [self.statement(0) for _ in range(self.chance.randint(1, 7))] + [self.call(name) for name in called]
        self.chance.shuffle(parts)
        parts = [f"if (chosen) {{\n{part}\n}}" if self.chance.random() < 0.3 else part for part in parts]
        return "\n".join(["{ TICK", *LOCALS, *parts, f"return {self.value()};", "}"])


def make_library(seed: int) -> str:
    chance = random.Random(seed)
    helpers = [f"helper{number}" for number in range(HELPERS)]
    parts = [STATE, *(f"static int {name}(PARAMETERS);" for name in helpers)]
    is_recursive = chance.random() < 0.15
    for number, name in enumerate(helpers):
        callees = helpers if is_recursive else helpers[:number]
        parts.append(f"static int {name}(PARAMETERS)\n{Function(chance, callees).body()}")
    for number in range(ENTRIES):
        entry = Function(chance, helpers)
        parts.append(f"int entry{number}(PARAMETERS)\n{entry.body(helpers[number:number + 2])}")
    return "\n".join(parts) + "\n"


def observe(library: str, folder: Path) -> dict[int, list[int]]:
    """By line: the extremes of a probe, or nothing for a failure."""
    text = library_driver.TYPES + library_driver.CHECKED + "#line 1\n" + library + library_driver.CALLER
    (folder / "driver.c").write_text(text)
    subprocess.run(["gcc", "-w", "-fwrapv", "driver.c", "-o", "driver"], cwd=folder, check=True)
    output = subprocess.run([folder / "driver"], capture_output=True, text=True, check=True).stdout
    rows = ([int(word) for word in line.split()] for line in output.splitlines())
    return {row[0]: row[1:] for row in rows}


def with_claims(library: str, observed: dict[int, list[int]]) -> tuple[str, set[int]]:
    """The text for Vouch, and its lines that some run fails. A probe denies each of its extremes."""
    lines = (library_driver.TYPES + library_driver.PLAIN).splitlines()
    failing = set()
    for number, line in enumerate(library.splitlines(), 1):
        if not line.startswith("PROBE"):
            lines.append(line)
            failing |= {len(lines)} if number in observed else set()
            continue
        for value in sorted(set(observed.get(number, []))):
            lines.append(f"if (chosen) assert({line.removeprefix('PROBE')} != (long){value % 2**64}ul);")
            failing.add(len(lines))
    return "\n".join(lines) + "\n", failing


def try_seed(seed: int, vouch: Path, engine: str, keep: Path | None = None) -> tuple[list[str], int, int]:
    """The wrong proofs, the number of lines that fail, and the number of lines that are proved."""
    library = make_library(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = keep or Path(name)
        text, failing = with_claims(library, observe(library, folder))
        (folder / "library.c").write_text(text)
        result = subprocess.run([vouch, "check", "--effort=build", "--report=all", f"--engine={engine}",
                                 "--cache=off", "--witness=none", "library.c", "--", "-w"], cwd=folder,
                                capture_output=True, text=True, check=False)
    verdicts = defaultdict(set)
    for line, verdict in re.findall(r"(?m)^library.c:(\d+):\d+: (?:note: )?(\w+):.*\[vouch-", result.stderr):
        verdicts[int(line)].add(verdict)
    wrong = [f"line {line}: {text.splitlines()[line - 1]}" for line in sorted(failing) if verdicts[line] <= {"proved"}]
    wrong += re.findall(".*internal error.*", result.stderr)
    return wrong, len(failing), sum(found == {"proved"} for found in verdicts.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--engine", default="inference")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a folder that gets the files of the last seed")
    options = parser.parse_args()
    wrong_count = failing_count = proved_count = 0
    for seed in range(options.first, options.first + options.count):
        wrong, failing, proved = try_seed(seed, options.build.resolve() / "vouch", options.engine, options.keep)
        for line in wrong:
            print(f"seed {seed}: {line}", flush=True)
        wrong_count += len(wrong)
        failing_count += failing
        proved_count += proved
    print(f"{failing_count} lines fail, {proved_count} are proved, {wrong_count} wrongly")
    return 1 if wrong_count else 0


if __name__ == "__main__":
    sys.exit(main())
