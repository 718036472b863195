"""Large programs keep their verdicts. What they cost is measured by scripts/growth, not here."""

import re

from growth_programs import SHAPES
from support import BUILD, ROOT, ScratchTest, last_line, run


class LargeUnits(ScratchTest):
    def notes(self, source):
        self.write("large.c", source)
        result = self.compile("-fsyntax-only", "-fdiagnostics-plain-output", "large.c", options=["report=all"])
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def notes_at(self, source, text):
        line = source[:source.index(text)].count("\n") + 1
        notes = re.findall(rf"large\.c:{line}:\d+: (?:note|warning): (.*)", self.notes(source))
        self.assertTrue(notes)
        return notes

    def test_entry_too_large_for_a_turn_still_counts(self):
        """The small entry point proves the assert, but the large one can fail it."""
        source = "#include <assert.h>\n" + SHAPES["chain"].sources(60)[0] + """
            static void expect_even(unsigned value) { assert(value * value % 2 == 0); }
            void small(unsigned value) { expect_even(value * 2); }
            void large(const unsigned char *bytes) { expect_even((unsigned)layer_59(bytes, 200, 0)); }
            """
        note, = (note for note in self.notes_at(source, "assert(value") if "vouch-assert" in note)
        self.assertNotRegex(note, "^proved")

    def test_long_function_remembers_its_first_tests(self):
        steps = "".join(f"if (bytes[{index}] == {index % 200}) return 0;\n" for index in range(400))
        source = ("int scan(const unsigned char *bytes, int divisor)\n{\nif (divisor < 1) return 0;\n"
                  + steps + "return 100 / divisor;\n}\n")
        self.assertEqual({note.split(":")[0] for note in self.notes_at(source, "100 /")}, {"proved"})

    def test_threads_are_named_as_the_reason(self):
        source = "#include <pthread.h>\n" + SHAPES["chain"].sources(60)[0] + """
            int start(pthread_t *thread, void *(*work)(void *)) { return pthread_create(thread, 0, work, 0); }
            """
        self.assertIn("what a thread or a signal handler writes",
                      "".join(self.notes_at(source, "return bytes[1] * 9 ")))


class GrowthScript(ScratchTest):
    def script(self, *words):
        return run([ROOT / "scripts" / "growth", "--build", BUILD, *words], self.folder)

    def test_files(self):
        result = self.script("--scale", "0", "files")
        self.assertEqual(last_line(result), "all within bounds", result.stdout + result.stderr)
        self.assertRegex(result.stdout, r"(?m)^  link .* 100% +100%$")

    def test_unknown_shape(self):
        result = self.script("spirals")
        self.assertEqual(result.returncode, 2)
        self.assertIn("no shape 'spirals'", result.stderr)
