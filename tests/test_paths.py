"""How counterexamples are found by concrete runs, and how their paths read."""

import re

from support import ScratchTest

EVENT = re.compile(r"^ +\(\d+\) line \d+: (.*)", re.MULTILINE)


class Paths(ScratchTest):
    def events(self, source):
        self.write("program.c", "#include <assert.h>\nint __VERIFIER_nondet_int(void);\n" + source)
        result = self.vouch("check", "--property", "assert", "--witness", "none", "program.c")
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        return EVENT.findall(result.stderr)

    def test_rounds_of_a_loop_are_counted(self):
        events = self.events("int main(void) { for (int i = 0; i < 40; i++) assert(i != 20); }")
        self.assertEqual(events, ["entering 'main'", "'i < 40' is true", "(that step 20 more times)",
                                  "assertion 'i != 20' fails when i = 20"])

    def test_conditions_are_quoted_whole(self):
        events = self.events("""
            struct node { struct node *next; } last, first = {&last};
            int main(void)
            {
                int bits = __VERIFIER_nondet_int();
                if (first.next)
                    if (bits & 1)
                        assert(0);
            }""")
        self.assertEqual(events[2:], ["'first.next' is true", "'bits & 1' is true", "assertion '0' fails"])

    def test_long_loops_over_large_arrays_fall(self):
        events = self.events("""
            int from[100000], to[100000];
            int main(void)
            {
                for (int i = 0; i < 100000; i++)
                    from[i] = __VERIFIER_nondet_int();
                for (int i = 0; i < 99999; i++)
                    to[i] = from[i];
                for (int i = 0; i < 100000; i++)
                    assert(to[i] == from[i]);
            }""")
        self.assertIn("i = 99999", events[-1])
        self.assertLess(len(events), 15)
        self.assertFalse([event for event in events if "more times" in event])
