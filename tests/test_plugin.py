"""The plugin in a user's build."""

import json
import shutil

from programs import CONDITIONAL, ENDLESS, FAULTY, PRELUDE, PROVED
from support import BUILD, COMPILER, PLUGIN, ScratchTest, plugin_flags, run

WARNING = r"(?m)^a\.c:6:16: warning: .*\[vouch-div-by-zero\]$"


class Diagnostics(ScratchTest):
    def build(self, program, *flags, options=()):
        return self.compile("-O2", "-c", self.write("a.c", program).name, *flags, options=options)

    def test_violation_is_a_warning_with_a_path(self):
        result = self.build(FAULTY)
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stderr, WARNING)
        self.assertIn("In function 'share'", result.stderr)
        self.assertIn("'input' is 7", result.stderr)
        self.assertNotIn("included from", result.stderr)
        self.assertEqual(self.files(), ["a.c", "a.o", "a.vouch-1.graphml", "a.vouch-1.yml", "a.vouch.json"])

    def test_only_violations_are_shown_by_default(self):
        self.assertEqual(self.build(PROVED).stderr + self.build(CONDITIONAL).stderr, "")

    def test_report(self):
        self.assertIn("a.c:3:16: warning: conditional: ", self.build(CONDITIONAL, options=["report=unproved"]).stderr)
        self.assertEqual(self.build(PROVED, options=["report=unproved"]).stderr, "")
        self.assertRegex(self.build(PROVED, options=["report=all"]).stderr,
                         r"a\.c:11:5: note: proved: .*\[vouch-assert\]")

    def test_when_a_violation_fails_the_compile(self):
        for flags, options, fails in [([], ["error"], True), (["-Werror"], [], True), (["-w"], ["error"], True),
                                      (["-Werror"], ["no-error"], False)]:
            with self.subTest(flags=flags, options=options):
                result = self.build(FAULTY, *flags, options=options)
                self.assertEqual((result.returncode != 0, self.files("a.o") == []), (fails, fails))
                self.assertIn("a.c:6:16: error" if fails else "a.c:6:16: warning", result.stderr)

    def test_warning_inside_a_system_macro_is_shown(self):
        program = PRELUDE + "int main(void)\n{\n    assert(__VERIFIER_nondet_int() != 3);\n}\n"
        self.assertRegex(self.build(program).stderr, r"a\.c:6:5: warning: .*\[vouch-assert\]")

    def test_json_is_one_document(self):
        warning, = json.loads(self.build(FAULTY, "-fdiagnostics-format=json").stderr)
        caret = warning["locations"][0]["caret"]
        self.assertEqual((warning["kind"], caret["file"], caret["line"]), ("warning", "a.c", 6))
        self.assertEqual({event["function"] for event in warning["path"]}, {"main", "share"})

    def test_verdicts_repeat(self):
        first, second = (self.build(ENDLESS, options=["report=all"]).stderr for _ in range(2))
        self.assertIn("a.c:15:9: note: unknown", first)
        self.assertEqual(first, second)


class Transparency(ScratchTest):
    def test_output_is_identical(self):
        self.write("a.c", FAULTY)
        for flags in ["-c -O0 -g", "-c -O2 -g3 -pipe", "-c -m32 -Os -frecord-gcc-switches", "-S -fPIC",
                      "-c -O2 -flto -frandom-seed=1", "-E"]:
            with self.subTest(flags):
                command = [*flags.split(), "a.c", "-o", "out"]
                run([COMPILER, *command], self.folder)
                plain = (self.folder / "out").read_bytes()
                self.assertEqual(self.compile(*command, options=["report=all"]).returncode, 0)
                self.assertTrue((self.folder / "out").read_bytes() == plain)

    def test_side_files_are_the_compilers_own(self):
        command = ["-c", "-MD", "-fstack-usage", "-fdump-tree-original", "--coverage", self.write("a.c", FAULTY).name]
        run([COMPILER, *command], self.folder)
        plain = self.files(), (self.folder / "a.d").read_text()
        self.assertRegex(self.compile(*command, options=["witness=none", "no-record"]).stderr, WARNING)
        self.assertEqual((self.files(), (self.folder / "a.d").read_text()), plain)

    def test_other_languages_and_stages_pass_through(self):
        self.write("a.c", "int main() { int zero = 0; return zero ? 1 / zero : 0; }\n")
        run([COMPILER, "-flto", "-c", "a.c"], self.folder)
        for flags in ["-flto a.o", "-x c++ -c a.c", "-M a.c"]:
            with self.subTest(flags):
                result = self.compile(*flags.split(), options=["report=all"])
                self.assertEqual((result.returncode, result.stderr, self.files("*.graphml")), (0, "", []))

    def test_standard_input(self):
        result = self.compile("-x", "c", "-c", "-", "-o", "a.o", input=FAULTY)
        self.assertIn("<stdin>:6:16: warning", result.stderr)
        self.assertIn(b"share", (self.folder / "a.o").read_bytes())

    def test_save_temps(self):
        self.assertRegex(self.compile("-save-temps", "-c", self.write("a.c", FAULTY).name).stderr, WARNING)
        self.assertIn(">a.c<", (self.folder / "a.vouch-1.graphml").read_text())

    def test_no_witness_without_an_object(self):
        for flags in ["-fsyntax-only", "-c -o /dev/null", "-S -o /dev/null"]:
            with self.subTest(flags):
                self.assertRegex(self.compile(*flags.split(), self.write("a.c", FAULTY).name).stderr, WARNING)
                self.assertEqual(self.files(), ["a.c"])


class Failures(ScratchTest):
    def assert_one_note(self, result, message):
        self.assertEqual((result.returncode, self.files("a.o")), (0, ["a.o"]))
        self.assertRegex(result.stderr, f"note: .*{message}")
        self.assertEqual(result.stderr.count("[vouch-"), 1)

    def compile_with_worker(self, script):
        plugin = shutil.copy(PLUGIN, self.folder)
        shutil.copy(BUILD / "vouch-gcc.so", self.folder)
        if script:
            self.write("vouch", f"#!/bin/sh\n{script}\n").chmod(0o755)
        return run([COMPILER, *plugin_flags(plugin=plugin), "-Werror", "-c", self.write("a.c", PROVED)], self.folder)

    def test_mistyped_option(self):
        result = self.compile("-c", self.write("a.c", PROVED), options=["reprot=all"])
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"^[^\n]*unknown option 'reprot'; did you mean 'report'\?\n$")

    def test_the_compiler_alone_speaks_of_a_wrong_source(self):
        self.write("a.c", "int main(void) { return }\n")
        for name in ["a.c", "absent.c"]:
            self.assertEqual(self.compile("-c", name).stderr, run([COMPILER, "-c", name], self.folder).stderr)

    def test_killed_worker(self):
        self.assert_one_note(self.compile_with_worker("kill -KILL $$"), "the worker was killed by signal 9")

    def test_missing_worker(self):
        self.assert_one_note(self.compile_with_worker(None), "not verified.*No such file")

    def test_garbled_worker(self):
        self.assert_one_note(self.compile_with_worker("echo '{'"), "internal error")

    def test_unwritable_witness_folder(self):
        result = self.compile("-Werror", "-c", self.write("a.c", PROVED), options=["witness-dir=a.c/witnesses"])
        self.assert_one_note(result, "cannot write witnesses in 'a.c/witnesses': Not a directory")

    def test_limit_is_never_silent(self):
        result = self.compile("-c", self.write("a.c", ENDLESS), options=["effort=deep", "timeout=1"])
        self.assertEqual(result.returncode, 0)
        self.assertIn("the time limit of 1 s was reached", result.stderr)
