"""The inputs from which each fuzz target starts, made of the project's own files."""

import hashlib
import json
import re
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SMALL = 4000


class Seeds(NamedTuple):
    make: Callable[[Path], list[bytes]]  # from the build folder
    sources: list[str]                   # whose string literals are the parser's words


def contents(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def matches(expression: bytes, *patterns: str) -> list[bytes]:
    return sorted({match for text in contents(*patterns) for match in re.findall(expression, text)})


def digest(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


@cache
def unit_of(source: Path, build: Path) -> bytes:
    return subprocess.run(["gcc", f"-fplugin={build}/vouch.so", "-fplugin-arg-vouch-shadow=/dev/stdout", "-w",
                           "-S", "-o", "/dev/null", source.name],
                          cwd=source.parent, stdout=subprocess.PIPE, check=True).stdout


def annotations(_: Path) -> list[bytes]:
    comments = matches(rb"(?s)/\*@.*?\*/|//@[^\n]*", "tests/cases/acsl/*.c", "tests/data/fuzz/*.c", "examples/**/*.c")
    return [*comments, b"//@ assert MAX(N, JOIN(x, 1)) > 0;\0MAX(a,b) a > b ? a : b\0N (N + 1)\0JOIN(a,b) a ## b"]


def units(build: Path) -> list[bytes]:
    sources = [ROOT / "tests/data/fuzz/scope.c", *sorted(ROOT.glob("tests/data/witnesses/*.c"))]
    return [*contents("tests/data/*.unit"), *(unit_of(source, build) for source in sources)]


def sections(build: Path) -> list[bytes]:
    payloads = [b"/src\0" + unit for unit in units(build)]
    records = [b"vouch-embedded 1 %d %s\n%s" % (len(payload), digest(payload), payload) for payload in payloads]
    return [*records, b"\0\0".join(records[-2:])]


def expressions(_: Path) -> list[bytes]:
    asserted = matches(rb"\bassert\((.{3,80})\);", "tests/cases/frontend/*.c", "tests/cases/model/*.c")
    return [*asserted, b"\\result == (int)-1; x = 2;", b"MAX(p->x, v[1][i]) < sizeof s.b\0#define MAX(a,b) a + b\n"]


def properties(_: Path) -> list[bytes]:
    formulas = [b"G ! call(reach_error())", b"G ! label(ERROR)", *matches(rb'"(G [^"%]*)"', "analysis/options/*.c")]
    lines = [b"CHECK( init(main()), LTL(%s) )\n" % formula for formula in formulas]
    return [*lines, b"".join(lines)]


def messages(_: Path) -> list[bytes]:
    methods = matches(rb'"((?:textDocument|workspace)/\w+)"', "ide/lsp/*.c")
    bodies = [json.dumps({"id": 1, "method": method.decode(), "params": ["é", 0.5]}).encode() for method in methods]
    framed = [b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies]
    return [*framed, b"".join(framed), b"Content-Type: text\r\n".join(framed[:2])]


def replies(build: Path) -> list[bytes]:
    """The parcels come from the cache, where they follow a checksum."""
    with tempfile.TemporaryDirectory() as cache_folder:
        subprocess.run([build / "vouch", "check", "--effort=build", f"--cache={cache_folder}", "faulty.c", "sound.c"],
                       cwd=ROOT / "tests/data/faults", capture_output=True, check=False)
        parcels = [entry.read_bytes()[32:] for entry in Path(cache_folder).glob("*/*")]
    version, = matches(rb'VOUCH_VERSION "(.*)"', "analysis/version.h")
    frames = [b"vouch-frame 1 %s 0123456789abcdef %s 4 %s\nbody\n" % (version, kind, digest(b"body"))
              for kind in (b"pulse", b"answer", b"failure")]
    return [*sorted(parcels), *frames, b"Welcome\n" + b"".join(frames), *contents("tests/data/cluster/*.frame")]


def sources(_: Path) -> list[bytes]:
    return [text for text in contents("tests/cases/frontend/*.c", "tests/data/*/*.c") if len(text) < SMALL]


SEEDS = {
    "acsl": Seeds(annotations, ["analysis/acsl/*.c", "analysis/specification/*.c"]),
    "unit": Seeds(units, ["analysis/cfa/storage.c"]),
    "section": Seeds(sections, ["driver/embedded.c"]),
    "expression": Seeds(expressions, ["witness/validate/expression.c", "witness/clauses/from_c.c"]),
    "property": Seeds(properties, ["analysis/options/properties.c"]),
    "framing": Seeds(messages, ["ide/framing.c"]),
    "worker": Seeds(replies, ["driver/executor/frame.c"]),
    "stored": Seeds(lambda _: contents("tests/data/report/*.json"), ["analysis/results/*.c"]),
    "witness": Seeds(lambda _: contents("tests/data/witnesses/*.graphml", "tests/data/witnesses/*.yml"),
                     ["witness/*read.c", "witness/graphml_keys.h"]),
    "settings": Seeds(lambda _: [*matches(rb"(?s)```ini\n(.*?)```", "docs/*.md"), *contents("tests/data/*/.vouch.ini")],
                      ["analysis/options/*.c"]),
    "source": Seeds(sources, ["witness/outline/*.c", "analysis/triage/suppression.[ch]"]),
}
