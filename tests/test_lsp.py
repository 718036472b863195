"""`vouch lsp`, driven as an editor drives it."""

import json
import os
import re
import signal
import time
from pathlib import Path

from support import VOUCH, ScratchTest, last_line
from lsp_client import Client, descendants

FAULTY = """int table[8];

int last(void)
{
    int index = 8;
    return table[index];
}
"""
FIXED = FAULTY.replace("index = 8", "index = 7")
INPUT = """#include <stdio.h>
static int counts[10];
static void count(int digit)
{
    counts[digit] = 1;
}
int main(void)
{
    int letter = getchar();
    if (letter >= '0' && letter <= '0' + 10)
        count(letter - '0');
    return 0;
}
"""
# Nobody can decide its second assertion.
ENDLESS = """#include <assert.h>
int table[8];
int last(void) { return table[8]; }
unsigned long __VERIFIER_nondet_ulong(void);
void mix(void)
{
    unsigned long state = __VERIFIER_nondet_ulong();
    for (unsigned round = 0; round < 4000000000u; round++)
        state = (state * state + round) ^ (state >> 7) * 0x9e3779b97f4a7c15;
    assert(state != 0x123456789abcdef);
}
"""


def offset(text, position):
    lines = text.splitlines(keepends=True)
    before = "".join(lines[:position["line"]])
    line = "".join(lines[position["line"]:position["line"] + 1])
    return len(before) + len(line.encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le"))


def covered(text, span):
    return text[offset(text, span["start"]):offset(text, span["end"])]


def position_of(text, fragment):
    before = text[:text.index(fragment)]
    return {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}


def edited(text, workspace_edit):
    [[edit]] = workspace_edit["changes"].values()
    return text[:offset(text, edit["range"]["start"])] + edit["newText"] + text[offset(text, edit["range"]["end"]):]


class ServerTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.private = self.folder / "tmp"
        self.private.mkdir()
        self.client = Client(VOUCH, self.folder, {"TMPDIR": str(self.private), "LC_ALL": "C"})
        self.addCleanup(self.client.stop)

    def start(self, capabilities=None, **settings):
        self.client.settings = lambda uri: {"delay": 0} | settings
        return self.client.initialise(capabilities)

    def verify(self, text, name="a.c", stored=None):
        self.path = self.write(name, text if stored is None else stored)
        self.client.open(self.path, text)
        return self.client.outcome(self.path)

    def edit(self, text):
        self.client.change(self.path, text)
        return self.client.outcome(self.path)

    def warned(self, text, outcome):
        return [covered(text, diagnostic["range"]) for diagnostic in outcome["diagnostics"]]

    def actions(self, text, fragment):
        position = position_of(text, fragment)
        actions = self.client.about("textDocument/codeAction", self.path, range={"start": position, "end": position})
        return {action["title"]: action for action in actions}

    def perform(self, action):
        return self.client.command(action["command"]["command"], *action["command"]["arguments"])

    def hover(self, text, fragment):
        hover = self.client.about("textDocument/hover", self.path, position=position_of(text, fragment))
        return hover and hover["contents"]["value"]


class Diagnostics(ServerTest):
    def test_a_warning_goes_with_its_fault_and_the_file_is_untouched(self):
        self.start()
        outcome = self.verify(FAULTY)
        self.assertEqual(self.warned(FAULTY, outcome), ["table[index]"])
        self.assertEqual((outcome["diagnostics"][0]["code"], outcome["diagnostics"][0]["severity"]),
                         ("vouch-bounds", 2))
        outcome = self.edit(FIXED)
        self.assertEqual((outcome["diagnostics"], outcome["counts"]["violated"]), ([], 0))
        self.assertGreater(outcome["counts"]["proved"], 0)
        self.assertEqual((self.files(), self.path.read_text()), (["a.c", "tmp"], FAULTY))
        self.client.request("shutdown")
        self.client.notify("exit", None)
        self.assertEqual((self.client.stop(), self.files("tmp/*")), (0, []))

    def test_ranges_in_files_as_they_are_saved(self):
        self.start()
        text = 'int t[2];\nint f(void)\n{\n\t/* \u00e9\U0001F600 */ return\tt[sizeof "\u00e9" - 1];\n}\n'
        one_line = "int t[2]; int f(void) { /* \u00e9 */ return t[2]; }"
        latin = text.replace("\U0001F600", "\u00fc").replace("- 1", "- 0")
        for name, shown, stored in [("plain.c", text, text), ("crlf.c", *[text.replace("\n", "\r\n")] * 2),
                                    ("hidden crlf.c", text, text.replace("\n", "\r\n")),
                                    ("mark.c", one_line, "\ufeff" + one_line), ("shown.c", *["\ufeff" + one_line] * 2),
                                    ("latin.c", latin, latin.encode("latin-1")),
                                    ("\u00e4 #%'\"/x y.c", text, text)]:
            with self.subTest(name):
                expected = re.findall(r"t\[.*?\]", shown)[1:]
                self.assertEqual(self.warned(shown, self.verify(shown, name, stored)), expected)
                self.assertEqual(self.warned(shown + " ", self.edit(shown + " ")), expected)

    def test_unsaved_text_keeps_the_encoding_of_its_file(self):
        self.start()
        text = 'int t[2];\nint f(void) { return t[sizeof "\u00e9" - 1]; }\n'
        self.assertEqual(self.verify(text + "\n\n", stored=text.encode("latin-1"))["diagnostics"], [])

    def test_unsaved_text_keeps_the_name_of_its_file(self):
        self.start()
        text = f"int t[1];\nint f(void) {{ return t[sizeof __FILE__ - {len(bytes(self.folder / 'a.c')) + 1}]; }}\n"
        self.assertEqual(self.verify(text, stored="")["message"], "1 proved")

    def test_a_range_is_the_whole_expression(self):
        self.start(trigger="save")
        text = """#include <assert.h>
#include <string.h>
struct s { int cells[4]; struct s *next; };
int f(struct s *r, int *p, int n, double d)
{
    if (n) *p = n * 2 + 3 - -n;
    r->next->cells[n]++;
    n += (int)d << (n - 1) / p[n];
    memset(p, 0,
           4);
    assert(n > 0);
    //@ assert \\forall integer i; 0 <= i < 2 ==> i < 2; // why
    return n;
}
"""
        self.assertLessEqual(
            {"*p", "n * 2", "n * 2 + 3", "n * 2 + 3 - -n", "-n", "r->next", "r->next->cells[n]", "r->next->cells[n]++",
             "n += (int)d << (n - 1) / p[n]", "(int)d", "(int)d << (n - 1) / p[n]", "(n - 1) / p[n]", "n - 1", "p[n]",
             "memset(p, 0,\n           4)", "assert(n > 0)", "assert \\forall integer i; 0 <= i < 2 ==> i < 2;"},
            {covered(text, check["range"]) for check in self.verify(text)["checks"]})

    def test_the_path_and_its_values(self):
        self.start()
        [diagnostic] = self.verify(INPUT)["diagnostics"]
        steps = [(covered(INPUT, step["location"]["range"]), step["message"])
                 for step in diagnostic["relatedInformation"]]
        self.assertEqual(steps[0], ("main(void)"[:len(steps[0][0])], "(1) entering 'main'"))
        self.assertIn("count(letter - '0')", dict(steps))
        self.assertEqual(steps[-1], ("counts[digit]", f"({len(steps)}) {diagnostic['message']}"))
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
        hints = self.client.about("textDocument/inlayHint", self.path, range=whole)
        self.assertEqual([(hint["position"]["line"], hint["label"]) for hint in hints],
                         [(8, "getchar() = 58"), (10, "count(digit = 10)")])

    def test_unsaved_text_finds_the_headers_that_the_file_would(self):
        self.write("up.h", '#include "size.h"\n')
        self.write("size.h", "#define SIZE 8\n")
        self.write("src/limit.h", "#error not this one\n")
        self.write("other/limit.h", "#define LIMIT 8\n")
        self.write("include/library.h", '#include "limit.h"\n')
        self.write("src/named.h", "#define NAMED 0\n")
        header = self.write("src/sub/get.h", "static int cells[SIZE];\nstatic int get(int i) { return cells[i]; }\n")
        self.start(flags=["-Iinclude", "-Iother"])
        text = ('#include "../up.h"\n#include "sub/get.h"\n#include <library.h>\n#define NAME "named.h"\n'
                "#include NAME\nint f(void) { return get(LIMIT + NAMED); }\n")
        outcome = self.verify(text, "src/a.c", stored="")
        self.assertEqual(self.warned(text, outcome), ["get(LIMIT + NAMED)"])
        [diagnostic] = outcome["diagnostics"]
        self.assertRegex(diagnostic["message"], "^in get.h:2: index 8")
        self.assertEqual(diagnostic["relatedInformation"][-1]["location"]["uri"], header.as_uri())
        self.write("size.h", "#define SIZE 9\n")
        self.client.save(self.folder / "size.h")
        self.assertEqual(self.client.outcome(self.path)["diagnostics"], [])

    def test_a_file_that_does_not_compile_has_no_verdicts(self):
        self.start()
        self.verify(FAULTY)
        text = FAULTY.replace("    return table", "\treturn tabel")
        outcome = self.edit(text)
        self.assertEqual((outcome["state"], outcome["checks"], self.warned(text, outcome)), ("failed", [], ["tabel"]))
        self.assertIn("does not compile: 'tabel' undeclared", outcome["diagnostics"][0]["message"])
        self.assertEqual(self.client.about("textDocument/codeLens", self.path), [])
        self.assertIsNone(self.hover(text, "index]"))


class Settings(ServerTest):
    def test_flags_come_from_the_database(self):
        self.write("include/size.h", "#define SIZE (4 * SCALE)\n")
        entry = {"directory": str(self.folder / "build"), "file": "../src/a.c",
                 "command": "cc -I../include -DSCALE=2 -MD -o a.o -c ../src/a.c"}
        self.write("build/compile_commands.json", json.dumps([entry]))
        self.start()
        text = "#include <size.h>\n" + FAULTY.replace("table[8]", "table[SIZE]")
        self.assertIn("8 elements", self.verify(text, "src/a.c")["diagnostics"][0]["message"])
        self.assertIn("8 elements", self.verify(text, "src/new.c")["diagnostics"][0]["message"])
        self.assertEqual(self.files("build/*"), ["build/compile_commands.json"])
        self.write("build/compile_commands.json", "[{")
        self.assertIn("compile_commands.json", self.edit(text + "\n\n")["message"])

    def test_each_file_has_its_own_and_the_editor_overrides_the_project(self):
        self.write(".vouch.ini", "[vouch]\n[quiet*.c]\nproperty = assert\n")
        self.start()
        self.client.settings = lambda uri: {"options": {"property": "valid-deref" if "loud" in uri else None}}
        self.assertEqual(len(self.verify(FAULTY)["diagnostics"]), 1)
        self.assertEqual(self.verify(FAULTY, "quiet.c", stored="")["diagnostics"], [])
        self.assertEqual(len(self.verify(FAULTY, "quiet-but-loud.c")["diagnostics"]), 1)

    def test_a_wrong_setting_is_named(self):
        self.start()
        self.verify(FIXED)
        for settings, cause in [({"options": {"timeuot": 1}}, "did you mean 'timeout'"), ({"flags": "-O2"}, "'flags'"),
                                ({"trigger": "always"}, "'trigger'"), ({"compileCommands": "nowhere"}, "nowhere")]:
            self.client.settings = lambda uri: settings
            self.client.notify("workspace/didChangeConfiguration", {"settings": None})
            self.assertIn(cause, self.client.outcome(self.path)["diagnostics"][0]["message"])

    def test_limits(self):
        self.start(options={"effort": "deep", "timeout": 1})
        self.assertIn("the time limit of 1 s", self.verify(ENDLESS)["message"])

    def state(self):
        self.client.about("vouch/verdicts", self.path)
        return self.client.about("vouch/verdicts", self.path)["state"]

    def test_on_save_only(self):
        self.start(trigger="save")
        self.verify(FAULTY)
        self.client.change(self.path, "\n" + FIXED)
        self.assertEqual(self.state(), "idle")
        [lens] = self.client.about("textDocument/codeLens", self.path)
        self.assertEqual((lens["range"]["start"]["line"], lens["command"]["title"]), (3, "Vouch: not verified"))
        self.write("a.c", "\n" + FIXED)
        self.client.save(self.path)
        self.assertEqual(self.client.outcome(self.path)["diagnostics"], [])

    def test_on_command_only_for_a_client_without_configuration(self):
        self.client.initialise({"workspace": {}}, {"trigger": "command"})
        self.path = self.write("a.c", FAULTY)
        self.client.open(self.path, FAULTY)
        self.client.save(self.path)
        self.assertEqual(self.state(), "idle")
        self.client.ask("workspace/executeCommand", {"command": "vouch.verify", "arguments": [self.path.as_uri()]})
        self.assertEqual(len(self.client.outcome(self.path)["diagnostics"]), 1)


class Staleness(ServerTest):
    TEXT = '#include "my $ize #1.inc"\n' + FAULTY.replace("table[8]", "table[SIZE]")

    def resize(self, size, name="my $ize #1.inc"):
        self.write(name, f"#define SIZE {size}\n")

    def verdicts(self):
        return self.client.about("vouch/verdicts", self.path)

    def test_a_change_that_the_editor_does_not_tell_of(self):
        self.resize(9)
        self.start()
        self.assertEqual(self.verify(self.TEXT)["diagnostics"], [])
        self.resize(8)
        self.assertIsNone(self.hover(self.TEXT, "[index]"))
        self.client.wait("vouch/verdicts", lambda each: each["state"] == "done" and each["counts"]["violated"])
        self.write(".vouch.ini", "[vouch]\nproperty = assert\n")
        self.assertEqual(self.verdicts()["checks"], [])

    def test_saving_a_source_that_another_includes(self):
        self.resize(9, "size.c")
        self.start()
        self.verify(self.TEXT.replace("my $ize #1.inc", "size.c"), stored="")
        self.client.open(self.folder / "size.c", "")
        self.resize(8, "size.c")
        self.client.save(self.folder / "size.c")
        self.assertEqual(len(self.client.outcome(self.path)["diagnostics"]), 1)

    def test_what_does_not_matter_starts_no_run(self):
        self.resize(9)
        self.start()
        self.verify(self.TEXT)
        self.client.save(self.write("other.h", ""))
        self.client.notify("workspace/didChangeConfiguration", {"settings": None})
        self.assertEqual([self.verdicts()["state"] for _ in range(2)], ["done"] * 2)
        self.assertEqual(len(self.client.sent("window/workDoneProgress/create")), 1)

    def test_verdicts_go_although_runs_wait_for_a_command(self):
        self.resize(8)
        self.start(trigger="command")
        self.path = self.write("a.c", self.TEXT)
        self.client.open(self.path, self.TEXT)
        for change in [lambda: self.resize(7), lambda: setattr(self.client, "settings", lambda uri: {
                "trigger": "command", "flags": ["-DX"]})]:
            self.client.ask("workspace/executeCommand", {"command": "vouch.verify", "arguments": [self.path.as_uri()]})
            self.assertEqual(len(self.client.outcome(self.path)["diagnostics"]), 1)
            change()
            self.client.notify("workspace/didChangeConfiguration", {"settings": None})
            self.assertEqual(self.client.wait("textDocument/publishDiagnostics")["diagnostics"], [])
            self.assertEqual(self.verdicts()["state"], "idle")

    def test_a_header_that_changes_during_the_compile(self):
        self.resize(9)
        os.mkfifo(self.folder / "pause.h")
        self.start()
        self.path = self.write("a.c", self.TEXT + '#include "pause.h"\n')
        self.client.open(self.path, self.path.read_text())
        self.client.wait("window/workDoneProgress/create")
        with open(self.folder / "pause.h", "w"):
            self.resize(8)
            os.replace(self.write("empty.h", ""), self.folder / "pause.h")
        self.client.wait("vouch/verdicts", lambda each: each["state"] == "done" and each["counts"]["violated"])
        self.assertEqual([each for each in self.client.sent("vouch/verdicts") if each["state"] == "done"][1:], [])

    def test_the_server_asks_to_hear_of_changes(self):
        wanted = {"didChangeConfiguration", "didChangeWatchedFiles"}
        self.start({"workspace": {name: {"dynamicRegistration": True} for name in wanted}})
        self.assertEqual({self.client.wait("client/registerCapability")["registrations"][0]["method"] for _ in wanted},
                         {f"workspace/{name}" for name in wanted})


class Runs(ServerTest):
    def start_endless_run(self):
        """Gives its processes, once its quick verdict has come."""
        self.path = self.write("a.c", ENDLESS)
        self.client.open(self.path, ENDLESS)
        self.client.command("vouch.deepen", self.path.as_uri())
        verdicts = self.client.wait("vouch/verdicts", lambda verdicts: verdicts["counts"]["violated"])
        self.assertEqual(verdicts["state"], "running")
        self.assertEqual(len(self.client.sent("textDocument/publishDiagnostics")[-1]["diagnostics"]), 1)
        processes = descendants(self.client.process.pid)
        self.assertGreaterEqual(len(processes), 2)
        return processes

    def assert_gone(self, processes):
        self.assertEqual([process for process in processes if Path(f"/proc/{process}").exists()], [])

    def test_a_cancelled_run_leaves_no_process(self):
        self.start(trigger="command")
        for cancel in [lambda: self.client.command("vouch.cancel", self.path.as_uri()),
                       lambda: self.client.command("vouch.cancel"),
                       lambda: self.client.notify("window/workDoneProgress/cancel",
                                                  self.client.sent("window/workDoneProgress/create")[-1]),
                       lambda: self.client.change(self.path, FIXED)]:
            processes = self.start_endless_run()
            self.client.about("vouch/verdicts", self.path)
            cancel()
            self.assertIn(self.client.about("vouch/verdicts", self.path)["state"], ("cancelled", "idle"))
            self.assert_gone(processes)
        kinds = [progress["value"]["kind"] for progress in self.client.sent("$/progress")]
        self.assertEqual([kind for kind in kinds if kind != "report"], ["begin", "end"] * 4)

    def test_a_compiler_that_hangs_is_ended_too(self):
        os.mkfifo(self.folder / "never.h")
        self.start()
        self.path = self.write("a.c", '#include "never.h"\n')
        self.client.open(self.path, self.path.read_text())
        self.client.wait("window/workDoneProgress/create")
        with open(self.folder / "never.h", "w"):
            processes = descendants(self.client.process.pid)
            self.assertGreaterEqual(len(processes), 2)
            self.client.command("vouch.cancel")
            self.assert_gone(processes)

    def test_the_end_of_the_server_leaves_nothing(self):
        self.start(trigger="command")
        processes = self.start_endless_run()
        self.client.process.terminate()
        self.assertEqual(self.client.process.wait(), 1)
        self.assert_gone(processes)
        self.assertEqual(self.files("tmp/*"), [])

    def test_a_crashed_worker(self):
        self.start(trigger="command")
        for index, cause in [(0, "the worker was killed"), (-1, "the analysis was killed")]:
            processes = self.start_endless_run()
            os.kill(processes[index], signal.SIGKILL)
            self.assertIn(cause, self.client.wait("vouch/verdicts", lambda each: each["state"] == "failed")["message"])
            self.client.command("vouch.cancel")
            self.assert_gone(processes)
        self.client.change(self.path, FAULTY)
        self.client.ask("workspace/executeCommand", {"command": "vouch.verify", "arguments": [self.path.as_uri()]})
        self.assertEqual(self.warned(FAULTY, self.client.outcome(self.path)), ["table[index]"])

    def test_many_files_wait_their_turn(self):
        self.start()
        paths = [self.write(f"{number}.c", FAULTY) for number in range(6)]
        for path in paths:
            self.client.open(path, FAULTY)
        waiting = {path.as_uri() for path in paths}
        while waiting:
            waiting.discard(self.client.wait("vouch/verdicts", lambda verdicts: verdicts["state"] == "done")["uri"])

    def test_malformed_messages(self):
        self.assertEqual(self.client.response(self.client.ask("shutdown"))["error"]["code"], -32002)
        self.start()
        for junk, code in [(b"Content-Length: 5\r\n\r\n{nope", -32700), (b"Content-Length: -1\r\n\r\n{}", -32700),
                           (b"Content-Length: 99999999999\r\n\r\n", -32700), (b"Hello: 1\r\n\r\n{}", -32700),
                           (b'Content-Length: 4\r\n\r\n"\xff\xfe"', -32700), (b"Content-Length: 0\r\n\r\n", -32700),
                           (b'Content-Length: 3\r\n\r\n{"too": "long"}', -32700),
                           (b"Content-Length: 9000\r\n\r\n" + b"[" * 9000, -32700),
                           (b"Content-Length: 2\r\n\r\n[]", -32600), (b"content-length:2\r\nA: b\r\n\r\n{}", -32600)]:
            self.client.write(junk)
            self.assertEqual(self.client.response(None)["error"]["code"], code, junk)
            self.assertEqual(self.client.response(self.client.ask("no/such"))["error"]["code"], -32601)
        self.verify(FAULTY)
        document = {"uri": self.path.as_uri()}
        for parameters in [None, 7, [], {"textDocument": 1}, {"textDocument": document, "contentChanges": []},
                           {"textDocument": document, "position": {"line": -1}, "range": [], "command": 3},
                           {"command": "vouch.validateWitness", "arguments": [document["uri"], 5]}]:
            for method in ["textDocument/hover", "textDocument/codeAction", "textDocument/inlayHint", "vouch/witness",
                           "workspace/executeCommand"]:
                self.assertEqual(self.client.response(self.client.ask(method, parameters))["error"]["code"], -32602)
            for method in ["textDocument/didOpen", "textDocument/didChange", "$/cancelRequest", "shutdown"]:
                self.client.notify(method, parameters)
        self.assertEqual(self.edit(FIXED)["diagnostics"], [])

    def test_a_message_that_comes_in_pieces(self):
        for byte in b'Content-Length: 30\r\n\r\n{"id":1,"method":"initialize"}':
            self.client.write(bytes([byte]))
            time.sleep(0.001)
        self.assertEqual(self.client.response(1)["result"]["serverInfo"]["name"], "vouch")


class Assistance(ServerTest):
    LOOP = """#include <assert.h>
void twice(unsigned char n)
{
\tint i = 0, j = 0;
\twhile (i < n) {
\t\ti++;
\t\tj += 2;
\t}
\tassert(j == 2 * i);
}
"""

    def test_hover_and_lenses(self):
        self.start()
        self.verify(INPUT)
        self.assertRegex(self.hover(INPUT, "digit] ="), r"^\*\*violated\*\*: index 10 is past the end of `counts`")
        self.assertRegex(self.hover(INPUT, "- '0')"), r"^\*\*proved\*\*: `letter - '0'` cannot overflow")
        self.assertIsNone(self.hover(INPUT, "return"))
        lenses = {covered(INPUT, lens["range"]): lens["command"]["title"]
                  for lens in self.client.about("textDocument/codeLens", self.path)}
        self.assertEqual(lenses["count"], "Vouch: 1 violated")
        self.assertRegex(lenses["main"], r"^Vouch: \d+ proved$")

    def test_the_strength_of_a_contract(self):
        self.start()
        weak = "/*@ ensures \\result >= a; */\nint larger(int a, int b)\n{\n    return a > b ? a : b;\n}\n"
        strong = weak.replace(">= a", "== (a > b ? a : b)")
        strengths = []
        for name, text in [("strong.c", strong), ("weak.c", weak)]:
            self.verify(text, name, stored="")
            self.client.wait("$/progress", lambda progress: progress["value"]["kind"] == "end")
            [lens] = self.client.about("textDocument/codeLens", self.path)
            strengths.append(int(re.fullmatch(r"Vouch: 1 proved; strength (\d+)%", lens["command"]["title"])[1]))
        self.assertEqual(strengths[0], 100)
        self.assertLess(strengths[1], 100)
        self.assertRegex(self.hover(weak, "larger"), rf"(?s)strength\*\*: {strengths[1]}%.*add\n```c\nensures ")

    def test_a_loop_invariant_is_shown_and_inserted(self):
        self.start(options={"engine": "lpi"})
        text = self.LOOP.replace("\n", "\r\n")
        self.verify(text, stored="")
        self.assertRegex(self.hover(text, "while"), r"(?s)loop invariant.*\bj\b")
        self.perform(self.actions(text, "while")["Insert the inferred loop invariant"])
        text = edited(text, self.client.sent("workspace/applyEdit")[-1]["edit"])
        self.assertRegex(text, r"(?s)j = 0;\r\n\t/\*@ loop invariant .*\*/\r\n\twhile")
        self.assertNotRegex(text, "[^\r]\n")
        outcome = self.edit(text)
        self.assertEqual({check["verdict"] for check in outcome["checks"]}, {"proved"})
        self.assertEqual(self.actions(text, "while"), {})

    def test_a_loop_that_needed_no_engine_has_an_invariant_too(self):
        self.start(options={"engine": "inference"})
        text = """int cells[16];
void clear(int is_partial)
{
    int index = 0;
    if (is_partial)
        index = 4;
    for (; index < 16; index++)
        cells[index] = 0;
}
"""
        self.verify(text)
        self.assertIn("index <= 16", self.hover(text, "for"))
        self.assertNotIn("4", self.hover(text, "for"))
        text = edited(text, self.actions(text, "for")["Insert the inferred loop invariant"]["edit"])
        self.assertIn("    /*@ loop invariant index <= 16; */\n    for", text)
        outcome = self.edit(text)
        self.assertIn(("vouch-acsl", "proved"), {(check["tag"], check["verdict"]) for check in outcome["checks"]})
        self.assertEqual(self.actions(text, "for"), {})

    def test_the_inferred_contracts_prove_the_checks(self):
        self.start()
        text = """int limit(void);
#if 0
int sum(const int *cells, int at) { return 0; }
#else
/* \u00e9\U0001F600 */ int sum(const int *cells, int at)
{
    return cells[at] & cells[0];
}
#endif
/*@ assigns \\nothing; */
int first(const int *cell) { return *cell; }
int next(void) { return limit() + 1; }""".replace("\n", "\r\n")
        self.assertGreater(self.verify(text)["counts"]["conditional"], 2)
        self.assertIn("requires \\valid_read(cell);", self.hover(text, "first"))
        for fragment, start in [("cells[at]", "Insert the inferred"), ("first", "Insert the inferred"),
                                ("limit() +", "Declare a contract for 'limit'")]:
            [action] = [action for title, action in self.actions(text, fragment).items() if title.startswith(start)]
            text = edited(text, action["edit"])
            outcome = self.edit(text)
        self.assertEqual(({check["verdict"] for check in outcome["checks"]}, outcome["diagnostics"]), ({"proved"}, []))
        self.assertEqual(text.count("/*@"), 3)
        self.assertNotRegex(text, "[^\r]\n")

    def test_conditions_and_their_suggestion(self):
        self.start()
        text = """/*@ requires 0 <= level <= 100 && 0 <= drain <= 100;
    ensures \\result >= 0; */
int step(int level, int drain)
{
    return level - drain;
}
"""
        [diagnostic] = self.verify(text, stored="")["diagnostics"]
        self.assertGreater(len(diagnostic["message"].splitlines()), 1)
        self.write("a.c", text)
        explanation = self.client.about("vouch/explain", self.path, position=position_of(text, "ensures"))
        [check] = explanation["checks"]
        self.assertEqual((explanation["file"], check["verdict"]), (str(self.path), "violated"))
        self.assertTrue(check["derivation"])
        hover = self.hover(text, "ensures")
        self.assertIn(f"goal  {check['conditions'][0]['goal']}", hover)
        self.assertIn("Fails for", hover)
        text = edited(text, self.actions(text, "ensures")[f"Insert '{check['suggestion']['clause']}'"]["edit"])
        self.assertEqual(text.count("/*@"), 1)
        self.assertEqual({check["verdict"] for check in self.edit(text)["checks"]}, {"proved"})

    def suppress(self, text, fragment):
        [action] = [action for title, action in self.actions(text, fragment).items() if title.startswith("Suppress")]
        return edited(text, action["edit"])

    def test_a_suppression_works_once_it_has_a_reason(self):
        self.start()
        self.verify(FAULTY)
        text = self.suppress(FAULTY, "table[index]")
        self.assertIn("8;\n    /* vouch-suppress bounds:  */\n    return", text)
        self.assertEqual([each["code"] for each in self.edit(text)["diagnostics"]],
                         ["vouch-bounds", "vouch-suppression"])
        text = text.replace(":  */", ": never called */")
        outcome = self.edit(text)
        self.assertEqual((outcome["diagnostics"], outcome["counts"]["violated"]), ([], 1))
        self.assertIn("Suppressed: never called", self.hover(text, "[index]"))

    def test_a_suppression_stays_outside_a_contract(self):
        self.start()
        text = "/*@ requires n > 0;\n    ensures \\result > 1; */\nint same(int n) { return n; }\n"
        self.assertEqual(self.warned(text, self.verify(text)), ["ensures \\result > 1;"])
        text = self.suppress(text, "ensures").replace(":  */", ": known */")
        outcome = self.edit(text)
        self.assertEqual((outcome["state"], outcome["diagnostics"]), ("done", []))

    def test_a_baseline_holds_for_unsaved_text(self):
        self.write("a.c", FAULTY)
        self.compile("-c", "a.c")
        self.vouch("report", "--baseline", "known.json", "--update-baseline")
        self.start(options={"baseline": str(self.folder / "known.json")})
        outcome = self.verify("\n" + FAULTY, stored=FAULTY)
        self.assertEqual((outcome["diagnostics"], outcome["counts"]["violated"]), ([], 1))

    def test_the_witness_to_debug_replay_and_validate(self):
        self.start({"experimental": {"vouchVerdicts": True, "vouchDebugCommand": "my.debug"}}, flags=["-DX"])
        self.verify(INPUT)
        actions = self.actions(INPUT, "counts[digit]")
        debug = actions["Debug the counterexample"]["command"]
        self.assertEqual(debug["command"], "my.debug")
        launch = self.client.about("vouch/witness", self.path, position=debug["arguments"][1])
        self.assertEqual((launch["program"], launch["flags"]), (str(self.path), ["-DX"]))
        self.assertIn("58", Path(launch["witness"]).read_text())

        self.write("a.test-1.harness.c", "the user's")
        self.assertIn("replay: reproduced", self.perform(actions["Write a replay test"])["message"])
        self.assertEqual(self.files("*.harness.c"), ["a.test-1.harness.c", "a.test-2.harness.c"])
        self.assertEqual((self.folder / "a.test-1.harness.c").read_text(), "the user's")
        self.assertEqual(last_line(self.vouch("replay", "--witness", "a.test-2.graphml", "a.c")), "replay: reproduced")

        validate = self.actions(INPUT, "#include")["Validate the witness a.test-2.graphml"]
        self.assertIn("witness: confirmed", self.perform(validate)["message"])
        self.assertIn("witness: confirmed", self.client.sent("window/showMessage")[-1]["message"])
        with self.assertRaisesRegex(RuntimeError, "missing.yml"):
            self.client.command("vouch.validateWitness", self.path.as_uri(), "missing.yml")
        self.edit(INPUT + "\n\n")
        with self.assertRaisesRegex(RuntimeError, "save the file first"):
            self.perform(validate)
