"""What a user sees of a proof by k-induction, and of proofs that lean on other checks."""

from xml.etree import ElementTree

from support import ROOT, ScratchTest, last_line

EXAMPLE = ROOT / "examples" / "kind.c"


class Example(ScratchTest):
    def test_plain_compile_proves_it_and_witness_has_invariant(self):
        self.assertEqual(self.compile("-O2", "-c", EXAMPLE).stderr, "")
        witness = ElementTree.parse(self.folder / "kind.vouch.graphml")
        invariants = [data.text for data in witness.iterfind(".//{*}data[@key='invariant']")]
        self.assertIn("turn <= 2", " ".join(invariants))

    def test_report_names_engine(self):
        result = self.compile("-O2", "-c", EXAMPLE, options=["report=all"])
        self.assertRegex(result.stderr, r"proved: .*by kind, with the invariant .*\[vouch-assert\]")

    def test_intervals_cannot_prove_it(self):
        self.assertEqual(last_line(self.vouch("check", "--engine", "intervals", EXAMPLE)), "verdict: unknown")


class Givens(ScratchTest):
    def test_only_a_proof_that_leans_on_an_unproved_check_says_so(self):
        source = self.folder / "given.c"
        source.write_text("#include <assert.h>\n"
                          "int table[8];\n"
                          "int pick(unsigned index, unsigned char other) {\n"
                          "    assert(index < 8);\n"
                          "    int found = table[index];\n"
                          "    return table[other & 7] & found;\n"
                          "}\n")
        notes = self.compile("-c", source, options=["report=all"]).stderr
        self.assertRegex(notes, r"given\.c:5:.*proved: .*given line 4")
        self.assertRegex(notes, r"given\.c:6:.*proved: ")
        self.assertNotRegex(notes, r"given\.c:6:.*given line")
