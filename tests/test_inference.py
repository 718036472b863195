"""The conditions that inference gives, and that writing them in proves their checks."""

import re
import tempfile
import unittest
from pathlib import Path

from support import COMPILER, VOUCH, plugin_flags, run

import random_libraries

PRELUDE = """#include <stddef.h>
#include <string.h>
struct buffer { unsigned char *bytes; size_t used; struct buffer *next; volatile int status; };
extern void notify(int event);
extern struct buffer *lookup(int key);
extern int sensor(void);
extern void *untyped(int key);
"""
# Each is one line of code, with a condition that one of its checks must get.
CONDITIONS = {
    "int f(const int *a, int n) { int x = 0; for (int i = 0; i < n; i++) x ^= a[i]; return x; }":
        r"'\valid_read(a + (0 .. n - 1))'",
    "void f(int *a, size_t n) { for (int *p = a; p < a + n; p++) *p = 0; }": r"'\valid(a + (0 .. n - 1))'",
    "void f(char *to, size_t n) { while (n--) *to++ = 0; }": r"'\valid(to + (0 .. n - 1))'",
    "size_t f(const struct buffer *b) { return b ? b->used : 0; }": r"'b != \null ==> \valid_read(b)'",
    "void f(struct buffer *b) { b->bytes[b->used] = 1; }": r"'\valid(b->bytes + b->used)'",
    "size_t f(struct buffer *b) { notify(1); return b->used; }": r"'\valid_read(b)' and 'notify' has 'frees \nothing'",
    "size_t f(struct buffer *b) { notify(1); return b->next->used; }":
        r"'\valid_read(b->next)' and 'notify' has 'assigns \nothing'",
    "size_t f(struct buffer *b, int *out) { *out = 1; return b->next->used; }":
        r"'\separated(b, out) && \valid_read(b->next)'",
    "size_t f(int key) { return lookup(key)->used; }": r"'lookup' has 'ensures \valid_read(\result)'",
    "size_t f(int key) { struct buffer *b = untyped(key); return b->used; }":
        r"'untyped' has 'ensures \valid_read(((struct buffer *)\result))'",
    "int f(void) { return 100 / sensor(); }": r"'sensor' has 'ensures \result != 0'",
    "ptrdiff_t f(char *first, char *last) { return last - first; }": r"'\base_addr(first) == \base_addr(last)'",
    "void f(char *to, const char *from, size_t n) { memmove(to, from, n); }": r"'\valid(to + (0 .. n - 1))'",
    "static int g(const int *p) { return p[2]; } int f(const int *q) { return g(q + 1); }":
        r"'\valid_read(p + (0 .. 2))'",
    "int f(int x) { int lo = 1, hi = x; while (lo < hi) hi = (lo + hi) / 2; return hi; }": "'x <= 2147483646'",
}


class Conditions(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = self.folder / "unit.c"

    def notes(self, text):
        self.source.write_bytes(text.encode())
        result = run([COMPILER, *plugin_flags(["report=all", "engine=inference"]), "-fdiagnostics-plain-output",
                      "-fsyntax-only", self.source], self.folder)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def annotated(self, text):
        self.source.write_bytes(text.encode())
        run([VOUCH, "annotate", "--engine", "inference", "--in-place", self.source], self.folder)
        return self.source.read_bytes().decode()

    def test_each_gets_its_condition_and_is_proved_with_it(self):
        for code, condition in CONDITIONS.items():
            with self.subTest(code):
                self.assertIn(f"conditional: safe if {condition} [", self.notes(PRELUDE + code + "\n"))
                after = self.notes(self.annotated(PRELUDE + code + "\n"))
                self.assertNotRegex(after, r"conditional:|warning:|unknown:.*vouch-(?!acsl)")

    def test_a_list_has_no_short_condition(self):
        notes = self.notes(PRELUDE + "void f(struct buffer *b) { for (; b; b = b->next) b->used = 0; }\n")
        self.assertRegex(notes, r"unknown: .*no short condition was found \[vouch-deref\]")

    def test_conditions_of_one_function_never_contradict(self):
        text = "#include <assert.h>\nvoid f(int x, int y) {\nif (y) assert(x > 5);\nelse assert(x < 3);\n}\n"
        self.assertEqual(len(re.findall("conditional: ", self.notes(text))), 1)

    def test_annotating_merges_keeps_line_ends_and_adds_nothing_twice(self):
        text = "int f(const char *p)\r\n{\r\n    return p[0] ^ p[3] ^ p[1];\r\n}\r\n"
        once = self.annotated(text)
        self.assertEqual(once, "/*@ requires \\valid_read(p + (0 .. 3)); */\r\n" + text)
        self.assertEqual(self.annotated(once), once)

    def test_annotating_adds_nothing_to_a_contract_that_is_not_understood(self):
        text = "/*@ ensures \\valid(\\result); */ void *get(void);\nint f(void) { return *(int *)get(); }\n"
        self.assertEqual(self.annotated(text), text)

    def test_frees_is_refused_where_nothing_would_check_it(self):
        notes = self.notes("/*@ frees \\nothing; */ void f(void) {}\n")
        self.assertIn("'frees' on a function with a body is not supported", notes)


class RandomLibraries(unittest.TestCase):
    def test_no_line_that_a_run_fails_is_proved(self):
        outcomes = [random_libraries.try_seed(seed, VOUCH, "inference") for seed in range(6)]
        self.assertEqual([line for wrong, _, _ in outcomes for line in wrong], [])
        self.assertGreater(sum(failing for _, failing, _ in outcomes), 50)
        self.assertGreater(sum(proved for _, _, proved in outcomes), 50)
