"""A set of folders in which one file is verified, and what must be true of them after any fault."""

import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PARTS = ("cache", "temporary", "witnesses", "objects")
SECONDS_UNTIL_HUNG = 200
SECONDS_TO_DIE = 20
VERDICT = re.compile(r"(?m)^\w+\.c:(\d+:\d+): (warning|note: proved|note: conditional):.*(\[vouch-[a-z-]+\])$")
EXCUSE = re.compile(r"is not (fully )?verified|internal error")
CACHE_ENTRY = re.compile(r"([0-9a-f]{64})\.vouch")


class Subject(NamedTuple):
    source: str             # in tests/data/faults
    flags: tuple[str, ...]
    is_compile: bool        # otherwise `vouch check` gets it
    options: tuple[str, ...] = ()


class Outcome(NamedTuple):
    status: int
    output: str
    survivors: int
    files: dict[str, bytes]  # the object, the record and the witnesses

    def verdicts(self) -> set[tuple[str, str, str]]:
        return set(VERDICT.findall(self.output))


def members_of(session: int) -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, owner = path.read_bytes().rpartition(b")")[2].split()[:4]
        except (OSError, ValueError):
            continue
        if int(owner) == session and state != b"Z":
            found.append(int(path.parent.name))
    return found


def end_survivors(session: int) -> int:
    """Counts the processes that outlive the command which started the session."""
    deadline = time.monotonic() + SECONDS_TO_DIE
    while (survivors := members_of(session)) and time.monotonic() < deadline:
        time.sleep(0.05)
    for survivor in survivors:
        os.kill(survivor, signal.SIGKILL)
    return len(survivors)


class Site:
    def __init__(self, folder: Path, subject: Subject, build: Path) -> None:
        self.folder, self.subject, self.build = folder, subject, build
        self.parts = {part: folder / "disk" / part for part in PARTS}
        self.make_folders()
        shutil.copy(ROOT / "tests/data/faults" / subject.source, folder)

    def make_folders(self) -> None:
        for part in self.parts.values():
            part.mkdir(parents=True, exist_ok=True)

    def plain_command(self) -> list[str]:
        return ["gcc", "-O2", *self.subject.flags, "-c", self.subject.source, "-o", "disk/objects/out.o"]

    def command(self, *more_options: str) -> list[str]:
        options = ["report=all", "effort=build", "witness-dir=disk/witnesses", f"cache={self.parts['cache']}",
                   *self.subject.options, *more_options]
        if self.subject.is_compile:
            return [*self.plain_command(), f"-fplugin={self.build}/vouch.so",
                    *(f"-fplugin-arg-vouch-{option}" for option in options)]
        return [f"{self.build}/vouch", "check", *(f"--{option}" for option in options), self.subject.source,
                "--", *self.subject.flags]

    def run(self, command: list[str], environment: dict[str, str] | None = None) -> Outcome:
        (self.parts["objects"] / "out.o").unlink(missing_ok=True)
        settings = {"TMPDIR": str(self.parts["temporary"]), "LC_ALL": "C", "SOURCE_DATE_EPOCH": "0"}
        # A file, since a survivor would keep a pipe open.
        with open(os.memfd_create("output"), "w+", errors="replace") as output:
            process = subprocess.Popen(command, cwd=self.folder, env=os.environ | settings | (environment or {}),
                                       stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True)
            try:
                status = process.wait(SECONDS_UNTIL_HUNG)
            except subprocess.TimeoutExpired:
                status = 0  # the command itself is then among the survivors
            finally:
                survivors = end_survivors(process.pid)
            output.seek(0)
            files = [*self.parts["objects"].iterdir(), *self.parts["witnesses"].iterdir()]
            return Outcome(status, output.read(), survivors, {file.name: without_uuid(file) for file in files})

    def litter(self) -> list[str]:
        entries = [path for path in self.parts["cache"].rglob("*") if path.is_file()]
        return [*(f"the cache holds the broken entry {path.name}" for path in entries if not is_sealed(path)),
                *(f"the temporary file {path.name} is left" for path in self.parts["temporary"].iterdir())]


def without_uuid(file: Path) -> bytes:
    return re.sub(rb"uuid: .*", b"", file.read_bytes()) if file.suffix == ".yml" else file.read_bytes()


def is_sealed(entry: Path) -> bool:
    name, stored = CACHE_ENTRY.fullmatch(entry.name), entry.read_bytes()
    return name is not None and hashlib.md5(name[1].encode() + stored[32:]).hexdigest().encode() == stored[:32]


def is_whole(name: str, text: bytes, expected: Outcome) -> bool:
    """A record holds times. The witnesses of an interrupted analysis may be numbered otherwise."""
    if name.endswith(".json") and name in expected.files:
        try:
            return "results" in json.loads(text)
        except ValueError:
            return False
    return name in expected.files and text in expected.files.values()


def losses(found: Outcome, expected: Outcome, may_fail: bool) -> list[str]:
    """What a run under a fault did wrong. It may decide less if it says so."""
    problems = [f"wrong verdict {verdict}" for verdict in found.verdicts() - expected.verdicts()]
    has_failed = may_fail and found.status != 0
    # When plain GCC fails, it too may leave a broken object.
    problems += [f"{name} is broken or stray" for name, text in found.files.items()
                 if not is_whole(name, text, expected) and not (has_failed and name == "out.o")]
    if found.survivors:
        problems.append(f"{found.survivors} processes hang or are left")
    if has_failed:
        return problems
    is_excused = EXCUSE.search(found.output) is not None
    if expected.verdicts() - found.verdicts() and not is_excused:
        problems.append("verdicts are missing, and nothing says so")
    if "out.o" in expected.files and "out.o" not in found.files:
        problems.append("the object is not built")
    if found.status != expected.status and not (is_excused and found.status == 3):
        problems.append(f"the status is {found.status}")
    return problems


def differences(found: Outcome, expected: Outcome) -> list[str]:
    """What a run that nothing hinders did wrong."""
    problems = losses(found, expected, may_fail=False)
    if found.output != expected.output:
        problems.append("the output differs")
    return problems + [f"{name} is missing" for name in expected.files.keys() - found.files.keys()]
