"""`vouch check`, as a user calls it."""

import os
import pty
import re
import shutil
import subprocess

from programs import CONDITIONAL, ENDLESS, FAULTY, PRELUDE, PROVED
from support import BUILD, PLUGIN, ROOT, VOUCH, ScratchTest, last_line, run


class Verdicts(ScratchTest):
    def check(self, program, *words):
        return self.vouch("check", self.write("a.c", program).name, *words)

    def test_proof(self):
        result = self.check(PROVED)
        self.assertEqual((result.returncode, last_line(result), result.stderr), (0, "verdict: true", ""))
        self.assertRegex(result.stdout, r"a\.c: (\d+) checks: \1 proved\n")
        self.assertEqual(self.files(), ["a.c"])

    def test_violation_has_a_path_in_source_terms(self):
        result = self.check(FAULTY)
        self.assertEqual((result.returncode, last_line(result)), (1, "verdict: false"))
        self.assertRegex(result.stderr, r"(?m)^a\.c:6:16: warning: .*\[vouch-div-by-zero\]$")
        self.assertIn("'input' is 7", result.stderr)
        self.assertIn("'input > 0' is true", result.stderr)

    def test_unknown_comes_with_a_reason(self):
        result = self.check(CONDITIONAL)
        self.assertEqual((result.returncode, last_line(result)), (3, "verdict: unknown"))
        self.assertRegex(result.stdout, r"conditional at line 3: \S")

    def test_worst_of_several_files(self):
        files = [self.write(f"{index}.c", text) for index, text in enumerate([CONDITIONAL, FAULTY, PROVED])]
        self.assertEqual(last_line(self.vouch("check", *files)), "verdict: false")
        self.assertEqual(last_line(self.vouch("check", files[0], files[2])), "verdict: unknown")

    def test_standard_input(self):
        self.assertEqual(last_line(self.vouch("check", "-", input=FAULTY)), "verdict: false")

    def test_compiler_flags_and_data_model(self):
        program = PRELUDE + "int main(void) { assert(sizeof(long) == SIZE); }"
        self.assertEqual(self.check(program, "--data-model", "ILP32", "--", "-DSIZE=4").returncode, 0)
        self.assertEqual(self.check(program, "--data-model=LP64", "--", "-DSIZE=4").returncode, 1)

    def test_flags_for_outputs_are_ignored(self):
        result = self.check(FAULTY, *"-- -c -o a.o -MD -MF a.d -save-temps --coverage -E".split())
        self.assertEqual((result.returncode, self.files()), (1, ["a.c"]))

    def test_property_selects_the_checks(self):
        self.assertEqual(self.check(FAULTY, "--property", "assert,shift").returncode, 0)

    def test_property_file_names_the_entry_and_the_error_function(self):
        program = "void oops(void) {}\nvoid start(void) { oops(); }\nint main(void) { return 0; }\n"
        for entry, status in [("start", 1), ("main", 0)]:
            self.write("a.prp", f"\ufeffCHECK( init({entry}()), LTL(G ! call(oops())) )\r\n\r\n")
            self.assertEqual(self.check(program, "--property", "a.prp").returncode, status)

    def test_annotations_are_not_passed_off_as_proved(self):
        result = self.check("//@ ensures \\result == 1;\nint main(void) { return 0; }\n")
        self.assertEqual(last_line(result), "verdict: false")

    def test_every_engine_is_accepted_and_never_wrong(self):
        for engine in "bmc kind lpi predicate symex intervals guess arrays".split():
            with self.subTest(engine):
                self.assertIn(self.check(FAULTY, "--engine", engine, "--effort=build").returncode, (1, 3))
                self.assertIn(self.check(PROVED, "--engine", engine, "--effort=build").returncode, (0, 3))

    def test_stats(self):
        self.assertRegex(self.check(PROVED, "--stats").stderr, r"shadow compile: \d+\.\d+ s.*\[vouch-stats\]")

    def test_drawing_has_source_names(self):
        result = self.check(FAULTY, "--dump-cfa", "dot")
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stdout, r"(?s)^digraph.*share.*count.*\}\n$")


class Limits(ScratchTest):
    def test_timeout_keeps_what_was_decided(self):
        result = self.vouch("check", "--timeout", "1", self.write("a.c", ENDLESS).name)
        self.assertEqual(last_line(result), "verdict: false")
        self.assertIn("a.c:8:", result.stderr)
        self.assertIn("the time limit of 1 s was reached", result.stdout)

    def test_memory_limit(self):
        result = self.vouch("check", "--memory", "1", self.write("a.c", PROVED))
        self.assertEqual((result.returncode, last_line(result)), (3, "verdict: unknown"))
        self.assertIn("the memory limit of 1 MiB was reached", result.stdout)

    def test_progress_appears_on_a_terminal(self):
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        subprocess.run([VOUCH, "check", "--timeout=2", self.write("a.c", ENDLESS)], stderr=terminal,
                       stdout=subprocess.DEVNULL, check=False)
        self.assertRegex(os.read(reader, 4096), rb"\r\d+ of \d+ checks decided")


class WrongCalls(ScratchTest):
    def assert_refused(self, words, message):
        result = self.vouch(*words)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn(message, result.stderr)
        self.assertEqual(result.stderr.count("vouch: error: "), 1)

    def test_each_gets_one_message(self):
        self.write("a.c", PROVED)
        self.write("broken.c", "int main(void) { return }\n")
        self.write("end.prp", "CHECK( init(main()), LTL(F end) )\n")
        for words, message in [
            ("check", "needs a C file"),
            ("chekc a.c", "unknown command 'chekc'"),
            ("check a.c --propery assert", "did you mean 'property'?"),
            ("check a.c --property overflow", "unknown property 'overflow'"),
            ("check a.c --property absent.prp", "absent.prp"),
            ("check a.c --property end.prp", "line 1: Vouch does not check"),
            ("check a.c --timeout soon", "takes a whole number"),
            ("check a.c --timeout", "needs a value"),
            ("check a.c --svcomp=yes", "takes no value"),
            ("check a.c --keep", "does not apply"),
            ("check a.c -O2", "go after '--'"),
            ("check a.c --entry absent", "absent"),
            ("check a.c ./a.c --witness-dir out", "would replace those of 'a.c'"),
            ("check absent.c", "cannot read 'absent.c': No such file"),
            ("check .", "not a regular file"),
            ("check broken.c", "broken.c:1:25: error"),
        ]:
            with self.subTest(words):
                self.assert_refused(words.split(), message)

    def test_missing_library_is_named(self):
        for file in [VOUCH, PLUGIN, BUILD / "vouch-gcc.so"]:
            shutil.copy(file, self.folder)
        result = run([self.folder / "vouch", "check", self.write("a.c", PROVED)], self.folder)
        self.assertEqual(result.returncode, 2)
        self.assertIn("library models cannot be loaded", result.stderr)


class Documentation(ScratchTest):
    def test_every_option_is_documented(self):
        keys = set(re.findall(r"(?m)^  --([a-z-]+)", self.vouch("--help").stdout))
        manual = (ROOT / "docs/options.md").read_text()
        self.assertIn("timeout", keys)
        self.assertEqual({key for key in keys if f"| `{key}`" not in manual}, set())

    def test_readme_shows_what_the_demo_prints(self):
        (self.folder / "build").mkdir()
        for file in BUILD.glob("vouch*"):
            (self.folder / "build" / file.name).symlink_to(file)
        result = run([ROOT / "scripts/demo", self.folder / "build"], self.folder)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("replay: reproduced", result.stdout)
        self.assertIn("proved.vouch.graphml", result.stdout)
        warning, = re.findall(r"(?m)^examples.*: warning: .*", result.stderr)
        self.assertIn(warning, (ROOT / "README.md").read_text())
