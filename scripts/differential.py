#!/usr/bin/env python3
"""Compare Vouch with compiled programs. docs/internals/testing.md says what must agree.

    scripts/differential.py expressions --count 10000
    scripts/differential.py programs --count 1000
    scripts/differential.py csmith --count 300

Prints each seed that does not agree, then the totals. Exits 1 on a disagreement, or when too much
stays undecided.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from random_programs import TYPES, Case, Variable, expression_case, program_case

BATCH = 100
CHECK = ["check", "subject.c", "--witness", "none", "--cache", "off"]
CSMITH_HEADERS = "-I/usr/include/csmith"
# A volatile object may hold anything, so a program with one has no single checksum.
CSMITH = ["csmith", "--no-argc", "--no-volatiles", "--no-volatile-pointers"]
CSMITH_ENDING = re.compile(r"platform_main_end\((.*), print_hash_value\);")
CPU_SECONDS_TO_RUN = 1
DIAGNOSTIC = re.compile(r"[^:]+:(\d+):\d+: (?:warning|note: (proved|conditional|unknown)):.*\[vouch-")

ORACLE_START = """\
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
static sigjmp_buf undefined;
static void trapped(int number) { siglongjmp(undefined, number); }
static void show(unsigned __int128 (*compute)(void))
{
    if (sigsetjmp(undefined, 1)) {
        puts("undefined");
        return;
    }
    unsigned __int128 result = compute();
    printf("%016llx%016llx\\n", (unsigned long long)(result >> 64), (unsigned long long)result);
}
"""


class Outcome(Enum):
    DEFINED = "agree on the value"
    UNDEFINED = "agree on undefined behaviour"
    UNDECIDED = "undecided"
    ENDLESS = "skipped, as the compiled program runs too long"
    DISAGREES = "DISAGREE"


class Result(NamedTuple):
    seed: int
    outcome: Outcome
    detail: str = ""


class Tools(NamedTuple):
    vouch: Path
    compiler: str = "gcc"


def run(command: Sequence[str | Path], folder: Path, check: bool = True) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=check)


def oracle_source(cases: list[Case]) -> str:
    lines = [ORACLE_START]
    for case in cases:
        lines.append(f"static unsigned __int128 case_{case.seed}(void) {{")
        lines += [f"volatile {kind.name} {name} = {kind.constant(value)};"
                  for name, kind, value in case.variables]
        lines.append(f"unsigned __int128 result; {case.body.guarded} return result; }}")
    lines.append("int main(void) { signal(SIGILL, trapped); signal(SIGTRAP, trapped);")
    lines += [f"show(case_{case.seed});" for case in cases]
    return "\n".join(lines) + "\n}\n"


def compiled_values(cases: list[Case], tools: Tools, folder: Path) -> list[int | None]:
    """None stands for undefined behaviour."""
    (folder / "oracle.c").write_text(oracle_source(cases))
    run([tools.compiler, "-w", "-fsigned-char",
         "-fsanitize=shift,signed-integer-overflow,integer-divide-by-zero",
         "-fsanitize-undefined-trap-on-error", "oracle.c", "-o", "oracle"], folder)
    words = run(["./oracle"], folder).stdout.split()
    return [None if word == "undefined" else int(word, 16) for word in words]


def pinned_input(variable: Variable) -> str:
    """Inequalities, so that the solver and not the simplifier computes."""
    name, kind, bits = variable
    return (f"{kind.name} {name} = {kind.input_function}(); "
            f"__VERIFIER_assume({name} >= {kind.constant(bits)}); "
            f"__VERIFIER_assume({name} <= {kind.constant(bits)});")


def constant_input(variable: Variable) -> str:
    return f"{variable.type.name} {variable.name} = {variable.type.constant(variable.value)};"


def subject_lines(case: Case, value: int | None) -> list[str]:
    is_wide = "__int128" in case.body.plain or any(kind.bits > 64 for _, kind, _ in case.variables)
    # A 128-bit multiplier or divider costs the solver seconds.
    declare = constant_input if is_wide and re.search("[*/%]", case.body.plain) else pinned_input
    inputs = " ".join(map(declare, case.variables))
    expected = TYPES[-1].constant(value or 0)
    return [f"void case_{case.seed}(void) {{ {inputs} unsigned __int128 result;",
            case.body.plain,
            f"assert(result == {expected});",
            f"assert(result != {expected}); }}"]


def verdicts_by_line(diagnostics: str) -> dict[int, set[str]]:
    verdicts: dict[int, set[str]] = defaultdict(set)
    for match in filter(None, map(DIAGNOSTIC.match, diagnostics.splitlines())):
        verdicts[int(match[1])].add(match[2] or "violated")
    return verdicts


def judge(value: int | None, body: set[str], equal: set[str], unequal: set[str]) -> Outcome:
    """Proofs are the solver's word, and each violation is also the interpreter's."""
    if "unknown" in body and "violated" not in body:
        return Outcome.UNDECIDED
    if value is None:
        if "violated" in equal | unequal or body <= {"proved"}:
            return Outcome.DISAGREES
        return Outcome.UNDEFINED if "violated" in body else Outcome.UNDECIDED
    if "violated" in body | equal or unequal == {"proved"}:
        return Outcome.DISAGREES
    return Outcome.DEFINED if body | equal == {"proved"} and "violated" in unequal else Outcome.UNDECIDED


def compare_batch(make: Callable[[int], Case], tools: Tools, seeds: Sequence[int],
                  folder: Path) -> Iterator[Result]:
    cases = [make(seed) for seed in seeds]
    values = compiled_values(cases, tools, folder)
    lines = ["#include <assert.h>", "void __VERIFIER_assume(int);"]
    lines += [f"{kind.name} {kind.input_function}(void);" for kind in TYPES]
    starts = []
    for case, value in zip(cases, values, strict=True):
        starts.append(len(lines) + 1)
        lines += subject_lines(case, value)
    (folder / "subject.c").write_text("\n".join(lines) + "\n")
    output = run([tools.vouch, *CHECK, "--engine", "bmc", "--report", "all", "--", "-fsigned-char"],
                 folder, check=False)
    verdicts = verdicts_by_line(output.stderr)
    for case, value, start in zip(cases, values, starts):
        found = [verdicts[start + offset] for offset in (1, 2, 3)]
        outcome = Outcome.DISAGREES if "internal error" in output.stderr else judge(value, *found)
        source = "\n".join(subject_lines(case, value))
        yield Result(case.seed, outcome, f"compiled: {'undefined' if value is None else value}; "
                                         f"verdicts on the last three lines: {found}\n{source}")


def compare_csmith(tools: Tools, seed: int, folder: Path) -> Result:
    source = run([*CSMITH, "--seed", str(seed)], folder).stdout
    (folder / "oracle.c").write_text(source)
    run([tools.compiler, "-w", CSMITH_HEADERS, "oracle.c", "-o", "oracle"], folder)
    compiled = run(["sh", "-c", f"ulimit -t {CPU_SECONDS_TO_RUN}; exec ./oracle"], folder, check=False)
    if compiled.returncode:
        return Result(seed, Outcome.ENDLESS)
    checksum = int(compiled.stdout.split()[-1], 16)
    subject = CSMITH_ENDING.sub(rf"assert((\1) RELATION {checksum}U);", source)
    (folder / "subject.c").write_text("#include <assert.h>\n" + subject)
    right = run([tools.vouch, *CHECK, "--effort", "build", "--", CSMITH_HEADERS, "-DRELATION==="],
                folder, check=False)
    wrong = run([tools.vouch, *CHECK, "--property", "assert", "--timeout", "20", "--", CSMITH_HEADERS,
                 "-DRELATION=!="], folder, check=False)
    detail = "".join(output.stderr[:2000] + output.stdout for output in (right, wrong))
    if right.returncode not in (0, 3) or wrong.returncode not in (1, 3) or "internal error" in detail:
        return Result(seed, Outcome.DISAGREES, detail)
    return Result(seed, Outcome.DEFINED if wrong.returncode == 1 else Outcome.UNDECIDED, detail)


def compare(kind: str, tools: Tools, seeds: Sequence[int]) -> list[Result]:
    with tempfile.TemporaryDirectory(prefix="vouch-differential-") as scratch:
        if kind == "csmith":
            return [compare_csmith(tools, seed, Path(scratch)) for seed in seeds]
        make = expression_case if kind == "expressions" else program_case
        return list(compare_batch(make, tools, seeds, Path(scratch)))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["expressions", "programs", "csmith"])
    parser.add_argument("--count", type=int, default=100, help="how many seeds (default 100)")
    parser.add_argument("--first", type=int, default=1, help="the first seed (default 1)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="comparisons at a time")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parent.parent / "build",
                        help="the folder that holds vouch")
    arguments = parser.parse_args()
    if arguments.count < 1 or arguments.first < 0 or arguments.jobs < 1:
        parser.error("--count and --jobs must be positive, and --first not negative")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    seeds = range(arguments.first, arguments.first + arguments.count)
    size = 1 if arguments.kind == "csmith" else BATCH
    batches = [seeds[start:start + size] for start in range(0, len(seeds), size)]
    tools = Tools(arguments.build.resolve() / "vouch", os.environ.get("VOUCH_CC", "gcc"))
    totals: Counter[Outcome] = Counter()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for results in pool.map(partial(compare, arguments.kind, tools), batches):
            for seed, outcome, detail in results:
                totals[outcome] += 1
                if outcome in (Outcome.DISAGREES, Outcome.UNDECIDED):
                    print(f"seed {seed}: {outcome.value}: {detail}", flush=True)
    for outcome in Outcome:
        print(f"{totals[outcome]:6} {outcome.value}")
    compared = len(seeds) - totals[Outcome.ENDLESS]
    return int(totals[Outcome.DISAGREES] > 0 or totals[Outcome.UNDECIDED] > compared / 10)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"differential.py: {error}\n{getattr(error, 'stderr', '')}".strip())
