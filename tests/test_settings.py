""".vouch.ini, as the plugin and the commands read it."""

from support import ScratchTest, last_line

FAULTY = "int main(int argc, char **argv)\n{\n    return 100 / (argc - 1);\n}\n"
WARNING = "[vouch-div-by-zero]"


class SettingsTest(ScratchTest):
    def warns(self, source, options=()):
        self.write(source, FAULTY)
        result = self.compile("-fsyntax-only", source, options=options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return WARNING in result.stderr

    def test_patterns(self):
        self.write(".vouch.ini", "[vendor/, *_test.c]\nskip = true\n[/src/**/old.c]\nproperty = assert\n"
                                 "[vendor/ours.c]\nskip = false\n")
        expected = {"a.c": True, "vendor/zip/a.c": False, "src/vendor/a.c": False, "src/a_test.c": False,
                    "src/old.c": False, "src/x/y/old.c": False, "src/bold.c": True, "lib/src/old.c": True,
                    "vendor/ours.c": True}
        self.assertEqual({source: self.warns(source) for source in expected}, expected)

    def test_only_the_nearest_file_counts(self):
        self.write(".vouch.ini", "skip = true\n")
        self.write("near/.vouch.ini", "effort = build\n")
        self.assertFalse(self.warns("far/a.c"))
        self.assertTrue(self.warns("near/deep/a.c"))

    def test_explicit_options_win(self):
        self.write(".vouch.ini", "property = assert\nno-error = true\n")
        self.assertFalse(self.warns("a.c"))
        self.assertTrue(self.warns("a.c", ["no-ini"]))
        result = self.compile("-fsyntax-only", "a.c", options=["property=div-by-zero", "error"])
        self.assertEqual(result.returncode, 1)
        self.assertEqual(last_line(self.vouch("check", "a.c")), "verdict: true")
        self.assertEqual(last_line(self.vouch("check", "a.c", "--property", "div-by-zero")), "verdict: false")

    def test_each_checked_file_has_its_own(self):
        self.write(".vouch.ini", "[a.c]\nproperty = assert\n[c.c]\nskip = on\n")
        result = self.vouch("check", *(self.write(name, FAULTY).name for name in ("a.c", "b.c", "c.c")))
        self.assertEqual([line[:4] for line in result.stderr.splitlines() if WARNING in line], ["b.c:"])
        self.assertIn("c.c: skipped", result.stdout)

    def test_paths_start_at_the_file(self):
        self.write("project/.vouch.ini", 'witness-dir = "our witnesses"\n')
        self.assertTrue(self.warns("project/src/a.c"))
        self.assertEqual(self.files("*/*/*.yml"), ["project/our witnesses/a.vouch-1.yml"])

    def test_as_people_save_it(self):
        self.write(".vouch.ini",
                   b"\xef\xbb\xbf; caf\xe9\r\n\r\n  [ a.c ] # old\r\n\tProperty\t=\xc2\xa0assert ; why\r\n")
        self.assertFalse(self.warns("a.c"))

    def test_mistakes_are_named(self):
        self.write("a.c", FAULTY)
        for text, cause in {"[b.c]\nefort = deep\n": "in [b.c]: unknown option 'efort'; did you mean 'effort'?",
                            "error = maybe\n": "'error' takes true or false, not 'maybe'",
                            "timeout = soon\n": "not 'soon'",
                            "effort deep\n": "effort deep",
                            "dump-cfa = dot\n": "belongs on the command line",
                            "skip = true".encode("utf-16"): "UTF-16"}.items():
            self.write(".vouch.ini", text)
            for result in self.compile("-fsyntax-only", "a.c"), self.vouch("check", "a.c"):
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(".vouch.ini: ", result.stderr)
                self.assertIn(cause, result.stderr)
