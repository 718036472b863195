"""Every command in the README and docs/ is run, and every link there leads somewhere.

A page's commands run in order, in a copy of examples/ring that also holds examples/ and build/. What a
page shows after `$ command` must be printed, where `...` stands for anything. The fenced
example of explain.md has its own files, and test_explain.py runs it.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

from support import BUILD, COMPILER, ROOT, ScratchTest, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PROGRAM = r"(?:[A-Z_]+=\S+ )*(?:[\w-]*gcc|vouch[\w-]*|c?make|sudo|echo|code|cp|cd|\.?/?[\w.]+/[\w./-]+)(?: |$)"

# What builds or installs Vouch itself, or needs more than `make test` installs, and the test that runs it.
RUN_ELSEWHERE = {
    r"make demo|make test$": "scripts/test-fresh-system",
    r"make (test-sanitized|lint|fuzz)|scripts/lint|\.ci/run|tests/run": ".ci/run",
    r"(make && sudo )?make( install| uninstall| package)?$|sudo make install$|\./configure": "tests/test_adoption.py",
    r".*(arm-none-eabi|vouch-arm)": "scripts/test-compilers",
    r"make vsix|code --install": "scripts/vscode",
    r"make bench|scripts/install-packages": "tests/test_scripts.py",
}


def sessions(text):
    """Each command with the lines that the page shows after it."""
    prose = re.sub(r"(?ms)^ *```.+?^ *```$", "", text)
    for block in re.findall(r"(?m)(?<=\n\n)(?:(?: {4}.*)?\n)+", prose):
        lines = re.sub(r"(?m)^ {4}", "", block)
        if lines.startswith("$ "):
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", lines):
                yield command, [line for line in shown.splitlines() if line.strip()]
        else:
            yield from ((re.sub(r" +#.*", "", line), []) for line in lines.splitlines() if re.match(PROGRAM, line))
    for table in re.findall(r"(?m)^\|(?: To \| Run| Command) \|.*\n((?:\|.*\n)+)", prose):
        yield from ((cell, []) for cell in re.findall(r"\| `([^`]+)` \|", table) if re.match(PROGRAM, cell))


def anchors(page):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", page.read_text())}


class Commands(ScratchTest):
    def set_up_project(self, name):
        project = self.folder / name
        shutil.copytree(ROOT / "examples/ring", project)
        shutil.copytree(ROOT / "examples", project / "examples")
        (project / "scripts").symlink_to(ROOT / "scripts")
        (project / "build").mkdir()
        for file in BUILD.glob("vouch*"):
            (project / "build" / file.name).symlink_to(file)
        return project

    def as_if_installed(self):
        compiler = shlex.join([shutil.which(COMPILER), f"-iplugindir={BUILD}"])
        for name in ["gcc", "cc"]:
            self.write(f"bin/{name}", f"#!/bin/sh\nexec {compiler} \"$@\"\n").chmod(0o755)
        (self.folder / "bin/vouch").symlink_to(BUILD / "vouch")
        return os.environ | {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "LC_ALL": "C", "MAKEFLAGS": ""}

    def assert_script_takes(self, command):
        """The long checks and benchmarks are tests themselves. Here they only show that they take these flags."""
        script, *words = command.split()
        self.assertTrue(os.access(ROOT / script, os.X_OK))
        flags = [word for word in words if word.startswith("--")]
        if flags:
            usage = run([ROOT / script, "--help"], self.folder).stdout
            self.assertEqual([flag for flag in flags if flag not in usage], [])

    def assert_runs(self, command, shown, project, environment):
        result = run(["sh", "-c", f"exec 2>&1; {command}"], project, env=environment)
        shows_failure = any(re.match(r"verdict: (false|unknown)|.*(warning|violated|failed)", line) for line in shown)
        self.assertIn(result.returncode, [0, 1, 3] if shows_failure else [0], result.stdout)
        printed = " ".join(result.stdout.split())
        pieces = [" ".join(piece.split()) for piece in "\n".join(shown).split("...")]
        self.assertRegex(printed, ".*".join(map(re.escape, pieces)) or ".*")

    def test_every_command_works_as_shown(self):
        environment = self.as_if_installed()
        ran = 0
        for page in PAGES:
            project = None
            for command, shown in sessions(page.read_text()):
                with self.subTest(page=page.name, command=command):
                    test = next((test for start, test in RUN_ELSEWHERE.items() if re.match(start, command)), None)
                    if test:
                        self.assertTrue((ROOT / test).exists())
                    elif command.startswith("scripts/") and "examples/" not in command:
                        self.assert_script_takes(command)
                    else:
                        project = project or self.set_up_project(page.stem)
                        self.assert_runs(command, shown, project, environment)
                        ran += 1
        self.assertGreater(ran, 20)


class References(ScratchTest):
    def test_links_lead_somewhere(self):
        broken = []
        for page in PAGES:
            for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
                target = page.parent / file if file else page
                if not target.exists() or anchor and anchor not in anchors(target):
                    broken.append(f"{page.name}: {file}#{anchor}")
        self.assertEqual(broken, [])

    def test_named_files_exist(self):
        tops = "|".join(path.name for path in ROOT.iterdir() if path.is_dir() and path.name not in ("build", ".git"))
        names = {name for page in PAGES for name in re.findall(rf"`((?:{tops})/[\w./-]*)[` ]", page.read_text())}
        self.assertIn("analysis/cfa/check.h", names)
        self.assertEqual({name for name in names if not (ROOT / name).exists()}, set())

    def test_every_page_is_linked(self):
        linked = {(page.parent / file).resolve() for page in PAGES
                  for file in re.findall(r"\]\(([\w./-]+)", page.read_text())}
        self.assertEqual({Path(page).name for page in PAGES[1:] if page not in linked}, set())
