"""`vouch replay`: from a witness to a program that fails for real."""

import shlex

from programs import FAULTY, PRELUDE, PROVED
from support import ScratchTest, last_line, run

WITNESS = "a.vouch-1.graphml"

# As other tools write them: variables instead of \result, a sink, and edges before their nodes.
FOREIGN = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d1" attr.name="isViolationNode" for="node"/>
<graph>
<data key="specification">CHECK( init(main()), LTL(G ! div-by-zero) )</data>
<edge source="start" target="lost"><data key="startline">10</data><data key="assumption">input = 1</data></edge>
<edge source="start" target="end">
  <data key="startline"> 10 </data><data key="assumption">input &gt; 0; input == (VALUE);</data>
  <data key="sourcecode">unknown keys are skipped</data>
</edge>
<node id="start"><data key="entry">true</data></node>
<node id="lost"><data key="sink">true</data></node>
<node id="end"><data key="d1">true</data></node>
</graph></graphml>"""


class ReplayTest(ScratchTest):
    def refute(self, program, *words):
        result = self.vouch("check", "--witness=graphml", self.write("a.c", program).name, *words)
        self.assertEqual(last_line(result), "verdict: false", result.stderr)

    def replay(self, *words):
        return self.vouch("replay", "--witness", WITNESS, "a.c", *words)

    def assert_replay(self, status, message=""):
        result = self.replay()
        self.assertEqual((result.returncode, last_line(result)),
                         (status, ["replay: reproduced", "replay: not-reproduced"][status]),
                         result.stdout + result.stderr)
        self.assertIn(message, result.stdout)

    def assert_reproduced(self, body, *words, declarations=""):
        with self.subTest(body):
            self.refute(f"{PRELUDE}{declarations}\nint main(int argc, char **argv)\n{{\n"
                        f"    int input = __VERIFIER_nondet_int();\n    {body}\n    return 0;\n}}\n", *words)
            self.assert_replay(0)


class Properties(ReplayTest):
    def test_arithmetic(self):
        self.assert_reproduced("assert(input != 12345);")
        self.assert_reproduced("return input + 1;", "--data-model=ILP32")
        self.assert_reproduced("return 1u << input;")
        self.assert_reproduced("return input * 1e10;")

    def test_memory(self):
        self.assert_reproduced("int cells[4] = {0}; if (input == 4) return cells[input];")
        self.assert_reproduced("char *p = malloc(1); if (input == 5) free(p); free(p);", "--data-model=ILP32")
        self.assert_reproduced("char *p = malloc(1); if (input != 5) free(p); p = 0;")
        self.assert_reproduced("static char *p; p = malloc(1);", "--svcomp", "--property=valid-memcleanup")

    def test_error_function_and_label(self):
        for declaration in ["void reach_error(void);", "static void reach_error(void)\n{\n}"]:
            self.assert_reproduced("if (input == 9) reach_error();", "--svcomp", declarations=declaration)
        self.assert_reproduced("CHECK(input != 9);", "--svcomp", "--property=unreach-label",
                               declarations="#define CHECK(holds) if (!(holds)) ERROR: return 1")

    def test_uninitialised_read_cannot_be_seen(self):
        self.refute("int main(void) { int never; return never; }\n")
        self.assert_replay(1, "no sanitizer")


class Inputs(ReplayTest):
    def test_kinds_of_input(self):
        self.assert_reproduced("assert(argc != 3);")
        self.assert_reproduced("assert(rand() != 77);")
        self.assert_reproduced("int other, a;\n assert(a != 1234);", "--svcomp", "--property=assert")
        self.assert_reproduced("double d = real(); assert(d == d);", "--svcomp", declarations="double real(void);")
        self.assert_reproduced("assert(wide() != -1ull);", "--svcomp", declarations="unsigned long long wide();")

    def test_uninitialised_memory(self):
        self.assert_reproduced("int cells[4];\n assert(cells[2] != 1234);", "--svcomp", "--property=assert")
        self.assert_reproduced("int *cells = malloc(16);\n assert(cells[2] != 1234);", "--svcomp", "--property=assert")

    def test_streams(self):
        for body in ['int n = 0; char c = 0; if (scanf("%d %c", &n, &c) == 2) assert(n != 300 || c != 65);',
                     'char word[4]; scanf("%4s", word);',
                     'char line[8]; if (fgets(line, 8, stdin)) assert(line[0] != 65 || line[1] != 66);',
                     'short n = 0; if (read(0, &n, 2) == 2) assert(n != -2);',
                     'int n = 0; if (fread(&n, 4, 1, stdin)) return 5 / (n == 9 ? 0 : 1);']:
            self.assert_reproduced(body, "--timeout=5", declarations="#include <stdio.h>\n#include <unistd.h>")

    def test_values_keep_their_order(self):
        self.assert_reproduced("__VERIFIER_nondet_int();\n"
                               "for (int i = 0; i < 5; i++) if (__VERIFIER_nondet_int() != 10 * i) return 0;\n"
                               "assert(input != 8);")

    def test_entry_other_than_main(self):
        self.refute(PRELUDE + "static void start(int *cell, double unused)\n{\n"
                    "    assert(__VERIFIER_nondet_int() != 4);\n}\nint main(void) {}\n", "--entry=start")
        self.assert_replay(0)

    def test_another_tools_witness(self):
        self.write("a.c", FAULTY)
        for value, status in [("7", 0), ("8", 1), ("(exit(0), 7)", 1)]:
            self.write(WITNESS, FOREIGN.replace("VALUE", value))
            self.assert_replay(status)

    def test_witness_without_a_specification(self):
        self.write("a.c", FAULTY.replace("return share(input - 7)", "assert(input != 7)"))
        self.write(WITNESS, FOREIGN.replace("VALUE", "7").replace('"specification"', '"other"'))
        self.assert_replay(0)


class Outcomes(ReplayTest):
    def test_failure_elsewhere_does_not_count(self):
        self.refute(FAULTY)
        self.write("a.c", FAULTY.replace("share(input - 7)", "5 / (input - 7)"))
        self.assert_replay(1, "another way: a.c:12: division by zero")
        self.assertIn("has changed", self.replay().stderr)

    def test_endless_run_is_stopped(self):
        self.refute(FAULTY)
        self.write("a.c", FAULTY.replace("return share(input - 7)", "for (;;)"))
        self.assertIn("limit of 1 s", self.replay("--timeout=1").stdout)

    def test_kept_harness_is_a_regression_test(self):
        self.refute(FAULTY)
        self.assert_replay(0)
        self.assertEqual(self.files(), ["a.c", WITNESS])
        build = shlex.split(self.replay("--keep").stdout.splitlines()[1])
        for program, fails in [(FAULTY, True), (FAULTY.replace("input - 7", "input"), False)]:
            self.write("a.c", program)
            run(build, self.folder).check_returncode()
            self.assertEqual(run(["./a.vouch-1.replay"], self.folder).returncode != 0, fails)

    def test_wrong_witnesses_are_refused(self):
        self.vouch("check", "--witness=graphml", self.write("a.c", PROVED))
        for text, message in [
            ((self.folder / "a.vouch.graphml").read_text(), "correctness witness"),
            ("", "it is empty"),
            ("- entry_type: violation_sequence\n", "an entry has no list as its 'content'"),
            ("<html/>", "expected the element 'graphml'"),
            (FOREIGN.replace('target="end"', 'target="void"'), "no node has the id 'void'"),
            (FOREIGN.replace('id="lost"', 'id="end"'), "a second node"),
            (FOREIGN.replace("> 10 <", ">ten<"), "expected a number, not 'ten'"),
            (FOREIGN.replace('"d1">true', '"d1">false'), "no path to a violation"),
            (FOREIGN.replace("main()", "absent()"), "starts in 'absent'"),
            (FOREIGN.replace("G ! div-by-zero", "F end"), "give --property"),
        ]:
            with self.subTest(message):
                self.write(WITNESS, text)
                result = self.replay()
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn(message, result.stderr)
