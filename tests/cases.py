"""Compares Vouch's verdicts on a C program with the comments in it.

The comments that open the file may hold
    // options: KEY=VALUE ...   Vouch's options;
    // needs: CONDITION         a preprocessor condition; a compiler that fails it leaves the case out;
    // flags: ...               flags for the compiler, after -O2;
    // expect: true             the verdict of `vouch check` (true, false or unknown), which looks at
                                the asserts alone unless the options name a property.
Without `expect` the file is compiled with the plugin, and a line that ends in
    // violated      must get a warning;
    // proved        needs every check on it proved;
    // conditional   needs a conditional check, and no unknown one;
    // unknown       needs an unknown check;
    // unproved      needs some verdict other than proved.
No other line may get a warning.
"""

import re
import shlex
import tempfile
from collections import defaultdict
from pathlib import Path

from support import COMPILER, VOUCH, last_line, plugin_flags, run

SETTING = re.compile(r"// (options|flags|expect): (.*)")
NEEDS = re.compile(r"(?m)^// needs: (.*)")
MARKER = re.compile(r"// (violated|proved|conditional|unknown|unproved)\s*$")
DIAGNOSTIC = re.compile(r"(.+?)(?::(\d+):\d+)?: (warning|note): (?:(proved|conditional|unknown): )?"
                        r"(.*\[vouch-[a-z-]+\])")
STATUS = {"true": 0, "false": 1, "unknown": 3}


def settings_of(lines):
    settings = defaultdict(list)
    for line in lines:
        if not line.startswith("//"):
            break
        if setting := SETTING.match(line):
            settings[setting[1]] += shlex.split(setting[2])
    return settings


def verdicts_by_line(source, diagnostics):
    """Each line's verdicts with their messages. Line 0 collects what lies outside the source."""
    found = defaultdict(dict)
    for match in filter(None, map(DIAGNOSTIC.match, diagnostics.splitlines())):
        file, line, severity, verdict, message = match.groups()
        place = int(line) if line and Path(file) == source else 0
        if verdict == "conditional" and r"\false" in message:
            verdict = "unknown"
        if verdict or severity == "warning":
            found[place][verdict or "violated"] = message
    return found


def meets(expected, got):
    if expected == "unproved":
        return bool(got - {"proved"})
    if expected == "violated" or "violated" in got:
        return expected == "violated" and "violated" in got
    if expected == "proved":
        return got == {"proved"}
    if expected == "conditional":
        return "conditional" in got and "unknown" not in got
    return expected is None or expected in got


def judge_whole(source, settings, folder):
    expected = settings["expect"][0]
    options = [f"--{option}" for option in ["property=assert", *settings["options"]]]
    result = run([VOUCH, "check", *options, source, "--", *settings["flags"]], folder)
    if (last_line(result) == f"verdict: {expected}" and result.returncode == STATUS[expected]
            and "internal error" not in result.stderr):
        return []
    return [f"expected {expected}, got status {result.returncode}:\n{result.stderr}{result.stdout}"]


def judge_lines(source, lines, settings, level, folder):
    result = run([COMPILER, *plugin_flags(["report=all", *settings["options"]]), level, *settings["flags"],
                  "-c", source, "-o", "case.o"], folder)
    if result.returncode or "internal error" in result.stderr or "[vouch-worker]" in result.stderr:
        return [f"the file was not verified (status {result.returncode}):\n{result.stderr}"]
    markers = [marker[1] if marker else None for marker in map(MARKER.search, ["", *lines])]
    found = verdicts_by_line(source, result.stderr)
    problems = [] if any(markers) or found else ["the file has no expectation and no check"]
    for number, expected in enumerate(markers):
        if not meets(expected, set(found[number])):
            got = "; ".join(f"{verdict}: {message}" for verdict, message in found[number].items())
            problems.append(f"line {number}: expected {expected or 'no warning'}, got {got or 'nothing'}")
    return problems


def applies(source):
    """Whether the compiler meets the case's needs."""
    conditions = NEEDS.findall(source.read_text(errors="replace"))
    if not conditions:
        return True
    question = "".join(f"#if !({condition})\nunmet\n#endif\n" for condition in conditions)
    answer = run([COMPILER, "-E", "-P", "-x", "c", "-"], source.parent, input=question)
    answer.check_returncode()
    return "unmet" not in answer.stdout


def judge(source, level="-O2"):
    """What is wrong, as a list of messages."""
    lines = source.read_text(errors="replace").split("\n")
    settings = settings_of(lines)
    with tempfile.TemporaryDirectory(prefix="vouch-case-") as folder:
        if settings["expect"]:
            return judge_whole(source, settings, folder)
        return judge_lines(source, lines, settings, level, folder)
