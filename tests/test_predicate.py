"""What a user sees of a proof by predicate abstraction."""

from xml.etree import ElementTree

from support import ROOT, ScratchTest, last_line

EXAMPLE = ROOT / "examples" / "predicate.c"


class Example(ScratchTest):
    def test_plain_compile_proves_it_and_witness_has_invariant(self):
        self.assertEqual(self.compile("-O2", "-c", EXAMPLE).stderr, "")
        witness = ElementTree.parse(self.folder / "predicate.vouch.graphml")
        invariants = [data.text for data in witness.iterfind(".//{*}data[@key='invariant']")]
        self.assertRegex(" ".join(invariants), r"is_issued.*ticket != revoked")

    def test_report_names_engine(self):
        result = self.compile("-O2", "-c", EXAMPLE, options=["report=all"])
        self.assertRegex(result.stderr, r"proved: .*by predicate, with the invariant .*\[vouch-assert\]")

    def test_intervals_cannot_prove_it(self):
        self.assertEqual(last_line(self.vouch("check", "--engine", "intervals", EXAMPLE)), "verdict: unknown")
