"""The scripts that work on task lists, the installer, and the judge of the cases."""

import importlib
import os
import sys
from types import SimpleNamespace
from unittest import mock
from xml.etree import ElementTree

import cases
from programs import FAULTY, PRELUDE, PROVED
from support import BUILD, ROOT, VOUCH, ScratchTest, last_line, run


class TaskScripts(ScratchTest):
    def script(self, name, *words, faulty_is="false"):
        self.write("faulty.c", FAULTY)
        self.write("proved.c", PROVED)
        self.write("tasks.tsv", "file\tproperty\texpected\tdata_model\tfamily\n"
                   f"faulty.c\tdiv-by-zero\t{faulty_is}\tLP64\tbugs\nproved.c\tassert\ttrue\tILP32\tloops\n")
        return run([ROOT / "scripts" / name, "tasks.tsv", "--build", BUILD, *words], self.folder)

    def test_bench(self):
        result = self.script("bench", "--plot", "plot.svg")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("|all|2|1|1|0|0|0|100.0%|", result.stdout.replace(" ", ""))
        self.assertIn("ratio to gcc -O2 -S", result.stdout)
        curves = ElementTree.parse(self.folder / "plot.svg").findall("{*}polyline")
        self.assertEqual([len(curve.get("points").split()) for curve in curves], [2, 2])

    def test_bench_fails_on_a_wrong_verdict(self):
        result = self.script("bench", faulty_is="true")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"wrong: .*faulty\.c")

    def test_bad_task_list(self):
        result = self.script("bench", faulty_is="maybe")
        self.assertEqual(result.returncode, 2)
        self.assertIn("not true or false", result.stderr)

    def test_replay_all(self):
        self.assertEqual(last_line(self.script("replay-all")), "reproduced 1 of 1 refuted tasks (100.0%)")

    def test_check_witnesses(self):
        self.assertEqual(last_line(self.script("check-witnesses")),
                         "2 solved tasks (1 true, 1 false), 0 with a faulty witness")


class Mutants(ScratchTest):
    def hunt(self, build):
        return run([ROOT / "scripts/hunt-mutants", ROOT / "examples/tasks.tsv", "--build", build, "--count", "6",
                    "--engines", "inference,intervals,lpi", "--jobs", "1"], self.folder)

    def test_no_engine_proves_a_failing_mutant(self):
        self.assertRegex(last_line(self.hunt(BUILD)), r"^6 mutants, [1-6] fail in a run, 0 wrongly proved, 0 faults$")

    def test_a_verifier_that_proves_everything_is_caught(self):
        self.write("vouch", "#!/bin/sh\n").chmod(0o755)
        result = self.hunt(self.folder)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(last_line(result), r"([1-6]) fail in a run, \1 wrongly proved")
        self.assertNotEqual(self.files("mutant-*.c"), [])


class BenchExecModule(ScratchTest):
    def test_results(self):
        """BenchExec is not a Debian package, so a mock stands for it."""
        benchexec = mock.Mock(BaseTool2=object, result=mock.sentinel)
        with mock.patch.dict(sys.modules, {"benchexec": benchexec, "benchexec.tools.template": benchexec}):
            tool = importlib.import_module("benchexec_vouch").Tool()
        self.write("a.prp", "CHECK( init(main()), LTL(G valid-free) )\n")
        task = SimpleNamespace(property_file="a.prp", options={"data_model": "ILP32"}, single_input_file="a.c")
        command = tool.cmdline(VOUCH, [], task, SimpleNamespace(cputime=60, memory=1 << 30))
        for body, expected in [("void *p = malloc(1); free(p); if (sizeof p == 4) free(p);", "FALSE_FREE"),
                               ("free(0);", "TRUE_PROP"), ("}", "ERROR")]:
            self.write("a.c", PRELUDE + f"int main(void) {{ {body} }}")
            result = run(command, self.folder)
            output = SimpleNamespace(output=(result.stderr + result.stdout).splitlines())
            self.assertEqual(tool.determine_result(output), f"sentinel.RESULT_{expected}")


class Installer(ScratchTest):
    def install(self, **tools):
        """Runs it where the only commands are these shell scripts."""
        for name, script in ({"cut": "echo 12"} | tools).items():
            self.write(name.replace("_", "-"), f"#!/bin/sh\n{script}\n").chmod(0o755)
        return run([ROOT / "scripts/install-packages", "test"], self.folder,
                   env=os.environ | {"PATH": str(self.folder)})

    LACKS_CSMITH = '[ "$4" != csmith ] && echo installed'

    def test_root_gets_what_is_missing(self):
        result = self.install(dpkg_query=self.LACKS_CSMITH, id="echo 0", apt_get='echo "$@" >>calls')
        self.assertEqual(result.returncode, 0)
        self.assertRegex((self.folder / "calls").read_text(), r"update\n.* --no-install-recommends csmith\n$")

    def test_others_are_told(self):
        result = self.install(dpkg_query=self.LACKS_CSMITH, id="echo 1000", apt_get="echo >calls")
        self.assertEqual((result.returncode, self.files("calls")), (1, []))
        self.assertIn("sudo apt-get install csmith\n", result.stderr)

    def test_without_apt(self):
        result = self.install()
        self.assertEqual(result.returncode, 1)
        self.assertIn("libz3-dev", result.stderr)


class Judge(ScratchTest):
    def problems(self, marker, heading=""):
        return cases.judge(self.write("a.c", heading + FAULTY.replace("/ count;", f"/ count; {marker}")))

    def test_only_the_right_expectation_passes(self):
        self.assertEqual(self.problems("// violated"), [])
        for marker in ["", "// proved", "// conditional", "// unknown"]:
            self.assertEqual(len(self.problems(marker)), 1)
        self.assertEqual(self.problems("", "// expect: false\n// options: property=div-by-zero\n"), [])
        self.assertEqual(len(self.problems("", "// expect: false\n")), 1)
