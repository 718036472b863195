"""Suppressions, baselines, the results that a compile leaves, and `vouch report`."""

import json
import re
import shutil

from support import ROOT, ScratchTest, last_line

SAMPLES = ROOT / "tests/data/report"
PICK = """#include "size.h"
static int cells[SIZE];

int pick(int index)
{
    if (index == 9)
        return cells[index];
    return cells[0];
}
"""
MAIN = """int main(int argc, char **argv)
{
    int cells[2] = {1, 2};
    if (argc == 7)
%s
    return 0;
}
"""


class BuildTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("src/pick.c", PICK)
        self.write("src/size.h", "#define SIZE 4\n")
        (self.folder / "out").mkdir()

    def build(self, *options, source="src/pick.c", flags=("-o", "out/pick.o")):
        return self.compile("-c", "-fdiagnostics-plain-output", source, *flags, options=options)

    def report(self, *words):
        return json.loads(self.vouch("report", "--json", *words).stdout)

    def states(self, *words):
        return [(warning["line"], warning["state"]) for warning in self.report("out", *words)["warnings"]]


class SuppressionTest(BuildTest):
    def diagnostics(self, statement, *options):
        self.write("main.c", (MAIN % statement).replace("\n", "\r\n"))
        return self.build(*options, source="main.c", flags=["-Wall", "-Werror", "-Wno-unused"])

    def test_forms_that_suppress(self):
        for statement in ("return cells[argc]; // vouch-suppress\u00a0bounds: it's known",
                          "/* vouch-suppress deref, [vouch-bounds]:\n * it's known */\n\nreturn 1 *\ncells[argc];",
                          "#  pragma vouch suppress bounds \"it's known\"\nreturn cells[argc];"):
            result = self.diagnostics(statement, "report=all")
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertRegex(result.stderr, r"note: suppressed: index 7 .* \(it's known\) \[vouch-bounds\]")

    def test_forms_that_do_not(self):
        for statement in ("return cells[argc]; // vouch-suppress overflow: another kind",
                          "{ argv = 0; // vouch-suppress bounds: another line\nreturn cells[argc]; }",
                          "return cells[argc] + *\"// vouch-suppress bounds: text\";"):
            self.assertIn("error: index 7", self.diagnostics(statement).stderr)

    def test_a_reason_is_required(self):
        for ending in "", ":", ": ...", ' ""':
            result = self.diagnostics(f"return cells[argc]; /* vouch-suppress bounds{ending} */")
            self.assertIn("error: index 7", result.stderr)
            self.assertIn("main.c:5:1: note: a suppression needs a reason", result.stderr)

    def test_other_pragmas_are_left_to_the_compiler(self):
        self.write("a.c", '#define P(x) _Pragma(#x)\nint a[] = {\n#pragma vouch suppress x "y"\n1 P(other one)};\n'
                          "#pragma vouch\n#pragma\n")
        result = self.build(source="a.c", flags=["-Wall"])
        self.assertEqual((result.returncode, result.stderr.count("[-Wunknown-pragmas]")), (0, 3), result.stderr)

    def test_it_stays_a_violation(self):
        self.assertEqual(self.diagnostics("return cells[argc]; // vouch-suppress bounds: known").stderr, "")
        result = self.vouch("check", "main.c")
        self.assertIn("1 violated; 1 suppressed", result.stdout)
        self.assertEqual(last_line(result), "verdict: false")
        result = self.vouch("report", "--error")
        self.assertEqual((result.returncode, last_line(result)),
                         (0, "warnings: 0 new, 0 in the baseline, 1 suppressed"))
        self.assertEqual(self.report()["counts"]["violated"], 1)


class BaselineTest(BuildTest):
    def test_only_new_warnings_fail(self):
        self.write(".vouch.ini", "baseline = known.json\n")
        self.assertIn("every warning counts as new", self.build().stderr)
        self.assertEqual(last_line(self.vouch("report", "out", "--update-baseline")),
                         f"{self.folder.resolve()}/known.json: 1 warning")
        moved = "\n\n" + PICK.replace("        return cells[index];", "\treturn cells [index]; /* moved */")
        self.write("src/pick.c", moved)
        self.assertEqual(self.build("error").stderr, "")
        self.assertEqual(self.vouch("report", "out").returncode, 0)

        self.write("src/pick.c", moved.replace("    return cells[0]",
                                               "    if (index == 5)\n return cells[index];\n return cells[0]"))
        result = self.build("error")
        self.assertEqual((result.returncode, result.stderr.count("error: index")), (1, 1))
        self.assertEqual(self.states(), [(9, "known"), (11, "new")])
        self.assertEqual(self.vouch("report", "out").returncode, 1)

    def test_a_copy_in_another_folder_is_new(self):
        self.build()
        self.vouch("report", "--update-baseline", "--baseline", "known.json")
        shutil.copytree(self.folder / "src", self.folder / "copy")
        self.assertIn("warning:", self.build("baseline=known.json", source="copy/pick.c").stderr)
        shutil.rmtree(self.folder / "src")
        self.assertEqual(self.build("baseline=known.json", source="copy/pick.c").stderr, "")

    def test_nothing_is_lost_by_an_update(self):
        self.build()
        result = self.vouch("report", "--update-baseline", "--baseline", "src/pick.c")
        self.assertEqual((result.returncode, (self.folder / "src/pick.c").read_text()), (2, PICK))
        self.write("src/size.h", "#define SIZE 5\n")
        result = self.vouch("report", "--update-baseline", "--baseline", "known.json")
        self.assertEqual((result.returncode, self.files("known*")), (2, []))

    def test_bad_baselines_are_named(self):
        self.build()
        for text, cause in {"<<<<<<< HEAD": "not JSON", "[]": "'format'",
                            '{"format": "vouch-baseline", "version": 2}': "version 2",
                            '{"format": "vouch-baseline", "version": 1, "warnings": [1]}': "'fingerprint'"}.items():
            self.write("known.json", text)
            result = self.vouch("report", "--baseline", "known.json")
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)


class ReportTest(BuildTest):
    def test_summary(self):
        self.write("src/sum.c", "int half(int x) { return x / 2; }\nint sum(int x, int y) { return x + y; }\n")
        self.build()
        self.build(flags=["-fPIC", "-o", "out/shared.o"])
        self.build(source="src/sum.c", flags=["-o", "out/sum.o"])
        result = self.vouch("report", "out")
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stdout, r"\n +0 +1 +0 +0 +0 +sum\n")
        self.assertRegex(result.stdout, r"\n +\d+ +0 +0 +1 +0  src/pick.c\n")
        self.assertEqual(result.stdout.count("src/pick.c:7:21: warning: index 9 is past the end"), 1)
        self.assertRegex(result.stdout, r"assume:\n +3  .*")
        self.assertEqual(self.vouch("report", "out", "--error").returncode, 1)

    def test_the_worst_verdict_of_several_compiles_counts(self):
        self.write("src/size.h", "")
        self.build(flags=["-DSIZE=10", "-o", "out/a.o"])
        self.assertEqual(self.report()["counts"]["violated"], 0)
        self.build(flags=["-DSIZE=4", "-o", "out/b.o"])
        self.build(flags=["-DSIZE=11", "-o", "out/c.o"])
        self.assertEqual(self.report()["counts"]["violated"], 1)

    def test_reasons_are_grouped(self):
        self.build()
        record = json.loads((self.folder / "out/pick.vouch.json").read_text())
        reasons = ["no model of 'f'", "the budget ran out in the loop at line 3", "no model of 'g(\'x\')'",
                   "the budget ran out in the loop at line 28", "the budget ran out in the loop at line 5"]
        record["results"]["findings"] = [{"verdict": 0, "place": {"line": line}, "message": reason}
                                         for line, reason in enumerate(reasons, 1)]
        self.write("out/pick.vouch.json", json.dumps(record))
        self.assertIn("     3  the budget ran out in the loop at line ...\n     2  no model of '...'\n",
                      self.vouch("report").stdout)

    def test_stale_results_are_noticed(self):
        for name, text, cause in (("src/size.h", "#define SIZE 10\n", "'src/size.h' has changed"),
                                  ("src/pick.c", PICK + "\n", "'src/pick.c' has changed"),
                                  (".vouch.ini", "property = assert\n", ".vouch.ini"),
                                  ("out/pick.vouch.json", '{"format": "vouch-record"', "not JSON")):
            self.build()
            self.assertEqual(self.vouch("report", "out").returncode, 0)
            self.write(name, text)
            result = self.vouch("report", "out")
            self.assertEqual(result.returncode, 3)
            self.assertIn(cause, result.stderr)
            self.assertIn("0 checks", result.stdout)

    def test_what_is_not_covered_is_listed(self):
        self.build()
        self.build("skip", flags=["-o", "out/skipped.o"])
        self.build("no-record", flags=["-o", "out/other.o"])
        self.assertEqual([gap["kind"] for gap in self.report()["gaps"]], ["no results", "skipped"])

    def test_a_failed_compile_leaves_no_results(self):
        self.build()
        self.write("src/pick.c", "not C")
        self.build()
        result = self.vouch("report", "out")
        self.assertEqual(result.returncode, 2)
        self.assertIn("there are no results", result.stderr)

    def test_sarif(self):
        self.write("src/a #1.c", PICK.replace("return cells[index]", "/* é */ return cells[index]"))
        self.build(source="src/a #1.c")
        self.assertEqual(self.vouch("report", "out", "--sarif", "--output", "log").returncode, 0)
        run, = json.loads((self.folder / "log").read_text())["runs"]
        result, = run["results"]
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], "vouch-bounds")
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "src/a%20%231.c")
        self.assertEqual(place["region"], {"startLine": 7, "startColumn": 29})
        steps = result["codeFlows"][0]["threadFlows"][0]["locations"]
        lines = [step["location"]["physicalLocation"]["region"]["startLine"] for step in steps]
        self.assertEqual(list(dict.fromkeys(lines)), [4, 6, 7])
        self.assertEqual(result["partialFingerprints"], {"vouch/v1": self.report()["warnings"][0]["fingerprint"]})

    def test_names_that_are_not_utf_8(self):
        self.write("src/caf\udce9.c", PICK)
        self.build(source="src/caf\udce9.c")
        self.vouch("report", "--update-baseline", "--baseline", "known.json")
        self.assertEqual(self.states("--baseline", "known.json"), [(7, "known")])

    def page_data(self, *words):
        page = self.vouch("report", "--html", "out", *words).stdout
        blocks = re.findall(r'<script type="application/json" id="(.*?)">(.*?)</script>', page)
        self.assertEqual(page.count("</script"), len(blocks) + 1)
        self.assertNotRegex(page, r'<!--|(src|href)="(?!data:)')
        return {name: json.loads(text) for name, text in blocks}

    def test_html_holds_source_as_data(self):
        line = "/* </script><!-- <script> */"
        self.write("src/<b>.c", line + "\n" + PICK.replace("size.h", "limits.h"))
        self.build(source="src/<b>.c", flags=["-DSIZE=4", "-o", "out/b.o"])
        file = self.page_data()["file-0"]
        self.assertEqual((file["name"], file["lines"][0]), ("src/<b>.c", line))
        self.assertEqual([block["condition"] for block in file["pictures"]["pick"]["blocks"] if block["otherwise"]],
                         ["index == 9"])
        self.assertIn("9", [condition["goal"] + str(condition.get("values")) for check in file["explained"]
                            if check["verdict"] == "violated" for condition in check["conditions"]][0])
        self.assertNotIn("pictures", self.page_data("--detail-time", "0")["file-0"])

    def test_html_has_invariants_and_inferred_contracts(self):
        self.write("src/sum.c", "void clear(int *cells) {\n for (int i = 0; i < 16; i++)\n  cells[i] = 0;\n}\n")
        self.build(source="src/sum.c", flags=["-o", "out/sum.o"])
        file = self.page_data()["file-0"]
        self.assertIn("i <= 16", file["bounds"]["2"])
        self.assertEqual(file["contracts"], [{"function": "clear", "text": "requires \\valid(cells + (0 .. 15));"}])
        self.assertEqual(sorted(check["verdict"] for check in file["explained"] if check["conditions"]),
                         sorted(check["verdict"] for check in file["checks"]))

    def test_html_has_the_coverage_of_contracts(self):
        self.write("src/max.c", "/*@ ensures \\result >= a; */\nint larger(int a, int b) { return a > b ? a : b; }\n"
                                "int bare(int a) { return a; }\n")
        self.build(source="src/max.c", flags=["-o", "out/max.o"])
        measured = json.loads(self.vouch("coverage", "--json", "--function", "larger", "src/max.c").stdout)
        page = self.page_data()
        self.assertEqual(page["file-0"]["coverage"], measured["functions"])
        self.assertEqual(page["project"]["strengths"],
                         [{"file": "src/max.c", "name": "larger", "line": 2, "strength": measured["strength"]}])
        self.assertEqual(self.page_data("--detail-time", "0")["project"]["unmeasured"], 1)

    def test_version_1_of_each_format(self):
        shutil.copytree(SAMPLES, self.folder / "sample")
        report = self.report("sample", "--baseline", "sample/baseline.json")
        expected = json.loads((SAMPLES / "report.json").read_text())
        for member in "format", "version", "counts", "warnings", "gaps":
            self.assertEqual(report[member], expected[member])
        for name, value in expected["files"][0].items():
            self.assertEqual(report["files"][0][name], value)
