"""`vouch validate`, on Vouch's own witnesses and on handwritten ones."""

import json

from programs import FAULTY, PRELUDE, PROVED
from support import ROOT, ScratchTest, last_line

SAMPLES = ROOT / "tests/data/witnesses"
TANK = (SAMPLES / "tank.c").read_text()
DRAIN = (SAMPLES / "drain.c").read_text()
STATUS = {"confirmed": 0, "rejected": 1, "unknown": 3}


def entry(kind, content):
    """JSON is YAML."""
    return json.dumps([{"entry_type": kind, "metadata": {"format_version": "2.0"}, "content": content}])


def location(program, line, text):
    return {"file_name": "a.c", "line": line, "column": program.split("\n")[line - 1].index(text) + 1}


def waypoint(kind, line, text, value=None, action="follow", program=TANK):
    constraint = {} if value is None else {"constraint": {"value": value}}
    return {"waypoint": {"type": kind, "action": action, "location": location(program, line, text), **constraint}}


def sequence(*segments):
    return entry("violation_sequence", [{"segment": one if isinstance(one, list) else [one]} for one in segments])


def invariant(program, line, text, value, kind="loop_invariant"):
    return entry("invariant_set", [{"invariant": {"type": kind, "location": location(program, line, text),
                                                  "value": value}}])


class ValidationTest(ScratchTest):
    def judge(self, program, witness, answer, reason="", *words):
        result = self.vouch("validate", "--witness", self.write("w", witness), self.write("a.c", program).name, *words)
        self.assertEqual((last_line(result), result.returncode), (f"witness: {answer}", STATUS[answer]),
                         result.stdout + result.stderr)
        self.assertIn(reason, result.stdout)
        return result

    def judge_sample(self, name, old, new, answer, reason=""):
        witness = (SAMPLES / name).read_text()
        self.assertIn(old, witness)
        return self.judge(TANK if "tank" in name else DRAIN, witness.replace(old, new), answer, reason)


class Samples(ValidationTest):
    def test_each_is_confirmed_and_a_stale_hash_is_a_note(self):
        for name in ["tank.yml", "tank.graphml", "drain.yml", "drain.graphml"]:
            with self.subTest(name):
                result = self.judge_sample(name, "", "", "confirmed")
                self.assertEqual("has changed" in result.stderr, name.endswith("yml"))

    def test_a_rejection_names_what_fails(self):
        for name, old, new, reason in [
            ("tank.yml", "== 9", "== 8", "passes the branching waypoint '27' at line 14 (segment 4)"),
            ("tank.yml", "line: 18, column: 9", "line: 22, column: 13", "fails at the target waypoint at line 22"),
            ("tank.yml", "column: 51", "column: 50", "does not point at the ')' of a call"),
            ("tank.yml", "function: main", "function: pour", "lies in 'main', not in 'pour'"),
            ("tank.graphml", "level = 2", "level = 12", "passes the edge 'level = 12"),
            ("tank.graphml", 'target="error"', 'target="sink"', "no path"),
            ("drain.yml", "== start", "== start && calls < 3", "the invariant 'calls < 3' at line 16 is false"),
            ("drain.yml", "level > 0", "level > 1", "precondition 'level > 1' of 'lower' is false"),
            ("drain.yml", "Old) + 1", "Old)", "postcondition"),
            ("drain.graphml", "level == 0", "level == 1", "'level == 1' at line 16 is false"),
        ]:
            with self.subTest(new):
                self.judge_sample(name, old, new, "rejected", reason)

    def test_the_other_spelling_of_contracts(self):
        witness = (SAMPLES / "drain.yml").read_text().replace("- contract:", "- invariant:")
        self.judge(DRAIN, witness.replace(r"\at(calls, Old)", r"\old(calls)"), "confirmed")

    def test_true_invariants_do_not_excuse_a_failure(self):
        self.judge(DRAIN.replace("calls != start", "calls == 2"), (SAMPLES / "drain.yml").read_text(), "rejected",
                   "fails at line 20 in a run with the inputs 2")

    def test_what_is_not_understood_is_not_confirmed(self):
        self.judge_sample("drain.yml", "loop_invariant", "loop_transition_invariant", "unknown", "not supported")
        self.judge_sample("drain.graphml", "level == 0", "absent == 0", "unknown", "'absent' undeclared")
        self.judge_sample("tank.graphml", "level = 2", "absent = 2", "unknown", "'absent' undeclared")

    def test_replay_reads_yaml(self):
        result = self.vouch("replay", "--witness", SAMPLES / "tank.yml", SAMPLES / "tank.c")
        self.assertEqual(last_line(result), "replay: reproduced")


class Waypoints(ValidationTest):
    FIVE = waypoint("target", 22, "reach_error")

    def test_thousands_of_inputs(self):
        program = "void reach_error(void); int __VERIFIER_nondet_int(void);\nint main(void) {\n" \
                  "for (int i = 0; i < 3000; i++)\nif (__VERIFIER_nondet_int() != 99 - i) return 0;\nreach_error(); }\n"
        inputs = [waypoint("function_return", 4, ")", rf"\result == {99 - i}", program=program) for i in range(3000)]
        witness = sequence(*inputs, waypoint("target", 5, "reach_error", program=program))
        self.judge(program, witness, "confirmed")
        self.judge(program, witness.replace("== -2000", "== 1"), "rejected", "(segment 2101)")

    def test_each_kind_constrains_the_run(self):
        for segment, answer in [
            (waypoint("branching", 14, "switch", "default"), "confirmed"),
            (waypoint("branching", 14, "switch", "0"), "rejected"),
            (waypoint("branching", 12, "for", "true"), "confirmed"),
            (waypoint("branching", 12, "for", "false"), "rejected"),  # its first test decides
            (waypoint("branching", 6, "?", "false"), "confirmed"),
            (waypoint("assumption", 6, "return", "amount == 4"), "confirmed"),
            (waypoint("assumption", 6, "return", "amount == 6"), "rejected"),
            (waypoint("function_return", 13, ");", r"\result > 5"), "rejected"),
            (waypoint("function_enter", 13, ");"), "confirmed"),
            (waypoint("function_enter", 18, ")"), "rejected"),
        ]:
            with self.subTest(segment):
                self.judge(TANK, sequence(segment, self.FIVE), answer)

    def test_an_avoided_waypoint_holds_for_its_whole_segment(self):
        for constraint, answer in [(r"\result > 2", "confirmed"), (r"\result > 1", "rejected")]:
            avoided = waypoint("function_return", 13, "))", constraint, "avoid")
            self.judge(TANK, sequence([avoided, self.FIVE]), answer)

    def test_a_macro_without_brackets_is_not_cut_in_two(self):
        program = "void reach_error(void);\n#define KEEP n = 2\nint main(int n) {\n" \
                  "KEEP ? 0 : 1;\nif (n) reach_error(); }\n"
        self.judge(program, sequence(waypoint("branching", 4, "?", "true", program=program),
                                     waypoint("target", 5, "reach_error", program=program)), "unknown", "'KEEP'")

    def test_columns_count_characters_of_the_file_as_it_is(self):
        program = '#line 70 "b.c"\r\nvoid reach_error(void);\r\n#if 0\r\n{\r\n#endif\r\n' \
                  'int main(int count) {\t/* é */ if (count) reach_error(); reach_error(); }\r\n'
        for value, answer in [("true", "confirmed"), ("false", "rejected")]:
            self.judge(program, sequence(waypoint("branching", 6, "if", value, program=program),
                                         waypoint("target", 6, "reach_error", program=program)), answer)


class Invariants(ValidationTest):
    def test_each_loop_has_its_moment(self):
        for loop, true, false in [("do i++; while (i < 3);", "i >= 1", "i <= 2"),
                                  ("for (i = 1;; i++) if (i > 2) break;", "i >= 1", "i <= 2"),
                                  ("while (i++ < 3) continue;", "i <= 3", "i >= 1")]:
            program = f"int main(void) {{ int i = 0;\n{loop} }}\n"
            self.judge(program, invariant(program, 2, loop, true), "confirmed")
            self.judge(program, invariant(program, 2, loop, false), "rejected")

    def test_a_claim_leaves_the_branches_as_they_were(self):
        program = "void reach_error(void);\nint main(int n) { if (n != 2)\nreturn 0; else reach_error(); }\n"
        self.judge(program, invariant(program, 3, "return", "n != 2", "location_invariant"), "rejected",
                   "the program fails")

    def test_text_stays_an_expression_without_effects(self):
        program = "#define RESET (level = 0)\n#define LOWER lower\n#define ONE (1)\n" + DRAIN
        for value in ["lower ONE", "(lower) ONE",
                      "level = 0", "level--", "lower(1)", "(lower)(1)", "(*lower)(1)", "RESET", "LOWER(1)",
                      "1); return (0", "({ 1; })", "1 /*", "1\n#include <absent>", "1 ?", "", "'", "absent",
                      "__vouch_witness_assume(0), 1"]:
            with self.subTest(value):
                self.judge(program, invariant(program, 19, "while", value), "rejected", "cannot be used")

    def test_casts_and_macros_may_be_used(self):
        program = "#define NONE (0)\ntypedef long long wide;\n" + DRAIN
        self.judge(program, invariant(program, 18, "while", "(wide)(level) >= NONE && (long)(1)"), "confirmed")

    def test_undefined_behaviour_hides_no_run(self):
        for value in ["*(int *)0 == 0", "level / level == 1"]:
            self.judge(DRAIN, invariant(DRAIN, 16, "while", value), "rejected", "undefined behaviour")

    def test_a_witness_cannot_choose_another_error_function(self):
        witness = (SAMPLES / "drain.yml").read_text().replace("reach_error", "other")
        self.judge(DRAIN.replace("!=", "=="), witness, "rejected", "the program fails", "--property=unreach-call")


class OwnWitnesses(ValidationTest):
    def witnesses_of(self, program, *words):
        self.vouch("check", "--witness-dir", "out", self.write("a.c", program).name, *words)
        texts = [path.read_text() for path in (self.folder / "out").iterdir()]
        self.assertEqual(len(texts), 2)
        return texts

    def test_they_are_confirmed(self):
        leak = PRELUDE + "#include <stdlib.h>\nint main(void) {\nchar *block = malloc(1);\n" \
                         "if (__VERIFIER_nondet_int())\nfree(block);\nblock = 0; }\n"
        library = "int share(int parts) {\nif (parts == 0)\nreturn 9 / parts;\nreturn 0; }\n"
        self.write("share.h", library)
        in_header = '#include "share.h"\nint main(void) {\nreturn share(0); }\n'
        for program in [FAULTY, PROVED, leak, library, in_header]:
            for witness in self.witnesses_of(program):
                with self.subTest(witness):
                    self.judge(program, witness, "confirmed")

    def test_a_changed_input_is_rejected(self):
        for witness in self.witnesses_of(FAULTY):
            self.judge(FAULTY, witness.replace("== 7", "== 8"), "rejected")

    def test_inputs_that_are_not_listed_confirm_nothing(self):
        program = PRELUDE + "int main(void) {\nint code = __VERIFIER_nondet_int();\n" \
                            "if (code == 8)\ncode = __VERIFIER_nondet_int();\nassert(code != 7); }\n"
        for witness in self.witnesses_of(program.replace("code == 8", "code != code")):
            self.judge(program, witness.replace("== 7", "== 8"), "unknown", "further inputs")


class Reading(ScratchTest):
    def test_what_is_no_witness_is_refused(self):
        laughs = "- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
        self.write("secret", "violation_witness")
        external = '<!DOCTYPE g [<!ENTITY e SYSTEM "secret">]><graphml><graph><node id="a"/>' \
                   '<data key="witness-type">&e;</data></graph></graphml>'
        tank = (SAMPLES / "tank.yml").read_text()
        for witness, problem in [
            ("", "it is empty"), ("words", "neither GraphML nor"), ("a: [", "line "), ("[" * 100000, "nests"),
            ("<a>" * 100000, "nests"), (laughs, "aliases"), ("- *absent", "no anchor"),
            ("<a/>", "expected the element 'graphml', not 'a'"), ("<graphml><a></graphml>", "not GraphML"),
            (external, "unknown witness type ''"), (tank + "---\n[]", "second document"),
            (tank.replace("type: target", "type: function_enter"), "segment 5: the last segment"),
            (tank.replace("line: 14", "line: -1"), "segment 4: its location"),
            (tank.replace("action: follow", "action: avoid", 1), "segment 1: the last waypoint's action"),
        ]:
            with self.subTest(problem):
                result = self.vouch("validate", "--witness", self.write("w", witness), SAMPLES / "tank.c")
                self.assertEqual(result.returncode, 2)
                self.assertIn(problem, result.stderr)

    def test_a_huge_file_is_refused(self):
        with self.write("w", "").open("wb") as witness:
            witness.truncate(257 << 20)
        self.assertIn("larger than", self.vouch("validate", "--witness", "w", SAMPLES / "tank.c").stderr)


class Words(ValidationTest):
    PROGRAM = "enum { true, false };\nint main(void) {\n  int i = 1;\n  while (i > 5) i--;\n  return 0;\n}\n"

    def test_true_may_be_the_programs_own(self):
        self.judge(self.PROGRAM, invariant(self.PROGRAM, 4, "while", "i == true"), "rejected")
        self.judge(self.PROGRAM, invariant(self.PROGRAM, 4, "while", "i == false"), "confirmed")

    def test_null_is_a_pointer(self):
        self.judge(self.PROGRAM, invariant(self.PROGRAM, 4, "while", "sizeof(NULL) == sizeof(void *)"), "confirmed")
