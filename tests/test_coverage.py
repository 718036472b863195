"""`vouch coverage`: its facts, clauses and mutants, the laws of its measure, and the note in a build."""

import itertools
import json
import random
import re

from support import COMPILER, ROOT, ScratchTest, last_line, run

DATA = ROOT / "tests/data/coverage"
WEAK, STRONG = ((DATA / name).read_text() for name in ["weak.c", "strong.c"])
SETTLED = ["covered", "trivial"]

# Each gap here has a clause that covers it.
GAPS = r"""struct ring { int items[16]; unsigned count; };
struct point { int x, y; };
int total;
/*@ requires \valid(r) && r->count <= 16; assigns r->count, r->items[r->count];
    ensures \result == 0 || \result == -1; */
int push(struct ring *r, int v)
{
    if (r->count == 16)
        return -1;
    r->items[r->count] = v;
    r->count++;
    return 0;
}
int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }
//@ requires \valid(a) && \valid(b);
void swap(int *a, int *b) { int kept = *a; *a = *b; *b = kept; }
//@ ensures \result.x == x;
struct point make(int x, int y) { return (struct point){x, y}; }
//@ requires n >= 0 && \valid(a + (0 .. n - 1));
void fill(int *a, int n, int v)
{
    for (int i = 0; i < n; i++)
        a[i] = v;
}
static int twice(int x) { return 2 * x; }
//@ requires 0 <= total < 1000; assigns total;
void bump(int x) { total += twice(x); }
"""

COMPLETE = r"""/*@ requires \valid(m + (0 .. 15)); assigns m[0 .. 15];
    ensures \forall integer k; 0 <= k < 16 ==> m[k] == 0; */
void grid(int *m)
{
    /*@ loop invariant 0 <= i <= 4 && \forall integer k; 0 <= k < 4 * i ==> m[k] == 0; loop assigns i, m[0 .. 15]; */
    for (int i = 0; i < 4; i++)
        /*@ loop invariant 0 <= j <= 4 && \forall integer k; 0 <= k < 4 * i + j ==> m[k] == 0;
            loop assigns j, m[0 .. 15]; */
        for (int j = 0; j < 4; j++)
            m[4 * i + j] = 0;
}
/*@ requires \valid(p);
    behavior on: assumes c; assigns *p; ensures *p == 1;
    behavior off: assumes !c; assigns \nothing; */
void maybe(int *p, int c) { if (c) *p = 1; }
//@ requires 0 <= n <= 1000; assigns \nothing; ensures \result == n;
int depth(int n) { return n ? depth(n - 1) + 1 : 0; }
"""

COUNTER = """//@ requires n >= 0;
void spin(int n)
{
    //@ loop invariant %s;
    for (int i = 0; i < n; i++) {}
}
"""

# What follows from the invariants of weak.c, and what does from those of strong.c too.
IMPLIED = [r"\result >= -2", r"\result != -7", r"count >= 0", r"\true", r"\result >= -1 && \result + 1 >= 0"]
IMPLIED_BY_STRONG = [r"\result < count", r"\result >= 0 ==> values[\result] == wanted", r"count == 0 ==> \result == -1",
                     r"\forall integer q; 0 <= q < \result ==> values[q] != wanted",
                     r"\result == -1 ==> \forall integer q; 0 <= q < count ==> values[q] != wanted"]


def pasted(source, clauses):
    lines = source.splitlines()
    for clause in sorted(reversed(clauses), key=lambda clause: -clause["line"]):
        lines.insert(clause["line"] - 1, "//@ " + clause["text"])
    return "\n".join(lines) + "\n"


def unnumbered(fact):
    return re.sub(r"line \d+", "line", fact["text"])


def gaps(function):
    return [fact for fact in function["facts"] if fact["status"] not in SETTLED]


class CoverageTest(ScratchTest):
    def measure(self, source, *words):
        self.write("a.c", source)
        result = self.vouch("coverage", "a.c", "--json", *words)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return json.loads(result.stdout)

    def only(self, source, *words):
        (function,) = self.measure(source, *words)["functions"]
        return function


class Measure(CoverageTest):
    def test_a_strong_contract_is_far_ahead_of_a_weak_one(self):
        weak, strong = (int(re.fullmatch(r"strength: (\d+)%", last_line(self.vouch("coverage", DATA / name)))[1])
                        for name in ["weak.c", "strong.c"])
        self.assertGreaterEqual(strong, 90)
        self.assertGreaterEqual(strong - weak, 30)

    def test_nested_loops_behaviors_and_recursion_can_be_covered(self):
        self.assertEqual({function["name"]: function["strength"] for function in self.measure(COMPLETE)["functions"]},
                         {"grid": 100, "maybe": 100, "depth": 100})

    def test_gaps_come_in_the_order_in_which_to_fix_them(self):
        function = self.only("//@ requires 0 <= n < 99; ensures \\result == n;\nint f(int *p, int n)\n{\n"
                             "    int i = 0;\n    while (i < n)\n        i++;\n    *p = 0;\n    return i;\n}\n")
        kinds = [fact["kind"] for fact in gaps(function)]
        self.assertEqual(list(dict.fromkeys(kinds)), ["exception", "use case", "postcondition", "loop body"])
        self.assertEqual([(fact["line"], fact["path"]) for fact in gaps(function) if fact["kind"] == "loop body"],
                         [(6, ["i < n"])])
        self.assertFalse(function["is_void"])
        self.assertEqual(last_line(self.vouch("check", "a.c", "--property", "acsl")), "verdict: true",
                         "an inferred invariant proves what the written specification does not")

    def test_a_counter_needs_both_bounds(self):
        for invariant, status in [("0 <= i <= n", "covered"), ("0 <= i && (n > 0 ==> i <= n)", "covered"),
                                  ("0 <= i", "over-approximated"), ("i <= n", "over-approximated"),
                                  ("n >= 0", "uncovered"), ("i <= i * i && -i * i <= i", "uncovered"),
                                  ("0 <= i && 2 * (i / 4) <= i", "over-approximated")]:
            with self.subTest(invariant):
                facts = self.only(COUNTER % invariant)["facts"]
                self.assertEqual([fact["status"] for fact in facts if fact["kind"] == "loop body"], [status])
                self.assertEqual({fact["status"] for fact in facts if fact["kind"] == "exception"}, {"trivial"})

    def test_all_of_a_copied_object_counts(self):
        copy = ("%s t { %s };\n//@ requires \\valid(p) && \\valid(q) && \\separated(p, q); assigns *p;"
                " ensures p->%s == q->%s;\nvoid f(%s t *p, %s t *q) { *p = *q; }\n")
        narrow, wide, bits = (self.only(copy % (kind, members, name, name, kind, kind)) for kind, members, name in [
            ("union", "char c; long l;", "c"), ("union", "char c; long l;", "l"), ("struct", "int x, f : 3;", "x")])
        self.assertEqual([len(gaps(narrow)), len(gaps(wide))], [1, 0])
        self.assertRegex("".join(bits["limits"]), "bit-fields")

    def test_a_path_that_a_quantifier_rules_out_earns_nothing(self):
        source = (r"//@ requires \valid(a + (0 .. 3)) && \forall integer k; 0 <= k < 4 ==> a[k] > 0;"
                  " ensures \\result >= 0;\nint f(int *a) { if (%s) return 1; return a[1]; }\n")
        self.assertEqual(self.only(source % "a[0] < 0")["strength"], self.only(source % "0")["strength"])

    def test_contradictory_axioms_cover_nothing(self):
        function = self.only(r"""/*@ axiomatic A { logic integer h(integer x);
            axiom a: \forall integer x; h(x) > 0; axiom b: \forall integer x; h(x) < 0; } */
            //@ ensures h(\result) == 3;
            int f(int x) { return x; }""")
        self.assertEqual((function["strength"], function["is_void"]), (0, True))

    def test_a_solver_timeout_is_shown_as_such(self):
        pigeons = [f"p{number}" for number in range(12)]
        self.write("a.c", "//@ requires %s;\nvoid f(int %s) { if (%s) __builtin_unreachable(); }\n" % (
            " && ".join(f"0 < {pigeon} < 12" for pigeon in pigeons), ", int ".join(pigeons),
            " & ".join(f"({one} != {other})" for one, other in itertools.combinations(pigeons, 2))))
        self.assertIn("a.c:2: solver timeout on exception", self.vouch("coverage", "a.c").stdout)

    def test_an_assigns_that_allows_too_much_over_approximates(self):
        function = self.only("//@ requires \\valid(p + (0 .. 3)); assigns p[0 .. 3]; ensures *p == 1;\n"
                             "void f(int *p) { *p = 1; }\n")
        self.assertEqual([(fact["text"], fact["status"]) for fact in gaps(function)],
                         [("nothing else changes", "over-approximated")])

    def test_what_cannot_be_measured_is_said(self):
        self.write("a.c", "double half(double x) { return x / 2; }\nvoid away(int *);\nvoid f(int *p) { away(p); }\n"
                          "int g(int x) { if (x) goto in; while (x < 9) { x++; in: x++; } return x; }\n"
                          "//@ ensures \\result = ;\nint h(void) { return 0; }\n")
        output = self.vouch("coverage", "a.c").stdout
        for text in ["1: not measured: floating-point", "3: not measured: what the call of 'away'",
                     "4: not measured: the whole function", "5: warning: "]:
            self.assertIn("a.c:" + text, output)

    def test_a_false_or_empty_specification_has_no_strength(self):
        loop = "int f(int x) { int i = 0;\n//@ loop invariant i < 0;\nwhile (i < x) i++; return i; }"
        plain = "int f(int x) { return x; }"
        for contract, body, warning in [("requires x > 0 && x < 0; ensures \\result == x;", plain, "no call can meet"),
                                        ("ensures \\result == x; ensures \\false;", plain, "does not meet"),
                                        ("ensures \\result == x + 1;", plain, "does not meet"),
                                        ("ensures \\result == x;", loop, "does not meet"),
                                        ("ensures \\result == 1;", "int f(int x) { /*@ admit \\false; */ return x; }",
                                         "can return")]:
            with self.subTest(contract):
                self.write("a.c", f"//@ {contract}\n{body}\n")
                result = self.vouch("coverage", "a.c", "--min-strength", "1")
                self.assertRegex(result.stdout, f"warning: .*{warning}")
                self.assertEqual((result.returncode, last_line(result)), (1, "strength: 0%"))


class Laws(CoverageTest):
    def test_an_implied_ensures_never_lowers_the_strength(self):
        chance = random.Random(7)
        bare = re.sub(r"(?m)^ *ensures.*\n", "", STRONG)
        for source, claims in [(WEAK, IMPLIED), (bare, IMPLIED[:2] + IMPLIED_BY_STRONG)]:
            strengths = [self.measure(source)["strength"]]
            for claim in chance.sample(claims, len(claims)):
                source = source.replace("assigns \\nothing;", f"assigns \\nothing; ensures {claim};")
                function = self.only(source)
                self.assertEqual(function["warnings"], [])
                strengths.append(function["strength"])
            self.assertEqual(strengths, sorted(strengths))
        self.assertGreater(strengths[-1], strengths[0])

    def test_the_order_of_clauses_does_not_matter(self):
        partial = STRONG.replace("ensures \\result >= 0 ==> values[\\result] == wanted;", "")
        strength = self.measure(partial)["strength"]
        for keyword in ["ensures", "loop invariant"]:
            clauses = re.findall(rf"(?m){keyword} .*;$", partial)
            self.assertGreater(len(clauses), 1)
            turned = re.sub(rf"(?m){keyword} .*;$", lambda _: clauses.pop(), partial)
            self.assertEqual(self.measure(turned)["strength"], strength)

    def test_repeating_a_clause_never_raises_it(self):
        partial = STRONG.replace("ensures \\result >= 0 ==> values[\\result] == wanted;", "")
        for source in [WEAK, partial]:
            strength = self.measure(source)["strength"]
            self.assertLess(strength, 100)
            for clause in re.findall(r"(?m)(?:requires|ensures|assigns \\|loop invariant).*;$", source):
                with self.subTest(clause):
                    repeated = source.replace(clause, clause + re.sub(r"\bk\b", "other", clause))
                    self.assertEqual(self.measure(repeated)["strength"], strength)


class Advice(CoverageTest):
    def test_pasting_the_clauses_covers_the_fact(self):
        for source in [WEAK, GAPS]:
            for function in self.measure(source)["functions"]:
                self.assertTrue(gaps(function))
                after = {}
                for fact in gaps(function):
                    with self.subTest(function=function["name"], fact=fact["text"]):
                        self.assertTrue(fact["clauses"])
                        text = pasted(source, fact["clauses"])
                        after[text] = after.get(text) or self.measure(text, "--function", function["name"])
                        self.assertEqual(after[text]["warnings"] + after[text]["functions"][0]["warnings"], [])
                        statuses = {other["status"] for other in after[text]["functions"][0]["facts"]
                                    if unnumbered(other) == unnumbered(fact)
                                    and (other["path"] == fact["path"] or fact["kind"] == "exception")}
                        self.assertTrue(statuses and statuses <= set(SETTLED), statuses)

    def test_a_mutant_verifies_and_differs_as_stated(self):
        mutant = self.only(WEAK)["mutant"]
        self.assertEqual(WEAK.splitlines()[mutant["line"] - 1], mutant["before"])
        changed = WEAK.replace(mutant["before"], mutant["after"])
        self.assertEqual(last_line(self.vouch("check", self.write("changed.c", changed))), "verdict: true")
        inputs, *results = re.fullmatch(r"with (.*) it returns (\S+), not (\S+)", mutant["difference"]).groups()
        for source, expected in zip([changed, WEAK], results):
            self.write("run.c", source + "#include <stdio.h>\nint values[9], count, wanted;\nint main(void) { " + inputs
                       + '; printf("%d", position_of(values, count, wanted)); }')
            run([COMPILER, "run.c", "-o", "run"], self.folder)
            self.assertEqual(run([self.folder / "run"], self.folder).stdout, expected)

    def test_a_program_that_fails_where_the_original_lacks_a_proof_is_no_mutant(self):
        self.assertNotIn("mutant", self.only("//@ requires 0 <= n <= 9; ensures \\true;\nint f(int n)\n{\n"
                                             "    int i = 0;\n    while (i != n)\n        i++;\n"
                                             "    int j = n + 2;\n    return 100 / (i + j);\n}\n"))

    def test_a_change_that_alters_nothing_is_no_mutant(self):
        self.assertNotIn("mutant", self.only("//@ ensures \\true;\nint f(int a, int b) { return a < b ? b : a; }\n"))


class Command(CoverageTest):
    def test_compare_ranks_two_specifications(self):
        self.write("weak.c", WEAK)
        self.write("strong.c", STRONG)
        self.write("other.c", STRONG.replace("found = i;", "found = i, i += 0;"))
        output = self.vouch("coverage", "weak.c", "--compare", "strong.c").stdout
        self.assertRegex(output, r"\A'position_of': .*\nstrong.c \(\d+%\) is stronger than weak.c \((\d+)%\)\n"
                                 r"strength: \1%\n\Z")
        self.assertIn("not the same code", self.vouch("coverage", "weak.c", "--compare", "other.c").stdout)

    def test_min_strength_decides_the_status(self):
        self.assertEqual([self.vouch("coverage", DATA / name, "--min-strength", "90").returncode
                          for name in ["strong.c", "weak.c"]], [0, 1])

    def test_wrong_calls_name_their_cause(self):
        self.write("a.c", WEAK)
        self.write("bad.c", "int f( {")
        for words, cause in [([], "one file"), (["gone.c"], "gone.c"), (["a.c", "--function", "g"], "no function 'g'"),
                             (["a.c", "--min-strength", "101"], "0 to 100"), (["a.c", "--compare", "gone.c"], "gone.c"),
                             (["bad.c"], "bad.c")]:
            result = self.vouch("coverage", *words)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(cause, result.stderr)

    def test_saved_forms_give_the_same_result(self):
        clean = self.measure(WEAK)
        saved = WEAK.replace("\n", "\r\n").encode().replace(b"yet", b"\xe9")
        (self.folder / "a.c").write_bytes(b"\xef\xbb\xbf" + saved)
        self.assertEqual(json.loads(self.vouch("coverage", "a.c", "--json").stdout), clean)

    def test_json_keeps_the_members_of_version_1(self):
        def shape(value):
            if isinstance(value, dict):
                return {(key, inner) for key in value for inner in shape(value[key])}
            return set().union(*map(shape, value)) if isinstance(value, list) else {type(value).__name__}
        sample, now = json.loads((DATA / "version-1.json").read_text()), self.measure(WEAK)
        self.assertEqual((now["format"], now["version"]), (sample["format"], sample["version"]))
        self.assertLessEqual(shape(sample), shape(now))

    def test_the_note_is_the_same_through_a_launcher(self):
        self.write("a.c", WEAK)
        here, away = (self.vouch("check", "a.c", "--coverage", "--cache=off", *flags)
                      for flags in [[], ["--executor=command:env"]])
        self.assertIn("has strength", here.stderr)
        self.assertEqual((away.stdout, away.stderr), (here.stdout, here.stderr))

    def test_a_build_gets_a_note_only_when_it_asks(self):
        strength = self.measure(WEAK)["strength"]
        self.assertEqual(self.compile("-c", "a.c").stderr, "")
        for _ in ["analysed", "cached"]:
            result = self.compile("-c", "-Werror", "a.c", options=["coverage"])
            self.assertEqual(result.returncode, 0)
            self.assertIn(f"a.c:6:5: note: the specification of 'position_of' has strength {strength}%", result.stderr)
