"""A few seeds of scripts/random_walks.py: no engine may prove away a value that a run shows."""

import tempfile
import unittest
from pathlib import Path

from support import COMPILER, VOUCH

from differential import Tools
from random_walks import compare


class Walks(unittest.TestCase):
    def test_no_answer_is_wrong(self):
        with tempfile.TemporaryDirectory() as folder:
            wrong, verdicts = compare(range(1, 4), ["auto", "intervals", "kind"], Tools(VOUCH, COMPILER),
                                      Path(folder))
        self.assertEqual(wrong, [])
        self.assertGreater(verdicts["violated"], 0)
        self.assertGreater(verdicts["proved"], 0)
