"""`vouch annotate`: where the clauses go, what they say, and what stays as it was."""

import hashlib
import json
import re

from support import ScratchTest, last_line

COUNTER = """\
#include <assert.h>
unsigned __VERIFIER_nondet_uint(void);
int main(void)
{
    unsigned n = __VERIFIER_nondet_uint(), i = 0, j = 0;
    while (i < n) {
        i++;
        j += 2;
    }
    assert(j == 2 * n);
}
"""

VARIABLES = """\
#define LIMIT (4 + 4)
enum { RED = 3 };
typedef unsigned char byte;
struct point { int x; unsigned flag : 1; };
void f(int i, int j, unsigned u, unsigned v, byte b, long l, int *p, struct point *s, float real_number)
{
    while (i < j)
        i++;
    int later = 0;
}
"""


def without_annotations(text):
    return re.sub(rb"(?s)(?<=[\r\n])[ \t]*/\*@((?!\*/).)*\*/(\r\n?|\n)|/\*@.*?\*/ ", b"", text)


class Annotating(ScratchTest):
    def witness(self, source, *invariants, has_hash=True):
        """Each invariant is a line and an expression, and a loop's unless a type follows."""
        path = self.write("a.c", source)
        digest = hashlib.sha256(path.read_bytes() if has_hash else b"").hexdigest()
        content = [{"invariant": {"type": kind[0] if kind else "loop_invariant", "value": value,
                                  "format": "c_expression", "location": {"file_name": "a.c", "line": line}}}
                   for line, value, *kind in invariants]
        task = {"input_files": ["a.c"], "input_file_hashes": {"a.c": digest}, "data_model": "LP64"}
        self.write("w.yml", json.dumps([{"entry_type": "invariant_set", "content": content,
                                         "metadata": {"format_version": "2.0", "task": task}}]))
        return path

    def annotate(self, *words):
        result = self.vouch("annotate", *words, "a.c")
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def annotated(self, source, *invariants):
        self.witness(source, *invariants)
        return self.annotate("--witness", "w.yml")


class Placing(Annotating):
    def test_fresh_proof_is_written_once_and_verifies(self):
        path = self.write("a.c", COUNTER)
        self.annotate("--in-place")
        first = path.read_bytes()
        self.assertIn(b"    /*@ loop invariant ", first)
        self.assertIn(b"loop assigns i, j; */\n    while", first)
        self.assertEqual(without_annotations(first), COUNTER.encode())
        self.assertEqual(self.annotate().stdout.encode(), first)
        self.assertEqual(last_line(self.vouch("check", "a.c")), "verdict: true")

    def test_fresh_proof_with_a_loop_that_stays_bare(self):
        path = self.write("a.c", COUNTER + "void unused(int k) { while (k > 0) k--; }\n")
        source = path.read_bytes()
        self.annotate("--in-place")
        self.assertEqual(path.read_bytes().count(b"/*@"), 1)
        self.assertEqual(without_annotations(path.read_bytes()), source)

    def test_own_witness_in_either_format(self):
        self.write("a.c", COUNTER)
        self.vouch("check", "--witness-dir", ".", "a.c")
        texts = {self.annotate("--witness", name).stdout for name in ("a.vouch.yml", "a.vouch.graphml")}
        self.assertEqual(len(texts), 1)
        self.assertIn("loop invariant", texts.pop())

    def test_other_bytes_stay_and_a_second_run_changes_nothing(self):
        plain = COUNTER.encode()
        for source in (plain.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + plain.replace(b"    ", b"\t").rstrip(),
                       plain.replace(b"i++;", b"i++; /* \xe9 */"), plain.replace(b"0;\n    while", b"0;\\\n while")):
            for has_hash in (True, False):
                with self.subTest(source=source, has_hash=has_hash):
                    path = self.witness(source, (6, "i <= n"), (8, "i > 0", "location_invariant"), has_hash=has_hash)
                    self.annotate("--witness", "w.yml", "--in-place")
                    first = path.read_bytes()
                    self.assertEqual(first.count(b"/*@"), 2)
                    self.assertEqual(without_annotations(first), source)
                    self.assertEqual(first.count(b"\r\n"), first.count(b"\n") if b"\r" in source else 0)
                    self.annotate("--witness", "w.yml", "--in-place")
                    self.assertEqual(path.read_bytes(), first)

    def test_in_place_keeps_links_and_permissions(self):
        path = self.witness(COUNTER, (6, "i <= n")).rename(self.folder / "real.c")
        path.chmod(0o664)
        (self.folder / "a.c").symlink_to("real.c")
        self.assertEqual(self.annotate("--witness", "w.yml", "--in-place").stdout, "")
        self.assertIn("loop invariant i <= n;", path.read_text())
        self.assertEqual(path.stat().st_mode & 0o777, 0o664)
        self.assertEqual(self.files(), ["a.c", "real.c", "w.yml"])

    def test_joins_the_annotation_that_a_loop_has(self):
        source = COUNTER.replace("    while", "    //@ loop variant n - i;\n    while")
        self.assertIn("//@ loop invariant i <= n; loop assigns i, j; loop variant n - i;\n",
                      self.annotated(source, (7, "i <= n")).stdout)

    def test_do_loop_gets_an_assertion_where_its_body_ends(self):
        source = "void f(int i, int k)\n{\n  do {\n    int k = 1;\n    i += k;\n  } while (i < 9);\n}\n"
        result = self.annotated(source, (3, "i < 10"), (3, "k > 0"))
        self.assertIn("i += k;\n    /*@ assert i < 10; */\n  } while", result.stdout)
        self.assertIn("'k > 0' is left out: the loop's body declares", result.stderr)

    def test_loop_assigns_names_what_is_written_or_is_absent(self):
        for body, expected in (("a[i] = 1;", "i, a[0 .. 3]"), ("int t = i; t++;", "i"), ("bump();", "i, total"),
                               ("if (i == 2) { total = 1; break; }", "i"), ("p[i] = 0;", None), ("outside();", None),
                               ("static int calls; calls++;", None)):
            with self.subTest(body):
                text = self.annotated("int total; void outside(void); void bump(void) { total++; }\n"
                                      f"void f(int *p) {{ int a[4];\nfor (int i = 0; i < 4; i++) {{ {body} }} }}\n",
                                      (3, "i >= 0")).stdout
                self.assertIn("loop invariant i >= 0;", text)
                self.assertEqual(re.findall("loop assigns (.*?);", text), [expected] if expected else [])

    def test_wrong_calls(self):
        self.write("a.c", "int main(void) { int zero = 0; return 1 / zero; }\n")
        self.vouch("check", "--witness-dir", ".", "a.c")
        self.write("broken.c", "int f(")
        for words, cause in ((["--witness", "a.vouch-1.yml", "a.c"], "violation witness"), ([], "needs one C file"),
                             (["absent.c"], "cannot read"), (["broken.c"], "does not compile")):
            result = self.vouch("annotate", *words)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(cause, result.stderr)


class Meaning(Annotating):
    def test_c_keeps_its_meaning(self):
        cases = {
            "u + v * 2 == 0": "(unsigned int)(u + v * 2) == 0",
            "i < u": "(unsigned int)i < u",
            "l < u": "l < u",
            "u != -1": "u != (unsigned int)-1",
            "(u - 1) / 2 > b": "(unsigned int)(u - 1) / 2 > b",
            "l + (u + 1) > 0": "l + (unsigned int)(u + 1) > 0",
            "~u > 1U << b": "(unsigned int)~u > (unsigned int)(1 << b)",
            "(long long)i + j <= LIMIT": "i + j <= 4 + 4",
            "(byte)(b + 1) != RED": "(unsigned char)(b + 1) != RED",
            "i < j < 1": "(i < j ? 1 : 0) < 1",
            "i & 1 == j": "(i & (1 == j ? 1 : 0)) != 0",
            "i > 0xFFFFFFFE": "(unsigned int)i > 4294967294",
            "!p || p[i] == 'a'": "!(p != \\null) || p[i] == 97",
            "s->flag - 1 < s->x": "s->flag - 1 < s->x",
            "j < sizeof(int)": "(unsigned long long)j < 4",
        }
        text = self.annotated(VARIABLES, *((7, expression) for expression in cases)).stdout
        self.assertEqual(re.findall("loop invariant (.*?);", text), list(cases.values()))

    def test_what_cannot_be_written_is_named(self):
        cases = {"later == 0": "no variable 'later' is in scope", "real_number > 0": "neither an integer nor a pointer",
                 "i++ > 0": "side effect", "g(i)": "it calls 'g'", "i */ j": "left out", "(" * 999 + "i": "nests"}
        result = self.annotated(VARIABLES, (2, "i > 0"), *((7, expression) for expression in cases))
        self.assertEqual(result.stdout, VARIABLES)
        notes = result.stderr.splitlines()
        self.assertEqual(len(notes), len(cases) + 1)
        for note, cause in zip(notes, ["not the keyword of a loop", *cases.values()]):
            self.assertIn(cause, note)
