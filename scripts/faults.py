#!/usr/bin/env python3
"""Inject faults into compiles and into `vouch check`, and see that nothing is lost.

  kill        A signal ends the compiler, the worker, the shadow compile or the analysis.
  full        The cache, TMPDIR, the witnesses, the objects, or all four, are on a disk that is nearly full.
  read-only   The cache, empty or filled, is on a disk that cannot be written.
  file-limit  `ulimit -f` allows only small files.
  crowd       Sixteen runs share one small cache.

No verdict may be wrong, no file half written and no process or temporary file left. The object must be
what plain GCC builds under that fault. The next run, on the same folders, must be as if nothing had
happened. The disks are mounted in a namespace of the script's own, which needs `unshare` to be allowed.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from fault_site import PARTS, ROOT, Outcome, Site, Subject, differences, losses

SUBJECTS = [Subject("faulty.c", ("-DNDEBUG",), True), Subject("sound.c", ("-pipe",), True),
            Subject("faulty.c", ("-DNDEBUG",), False), Subject("sound.c", (), False, ("jobs=2",))]
KINDS = {"kill": 28, "full": 7, "read-only": 2, "file-limit": 2, "crowd": 1}  # with their shares
SIGNALS = [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGSEGV]
ROLES = {"c": "the compiler", "w": "the worker", "s": "the shadow compile", "-": "the running process"}
PAGE = 4096
DISK_PAGES = 64
CROWD = 16


class Reference(NamedTuple):
    outcome: Outcome
    moments: dict[str, list[int]]  # by the letters that scripts/fault_trigger.c logs


class Injection(NamedTuple):
    description: str
    problems: list[str]
    output: str


@contextmanager
def small_disk(folder: Path) -> Iterator[None]:
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_PAGES * PAGE}", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", folder], check=True)


class Injector:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.build, self.scratch = build, scratch
        # A shell's background jobs ignore it, and so would the victims.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self.references: dict[Subject, Reference] = {}
        subprocess.run(["gcc", "-O1", "-D_GNU_SOURCE", "-shared", "-fPIC", "-ftls-model=initial-exec",
                        ROOT / "scripts/fault_trigger.c", "-o", scratch / "trigger.so"], check=True)

    def site(self, subject: Subject) -> Site:
        return Site(Path(tempfile.mkdtemp(dir=self.scratch)), subject, self.build)

    def run_with_trigger(self, site: Site, **settings: object) -> Outcome:
        (site.folder / "log").write_text("")
        environment = {f"FAULT_{key.upper()}": str(value) for key, value in settings.items()}
        return site.run(site.command(), environment | {"LD_PRELOAD": str(self.scratch / "trigger.so"),
                                                       "FAULT_LOG": str(site.folder / "log")})

    def reference(self, subject: Subject) -> Reference:
        if subject not in self.references:
            site = self.site(subject)
            plain = site.run(site.plain_command()).files if subject.is_compile else {}
            outcome = self.run_with_trigger(site)
            if not outcome.verdicts() or not plain.items() <= outcome.files.items():
                raise RuntimeError(f"{subject.source} fails without any fault:\n{outcome.output}")
            log = (site.folder / "log").read_text()
            moments = defaultdict(list)
            for start in range(0, len(log), 3):
                moments[log[start:start + 3]].append(start // 3 + 1)
            self.references[subject] = Reference(outcome, dict(moments))
        return self.references[subject]

    def conclude(self, site: Site, description: str, found: Outcome, problems: list[str]) -> Injection:
        expected = self.reference(site.subject).outcome
        problems += site.litter()
        later = site.run(site.command())
        problems += [f"in the next run, {problem}" for problem in differences(later, expected) + site.litter()]
        return Injection(description, problems, found.output)

    def kill_at(self, subject: Subject, victim: str, moment: int, sent: signal.Signals) -> Injection:
        site = self.site(subject)
        found = self.run_with_trigger(site, victim=victim, moment=moment, signal=int(sent))
        running = (site.folder / "log").read_text()[3 * moment - 3:3 * moment]
        is_fatal = (victim if victim != "-" else running[:2].strip()) == ("c" if subject.is_compile else "w")
        problems = losses(found, self.reference(subject).outcome, may_fail=is_fatal)
        if not any(site.folder.glob("log.*")):
            problems.append("the moment never came")
        return self.conclude(site, f"{sent.name} to {ROLES[victim]} at moment {moment} ({running})", found, problems)

    def kill(self, subject: Subject, dice: random.Random) -> Injection:
        """Each kind of moment is as likely as any other, since the rare ones matter most."""
        moments = self.reference(subject).moments
        letters = dice.choice(sorted(moments))
        lineage = "cws"[not subject.is_compile:"cws".index(letters[0]) + (letters[1] == "+")]
        victim = dice.choice([*lineage, "-", "-"])
        return self.kill_at(subject, victim, dice.choice(moments[letters]), dice.choice(SIGNALS))

    def hindered(self, site: Site, prefix: list[str]) -> tuple[Outcome, list[str]]:
        plain_fails = site.subject.is_compile and site.run(prefix + site.plain_command()).status != 0
        (site.parts["objects"] / "out.o").unlink(missing_ok=True)
        found = site.run(prefix + site.command())
        return found, losses(found, self.reference(site.subject).outcome, may_fail=plain_fails)

    def full(self, subject: Subject, dice: random.Random) -> Injection:
        site = self.site(subject)
        part = dice.choice([*PARTS, "all", "all"])
        free = dice.choice([0, 1, 2, 3, dice.randrange(DISK_PAGES // 2)])
        disk = site.parts.get(part, site.folder / "disk")
        with small_disk(disk):
            site.make_folders()
            with tempfile.TemporaryFile(dir=disk) as filler:
                os.posix_fallocate(filler.fileno(), 0, (DISK_PAGES - free) * PAGE)
                found, problems = self.hindered(site, [])
            return self.conclude(site, f"{free} free pages for {part}", found, problems)

    def read_only(self, subject: Subject, dice: random.Random) -> Injection:
        site = self.site(subject)
        is_filled = dice.random() < 0.5
        with small_disk(site.parts["cache"]):
            if is_filled:
                site.run(site.command())
            subprocess.run(["mount", "-o", "remount,bind,ro", site.parts["cache"]], check=True)
            found = site.run(site.command())
            return self.conclude(site, f"a read-only cache, {'filled' if is_filled else 'empty'}", found,
                                 differences(found, self.reference(subject).outcome))

    def file_limit(self, subject: Subject, dice: random.Random) -> Injection:
        site = self.site(subject)
        size = round(2 ** dice.uniform(12, 15))
        found, problems = self.hindered(site, ["prlimit", f"--fsize={size}"])
        return self.conclude(site, f"files of at most {size} bytes", found, problems)

    def crowd(self, subject: Subject, _: random.Random) -> Injection:
        sites = [self.site(subject) for _ in range(CROWD)]
        for site in sites:
            site.parts["cache"] = sites[0].parts["cache"]
        expected = self.reference(subject).outcome
        with ThreadPoolExecutor(CROWD) as pool:
            outcomes = list(pool.map(Site.run, sites, [site.command("cache-size=1") for site in sites]))
        problems = [problem for found in outcomes for problem in differences(found, expected)]
        return self.conclude(sites[0], f"{CROWD} runs at once", outcomes[0], problems)

    def inject(self, seed: int, kinds: list[str]) -> tuple[str, Subject, Injection]:
        dice = random.Random(seed)
        kind, = dice.choices(kinds, [KINDS[kind] for kind in kinds])
        subject = dice.choice(SUBJECTS)
        return kind, subject, getattr(self, kind.replace("-", "_"))(subject, dice)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="of the first fault; the others count up")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--unshared", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.unshared and {"full", "read-only"} & set(options.kinds):
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", sys.executable, *sys.argv, "--unshared"])
    counts: Counter[str] = Counter()
    failures = 0
    with tempfile.TemporaryDirectory(prefix="vouch-faults-") as scratch:
        injector = Injector(options.build.resolve(), Path(scratch))
        for seed in range(options.seed, options.seed + options.count):
            kind, subject, injection = injector.inject(seed, options.kinds)
            counts[kind] += 1
            failures += bool(injection.problems)
            if injection.problems:
                print(f"seed {seed}: {'compiling' if subject.is_compile else 'checking'} {subject.source},",
                      f"{injection.description}:", "; ".join(injection.problems), flush=True)
                print(injection.output[-600:], file=sys.stderr)
    print(", ".join(f"{count} {kind}" for kind, count in counts.most_common()))
    print(f"{options.count} faults, {failures} with something lost")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
