"""Faults at the moments that matter most. scripts/faults.py injects many more, and fills disks."""

import os
import random
import signal
import subprocess
import time

from support import BUILD, ROOT, SECONDS_UNTIL_HUNG, VOUCH, ScratchTest, last_line, run

from fault_site import end_survivors
from faults import SUBJECTS, Injector

COMPILE, _, CHECK, _ = SUBJECTS


class FaultTest(ScratchTest):
    def test_kills(self):
        injector = Injector(BUILD, self.folder)
        for what, subject, victim, letters, index, sent in [
                ("asserts are not given up", COMPILE, "s", "s a", 0, signal.SIGKILL),
                ("nor behind GCC's driver", CHECK, "s", "s a", 0, signal.SIGTERM),
                ("nor after a crash", COMPILE, "s", "s a", -1, signal.SIGSEGV),
                ("half a cache entry", COMPILE, "w", "w w", -1, signal.SIGKILL),
                ("half a witness", CHECK, "w", "w w", -1, signal.SIGKILL),
                ("half a record", COMPILE, "c", "c w", -1, signal.SIGKILL),
                ("a worker just born", COMPILE, "c", "c+p", 0, signal.SIGKILL),
                ("a shadow compile just born", CHECK, "w", "s a", 0, signal.SIGKILL),
                ("an analysis at work", COMPILE, "c", "w+a", 0, signal.SIGKILL)]:
            with self.subTest(what):
                moment = injector.reference(subject).moments[letters][index]
                self.assertEqual(injector.kill_at(subject, victim, moment, sent).problems, [])

    def test_a_limit_on_file_size_leaves_the_object(self):
        injection = Injector(BUILD, self.folder).file_limit(COMPILE, random.Random(1))
        self.assertEqual(injection.problems, [])

    def test_a_caller_that_ignores_children(self):
        self.write("a.c", "int main(void) { return missing; }")
        result = self.vouch("check", "a.c", preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assertIn("does not compile", result.stderr)
        self.assertEqual(result.returncode, 2, last_line(result))

    def test_output_that_is_lost_is_an_error(self):
        result = run(["sh", "-c", '"$0" check "$1" >/dev/full', VOUCH, ROOT / "tests/data/faults/sound.c"], self.folder)
        self.assertIn("cannot write all of the output", result.stderr)
        self.assertEqual(result.returncode, 2)

    def test_a_killed_replay_leaves_no_folder(self):
        self.write("tank.c", "int main(void) { for (;;); }")
        temporary = self.folder / "temporary"
        temporary.mkdir()
        replay = subprocess.Popen([VOUCH, "replay", "--witness", ROOT / "tests/data/witnesses/tank.graphml", "tank.c"],
                                  cwd=self.folder, env=os.environ | {"TMPDIR": str(temporary)},
                                  stderr=subprocess.DEVNULL, start_new_session=True)
        while not self.files("temporary/*/*") and replay.poll() is None:
            time.sleep(0.01)
        replay.kill()
        self.assertEqual(replay.wait(), -signal.SIGKILL)
        self.assertEqual(end_survivors(replay.pid), 0)
        deadline = time.monotonic() + SECONDS_UNTIL_HUNG
        while self.files("temporary/*") and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(self.files("temporary/*"), [])
