"""Local policy iteration as a user meets it: next to intervals, in a build, and in a witness."""

import re

from support import ROOT, ScratchTest, last_line

EXAMPLE = ROOT / "examples" / "lpi.c"

# The level tends to 2000, which the program never mentions. Widening jumps past it, and narrowing
# cannot come back, because one path through the loop leaves the level as it is.
DAMPED = """\
#include <assert.h>
extern int __VERIFIER_nondet_int(void);
int main(void)
{
    int level = 0;
    while (__VERIFIER_nondet_int())
        if (__VERIFIER_nondet_int())
            level = level / 2 + 1000;
    int margin = __VERIFIER_nondet_int();
    if (margin >= 0 && margin <= 500)
        assert(level + margin <= 2500);
    return 0;
}
"""


class PolicyIterationTest(ScratchTest):
    def test_finds_a_bound_that_widening_misses(self):
        self.write("damped.c", DAMPED)
        widened = self.vouch("check", "--engine", "intervals", "damped.c")
        self.assertEqual(last_line(widened), "verdict: unknown")
        iterated = self.vouch("check", "--engine", "lpi", "--report", "all", "damped.c")
        self.assertEqual(last_line(iterated), "verdict: true")
        self.assertIn("level <= 2000", iterated.stdout + iterated.stderr)

    def test_intervals_cannot_prove_the_example(self):
        self.assertEqual(last_line(self.vouch("check", "--engine", "intervals", EXAMPLE)), "verdict: unknown")

    def test_a_plain_build_proves_the_example(self):
        result = self.compile("-O2", "-c", EXAMPLE, options=["report=all"])
        self.assertEqual(result.returncode, 0)
        self.assertNotRegex(result.stderr, "unknown:|conditional:|warning:")
        self.assertRegex(result.stderr, r"proved: 'written <= 2 \* length' holds \(by lpi")
        invariants = re.findall('key="invariant">([^<]*)', (self.folder / "lpi.vouch.graphml").read_text())
        self.assertRegex(" ".join(invariants), r"written - [^&]*read \* 2 &lt;= 0")
