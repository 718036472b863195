#!/usr/bin/env python3
"""Tests module invariants on random modules with callbacks, recursion and pointers to their statics.

A compiled driver calls each module at random, also from inside its callbacks, and records the least
and the greatest value at each probe. Vouch must not prove that a probe never sees one of them.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENTRIES = 3
STATE = """\
static int first, second = 3;
static unsigned char small;
static struct { short low; unsigned char cells[4]; int high; } box = {1, {0, 1, 2, 3}, 0};
static const signed char moves[4] = {2, -1, 5, 1};
void call_out(void);
static void put(int *place, int value) { *place = value; }
static int is_large(int value) { return value >= 6; }
static void descend(int levels) { if (levels > 0) { box.low ^= 2; descend(levels - 1); small &= 7; } }
"""
PLACES = ["first", "second", "small", "box.low", "box.high", "box.cells[1]", "box.cells[n & 3]"]
DRIVER = """
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <sys/wait.h>
static int depth;
static void call_in(void) { (void (*[])(int, int)){entry0, entry1, entry2}[rand() % 3](rand() % 24 - 4, 0); }
void call_out(void) { if (depth++ < 2) while (rand() % 2) call_in(); depth--; }
int main(void) {
    for (int round = 0; round < 8; round++) {
        if (fork()) { wait(NULL); continue; }
        srand(round + 1);
        for (int call = 0; call < 300; call++) call_in();
        for (int probe = 0; probe < 256; probe++)
            if (seen[probe]) printf("%d %d\\n%d %d\\n", probe, least[probe], probe, greatest[probe]);
        exit(0);
    }
}
"""
RECORDER = """\
static int seen[256], least[256], greatest[256];
#define PROBE(k, v) do { if (!seen[k] || v < least[k]) least[k] = v; \\
                         if (!seen[k] || v > greatest[k]) greatest[k] = v; seen[k] = 1; } while (0);
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.calls_out = self.random.random() < 0.6
        self.probes = 0

    def probe(self) -> str:
        self.probes += 1
        return f"\nPROBE({self.probes}, {self.random.choice(PLACES)})\n"

    def statement(self, depth: int) -> str:
        place, other = self.random.choice(PLACES), self.random.choice(PLACES)
        limit = self.random.randint(2, 9)
        simple = [
            f"{place} = ({other} + 1) % {limit};",
            f"if ({place} < {limit}) {place}++;",
            f"if ({place} != {limit} && {place} < 40) {place} += 2;",
            f"if ({place} > 0) {place}--;",
            f"if (!is_large({place})) {place}++;",
            f"if (n >= 0 && n <= {limit}) {place} = n;",
            f"{place} = moves[{other} & 3];",
            f"{place} = {other};",
            f"{place} = {limit};",
            f"put(n & 1 ? &box.high : &{self.random.choice(['box.high', 'second'])}, {limit});",
            f"memset(&box, {limit % 2}, {self.random.choice([1, 2, 5, 12])});",
            "descend(n & 3);",
            "if (n == 1) return;",
        ]
        if self.calls_out:
            simple += ["call_out();", f"{place} = {limit + 9}; call_out(); {place} = 0;",
                       f"if ({place} < {limit}) {{ call_out(); {place} = ({place} + 1) % 50; }}"]
        kind = self.random.random()
        if kind < 0.25:
            return self.probe()
        if depth < 2 and kind < 0.37:
            return f"if ({other} < {limit}) {{ {self.block(depth + 1)} }} else {{ {self.block(depth + 1)} }}"
        if depth < 1 and kind < 0.45:
            return f"for (int i = 0; i < (n & 15); i++) {{ {self.block(depth + 1)} }}"
        return self.random.choice(simple)

    def block(self, depth: int) -> str:
        return " ".join(self.statement(depth) for _ in range(self.random.randint(1, 4 - depth)))

    def module(self) -> str:
        bodies = (f"void entry{number}(int n, int chosen) {{ {self.probe()} {self.block(0)} }}\n"
                  for number in range(ENTRIES))
        return "#include <assert.h>\n#include <string.h>\n" + STATE + "".join(bodies)


def observe(module: str, folder: Path) -> dict[int, list[int]]:
    (folder / "driver.c").write_text(RECORDER + module + DRIVER)
    subprocess.run(["gcc", "-w", "driver.c", "-o", "driver"], cwd=folder, check=True)
    output = subprocess.run([folder / "driver"], capture_output=True, text=True, check=True).stdout
    values: dict[int, list[int]] = {}
    for line in output.splitlines():
        probe, value = map(int, line.split())
        values.setdefault(probe, []).append(value)
    return values


def with_claims(module: str, values: dict[int, list[int]]) -> str:
    """Each probe denies its two extremes, and then claims a wide range that may well be proved."""
    def claims(match: re.Match[str]) -> str:
        probe, place = int(match[1]), match[2]
        if probe not in values:
            return ""
        return (f"if (chosen == {3 * probe}) assert({place} != {min(values[probe])});\n"
                f"if (chosen == {3 * probe + 1}) assert({place} != {max(values[probe])});\n"
                f"if (chosen == {3 * probe + 2}) assert({place} <= 99);")
    return re.sub(r"PROBE\((\d+), (.*)\)", claims, module)


def try_seed(seed: int, vouch: Path) -> tuple[list[str], int]:
    """The wrong proofs, and the number of right ones."""
    module = Generator(seed).module()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "module.c").write_text(with_claims(module, observe(module, folder)))
        errors = subprocess.run([vouch, "check", "--effort=build", "--report=all", "--property=assert",
                                 "--cache=off", "module.c"], cwd=folder, capture_output=True, text=True,
                                check=False).stderr
    proofs = [line for line in errors.splitlines() if ": proved: " in line]
    wrong = [line for line in proofs if " != " in line] + re.findall(".*internal error.*", errors)
    return wrong, len(proofs) - len(wrong)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    wrong_count = right_count = 0
    for seed in range(options.first, options.first + options.count):
        wrong, right = try_seed(seed, options.build.resolve() / "vouch")
        for line in wrong:
            print(f"seed {seed}: {line}")
        wrong_count += len(wrong)
        right_count += right
    print(f"{right_count} proofs, {wrong_count} wrong")
    return 1 if wrong_count else 0


if __name__ == "__main__":
    sys.exit(main())
