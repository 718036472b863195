"""`vouch extract`: which clauses become invariants, where, and in what words."""

from support import ScratchTest, last_line

from annotations import invariants_of

SUM = """\
unsigned __VERIFIER_nondet_uint(void);
int main(void)
{
    unsigned n = __VERIFIER_nondet_uint(), i = 0, j = 0;
    /*@ loop invariant 0 <= i <= n;
      @ loop invariant j == (unsigned)(2 * i);
      @ loop assigns i, j; */
    while (i < n) {
        i++;
        j += 2;
    }
    i = 0;
    //@ assert j % 2 == 0;
    return 0;
}
"""


class Extracting(ScratchTest):
    def extract(self, source, *words):
        """The invariants as (type, line, value), and the notes."""
        self.write("a.c", source)
        result = self.vouch("extract", "--format", "yaml", *words, "a.c")
        self.assertEqual(result.returncode, 0, result.stderr)
        return [(each.kind, each.line, each.value) for each in invariants_of(result.stdout)], result.stderr

    def test_invariants_and_assertions(self):
        for source in (SUM, SUM.replace("\n", "\r\n")):
            invariants, notes = self.extract(source)
            self.assertEqual(invariants, [("loop_invariant", 8, "0 <= i && i <= n && j == 2 * i"),
                                          ("location_invariant", 14, "j % 2 == 0")])
            self.assertRegex(notes, r"^a.c:7:9: note: 'loop assigns i, j' is left out: .*\n$")

    def test_witness_is_confirmed_only_if_the_clauses_hold(self):
        for form in ("yaml", "graphml"):
            for source, expected in ((SUM, "confirmed"), (SUM.replace("2 == 0", "4 == 0"), "rejected")):
                self.write("a.c", source)
                self.write("w", self.vouch("extract", "--format", form, "a.c").stdout)
                self.assertEqual(last_line(self.vouch("validate", "--witness", "w", "a.c")), f"witness: {expected}")

    def test_integers_stay_mathematical(self):
        cases = {
            "i + 1 > i": "(long long)i + 1 > i",
            "i < u": "(long long)i < u",
            "u - 1 < u": "(long long)u - 1 < u",
            "-i != c * c": "(long long)0 - i != c * c",
            "l + 1 > l": "(__int128)l + 1 > l",
            "(unsigned)(i * i) == u": "(unsigned int)i * i == u",
            "u / c <= u": "(c ? u / c : 0) <= u",
            "i > 0 ==> u > LIMIT": "(!(i > 0) || u > 8)",
            "i <==> u": "!i == !u",
            "\\let k = c + 1; Small(k)": "c + 1 < 300",
        }
        body = "".join(f"//@ assert {clause};\n;\n" for clause in cases)
        invariants, notes = self.extract("#define LIMIT 8\n//@ predicate Small(integer n) = n < 300;\nint g;\n"
                                         f"void f(int i, unsigned u, unsigned char c, long l) {{\n{body}}}\n")
        self.assertEqual(([value for _, _, value in invariants], notes), (list(cases.values()), ""))

    def test_contract_is_split_into_entry_and_exits(self):
        self.write("a.h", "/*@ requires a > -9;\n ensures \\result >= 0;\n"
                          " behavior up: assumes a >= 0; ensures \\result == \\old(a); */\nint size(int a);\n")
        invariants, notes = self.extract('#include "a.h"\nint size(int x)\n{\n  if (x < 0)\n    return -x;\n'
                                         "  return x;\n}\n")
        self.assertEqual((invariants, notes), ([
            ("location_invariant", 4, "x > -9"),
            ("location_invariant", 5, "(int)(-x) >= 0 && (!(x >= 0) || (int)(-x) == x)"),
            ("location_invariant", 6, "(int)(x) >= 0 && (!(x >= 0) || (int)(x) == x)")], ""))

    def test_do_loops(self):
        invariants, _ = self.extract("void f(int i)\n{\n  //@ loop invariant i < 9;\n  do {\n    i++;\n"
                                     "    //@ assert i <= 9;\n  } while (i < 9);\n}\n")
        self.assertEqual(invariants, [("location_invariant", 5, "i < 9"), ("loop_invariant", 4, "i <= 9")])

    def test_each_clause_that_c_cannot_express_is_listed(self):
        invariants, notes = self.extract("""\
            int total, next(void);
            //@ logic integer Sum(integer n) = n <= 0 ? 0 : n + Sum(n - 1);
            /*@ requires n > 0 && \\valid(p);
                requires \\forall integer k; 0 <= k < n ==> p[k] > 0;
                requires Sum(n) > 0;
                requires wide + 1 > 0;
                assigns total;
                ensures total > \\old(total);
                ensures n > 0; */
            void f(int *p, int n, long long wide) { n--; total++; }
            //@ ensures total == 1;
            int g(void) { return next(); }
            //@ ensures total == ;
            void h(void) {}
            """, "--data-model", "ILP32")
        self.assertEqual(invariants, [("location_invariant", 10, "n > 0")])
        causes = ["counterpart of '\\valid'", "quantifiers", "recursive", "no type of C", "no such clause",
                  "earlier value of 'total'", "parameter 'n' may have changed", "calls or assigns", "expected a term"]
        self.assertEqual(len(notes.splitlines()), len(causes), notes)
        for note, cause in zip(notes.splitlines(), causes):
            self.assertIn(cause, note)

    def test_wrong_calls(self):
        self.write("a.c", SUM)
        for words, cause in ((["--format", "json", "a.c"], "yaml|graphml"), (["absent.c"], "cannot read")):
            result = self.vouch("extract", *words)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(cause, result.stderr)
