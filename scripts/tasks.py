"""Task lists, as the benchmark and the other scripts read them.

A task list is a file of tab-separated values whose first line names the columns: `file` (relative
to the list), `property`, `expected` (true or false), `data_model` and `family`.
"""

import argparse
import csv
import os
import random
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")


class Task(NamedTuple):
    file: Path
    property: str
    expected: str
    data_model: str
    family: str

    def __str__(self) -> str:
        return f"{self.file.parent.name}/{self.file.name} ({self.property})"


def task_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, help="the task list")
    parser.add_argument("--build", type=Path, default=Path(__file__).absolute().parent.parent / "build")
    parser.add_argument("--timeout", type=int, default=10, help="CPU seconds a task (default: 10)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--family", help="only these families, comma-separated")
    parser.add_argument("--sample", type=int, help="only this many tasks, drawn by --seed")
    parser.add_argument("--seed", type=int, default=1)
    return parser


def read_tasks(path: Path) -> list[Task]:
    with path.open(newline="", encoding="utf-8-sig") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        if absent := [column for column in Task._fields if column not in (rows.fieldnames or [])]:
            raise ValueError(f"it has no column {', '.join(absent)}")
        tasks = [Task((path.parent / row["file"]).resolve(), *(row[name] for name in Task._fields[1:]))
                 for row in rows]
    for task in tasks:
        if task.expected not in ("true", "false") or not task.file.is_file():
            raise ValueError(f"'{task.file}' is missing, or its expected verdict is not true or false")
    return tasks


def select_tasks(parser: argparse.ArgumentParser, options: argparse.Namespace,
                 expected: str | None = None) -> list[Task]:
    """Ends the program with a message when the list is unreadable or nothing is selected."""
    if not (options.build / "vouch").exists():
        parser.error(f"there is no vouch in '{options.build}'; run make")
    try:
        tasks = read_tasks(options.tasks)
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the task list '{options.tasks}': {error}")
    tasks = [task for task in tasks if expected in (None, task.expected)
             and (not options.family or task.family in options.family.split(","))]
    if options.sample:
        tasks = random.Random(options.seed).sample(tasks, min(options.sample, len(tasks)))
    if not tasks:
        parser.error("no task matches")
    return tasks


def vouch_command(options: argparse.Namespace, *words: str) -> list[str]:
    return [str(options.build.resolve() / "vouch"), *words, "--cache", "off"]


def check_command(task: Task, options: argparse.Namespace, *extra: str) -> list[str]:
    return vouch_command(options, "check", "--svcomp", "--property", task.property, "--data-model",
                         task.data_model, "--timeout", str(options.timeout), *extra, str(task.file))


def for_each(work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int) -> list[Result]:
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(work, tasks))
