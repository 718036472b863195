"""Real editors: as clients of `vouch lsp`, and as readers of a plain build's output."""

import os
import re

from support import COMPILER, PLUGIN, ROOT, VOUCH, ScratchTest, run

SCRIPTS = ROOT / "tests" / "editors"
FAULTY = """int table[SIZE];

int last(void)
{
    int index = 8;
\t/* \u00e9\U0001F600 */ return table[index];
}
"""
MESSAGE = "index 8 is past the end of 'table', which has 8 elements"
TWO_FAULTS = """#include <stdio.h>
int table[8];
static int get(int index)
{
    return table[index];
}
int main(void)
{
    int letter = getchar();
    if (letter == 8)
        return get(letter);
    return 1 / (letter - 3);
}
"""


class EditorTest(ScratchTest):
    def editor(self, *command, **variables):
        home = str(self.folder / "home")
        os.makedirs(home, exist_ok=True)
        environment = {"PATH": os.environ["PATH"], "HOME": home, "LC_ALL": "C.UTF-8", "ROOT": str(ROOT),
                       "VOUCH": str(VOUCH), "VOUCH_CC": COMPILER, **variables}
        result = run(command, self.folder, env=environment)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout.splitlines()


class Clients(EditorTest):
    def setUp(self):
        super().setUp()
        self.stored = FAULTY.replace("\n", "\r\n").encode()
        self.source = self.write("my project/a.c", self.stored)

    def tearDown(self):
        self.assertEqual((self.files("my project/*"), self.source.read_bytes()), (["my project/a.c"], self.stored))

    def test_neovim(self):
        shown = self.editor("nvim", "--headless", "--clean", "-n", "-S", SCRIPTS / "neovim.lua",
                            SOURCE=str(self.source))
        self.assertEqual(shown[::2], [f"WARN 6 table[index]: {MESSAGE}", "0 diagnostics"], shown)
        self.assertRegex(shown[1], "^Vouch: 1 violated")
        self.assertEqual(len(shown), 3, shown)

    def test_eglot(self):
        shown = self.editor("emacs", "--batch", "--load", SCRIPTS / "eglot.el", SOURCE=str(self.source))
        self.assertEqual(shown, [f"eglot-warning 6 table[index]: vouch [vouch-bounds]: {MESSAGE}", "0 diagnostics",
                                 "vouch [vouch-bounds]: " + MESSAGE.replace("index 8", "index 9")])


class BuildOutput(EditorTest):
    def setUp(self):
        super().setUp()
        self.write("src/two.c", TWO_FAULTS)
        self.write("Makefile", "all:\n\t$(MAKE) -C src -w two.o\n")
        self.write("src/Makefile", f"CC = {COMPILER}\nCFLAGS = -O2 '-fplugin={PLUGIN}'\n")

    def test_compilation_mode(self):
        self.assertEqual(self.editor("emacs", "--batch", "--load", SCRIPTS / "compilation.el"),
                         ["two.c:5:[", "two.c:12:/"])

    def test_quickfix(self):
        visit = "cdo call writefile([join([expand('%:.'), line('.'), getline('.')[col('.') - 1]], ':')], 'at', 'a')"
        self.editor("vim", "--clean", "-n", "-e", "-s", "-c", "silent make", "-c", visit, "-c", "qall!")
        self.assertEqual((self.folder / "at").read_text().splitlines(), ["src/two.c:5:[", "src/two.c:12:/"])

    def test_eclipse_markers(self):
        """Eclipse is not run: `cdt_marker` restates the rules of CDT's GCC error parser."""
        output = self.compile("-c", "src/two.c", options=["report=all"]).stderr
        markers = [marker for line in output.splitlines() if (marker := cdt_marker(line))]
        self.assertEqual([marker[:3] for marker in markers if marker[0] != "info"],
                         [("warning", "src/two.c", 5), ("warning", "src/two.c", 12)])
        self.assertIn("info", [marker[0] for marker in markers])
        for marker in markers:
            self.assertRegex(marker[3], r" \[vouch-[a-z-]+\]$")
        self.assertEqual(len(markers), len(re.findall(r"\[vouch-[a-z-]+\]$", output, re.MULTILINE)))


def cdt_marker(line):
    """Any line with a place gives a marker, and one without a known severity is taken for an error."""
    place = re.match(r"(?P<file>.*?):(?P<line>\d+):(?:\d+:)?\s+(?P<rest>.*)", line)
    if not place:
        return None
    word, _, text = place["rest"].partition(": ")
    severity = {"warning": "warning", "note": "info", "info": "info"}.get(word.lower(), "error")
    if "required from " in line or "instantiated from " in line:
        severity = "info"
    return severity, place["file"], int(place["line"]), text
