"""What the VS Code extension's manifest says about the rest of Vouch. scripts/vscode runs the extension itself."""

import json
import re
import unittest

from support import ROOT, ScratchTest

MANIFEST = json.loads((ROOT / "ide/vscode/package.json").read_text())


class ManifestTest(ScratchTest):
    def test_the_problem_matcher_reads_a_build(self):
        pattern = MANIFEST["contributes"]["problemMatchers"][0]["pattern"]
        self.write("my src/a.c", "int main(int argc, char **argv)\n{\n    int unused;\n    return 1 / (argc - 1);\n}\n")
        for flags, severity in (([], "warning"), (["-Werror", "-Wno-error=unused-variable"], "error")):
            lines = self.compile("-Wall", *flags, "-c", "my src/a.c").stderr.splitlines()
            found = [match.group(*(pattern[part] for part in ("file", "line", "column", "severity", "code")))
                     for line in lines if (match := re.search(pattern["regexp"], line))]
            self.assertEqual(found, [("my src/a.c", "4", "14", severity, "vouch-div-by-zero")])

    def test_only_the_user_can_name_a_launcher(self):
        self.assertEqual(MANIFEST["contributes"]["configuration"]["properties"]["vouch.executor"]["scope"], "machine")

    def test_the_version_is_that_of_the_command(self):
        self.assertEqual(self.vouch("--version").stdout.split()[1], MANIFEST["version"])


if __name__ == "__main__":
    unittest.main()
