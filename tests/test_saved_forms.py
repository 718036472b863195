"""Files as people save them, under names that people give them, have the results of clean ones."""

import json
import re
from xml.etree import ElementTree

from support import ROOT, ScratchTest, last_line

SOURCE = b"""/* cafe */
#include <assert.h>
#define TWICE(x) \\
    ((x) + (x))
static int table[8];

/*@ requires 0 <= count <= 100;
  @ ensures \\result == TWICE(count); // cafe
  @*/
int twice(int count)
{
    //@ assert count <= 100; // cafe
    return count + count;
}

int first(unsigned index)
{
    // vouch-suppress bounds: a cafe
    return index <= 8 ? table[index] : 0;
}

void drain(unsigned level)
{
    while (level > 8)
        level -= 8;
    /* cafe */ assert(level
        != 8);
}
"""
FORMS = {
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "CR": lambda text: text.replace(b"\n", b"\r"),
    "byte order mark": lambda text: b"\xef\xbb\xbf" + text,
    "Latin-1": lambda text: text.replace(b"cafe", b"caf\xe9"),
    "trailing blanks": lambda text: re.sub(rb"(?<!\\)\n", b" \t\n", text).rstrip(b"\n"),
    "tabs": lambda text: text.replace(b"    ", b"\t").replace(b"= ", b"=\t"),
}
NAMES = ["my project/a b.c", "it's \"quoted\"/<a&b>: #1.c", "caf\udce9/caf\udce9 $HOME%s\\.c"]


def verdicts(result):
    return re.findall(r":(\d+):\d+: (warning|note: \w+):.*(\[vouch-[a-z]+\])", result.stderr)


class Sources(ScratchTest):
    def compile_and_validate(self, name, text):
        source = self.write(name, text)
        result = self.compile("-c", name, "-o", "a.o", options=["report=all", f"witness-dir={source.parent}"])
        self.assertEqual(result.returncode, 0, result.stderr)
        for witness in source.with_suffix(".vouch-2.graphml"), source.with_suffix(".vouch-2.yml"):
            self.assertEqual(last_line(self.vouch("validate", "--witness", witness, name)), "witness: confirmed")
        return verdicts(result)

    def setUp(self):
        super().setUp()
        self.clean = self.compile_and_validate("a.c", SOURCE)
        self.assertEqual([found[:2] for found in self.clean if "assumed" not in found[1]],
                         [("8", "note: proved"), ("12", "note: proved"), ("13", "note: proved"),
                          ("19", "note: suppressed"), ("26", "warning")])

    def test_forms(self):
        pasted = {"pasted": lambda text: re.sub(rb"(?m)@ .*", lambda line: line[0].replace(b" ", b"\xc2\xa0"), text)}
        for form, save in (FORMS | pasted).items():
            with self.subTest(form):
                self.assertEqual(self.compile_and_validate("a.c", save(SOURCE)), self.clean)

    def test_names(self):
        for name in NAMES:
            with self.subTest(ascii(name)):
                self.assertEqual(self.compile_and_validate(name, SOURCE), self.clean)
                ElementTree.parse((self.folder / name).with_suffix(".vouch-2.graphml"))
                self.assertEqual(self.vouch("explain", f"{name}:8").returncode, 0)
                report = json.loads(self.vouch("report", "--json", ".").stdout)
                self.assertEqual(([warning["line"] for warning in report["warnings"]], report["gaps"]), ([19, 26], []))


class OtherFiles(ScratchTest):
    def test_witnesses(self):
        samples = ROOT / "tests/data/witnesses"
        texts = {"a b.graphml": (samples / "tank.graphml").read_bytes() + b"<!-- cafe -->\n",
                 "it's.yml": b"# cafe\n" + (samples / "tank.yml").read_bytes()}
        forms = FORMS | {"UTF-16": lambda text: text.decode().replace("UTF-8", "UTF-16").encode("utf-16")}
        for name, text in texts.items():
            for form, save in forms.items():
                with self.subTest(name=name, form=form):
                    result = self.vouch("validate", "--witness", self.write(name, save(text)), samples / "tank.c")
                    if (name, form) == ("it's.yml", "tabs"):
                        self.assertIn("YAML is indented with spaces", result.stderr)
                    else:
                        self.assertEqual(last_line(result), "witness: confirmed", result.stderr)

    def test_settings_properties_and_baselines(self):
        self.write("a.c", "int main(int argc, char **argv) { return argc + 1; }\n")
        self.assertEqual(self.compile("-c", "a.c").returncode, 0)
        self.vouch("report", "--baseline", "it's known.json", "--update-baseline", ".")
        files = {".vouch.ini": b"# cafe\n[*.c]\n    property = 'my rule.prp'\nbaseline = it's known.json ; cafe\n",
                 "my rule.prp": b"CHECK( init(main()),    LTL(G ! overflow) )\n",
                 "it's known.json": (self.folder / "it's known.json").read_bytes()}
        for form, save in FORMS.items():
            with self.subTest(form):
                for name, text in files.items():
                    self.write(name, save(text))
                self.assertIn("1 violated; 1 in the baseline", self.vouch("check", "a.c").stdout)
