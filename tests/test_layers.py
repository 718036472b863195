"""The rules of docs/architecture.md on which folder may include which."""

import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import PurePath

from support import ROOT

# Each may use those before it.
STACK = ["analysis", "witness", "driver", "ide", "command"]


def read_includes():
    return {
        path.relative_to(ROOT): re.findall(r'(?m)^#\s*include\s*["<](.+?)[">]', path.read_text())
        for top in [*STACK, "plugin"]
        for path in (ROOT / top).rglob("*")
        if path.suffix in (".c", ".cc", ".h") and "node_modules" not in path.parts
    }


class Layers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.includes = read_includes()
        cls.uses = defaultdict(set)
        for path, names in cls.includes.items():
            cls.uses[path.parent] |= {PurePath(name).parent for name in names if ROOT.joinpath(name).exists()}
            cls.uses[path.parent].discard(path.parent)

    def folders_including(self, pattern):
        return {str(path.parent) for path, names in self.includes.items()
                if any(re.fullmatch(pattern, name) for name in names)}

    def reached_from(self, folder, seen):
        for used in self.uses[folder] - seen:
            seen.add(used)
            self.reached_from(used, seen)
        return seen

    def test_no_folders_use_each_other(self):
        order = list(graphlib.TopologicalSorter(self.uses).static_order())
        self.assertLess(order.index(PurePath("analysis/cfa")), order.index(PurePath("command")))

    def test_nothing_uses_what_lies_above_it(self):
        allowed = {top: STACK[:index + 1] for index, top in enumerate(STACK)}
        allowed["plugin"] = ["analysis", "witness", "plugin"]
        upward = [f"{folder} uses {used}" for folder in self.uses for used in self.uses[folder]
                  if used.parts[0] not in allowed[folder.parts[0]]]
        self.assertEqual(upward, [])

    def test_one_folder_sees_z3(self):
        self.assertEqual(self.folders_including(r"z3.*\.h"), {"analysis/smt"})

    def test_the_compiler_never_loads_the_solver(self):
        self.assertNotIn(PurePath("analysis/smt"), self.reached_from(PurePath("plugin"), set()))

    def test_only_the_plugin_is_cpp_or_sees_gcc(self):
        self.assertEqual({path.parts[0] for path in self.includes if path.suffix == ".cc"}, {"plugin"})
        folders = self.folders_including(r"gcc-plugin\.h|tree\.h|gimple.*\.h|c-family/.*")
        self.assertEqual({PurePath(folder).parts[0] for folder in folders}, {"plugin"})

    def test_the_architecture_names_every_folder(self):
        manual = (ROOT / "docs/architecture.md").read_text()
        unnamed = {str(folder) for folder in self.uses if not re.search(rf"`([a-z]+/)?{folder.name}/?`", manual)}
        self.assertEqual(unnamed, set())
