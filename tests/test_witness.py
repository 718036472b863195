"""The witness files, against the rules of their format."""

import os

from programs import CONDITIONAL, FAULTY, PRELUDE, PROVED
from support import ScratchTest
from witness_rules import broken_rules, children, data_of, graph_of


class WitnessTest(ScratchTest):
    def witness_of(self, program, *words, name="a.c"):
        self.source = self.write(name, program)
        self.vouch("check", "--witness-dir", "out", self.source, *words)
        self.witness, = (self.folder / "out").glob("*.graphml")
        self.assertEqual(broken_rules(self.witness, self.source), [])
        return graph_of(self.witness)

    def edges_of(self, program, *words):
        return [data_of(edge) for edge in children(self.witness_of(program, *words), "edge")]


class Contents(WitnessTest):
    def test_violation_is_a_chain_of_inputs(self):
        self.assertEqual(self.edges_of(FAULTY), [
            {"startline": "10", "assumption": r"\result == 7;", "assumption.scope": "main",
             "assumption.resultfunction": "__VERIFIER_nondet_int"},
            {"startline": "6"}])

    def test_header(self):
        program = "void __VERIFIER_error(void);\nvoid start(void) { __VERIFIER_error(); }\n"
        header = data_of(self.witness_of(program, "--entry=start", "--data-model=ILP32"))
        self.assertEqual(header["specification"], "CHECK( init(start()), LTL(G ! call(__VERIFIER_error())) )")
        self.assertEqual((header["witness-type"], header["architecture"]), ("violation_witness", "32bit"))

    def test_proof_carries_the_invariant(self):
        graph = self.witness_of(PROVED)
        self.assertEqual(data_of(graph)["witness-type"], "correctness_witness")
        head, = [data for data in map(data_of, children(graph, "node")) if "invariant" in data]
        self.assertRegex(head["invariant"], r"\bcount\b")
        self.assertEqual(head["invariant.scope"], "main")

    def test_lines_are_physical(self):
        for ending in ["\n", "\r\n"]:
            program = ('#line 100 "elsewhere.c"\n' + FAULTY).replace("\n", ending)
            self.assertEqual([edge["startline"] for edge in self.edges_of(program)], ["11", "7"])

    def test_lines_of_a_header_are_left_out(self):
        self.write("share.h", "\n" * 50 + "static int share(int count) { return 100 / count; }\n")
        edges = self.edges_of('#include "share.h"\nint main(void) { return share(0); }\n')
        self.assertEqual(edges, [{}])

    def test_file_name_stays_text(self):
        name = "<a & 'é'>.c"
        self.assertEqual(data_of(self.witness_of(FAULTY, name=name))["programfile"], str(self.folder / name))


class Files(ScratchTest):
    def build(self, program, **keywords):
        (self.folder / "objects").mkdir(exist_ok=True)
        self.compile("-c", self.write("a.c", program), "-o", "objects/a.o", **keywords)
        return self.files("**/*.graphml")

    def test_a_compile_replaces_its_own_witnesses(self):
        two_faults = PRELUDE + """int main(void) {
            assert(__VERIFIER_nondet_int() != 1);
            assert(__VERIFIER_nondet_int() != 2);
        }"""
        other = "objects/ab.vouch.graphml"
        self.write(other, "")
        self.assertEqual(self.build(two_faults), ["objects/a.vouch-1.graphml", "objects/a.vouch-2.graphml", other])
        last_edge = children(graph_of(self.folder / "objects/a.vouch-2.graphml"), "edge")[-1]
        self.assertEqual(data_of(last_edge), {"startline": "6"})
        self.assertEqual(self.build(PROVED), ["objects/a.vouch.graphml", other])
        self.assertEqual(self.build(CONDITIONAL), [other])

    def test_creation_time_can_be_fixed(self):
        witness, = self.build(PROVED, env=os.environ | {"SOURCE_DATE_EPOCH": "86400"})
        self.assertEqual(data_of(graph_of(self.folder / witness))["creationtime"], "1970-01-02T00:00:00Z")


class Rules(WitnessTest):
    def test_each_broken_rule_is_noticed(self):
        self.witness_of(FAULTY)
        good = self.witness.read_text()
        for old, new, problem in [
            ("</graphml>", "", "not XML"),
            ("xmlns:xsi", "xmlns:other", "namespaces"),
            ('"directed"', '"undirected"', "not directed"),
            ('id="startline"', 'id="line"', "not declared"),
            ('attr.type="int"', 'attr.type="string"', "wrong type"),
            (">false<", ">true<", "wrong default"),
            ('<data key="sourcecodelang">C</data>', "", "lacks 'sourcecodelang'"),
            ('key="producer"', 'key="programfile"', "repeated"),
            ("Z</data>", "</data>", "'creationtime' cannot hold"),
            ('"programhash">', '"programhash">0', "hash"),
            ('node id="N1"', 'node id="N0"', "share an id"),
            ('"entry">true', '"entry">false', "one entry"),
            ('target="N2"', 'target="N1"', "is a loop"),
            ('target="N2"', 'target="N9"', "no node"),
            ('"violation">true', '"violation">false', "no path"),
            (">violation_witness", ">correctness_witness", "cannot have 'assumption'"),
            ("== 7", "== f()", "calls a function"),
            ('key="assumption.resultfunction"', 'key="assumption.scope"', "no function"),
            ('"startline">10', '"startline">1000', "no line"),
        ]:
            with self.subTest(problem):
                self.witness.write_text(good.replace(old, new))
                self.assertIn(problem, "\n".join(broken_rules(self.witness, self.source)))
