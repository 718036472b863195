"""Warnings that need a sequence of calls: what they say, and that a real caller repeats them."""

import re
import shutil

from support import ROOT, VOUCH, ScratchTest, last_line

import random_modules

CASES = ROOT / "tests" / "cases" / "modules"


class Sequences(ScratchTest):
    def warn(self, name):
        shutil.copy(CASES / name, self.folder)
        return self.compile("-c", name, options=["engine=intervals"]).stderr

    def replay(self, witness, name):
        return self.vouch("replay", "--witness", witness, name)

    def test_the_warning_shows_the_calls(self):
        errors = self.warn("ring_buggy.c")
        self.assertIn("16 elements, after calling 'ring_init', 'ring_push' 16 times, 'ring_", errors)
        self.assertIn("a caller calls 'ring_init(state)'", errors)
        self.assertRegex(errors, r"then it calls 'ring_push\(state, \d+\)' 16 times")

    def test_each_warning_is_reproduced(self):
        for name, suffix in [("ring_buggy.c", "yml"), ("static_buggy.c", "graphml"),
                             ("heap_buggy.c", "yml"), ("parser_buggy.c", "graphml")]:
            self.warn(name)
            witnesses = self.files(f"{name[:-2]}.vouch-*.{suffix}")
            self.assertEqual(len(witnesses), (CASES / name).read_text().count("// violated"))
            for witness in witnesses:
                with self.subTest(witness):
                    result = self.replay(witness, name)
                    self.assertEqual(last_line(result), "replay: reproduced", result.stdout + result.stderr)

    def test_the_calls_of_a_witness_are_followed_or_refused(self):
        self.warn("ring_buggy.c")
        text = (self.folder / "ring_buggy.vouch-1.graphml").read_text()

        def replay_with(calls):
            self.write("edited.graphml", re.sub(r"__calls = \{.*?\}", f"__calls = {{{calls}}}", text))
            return self.replay("edited.graphml", "ring_buggy.c")

        self.assertEqual(last_line(replay_with("ring_init(state), ring_push(state, 1)")),
                         "replay: not-reproduced")
        for calls in ["puts(buffer)", "ring_push(state)", "ring_push(state, x)", "ring_init(state) x", ""]:
            with self.subTest(calls):
                result = replay_with(calls)
                self.assertEqual(result.returncode, 2)
                self.assertIn("call 1 in the witness is malformed", result.stderr)


class Invariants(ScratchTest):
    def test_no_value_that_a_random_module_shows_is_proved_impossible(self):
        outcomes = [random_modules.try_seed(seed, VOUCH) for seed in range(8)]
        self.assertEqual([line for wrong, _ in outcomes for line in wrong], [])
        self.assertGreater(sum(right for _, right in outcomes), 10)
