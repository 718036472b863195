"""`--jobs` and `--executor`, with launchers on this machine and a mock of Slurm's commands.
scripts/test-cluster tries the real Slurm and sshd."""

import contextlib
import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import struct
import subprocess
from pathlib import Path

from support import ROOT, VOUCH, ScratchTest, last_line, run
from local_cluster import wait_until
from lsp_client import Client, descendants

DATA = ROOT / "tests/data/cluster"
GOOD = "#include <assert.h>\nint main(int argc, char **argv) { assert(argc > 0); }\n"
BAD = """#include <assert.h>
int __VERIFIER_nondet_int(void);
int main(void) { assert(__VERIFIER_nondet_int() != 0x12345678); }
"""
# An engine, the search for blame and a sequence of calls each find their violations in another way.
LEAKS = """#include <stdlib.h>
int main(void) { char *a = malloc(1); a = 0;
                 char *b = malloc(2); b = 0; return 0; }
"""
LIBRARY = """static int table[8];
int at(int index) { return index >= 0 && index <= 8 ? table[index] : 0; }
static int stack[4], top;
void push(int value) { if (top > 4) return; stack[top++] = value; }
"""
WORKER = f"{shlex.quote(str(VOUCH))} worker"


def frames_of(data):
    """The words of each header, and the body."""
    while match := re.search(rb"vouch-frame .*\n", data):
        words = match[0].split()
        yield words, data[match.end():match.end() + int(words[5])]
        data = data[match.end() + int(words[5]):]


def frame(words, body):
    return b" ".join([*words[:5], b"%d" % len(body), hashlib.sha256(body).hexdigest().encode()]) + b"\n" + body


def is_alive(process):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


class ClusterTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("good.c", GOOD)
        self.write("bad.c", BAD)
        shutil.copy(DATA / "endless.c", self.folder)
        self.environment = os.environ | {"LC_ALL": "C", "SOURCE_DATE_EPOCH": "1"}

    def check(self, *words):
        return self.vouch("check", *words, env=self.environment)

    def start(self, *words):
        process = subprocess.Popen([VOUCH, "check", *words], cwd=self.folder, env=self.environment, text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def launcher(self, script):
        """`$launch` counts from 1."""
        self.write("launches", "")
        self.write("the launcher", f"echo >>launches; launch=$(wc -l <launches)\n{script}\n")
        return "--executor=command:sh 'the launcher'"

    def launches(self):
        return len((self.folder / "launches").read_text())

    def assert_unknown(self, result, reason):
        self.assertEqual((last_line(result), result.returncode), ("verdict: unknown", 3), result.stderr)
        self.assertRegex(result.stdout, reason)
        self.assertNotIn("warning", result.stderr)

    def assert_refused(self, result, message):
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertRegex(result.stderr, message)

    def outcome(self, *words):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        result = self.check("--cache=off", "--effort=build", "--report=all", "--witness-dir=out", *words)
        witnesses = {path.name: re.sub("uuid.*", "", path.read_text()) for path in self.folder.glob("out/*")}
        return result.returncode, result.stdout, result.stderr, witnesses


class Files(ClusterTest):
    def test_all_is_the_same_wherever_it_runs(self):
        files = ["good.c", "bad.c", self.write("it's \"a\" leak.c", LEAKS), self.write("library.c", LIBRARY)]
        alone = self.outcome(*files)
        self.assertEqual(re.findall(r"(\w+\.c:\d):\d+: warning", alone[2]),
                         ["bad.c:3", "leak.c:2", "leak.c:3", "library.c:2", "library.c:4"])
        self.assertEqual((alone[0], len(alone[3])), (1, 12))
        self.assertEqual(self.outcome("--jobs=3", *files), alone)
        self.assertEqual(self.outcome("--jobs=2", "--executor=command:env", *files), alone)

    def test_a_worker_needs_nothing_but_itself(self):
        (self.folder / "node").mkdir()
        shutil.copy(VOUCH, self.folder / "node")
        launcher = self.launcher("mv good.c away; cd node; env -i ./vouch worker; mv ../away ../good.c")
        self.assertEqual((last_line(self.check(launcher, "good.c")), self.files("node/*")),
                         ("verdict: true", ["node/vouch"]))

    def test_the_options_reach_the_worker(self):
        self.write("two.c", "void fail(void);\nint twice(int n) { return 2 * n; }\nint main(void) { fail(); }\n")
        self.write("fail.prp", "CHECK( init(main()), LTL(G ! call(fail())) )\n")
        for flags, status in [(["--property=fail.prp"], 1), (["--entry=twice", "--engine=bmc"], 3),
                              (["--entry=thrice"], 2)]:
            alone = self.outcome(*flags, "two.c")
            self.assertEqual((self.outcome(*flags, "--executor=command:env", "two.c"), alone[0]), (alone, status))

    def test_a_source_that_does_not_compile_ends_the_run_in_its_place(self):
        self.write("broken.c", "int main(void) {")
        for flag in ["--jobs=3", "--executor=command:env"]:
            result = self.check(flag, "good.c", "broken.c", "bad.c")
            self.assertEqual((result.returncode, re.findall(r"(?m)^\S+:", result.stdout)), (2, ["good.c:"]))
            self.assertIn("does not compile", result.stderr)

    def test_an_interrupted_run_resumes_and_leaves_nothing_running(self):
        flags = [self.launcher(f'[ -e hang ] && [ "$launch" = 3 ] && {{ sleep 999 & echo $! >pid; wait; }}\n{WORKER}'),
                 "--timeout=1", "good.c", "endless.c", "bad.c"]
        hang = self.write("hang", "")
        process = self.start(*flags)
        wait_until("the third launch", lambda: self.files("pid") and (self.folder / "pid").read_text())
        family = descendants(process.pid)
        process.kill()
        wait_until("the launcher's end", lambda: not any(map(is_alive, family)))
        hang.unlink()
        self.assertEqual((last_line(self.check(*flags)), self.launches()), ("verdict: false", 4))
        # Only what the time limit cut short is tried afresh.
        self.assertEqual((last_line(self.check(*flags)), self.launches()), ("verdict: false", 5))

    def test_wrong_values(self):
        for flag, message in [("--jobs=0", "from 1 to"), ("--executor=pbs", "takes local, slurm"),
                              ("--executor=command:", "needs words"), ("--executor=command:ssh 'a", "quote"),
                              ("--shares=2", "joined program"), ("--executor=command:./none", "cannot run.*none")]:
            self.assert_refused(self.check(flag, "good.c"), message)

    def test_a_project_cannot_name_a_launcher(self):
        launcher = "command:touch ran"
        self.assertIn("does not apply", self.compile("-c", "good.c", options=[f"executor={launcher}"]).stderr)
        self.write(".vouch.ini", f"executor = {launcher}\n")
        self.assert_refused(self.check("good.c"), "'executor' belongs on the command line")
        self.assertIn("belongs on the command line", self.compile("-c", "good.c").stderr)
        self.assertEqual(self.files("ran"), [])


class Shares(ClusterTest):
    def build(self, **sources):
        for name, text in sources.items():
            self.write(f"{name}.c", text)
        self.write("compile_commands.json", json.dumps(
            [{"directory": str(self.folder), "file": f"{name}.c", "command": f"cc -c {name}.c"} for name in sources]))

    def findings(self, *flags):
        status, summary, diagnostics, _ = self.outcome("-p", ".", *flags)
        return status, summary, re.findall(r"(?m)^\S+ (?:note|warning): .*?(?= \(by| \[)", diagnostics)

    def test_the_shares_of_a_program_give_its_verdicts(self):
        self.build(table="static int table[4];\nint at(int index) { return table[index]; }\n",
                   main=(DATA / "shared_out.c").read_text(), other=GOOD)
        alone = self.findings()
        for text in ["table.c:2:.* warning: index 4", "main.c:16:.* proved: .*given line 15", "main.c:12:.* proved"]:
            self.assertRegex("\n".join(alone[2]), text)
        for flags in [["--jobs=1"], ["--jobs=3"], ["--executor=command:env"]]:
            self.assertEqual(self.findings("--shares=5", *flags), alone)

    def test_linked_objects_are_shared_out_and_no_answer_outlives_its_options(self):
        self.write("table.c", "static int table[4];\nint at(int index) { return table[index]; }\n")
        shutil.copy(DATA / "shared_out.c", self.folder / "main.c")
        self.assertEqual(self.compile("-c", "table.c", "main.c", options=["embed"]).returncode, 0)

        def link(*flags):
            result = self.vouch("link", "main.o", "table.o", "--effort=build", "--report=all", *flags)
            return result.returncode, result.stdout, re.findall(r"(?m)^\S+ (?:note|warning): .*?(?= \(by| \[)",
                                                                result.stderr)
        outcomes = []
        for option in ["--engine=auto", "--property=assert", "--entry=at"]:
            outcomes.append(link(option, "--cache=off"))
            self.assertEqual(link(option, "--jobs=2", "--shares=3", self.launcher(WORKER)), outcomes[-1])
            self.assertEqual(self.launches(), 3)
        self.assertRegex("\n".join(outcomes[0][2]), "table.c:2:.* warning: index 4")
        self.assertEqual(len(set(map(str, outcomes))), 3)
        self.assertEqual(link("--jobs=2", "--shares=2"), outcomes[0])
        self.assertEqual((link("--shares=3", self.launcher(WORKER)), self.launches()), (outcomes[0], 0))

    def test_a_lost_share_leaves_its_checks_unknown(self):
        self.build(main=GOOD.replace("}", "assert(argc > -1); }"))
        result = self.check("-p", ".", "--shares=2", self.launcher(f'[ "$launch" = 1 ] && exec {WORKER}'))
        self.assert_unknown(result, "1 proved, 1 unknown\n.*share gave no answer\n.*no answer came in 3 attempts")

    def test_a_proof_needs_the_shares_of_all_entry_points(self):
        """Only `d` leaves the check open, and only `c` violates the other."""
        self.build(library="""static int table[4];
            static int at(unsigned i) { return table[i]; }
            static int by(unsigned i) { return 8 / i; }
            static unsigned count(unsigned n) { unsigned k = 0; while (k < n) k += 2; return k; }
            int a(void) { return at(count(2)) ^ by(count(2)); }
            int b(void) { return at(count(1)) ^ by(count(4)); }
            int c(void) { return at(count(2)) ^ by(count(0)); }
            int d(unsigned i) { return at(i); }""")
        alone = self.findings("--engine=bmc")
        self.assertRegex("\n".join(alone[2]), r"(?s)library.c:2:\d+: note: conditional.*library.c:3:\d+: warning")
        self.assertEqual(self.findings("--engine=bmc", "--shares=2"), alone)
        for launch in [1, 2]:
            launcher = self.launcher(f'[ "$launch" = {launch} ] && exec {WORKER}')
            self.assertNotIn(": proved: ", "".join(self.findings("--engine=bmc", "--shares=2", launcher)[2]))

    def test_a_share_that_runs_out_of_time_gets_what_the_others_leave(self):
        self.build(endless=(DATA / "endless.c").read_text())
        result = self.check("-p", ".", "--svcomp", "--property=assert", "--shares=5", "--timeout=2",
                            self.launcher(WORKER))
        self.assert_unknown(result, "time limit of 2 s")
        self.assertEqual(self.launches(), 6)


class Faults(ClusterTest):
    def answer_to(self, file):
        self.check("--cache=off", self.launcher(f"{WORKER} >kept; cat kept"), file)
        [answer] = frames_of((self.folder / "kept").read_bytes())
        return answer

    def check_with_answer(self, file, data):
        self.write("answer", data)
        return self.check(self.launcher("cat answer"), file)

    def test_what_is_no_answer_is_tried_again_and_then_unknown(self):
        words, body = self.answer_to("good.c")
        whole = frame(words, body)
        for data, reason in [(whole[:-1], "in the middle of the answer"),
                             (whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:], "checksum is wrong"),
                             (whole.replace(b"\n", b"\r\n"), "went through a terminal"),
                             (frame(words, body[:80]), "malformed"),
                             (frame(*self.answer_to("bad.c")), "that of another request"),
                             (b"verdict: true\n", "without an answer; it last said 'verdict: true'")]:
            with self.subTest(reason):
                self.assert_unknown(self.check_with_answer("good.c", data), f"no answer came in 3 attempts.*{reason}")
                self.assertEqual(self.launches(), 3)
        self.assertEqual(last_line(self.check_with_answer("good.c", whole)), "verdict: true")

    def test_launchers_that_die_hang_or_babble(self):
        for script, patience, reason in [("echo 'No route' >&2; exit 255", 99, "status 255 .*said 'No route'"),
                                         ("kill -KILL $$", 99, "killed by signal 9"), ("yes", 99, "more than 1 MiB"),
                                         ("while sleep 0.1; do echo wait; done", 1, "nothing came .* for 1 s")]:
            with self.subTest(script):
                self.assert_unknown(self.check(self.launcher(script), f"--patience={patience}", "good.c"), reason)

    def test_a_banner_and_a_lost_worker_change_nothing(self):
        launcher = self.launcher(f'printf "Welcome\\r\\nto the node"; [ "$launch" = 1 ] || {WORKER}; echo Bye')
        self.assertEqual(self.outcome(launcher, "bad.c"), self.outcome("bad.c"))
        self.assertEqual(self.launches(), 2)

    def test_a_host_that_is_down_is_given_up(self):
        result = self.check(self.launcher("exit 255"), *["good.c"] * 8)
        self.assert_unknown(result, "6 attempts in a row brought no answer")
        self.assertEqual((self.launches(), result.stdout.count("incomplete")), (6, 8))

    def test_a_counterexample_that_does_not_replay(self):
        words, body = self.answer_to("bad.c")
        spoilt = body.replace(struct.pack("<I", 0x12345678), struct.pack("<I", 0x12345679))
        self.assertNotEqual(spoilt, body)
        self.assert_unknown(self.check_with_answer("bad.c", frame(words, spoilt)), "did not replay")
        self.assertEqual(last_line(self.check("bad.c")), "verdict: false")

    def test_the_proofs_of_another_program(self):
        words, body = self.answer_to("bad.c")
        ticket, proofs = body[:64], self.answer_to("good.c")[1][64:]
        self.assert_unknown(self.check_with_answer("bad.c", frame(words, ticket + proofs)), "lists other checks")

    def test_another_version_is_refused_by_either_side(self):
        sample = (DATA / "failure-1.frame").read_bytes()
        self.assert_refused(self.check_with_answer("good.c", sample),
                            r"is version 0\.0\.1 of Vouch \(sources 0123456789abcdef, protocol 1\), and this is")
        worker = run([VOUCH, "worker"], self.folder, input=sample.decode())
        self.assertEqual(worker.returncode, 2)
        self.assertRegex(worker.stdout, r"vouch-frame 1 .* failure .*\n.*version 0\.0\.1")

    def test_the_sample_frame_is_read(self):
        ours = self.answer_to("good.c")[0]
        sample = (DATA / "failure-1.frame").read_bytes().replace(b"0.0.1 0123456789abcdef", b" ".join(ours[2:4]))
        self.assert_unknown(self.check_with_answer("good.c", sample), "the analysis was killed by signal 9")


class MockSlurm(ClusterTest):
    """The mock runs each task within sbatch, unless `fate` gives the state in which it is to be listed."""

    def setUp(self):
        super().setUp()
        self.environment |= {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "SQUEUE_STATES": "pending"}
        self.spool = "a 'spool' \"$(touch ran)\" %j\n#SBATCH --hold"
        self.mock("scontrol", "echo 'MaxArraySize            = 1001'")
        self.mock("squeue", '[ -z "$SQUEUE_STATES" ] && cat states')
        self.mock("scancel", "")
        self.mock_sbatch()

    def mock(self, name, script):
        self.write(f"{name}.log", "")
        self.write(f"bin/{name}", f'#!/bin/sh\necho $* >>{name}.log\n{script}\n').chmod(0o755)

    def mock_sbatch(self, fate="", refusal=""):
        self.mock("sbatch", f"""job=$(wc -l <sbatch.log)
            while [ "${{1#--}}" != "$1" ]; do case $1 in --array=0-*) last=${{1#*0-}};; esac; shift; done
            last=${{last%\\%*}}; cp "$1" script; : >states; {refusal}
            for task in $(seq 0 "$last"); do
                state=; {fate}
                [ "$state" ] || SLURM_ARRAY_TASK_ID=$task sh "$@"
                echo "$task|${{state:-COMPLETED|None}}" >>states
            done; echo "$job" """)

    def submit(self, *words):
        result = self.check("--executor=slurm:--partition='a b'", "--cache=off", f"--spool={self.spool}", *words)
        self.assertEqual((list((self.folder / self.spool).iterdir()), self.files("ran")), ([], []))
        return result

    def logged(self, name, pattern):
        return re.findall(pattern, (self.folder / f"{name}.log").read_text())

    def test_arrays_keep_to_the_limits(self):
        self.mock("scontrol", "echo 'MaxArraySize = 3'; echo 'SchedulerParameters = defer,max_array_tasks=2'")
        files = ["good.c", "bad.c", "good.c"]
        result = self.submit("--jobs=5", "--timeout=90", "--memory=1000", *files)
        alone = self.check("--cache=off", *files)
        self.assertEqual((result.stdout, result.stderr), (alone.stdout, alone.stderr))
        self.assertEqual(self.logged("sbatch", r"--partition=a b .*--array=(\S+)"), ["0-1%5", "0-0%5"])
        self.assertRegex((self.folder / "script").read_text(), "#SBATCH --time=4\n#SBATCH --mem=1256M\n")
        self.assertEqual(self.logged("scancel", ".+"), [])

    def test_a_limit_on_submitted_jobs_halves_the_array(self):
        self.mock_sbatch(refusal='[ "$last" -lt 2 ] || { echo "error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; }')
        self.assertEqual(last_line(self.submit(*["good.c"] * 4)), "verdict: true")
        self.assertEqual(self.logged("sbatch", r"--array=(\S+)"), ["0-3", "0-1", "0-1"])

    def test_each_state_that_ends_a_task_brings_a_retry(self):
        states = ("BOOT_FAIL CANCELLED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED REVOKED TIMEOUT RESV_DEL_HOLD "
                  "REQUEUE_HOLD SPECIAL_EXIT COMPLETED").split()
        self.mock_sbatch(fate=f'state="$(echo {" ".join(states)} | cut -d " " -f $((task + 1)))|None"')
        result = self.submit("--patience=2", *["good.c"] * len(states))
        self.assertEqual(re.findall(r"no answer came in 3 attempts: Slurm's task \d+_\d+ ended as (\w+)",
                                    result.stdout), states)
        self.assert_unknown(result, "ended as FAILED; it wrote nothing in the folder")

    def test_only_the_lost_task_is_submitted_again(self):
        self.mock_sbatch(fate='[ "$task" = 1 ] && state="NODE_FAIL|None"')
        self.assertEqual(last_line(self.submit("good.c", "bad.c")), "verdict: false")
        self.assertEqual(self.logged("sbatch", r"--array=(\S+)"), ["0-1", "0-0"])

    def test_tasks_that_never_start_or_vanish(self):
        self.mock_sbatch(fate='state="PENDING|PartitionTimeLimit"')
        self.assert_unknown(self.submit("good.c"), "can never start: PartitionTimeLimit")
        self.assertEqual(self.logged("scancel", r"--name=(\S+)"), self.logged("sbatch", r"--job-name=(\S+)"))
        for error, reason in [("Invalid job id specified", "left the queue"), ("Unable to contact", "Unable to")]:
            self.mock("squeue", f"echo 'slurm_load_jobs error: {error}' >&2; exit 1")
            self.assert_unknown(self.submit("--patience=1", "good.c"), reason)

    def test_every_other_state_is_waited_for_until_ctrl_c(self):
        states = ("PENDING CONFIGURING RUNNING COMPLETING SUSPENDED STOPPED SIGNALING RESIZING STAGE_OUT REQUEUED "
                  "REQUEUE_FED").split()
        for number, count in [(signal.SIGINT, len(states)), (signal.SIGKILL, 1)]:
            self.mock_sbatch(fate=f'state="$(echo {" ".join(states)} | cut -d " " -f $((task + 1)))|Priority"')
            self.mock("squeue", "cat states")
            self.mock("scancel", "")
            process = self.start("--executor=slurm", "--spool=spool", *["good.c"] * count)
            wait_until("two polls", lambda: len(self.logged("squeue", ".+")) > 1)
            os.killpg(process.pid, number)
            self.assertEqual((process.communicate()[0], process.returncode), ("", -number))
            if number == signal.SIGKILL:
                wait_until("the guard", lambda: not self.files("spool/*"))
            self.assertEqual(self.logged("scancel", r"--name=(\S+)"), self.logged("sbatch", r"--job-name=(\S+)"))
            self.assertEqual((self.files("spool/*"), self.logged("sbatch", r"--array=(\S+)")), ([], [f"0-{count - 1}"]))

    def test_refusals_name_their_cause(self):
        self.mock_sbatch(refusal="echo 'sbatch: error: invalid partition specified: a b' >&2; exit 1")
        self.assert_refused(self.submit("good.c"), "'sbatch' failed: .*invalid partition")
        self.mock("scontrol", "echo 'MaxArraySize = 0'")
        self.assert_refused(self.submit("good.c"), "allows no job arrays")


class LanguageServer(ClusterTest):
    def serve(self, *flags, **settings):
        self.write("serve", f'#!/bin/sh\nexec {shlex.join([str(VOUCH), "lsp", *flags])}\n').chmod(0o755)
        client = Client(self.folder / "serve", self.folder)
        self.addCleanup(client.stop)
        client.settings = lambda uri: {"delay": 0} | settings
        client.initialise()
        client.open(self.folder / "bad.c", BAD)
        return client

    def test_it_uses_the_executor_and_ends_the_launcher_of_a_stale_run(self):
        client = self.serve(self.launcher(f'[ "$launch" = 1 ] && exec sleep 999\n{WORKER}'))
        client.wait("vouch/verdicts", lambda verdicts: verdicts["state"] == "running")
        wait_until("the launcher", self.launches)
        family = descendants(client.process.pid)
        client.change(self.folder / "bad.c", BAD + "\n")
        self.assertEqual([each["code"] for each in client.outcome(self.folder / "bad.c")["diagnostics"]],
                         ["vouch-assert"])
        self.assertEqual(self.launches(), 2)
        wait_until("the launcher's end", lambda: not any(map(is_alive, family)))

    def test_a_workspace_cannot_name_a_launcher(self):
        outcome = self.serve(options={"executor": "command:touch ran"}).outcome(self.folder / "bad.c")
        self.assertEqual((outcome["state"], self.files("ran")), ("failed", []))
