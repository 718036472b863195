"""What the scripts about `vouch annotate` share."""

import argparse
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from tasks import Task, check_command, vouch_command

REQUIRED_SHARE = 0.95


class Invariant(NamedTuple):
    line: int
    column: int
    kind: str
    value: str


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def run_on(task: Task, options: argparse.Namespace, *words: str) -> subprocess.CompletedProcess[str]:
    return run(vouch_command(options, *words, "--svcomp", "--property", task.property, "--data-model",
                             task.data_model, "--timeout", str(options.timeout), str(task.file)))


def invariants_of(witness: str) -> list[Invariant]:
    """Reads YAML as Vouch lays it out."""
    pattern = r"(?s)- invariant:\s+type: (\w+).*?\sline: (\d+)\s+column: (\d+).*?\svalue: '(.*?)'\n"
    return [Invariant(int(line), int(column), kind, " ".join(value.split()))
            for kind, line, column, value in re.findall(pattern, witness)]


def prove(task: Task, options: argparse.Namespace, folder: Path) -> Path | None:
    """The YAML witness, if the task is proved with a loop invariant that is more than a constant."""
    if run(check_command(task, options, "--witness", "yaml", "--witness-dir", str(folder))).returncode:
        return None
    return next((witness for witness in folder.glob("*.yml")
                 if any(found.value != "1" for found in invariants_of(witness.read_text()))), None)


def annotate(task: Task, options: argparse.Namespace, witness: Path) -> Task | None:
    """The task for an annotated copy beside the witness, unless that copy is the same as the original."""
    copy = task._replace(file=witness.parent / task.file.name)
    shutil.copyfile(task.file, copy.file)
    run_on(copy, options, "annotate", "--in-place", "--witness", str(witness))
    return copy if copy.file.read_bytes() != task.file.read_bytes() else None


def summarise(tasks: list[Task], failures: list[str | None], success: str) -> int:
    """None stands for a task that does not count, and an empty string for one that passed."""
    for task, failure in zip(tasks, failures):
        if failure:
            print(f"{task}: {failure}")
    counted = len(tasks) - failures.count(None)
    share = failures.count("") / max(counted, 1)
    print(f"{failures.count('')} of {counted} {success} ({share:.1%}); {len(tasks)} tasks were tried")
    return int(share < REQUIRED_SHARE)
