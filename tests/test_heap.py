"""The heap abstraction proves nothing that a small structure refutes."""

import unittest

from support import VOUCH

import random_heaps


class RandomHeapTest(unittest.TestCase):
    def test_no_check_is_both_violated_and_proved(self):
        contested = 0
        for seed in range(6):
            with self.subTest(seed=seed):
                outcome = random_heaps.compare(VOUCH, seed)
                self.assertEqual(outcome.violated & outcome.proved, set())
                contested += bool(outcome.violated and outcome.proved)
        self.assertGreaterEqual(contested, 3)
