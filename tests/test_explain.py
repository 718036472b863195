"""`vouch explain`: its conditions, values, suggestions and scripts, and the notes of a build."""

import json
import re

from support import ROOT, ScratchTest, run
from test_acsl import ALGORITHMS, BUGS

Z3_OPTIONS = "(set-option :smt.auto_config false)(set-option :smt.arith.solver 2)"

TANK = """\
/*@ requires 0 <= level <= 500;
    requires 0 <= drain <= 500;
    requires 10 <= voltage <= 240;
    requires 0 <= current <= 16;
*/
int step(int level, int drain, int voltage, int current)
{
    int power = voltage * current;
    int after = level - drain;
    //@ assert after >= 0;
    return power;
}
"""

# Each function has one check that is not proved, and a line of its own for it.
FAULTS = r"""struct ring { unsigned head; int items[16]; unsigned small : 3; int wide : 9; };
/*@ requires \valid(r) && r->head < 16; assigns r->head; ensures r->head == \old(r->head) + 1; */
void push(struct ring *r);
//@ requires \valid(r) && r->head < 16;
void twice(struct ring *r) { push(r);
    push(r); }
//@ ensures \result <= a;
unsigned less(unsigned a, unsigned b) { return a - b; }
//@ requires \valid(p) && \valid(q); ensures *p == 1;
void alias(int *p, int *q) { *p = 1; *q = 2; }
int negate(int x) { return x < 0 ? -x : x; }
int mix(const int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s ^= a[i]; return s; }
#define LAST(n) ((n) - 1)
int table[10];
//@ requires n > 0;
int last(int n) { return table[LAST(n)]; }
"""


def conditions_of(checks):
    return [condition for check in checks for condition in check["conditions"]]


def unproved(checks):
    return [condition for condition in conditions_of(checks) if condition["status"] != "proved"]


def texts_of(condition):
    return [given["text"] for given in condition["givens"]]


class ExplainTest(ScratchTest):
    def explain(self, *words, **keywords):
        result = self.vouch("explain", *words, **keywords)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def checks(self, *words):
        return json.loads(self.explain("--json", *words))["checks"]

    def failure(self, text, line):
        """The one condition on that line that is not proved."""
        self.write("a.c", text)
        [condition] = unproved(self.checks(f"a.c:{line}"))
        return condition

    def z3_answers(self, script):
        return run(["z3", self.write("script.smt2", script)], self.folder).stdout.splitlines()


class Manual(ExplainTest):
    def test_the_worked_example(self):
        manual = (ROOT / "docs/explain.md").read_text()
        steps = re.findall(r"```c\n([^`]*)```\n\n```console\n\$ vouch (.*)\n([^`]*)```", manual)
        self.assertEqual(len(steps), 2)
        for source, command, output in steps:
            self.write("fill.c", source)
            pattern = re.escape(output).replace(re.escape("...\n"), r"(?:.*\n)*")
            self.assertRegex(self.vouch(*command.split()).stdout, rf"\A{pattern}\Z")
        self.write("fill.c", steps[0][0])
        suggested = [check["suggestion"]["clause"] for check in self.checks("fill.c") if "suggestion" in check]
        self.assertEqual([clause in steps[1][0] for clause in suggested], [True, True])

    def test_the_json_sample_has_the_members_of_a_real_answer(self):
        sample = json.loads(re.search(r"```json\n([^`]*)```", (ROOT / "docs/explain.md").read_text())[1])
        self.write("tank.c", TANK)
        real = json.loads(self.explain("tank.c:10", "--json", "--derivation"))

        def shape(value):
            if isinstance(value, dict):
                return {key: shape(each) for key, each in value.items() if key != "children"}
            return [shape(each) for each in value[:1]] if isinstance(value, list) else type(value)

        self.assertEqual(shape(real), shape(sample))
        self.assertEqual((real["format"], real["version"]), (sample["format"], sample["version"]))


class Pruning(ExplainTest):
    def test_unrelated_givens_are_left_out(self):
        self.write("tank.c", TANK)
        self.assertIn("goal    level - drain >= 0", self.explain("tank.c:10"))
        self.assertNotRegex(self.explain("tank.c:10"), "voltage|current|power")
        self.assertIn("voltage <= 240", self.explain("tank.c:10", "--all-givens"))

    def test_givens_that_reach_the_goal_through_others_stay(self):
        condition = self.failure("//@ requires a < b && b < c && d > 0;\nvoid f(int a, int b, int c, int d) {\n"
                                 "//@ assert a < 0;\n}\n", 3)
        self.assertEqual(texts_of(condition), ["a < b", "b < c"])

    def test_contradictory_path_conditions_are_named(self):
        self.write("a.c", "void f(int i) { if (i > 0) if (i < 0) { int k = 1, j = 2;\n//@ assert k == j;\n} }\n")
        self.assertIn("the path conditions contradict each other", self.explain("a.c:2"))

    def test_a_proof_marks_what_it_needs(self):
        self.write("a.c", "//@ requires 0 < a < 9;\nvoid f(int a) {\n//@ assert a != 0;\n}\n")
        [condition] = conditions_of(self.checks("a.c:3"))
        self.assertEqual([(given["text"], given["needed"]) for given in condition["givens"]],
                         [("a > 0", True), ("a < 9", False)])

    def test_the_examples_stay_small_and_pruning_changes_no_verdict(self):
        """Z3 gets only the givens that are shown, so a proof cannot lean on a pruned one."""
        sizes = []
        for name in BUGS:
            with self.subTest(name):
                file = ALGORITHMS / f"{name}.c"
                pruned = conditions_of(self.checks(file, "--smt"))
                whole = conditions_of(self.checks(file, "--all-givens"))
                self.assertEqual([each["status"] for each in pruned], [each["status"] for each in whole])
                script = "".join(f"(push){each['smt']}(check-sat-using smt)(pop)" for each in pruned)
                self.assertEqual(self.z3_answers(Z3_OPTIONS + script), ["unsat"] * len(whole))
                sizes += [len(each["givens"]) for each in pruned]
        self.assertLess(max(sizes), 10)
        self.assertLessEqual(sum(size >= 5 for size in sizes), 0.28 * len(sizes))

    def test_pruning_hides_no_bug(self):
        for name in ("find", "string_length"):
            with self.subTest(name):
                self.write("bug.c", (ALGORITHMS / f"{name}.c").read_text().replace(*BUGS[name]))
                pruned, whole = self.checks("bug.c"), self.checks("bug.c", "--all-givens")
                self.assertEqual([each["status"] for each in conditions_of(pruned)],
                                 [each["status"] for each in conditions_of(whole)])
                for check in pruned:
                    self.assertEqual(bool(unproved([check])), check["verdict"] != "proved", check)
                    if re.match("ensures|loop", check["subject"]):
                        self.assertNotIn("suggestion", check)


class Failures(ExplainTest):
    def test_values_satisfy_the_givens_and_break_the_goal(self):
        self.write("a.c", "//@ requires 3 <= a <= 40 && 2 * a < b;\nint f(int a, int b, int c) {\n"
                          "if (c > a + b) return c * 3 - b;\nint sum = 0;\n"
                          "for (int i = 0; i < b; i++) sum += a;\n//@ check sum != 12;\nreturn sum; }\n")
        failed = [each for each in unproved(self.checks("a.c", "--all-givens")) if each["status"] == "failed"]
        self.assertGreaterEqual(len(failed), 3)
        for condition in failed:
            names = {value["name"]: int(value["value"]) for value in condition["values"]}
            names |= {"INT_MAX": 2**31 - 1, "INT_MIN": -2**31}
            self.assertEqual([eval(text, names) for text in [*texts_of(condition), condition["goal"]]],
                             [True] * len(condition["givens"]) + [False], condition)

    def test_whether_values_can_occur(self):
        self.assertEqual(self.failure(TANK, 10)["occurs"], "yes")
        self.assertEqual(self.failure(FAULTS, 6)["occurs"], "unknown")

    def test_each_suggestion_closes_its_proof(self):
        self.write("a.c", FAULTS)
        suggestions = [check["suggestion"] for check in self.checks("a.c") if check["verdict"] != "proved"]
        self.assertEqual([each["clause"] for each in suggestions],
                         ["requires r->head <= 14;", "requires b <= a;", "requires p != q;",
                          "requires x != -2147483648;", r"requires \valid_read(a + (0 .. n - 1));",
                          "requires n <= 10;"])
        lines = FAULTS.splitlines()
        for each in suggestions:
            lines[each["line"] - 1] = f"/*@ {each['clause']} */ {lines[each['line'] - 1]}"
        result = self.vouch("check", "--effort", "build", self.write("a.c", "\n".join(lines) + "\n"))
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_a_walking_pointer_needs_its_limit_in_the_same_block(self):
        text = "void clear(char *p, char *end) { while (p < end)\n*p++ = 0; }\n"
        self.write("a.c", text)
        [clause] = [check["suggestion"]["clause"] for check in self.checks("a.c:2")]
        result = self.vouch("check", "--effort", "build", self.write("a.c", f"//@ {clause}\n{text}"))
        self.assertEqual(result.returncode, 0, clause + result.stdout)

    def test_inferred_invariants_are_named_as_such(self):
        self.assertIn(("i >= 0", "inferred"),
                      [(given["text"], given["kind"]) for given in self.failure(FAULTS, 12)["givens"]])

    def test_an_equation_on_a_member_is_substituted(self):
        condition = self.failure(FAULTS, 6)
        self.assertEqual((condition["why"], condition["goal"]),
                         ("this call meets what 'push' requires at line 2", "r->head + 1 < 16"))
        self.assertIn("'r->head': on entry to the function", condition["notes"])

    def test_a_constant_goal_says_what_it_comes_from(self):
        self.assertIn("the goal is what '*p == 1' comes to on this path", self.failure(FAULTS, 9)["notes"])

    def test_bit_fields_and_calls_keep_their_names(self):
        text = FAULTS + ("//@ requires \\valid(r);\nint f(struct ring *r) { return 9 / (r->small + r->wide); }\n"
                         "int g(int (*next)(void)) { return 9\n/ next\n(); }\n")
        condition = self.failure(text, 18)
        self.assertEqual(condition["goal"], "r->small + r->wide != 0")
        self.assertEqual([value["name"] for value in condition["values"]], ["r->small", "r->wide"])
        self.assertIn("next() != 0", [each["goal"] for each in unproved(self.checks("a.c"))])

    def test_a_comparison_of_floats_gets_no_values(self):
        self.write("a.c", "int f(double d) { return d < 100 ? (int)d : 0; }\n")
        self.assertEqual({each["status"] for each in conditions_of(self.checks("a.c:1"))}, {"open"})

    def test_z3_agrees_with_each_status(self):
        self.write("a.c", FAULTS)
        script = re.sub(r"\(set-option :timeout \d+\)", "", self.explain("a.c", "--smt"))
        self.assertEqual(self.z3_answers(script), [{"proved": "unsat", "failed": "sat"}[each["status"]]
                                                   for each in conditions_of(self.checks("a.c"))])


class Lemmas(ExplainTest):
    def condition(self, lemmas, claim):
        self.write("a.c", "//@ logic integer next(integer x) = x + 1;\n"
                          "//@ axiomatic A { logic integer any(integer x); }\n"
                          f"/*@ {lemmas} */\nvoid f(int a) {{\n//@ check {claim};\n}}\n")
        [condition] = conditions_of(self.checks("a.c:5"))
        return condition

    def test_a_proved_one_rewrites_if_it_is_marked(self):
        claim = r"\forall integer x; next(next(x)) == x + 2;"
        self.assertEqual(self.condition(f"lemma simplify_a: {claim}", "next(next(a)) > 5")["goal"], "a + 2 > 5")
        self.assertEqual(self.condition(f"lemma a: {claim}", "next(next(a)) > 5")["goal"], "next(next(a)) > 5")

    def test_a_false_one_neither_rewrites_nor_proves(self):
        condition = self.condition(r"lemma simplify_a: \forall integer x; next(x) == x;", "next(a) == a")
        self.assertEqual((condition["goal"], condition["status"]), ("next(a) == a", "failed"))

    def test_one_that_is_open_or_leans_on_such_does_not_rewrite(self):
        condition = self.condition(r"lemma simplify_a: \forall integer x; any(x) == 7; "
                                   r"lemma simplify_b: \forall integer x; any(x + 1) == 7;", "any(a + 1) > 0")
        self.assertEqual(condition["goal"], "any(a + 1) > 0")
        self.assertEqual([given["origin"] for given in condition["givens"]], ["unproved lemma, line 3"])

    def test_rewriting_is_bounded(self):
        condition = self.condition(r"lemma simplify_a: \forall integer x; next(x) == next(x + 1) - 1;", "next(a) == 0")
        self.assertIn("rewriting stopped after 32 steps", condition["notes"])


class Command(ExplainTest):
    def test_the_derivation_has_all_kinds_of_step(self):
        self.write("a.c", "//@ requires b <= a;\nvoid f(unsigned a, unsigned b) { unsigned c = a - b;\n"
                          "//@ assert c <= a && c > 0;\n}\n")
        output = self.explain("a.c:3", "--derivation")
        for fragment in ("[statement] assignment, line 2: c = ", "[sequent] and-right: part 2 of 2",
                         "[simplification] simplify", "b <= a |- a - b > 0", "which is condition 2"):
            self.assertIn(fragment, output)

    def test_the_user_picks_the_rules(self):
        self.write("a.c", "void f(int a) { int b = a / 2;\n//@ assert b >= 0 && b < 9;\n}\n")
        self.assertIn("\n|- b >= 0\n", self.explain("a.c:2", "--step", input="1\na\n"))
        output = self.explain("a.c:2", "--step", input="7\n2\n")
        self.assertIn("Give a number from 1 to 2", output)
        self.assertIn("\n|- 0 <= a / 2 < 9\n", output)
        self.assertTrue(output.endswith(self.explain("a.c:2")))

    def test_files_as_users_save_them(self):
        self.write("tank.c", TANK)
        self.write("a: b.c", b"\xef\xbb\xbf" + TANK.replace("\n", "\r\n").encode() + b"// caf\xe9\r\n")
        self.assertEqual(self.checks("a: b.c:10:9:"), self.checks("tank.c:10"))

    def test_wrong_calls(self):
        self.write("tank.c", TANK)
        for words, message in ((["tank.c:5"], "has no check; the nearest is on line 8"), (["tank.c:0"], "no line 0"),
                               (["none.c:1"], "cannot read 'none.c'"), ([], "needs one place"),
                               (["tank.c:10", "--step", "--json"], "cannot be combined")):
            with self.subTest(words):
                result = self.vouch("explain", *words)
                self.assertEqual(result.returncode, 2)
                self.assertIn(message, result.stderr)


class Notes(ExplainTest):
    def test_a_warning_about_a_clause_has_them(self):
        self.write("tank.c", TANK)
        self.assertEqual(re.findall(r"tank.c:10:9: note: (.*) \[vouch-explain]", self.compile("-c", "tank.c").stderr),
                         ["to show that the assertion holds, 'level - drain >= 0' must follow from "
                          "'level >= 0', 'level <= 500', 'drain >= 0', 'drain <= 500'",
                          "it does not follow for level = 0, drain = 1",
                          "'requires drain <= level;' on 'step' closes the proof"])

    def test_an_unknown_has_them_when_it_is_reported(self):
        self.write("a.c", "struct node { struct node *next; };\n"
                          "int length(struct node *p) { int n = 0; for (; p; p = p->next) n++; return n; }\n")
        self.assertEqual(self.compile("-c", "a.c").stderr, "")
        self.assertRegex(self.compile("-c", "a.c", options=["report=unproved"]).stderr,
                         r"warning: unknown: .*\n.*\n.*\n.*note: .*'n \+ 1 <= INT_MAX' must follow from 'n >= 0'")
