"""A few seeds of scripts/differential.py: Vouch against compiled programs."""

import unittest

from support import COMPILER, VOUCH

from differential import Outcome, Tools, compare, judge

TOOLS = Tools(VOUCH, COMPILER)


class Comparison(unittest.TestCase):
    def outcomes(self, kind, seeds):
        results = compare(kind, TOOLS, seeds)
        self.assertEqual(len(results), len(seeds))
        for seed, outcome, detail in results:
            self.assertIn(outcome, (Outcome.DEFINED, Outcome.UNDEFINED), f"seed {seed}: {detail}")
        return {result.outcome for result in results}


class Expressions(Comparison):
    def test_expressions_agree(self):
        self.assertEqual(self.outcomes("expressions", range(1, 101)), {Outcome.DEFINED, Outcome.UNDEFINED})

    def test_programs_agree(self):
        self.assertEqual(self.outcomes("programs", range(1, 31)), {Outcome.DEFINED, Outcome.UNDEFINED})

    def test_disagreements_are_noticed(self):
        proved, violated = {"proved"}, {"violated"}
        self.assertEqual(judge(7, proved, proved, violated), Outcome.DEFINED)
        self.assertEqual(judge(7, proved, violated, proved), Outcome.DISAGREES)
        self.assertEqual(judge(7, violated, proved, proved), Outcome.DISAGREES)
        self.assertEqual(judge(7, proved, proved, proved), Outcome.DISAGREES)
        self.assertEqual(judge(None, proved, proved, violated), Outcome.DISAGREES)
        self.assertEqual(judge(None, set(), proved, proved), Outcome.DISAGREES)
        self.assertEqual(judge(7, set(), set(), set()), Outcome.UNDECIDED)


class Csmith(Comparison):
    def test_checksums_agree(self):
        self.assertEqual(self.outcomes("csmith", [1, 3, 4]), {Outcome.DEFINED})
