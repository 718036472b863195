"""ACSL: the example algorithms with and without a bug, and what is said of faulty annotations."""

from support import ROOT, ScratchTest, last_line

ALGORITHMS = ROOT / "examples/algorithms"
BUGS = {
    "binary_search": ("while (low <= high)", "while (low < high)"),
    "copy": ("target[i] = source[i];", "target[i] = source[0];"),
    "count": ("if (items[i] == wanted)", "if (items[i] >= wanted)"),
    "find": ("i < count; i++", "i + 1 < count; i++"),
    "insertion_sort": ("while (gap > 0 &&", "while (gap > 1 &&"),
    "maximum": ("int best = items[0];", "int best = 0;"),
    "partition": ("if (item < pivot)", "if (item <= pivot)"),
    "reverse": ("low < high; low++", "low + 1 < high; low++"),
    "square_root": ("while (next_square <= number)", "while (next_square < number)"),
    "string_length": ("while (*end++)", "while (*++end)"),
}


class Algorithms(ScratchTest):
    def test_each_is_proved(self):
        self.assertEqual(sorted(BUGS), sorted(path.stem for path in ALGORITHMS.glob("*.c")))
        for name in BUGS:
            with self.subTest(name):
                result = self.vouch("check", "--effort", "build", "--witness", "none", ALGORITHMS / f"{name}.c")
                self.assertEqual(last_line(result), "verdict: true", result.stdout + result.stderr)
                self.assertNotIn("warning", result.stdout + result.stderr)


class SeededBugs(ScratchTest):
    def test_each_is_refuted(self):
        for name, (right, wrong) in BUGS.items():
            with self.subTest(name):
                text = (ALGORITHMS / f"{name}.c").read_text()
                self.assertEqual(text.count(right), 1)
                result = self.vouch("check", "--effort", "build", self.write("bug.c", text.replace(right, wrong)))
                self.assertEqual(last_line(result), "verdict: false", result.stdout + result.stderr)


class Annotations(ScratchTest):
    def check(self, text, verdict, *fragments):
        self.write("a.c", text)
        result = self.vouch("check", "--effort", "build", "--report", "all", "a.c")
        output = result.stdout + result.stderr
        self.assertEqual(last_line(result), f"verdict: {verdict}", output)
        for fragment in fragments:
            self.assertIn(fragment, output)
        return output

    def test_a_failing_run_starts_in_the_function_with_the_contract(self):
        output = self.check("//@ requires 0 <= n <= 9; ensures \\result > 0;\nint step(int n) { return n; }\n",
                            "false", "(1) line 2: entering 'step'")
        self.assertNotIn("start of", output)

    def test_errors_point_into_the_comment(self):
        self.check("/*@ requires n > 0;\r\n    ensures \\result >; */\r\nint f(int n) { return n; }\r\n", "unknown",
                   "a.c:2:22: warning: expected a term before ';'")
        self.check("void f(int n) {\n  //@ assert *n == 0;\n  //@ assert m;\n}\n", "unknown",
                   "a.c:2:14: warning: a pointer is needed", "a.c:3:14: warning: 'm' is not declared")

    def test_unsupported_and_misplaced_annotations_are_named(self):
        self.check("//@ ghost int g;\n//@ requires \\true;\nint x;\n"
                   "void f(int *p) {\n//@ assert \\freeable(p);\n//@ loop invariant x;\nx = 0;\nwhile (x);\n}\n",
                   "unknown", "'ghost' is not supported", "'\\freeable' is not supported",
                   "'requires' must stand directly before a function",
                   "'loop invariant' must stand directly before a loop")

    def test_a_volatile_variable_is_a_location_without_a_value(self):
        self.check("volatile int v;\n//@ assigns v;\nvoid f(void) { v = 1; }\n", "true")
        self.check("volatile int v;\nvoid f(void) {\nv = 1;\n//@ assert v == 1;\n}\n", "unknown",
                   "the value of a volatile variable is not supported")

    def test_nothing_is_proved_of_memory_behind_a_volatile_pointer(self):
        self.check("//@ requires \\valid(p); ensures *p == \\old(*p);\nvoid f(volatile int *p) {}\n", "unknown",
                   "the value of a volatile variable is not supported")

    def test_what_a_callback_requires_is_listed_as_assumed(self):
        self.check("//@ requires n > 0;\nstatic void f(int n) {\n//@ assert n > 0;\n}\n"
                   "void outside(void (*)(int));\nint main(void) { outside(f); }\n", "true",
                   "other files call 'f' as its contract requires")

    def test_other_tools_comments_are_ignored(self):
        output = self.check("/*@{*/\nint f(/*@null@*/ int *p) { return !p; }\n//@}\n", "true")
        self.assertNotIn("warning", output)

    def test_comments_lost_to_preprocessing_are_reported(self):
        self.write("a.c", "//@ ensures \\result == 1;\nint f(void) { return 0; }\n")
        self.assertIn("preprocessed text without comments", self.compile("-save-temps", "-c", "a.c").stderr)

    def test_a_contract_in_a_header_counts(self):
        self.write("a.h", "//@ requires n > 0; ensures \\result == n + 1;\nint f(int n);\n")
        self.check('#include "a.h"\nint f(int other) { return other; }\n', "false", "a.h:1:21: warning: 'ensures")

    def test_contradictions_are_reported(self):
        self.check("//@ requires n > 0 && n < 0;\nint f(int n) { return 1 / n; }\n", "true",
                   "a.c:1:5: warning: what this contract requires can never hold")
        self.check("int f(int n) {\n//@ admit n > n;\nreturn 1 / n; }\n", "true", "a.c:2:5: warning: what is admitted")
        self.check("void __VERIFIER_assume(int);\nint f(int n) {\n__VERIFIER_assume(n > 2);\n"
                   "__VERIFIER_assume(n < 1);\nreturn 1 / n; }\n", "true",
                   "a.c:4:1: warning: this assumption can never")

    def test_a_weak_contract_is_named(self):
        self.check("//@ assigns \\nothing; ensures \\result > 0;\nint two(void) { return 2; }\n"
                   "int main(void) { int n = two();\n//@ assert n == 2;\n}\n", "unknown",
                   "the contract of 'two', called at line 3, is too weak")

    def test_a_weak_invariant_is_named(self):
        self.check("/*@ requires \\valid(a + (0 .. n - 1));\nensures \\forall integer k; 0 <= k < n ==> a[k] == k; */\n"
                   "void f(int *a, int n) {\n//@ loop invariant 0 <= i;\nfor (int i = 0; i < n; i++) a[i] = i; }\n",
                   "unknown", "the invariant of the loop at line 5")


class LoopAssigns(ScratchTest):
    def test_a_broken_clause_is_not_called_proved(self):
        result = self.vouch("check", "--report", "all", "--witness", "none",
                            ROOT / "tests/cases/acsl/broken_loop_assigns.c")
        self.assertIn("is not allowed by 'loop assigns index'", result.stderr)
        self.assertNotIn("'loop assigns index' holds", result.stderr)
