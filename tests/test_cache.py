"""The cache: a hit says what a miss would, and nothing that changes a verdict gives a hit."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from support import BUILD, COMPILER, ScratchTest, last_line, plugin_flags, run

DIVIDES = """#include "divisor.h"
int share(unsigned total) { return total / DIVISOR; }
"""
WARNING = re.compile(r"warning: .*\[vouch-")


def level(result):
    """Which level of the cache had the whole answer, if any."""
    match = re.search(r"note: cache \(same (files|unit)\)", result.stderr + result.stdout)
    return match and match[1]


def verdicts(result):
    return [line for line in result.stderr.splitlines() if "[vouch-stats]" not in line]


class CacheTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("a.c", DIVIDES)
        self.write("divisor.h", "#define DIVISOR 2\n")

    def build(self, *flags, options=(), source="a.c", **keywords):
        return self.compile("-fdiagnostics-plain-output", *flags, "-c", source,
                            options=["cache=cache", "stats", *options], **keywords)

    def entries(self):
        return [path for path in (self.folder / "cache").rglob("*") if path.is_file()]

    def witnesses(self):
        return {name: (self.folder / name).read_bytes() for name in self.files("*.vouch*.*ml")}

    def assert_warns(self, result, expected=True):
        self.assertEqual((result.returncode, bool(WARNING.search(result.stderr))), (0, expected), result.stderr)


class Hits(CacheTest):
    def test_a_hit_repeats_diagnostics_and_witnesses(self):
        for divisor, names in [(2, ["a.vouch.graphml", "a.vouch.yml"]), (0, ["a.vouch-1.graphml", "a.vouch-1.yml"])]:
            self.write("divisor.h", f"#define DIVISOR ({divisor} + total * 0)\n")
            miss, written = self.build(options=["report=all"]), self.witnesses()
            hit = self.build(options=["report=all"])
            self.assertEqual((level(miss), level(hit)), (None, "files"))
            self.assertEqual(verdicts(hit), verdicts(miss))
            self.assertEqual((list(written), self.witnesses()), (names, written))

    def test_what_is_only_printed_or_written_is_no_part_of_the_key(self):
        self.build(options=["report=all"])
        (self.folder / "out").mkdir()
        hit = self.compile("-g", "-c", "a.c", "-o", "out/b.o", options=["cache=cache", "stats", "error"])
        self.assertEqual(level(hit), "files")
        self.assertEqual(len(self.files("out/a.vouch.*ml")), 2)

    def test_a_change_that_leaves_the_unit_alone(self):
        self.build()
        self.write("divisor.h", "/* Never zero. */\n#define DIVISOR 2\n")
        self.assertEqual([level(self.build()) for _ in range(2)], ["unit", "files"])

    def test_the_command(self):
        results = [self.vouch("check", "--cache", "cache", "--stats", "a.c") for _ in range(2)]
        self.assertEqual([(level(result), last_line(result)) for result in results],
                         [(None, "verdict: true"), ("unit", "verdict: true")])

    def test_default_folder_and_off(self):
        environment = os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")}
        self.compile("-c", "a.c", options=["cache=off"], env=environment)
        self.assertEqual(self.entries(), [])
        self.compile("-c", "a.c", env=environment)
        self.assertEqual({path.parent.parent.name for path in self.entries()}, {"vouch"})


class Staleness(CacheTest):
    """Each test stores a proof, and then makes it false."""

    ZERO = "#define DIVISOR (total * 0)\n"

    def assert_noticed(self, change, *flags):
        self.assert_warns(self.build(*flags), False)
        change()
        self.assert_warns(self.build(*flags))

    def test_a_header_with_its_old_size_and_time(self):
        header = self.write("divisor.h", "#define DIVISOR (total | 1)\n")
        status = header.stat()

        def change():
            self.write("divisor.h", "#define DIVISOR (total & 0)\n")
            os.utime(header, ns=(status.st_atime_ns, status.st_mtime_ns))
        self.assert_noticed(change)

    def test_a_new_header_earlier_on_the_path(self):
        (self.folder / "late").mkdir()
        (self.folder / "divisor.h").rename(self.folder / "late/divisor.h")
        self.assert_noticed(lambda: self.write("early/divisor.h", self.ZERO), "-Iearly", "-Ilate")

    def test_has_include(self):
        self.write("divisor.h", f'#if __has_include("new.h")\n{self.ZERO}#else\n#define DIVISOR 2\n#endif\n')
        self.assert_noticed(lambda: self.write("new.h", ""))

    def test_a_group_that_holds_only_an_annotation(self):
        self.write("a.c", '#if __has_include("new.h")\n//@ ensures \\result == 1;\n#endif\nint f(void) { return 0; }\n')
        self.assert_noticed(lambda: self.write("new.h", ""))

    def test_a_header_that_the_environment_makes_a_system_one(self):
        self.write("include/input.h", "long read(int, void *, unsigned long);\n")
        self.write("a.c", "#include <input.h>\nint main(void) { char bytes[8]; read(0, bytes, 9); }\n")
        self.assert_warns(self.build(env=os.environ | {"CPATH": "include"}), False)
        self.assert_warns(self.build(env=os.environ | {"C_INCLUDE_PATH": "include"}))

    def test_a_precompiled_header(self):
        run([COMPILER, "divisor.h"], self.folder).check_returncode()
        self.assertEqual([level(self.build()) for _ in range(2)], [None, "unit"])

    def test_an_annotation(self):
        program = "/*@ ensures \\result == %d; */\nint one(void) { return 1; }\n"
        self.write("a.c", program % 1)
        self.assert_noticed(lambda: self.write("a.c", program % 2))

    def test_a_flag(self):
        self.write("divisor.h", "#define DIVISOR (total * 0 + ((char)-1 < 0))\n")
        self.assert_warns(self.build("-fsigned-char"), False)
        self.assert_warns(self.build("-funsigned-char"))

    def test_an_option(self):
        self.write("divisor.h", self.ZERO)
        self.assert_warns(self.build(options=["property=shift"]), False)
        self.assert_warns(self.build())

    def test_the_date(self):
        self.write("a.c", "#define DATE(a, b) a##b\nint f(int n) { return n % (DATE(__DA, TE__)[10] & 1) > 0; }\n")
        for year, warns in [(1971, False), (1972, True)]:
            seconds = (year - 1970) * 366 * 86400
            self.assert_warns(self.build(env=os.environ | {"SOURCE_DATE_EPOCH": str(seconds)}), warns)

    def test_standard_input(self):
        for header, warns in [("#define DIVISOR 2\n", False), (self.ZERO, True)]:
            self.assert_warns(self.build("-xc", source="-", input=header + DIVIDES.splitlines()[1]), warns)

    def install(self):
        (self.folder / "bin").mkdir()
        for path in BUILD.glob("vouch*"):
            shutil.copy(path, self.folder / "bin")
        flags = plugin_flags(["cache=cache", "stats"], self.folder / "bin/vouch.so")
        return lambda: run([COMPILER, *flags, "-c", "a.c"], self.folder)

    def test_another_build_of_vouch(self):
        build = self.install()
        self.assertEqual([level(build()) for _ in range(2)], [None, "files"])
        for name in ["vouch", "vouch-library-lp64.unit"]:
            shutil.copy(BUILD / name, self.folder / "bin")
            self.assertEqual(level(build()), None)

    def test_a_file_edited_during_the_compile(self):
        """A script before the worker swaps the header, and then swaps it back."""
        build = self.install()
        self.write("divisor.h", self.ZERO)
        self.write("edit", "#define DIVISOR 2\n")
        self.write("bin/vouch", """#!/bin/sh
            [ -e edit ] || exec "$0.real" "$@"
            cp divisor.h saved; cat edit >divisor.h; rm edit
            "$0.real" "$@"
            cat saved >divisor.h""")
        # The real worker lies in the same folder, so that it computes the same keys.
        shutil.copy(BUILD / "vouch", self.folder / "bin/vouch.real")
        self.assert_warns(build(), False)
        self.assert_warns(build())

    def test_a_run_that_a_clock_ended_is_not_stored(self):
        self.write("a.c", "int main(void) { unsigned long long n = 1, m = 0;\n"
                          "  for (;; m++) { n = n * n + 12345 + m; if (n == 77) return 1 / (int)(n - 77); } }\n")
        result = self.build(options=["effort=deep", "timeout=1"])
        self.assertIn("the time limit of 1 s was reached", result.stderr)
        self.assertEqual(self.entries(), [])


class Functions(CacheTest):
    """After an edit, the entry points that do not depend on it are not verified again."""

    PROGRAM = """
static int limit = 8, cells[8];
static int step(int n) { return n + 1; }
int count(int n) {
    int i = 0;
    while (i < 100 && i < n)
        i = step(i);
    return 1000 / (101 - i);
}
int fetch(unsigned i) { return i < (unsigned)limit ? cells[i] : 0; }
int opaque(void) {
    int n;
    __asm__("" : "=r"(n));
    return n + 1;
}
int twice(int n) { return 2 * n + 2; }
"""

    def edit(self, *changes):
        """How many tasks are spared, when the diagnostics are as without a cache."""
        text = self.PROGRAM
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        self.write("a.c", text)
        self.result = self.build(options=["report=all"])
        self.assertEqual(verdicts(self.result), verdicts(self.build(options=["report=all", "cache=off"])))
        match = re.search(r"cache \(same functions\): .* (\d+) work units", self.result.stderr)
        return int(match[1]) if match else 0

    def test_moved_lines_hit_and_an_edit_misses_alone(self):
        self.assertEqual(self.edit(), 0)
        everything = self.edit(("static int limit", "\n\nstatic int limit"), ("    __asm__", "\n    __asm__"))
        self.assertGreater(everything, 1)
        self.assertIn("at line 16", self.result.stderr)
        self.assertEqual(self.edit(("static int limit", "static int other;\nstatic int limit"),
                                   ("int n;", "int n, m = other;")), everything - 1)

    def test_what_a_function_depends_on_is_noticed(self):
        self.edit()
        proofs = self.result.stderr.count("note: proved")
        for change in [("n + 1; }", "n + 101; }"), ("limit = 8", "limit = 9"), ("cells[8]", "cells[7]"),
                       ("static int limit", "int limit"), ("int twice", "void set(int n) { limit = n; } int twice")]:
            with self.subTest(change):
                self.edit(change)
                self.assertLess(self.result.stderr.count("note: proved"), proofs)

    def test_a_proof_keeps_its_invariants(self):
        def invariants(text, *options):
            self.write("a.c", text)
            result = self.build(options=["report=all", *options])
            return re.findall(r"(?:line|value): .*", (self.folder / "a.vouch.yml").read_text()), result.stderr
        program = """int rand(void); int main(void) {
            int i = 0, j = 0;
            while (i < 1000000) i++, j += rand() & 1;
            return 7 / (i - j + 1);
        }"""
        invariants(program)
        found, said = invariants("\n\n" + program)
        self.assertIn("cache (same functions)", said)
        self.assertIn("line: 5", found)
        self.assertEqual(found, invariants("\n\n" + program, "cache=off")[0])


class Trouble(CacheTest):
    def setUp(self):
        super().setUp()
        self.write("divisor.h", Staleness.ZERO)
        self.expected = verdicts(self.build(options=["cache=off"]))
        self.assertRegex("".join(self.expected), WARNING)

    def test_a_damaged_entry_is_a_miss(self):
        self.build()
        for damage in [lambda data: b"", lambda data: data[:len(data) // 2], lambda data: bytes(len(data)),
                       lambda data: data.replace(b"zero", b"ZERO")]:
            for path in self.entries():
                path.write_bytes(damage(path.read_bytes()))
            result = self.build()
            self.assertEqual((level(result), verdicts(result)), (None, self.expected))
        self.assertEqual(level(self.build()), "files")

    def test_a_folder_that_cannot_be_written(self):
        for folder in ["a.c/cache", "/proc/self"]:
            self.assertEqual(verdicts(self.build(options=[f"cache={folder}"])), self.expected)

    def test_many_compiles_at_once(self):
        def build(number):
            (self.folder / str(number)).mkdir()
            return verdicts(self.build("-o", f"{number}/a.o"))
        with ThreadPoolExecutor(6) as pool:
            self.assertEqual(list(pool.map(build, range(6))), [self.expected] * 6)
        self.assertEqual(level(self.build()), "files")

    def test_the_size_is_bounded_and_only_old_entries_go(self):
        old = [self.write(f"cache/{shard:x}/{shard:x}{number:063x}.vouch{ending}", bytes(30000))
               for shard in range(16) for number, ending in enumerate(["", "", "", ".ABC123"])]
        foreign = [self.write(f"cache/{shard:x}/notes.txt", bytes(90000)) for shard in range(16)]
        for path in old + foreign:
            os.utime(path, (0, 0))
        self.build(options=["cache-size=1"])
        for shard in {path.parent for path in set(self.entries()) - set(old + foreign)}:
            self.assertLess(sum(path.stat().st_size for path in shard.glob("*.vouch*")), (1 << 20) / 16)
        self.assertTrue(all(path.exists() for path in foreign))
        self.assertEqual(level(self.build()), "files")
