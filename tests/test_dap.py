"""`vouch dap`, as an editor drives it."""

import json
import unittest

from debugging import Debugger, Refused, values
from support import ScratchTest

SUMS = """\
extern int __VERIFIER_nondet_int(void);
int total;

static int sum(const int *items, int count)
{
    int result = 0;
    for (int i = 0; i < count; i++) {
        int item = items[i];
        result += item;
    }
    return result;
}

int main(void)
{
    int items[4] = {1, 2, 3, 4};
    int count = __VERIFIER_nondet_int();
    if (count != 5)
        return 0;
    total = sum(items, 2);

    total = sum(items, count);
    return 0;
}
"""

SHAPES = """\
#include <stdlib.h>
struct node { int key; struct node *next; };
struct ring { char name[8]; short slots[3]; int low : 3; unsigned high : 9; union { float real; int bits; }; };
static int grid[2][2] = {{1, 2}, {3, 4}};
static int twice(int x) { return 2 * x; }
static int use(struct node copy, int spilt, int length)
{
    int *alias = &spilt, lengthy[length];
    lengthy[0] = copy.key;
    struct ring ring = {"ab", {7, 8, 9}, -2, 300, {1.5f}};
    short *slot = &ring.slots[1];
    struct node *head = malloc(sizeof *head), *gone = malloc(sizeof *gone);
    if (!head || !gone)
        abort();
    *head = (struct node){6, head};
    free(gone);
    const char *text = "a\\"b";
    int (*call)(int) = twice, *none = 0, *past = grid[1] + 2, unset;
    char letter = 'x';
    return grid[1][1] / (*alias - 5);
}
int main(void) { return use((struct node){4, 0}, 5, 2); }
"""


class DebuggerTest(ScratchTest):
    def connect(self, **capabilities):
        debugger = Debugger(self.folder)
        self.addCleanup(debugger.close)
        self.assertTrue(debugger.ask("initialize", **capabilities)["supportsStepBack"])
        debugger.event("initialized")
        return debugger

    def launch(self, text, *breakpoints, name="a.c", **arguments):
        self.path = self.write(name, text)
        debugger = self.connect()
        debugger.ask("launch", program=name, **arguments)
        self.bound = debugger.set_breakpoints(self.path, *breakpoints)
        debugger.ask("configurationDone")
        return debugger

    def lines(self, debugger, command, count):
        return [debugger.move(command)[2] for _ in range(count)]


class MotionTest(DebuggerTest):
    def test_stops_at_the_failure_and_ends_after_it(self):
        debugger = self.launch(SUMS)
        self.assertEqual(debugger.halt(), ("exception", "sum", 8))
        self.assertEqual([(frame["name"], frame["line"], frame["source"]["path"]) for frame in debugger.frames()],
                         [("sum", 8, str(self.path)), ("main", 22, str(self.path))])
        self.assertRegex(debugger.ask("exceptionInfo", threadId=1)["description"], "past the end of 'items'")
        self.assertEqual(debugger.move("next"), ("exception", "sum", 8))
        debugger.ask("continue", threadId=1)
        debugger.event("terminated")
        debugger.ask("disconnect")
        self.assertEqual(debugger.process.wait(), 0)

    def test_steps_in_over_and_out(self):
        debugger = self.launch(SUMS, stopOnEntry=True)
        self.assertEqual(debugger.halt(), ("entry", "main", 16))
        self.assertEqual(self.lines(debugger, "next", 3), [17, 18, 20])
        self.assertEqual(self.lines(debugger, "stepIn", 6), [6, 7, 8, 9, 7, 8])
        self.assertEqual(debugger.move("stepOut"), ("step", "main", 20))
        self.assertEqual(debugger.move("next"), ("step", "main", 22))
        self.assertEqual(debugger.move("next"), ("exception", "sum", 8))

    def test_steps_back_over_calls_and_restores_values(self):
        debugger = self.launch(SUMS, 6)
        debugger.halt()
        self.assertEqual(debugger.move("continue"), ("breakpoint", "sum", 6))
        debugger.set_breakpoints(self.path)
        self.assertEqual((debugger.move("stepBack"), debugger.evaluate("total")), (("step", "main", 22), "3"))
        self.assertEqual((debugger.move("stepBack"), debugger.evaluate("total")), (("step", "main", 20), "0"))
        self.assertEqual(self.lines(debugger, "stepBack", 3), [18, 17, 16])
        self.assertEqual(debugger.move("stepBack"), ("entry", "main", 16))

    def test_conditional_breakpoints_work_in_both_directions(self):
        debugger = self.launch(SUMS, {"line": 9, "condition": "items[i] % 2 == 0"})
        seen = [(debugger.halt()[0], debugger.evaluate("count * 10 + i"))]
        for command in ["continue"] * 3 + ["reverseContinue"] * 3:
            seen.append((debugger.move(command)[0], debugger.evaluate("count * 10 + i")))
        hits = [("breakpoint", place) for place in ("21", "51", "53")]
        self.assertEqual(seen, hits + [("exception", "54")] + hits[::-1])
        self.assertEqual(debugger.move("reverseContinue"), ("entry", "main", 16))

    def test_breakpoints_move_to_code_within_their_function(self):
        debugger = self.launch(SUMS, 21, 13, {"line": 9, "condition": "i = 1"})
        self.assertEqual([(point["verified"], point["line"]) for point in self.bound],
                         [(True, 22), (False, 13), (False, 9)])
        self.assertEqual(debugger.halt(), ("breakpoint", "main", 22))

    def test_breakpoints_may_come_before_the_launch(self):
        path = self.write("a.c", SUMS)
        debugger = self.connect(linesStartAt1=False, pathFormat="uri")
        self.assertFalse(debugger.set_breakpoints(path.as_uri(), 20)[0]["verified"])
        debugger.ask("configurationDone")
        debugger.ask("launch", program=str(path))
        self.assertEqual(debugger.event("breakpoint")["breakpoint"], {"id": 1, "verified": True, "line": 21})
        self.assertEqual(debugger.halt(), ("breakpoint", "main", 21))
        self.assertEqual(debugger.frames()[0]["source"]["path"], path.as_uri())

    def test_a_long_run_goes_back_and_can_be_paused(self):
        debugger = self.launch("static int spin(void) {\n int i = 0;\n while (i < 1000000)\n  i++;\n return i;\n}\n"
                               "int main(void) {\n int n = spin();\n return 1 / (n - 1000000);\n}\n")
        self.assertEqual(debugger.halt(), ("exception", "main", 9))
        self.assertEqual(self.lines(debugger, "stepBack", 2), [9, 8])
        request = b'{"seq": 0, "type": "request", "command": "%s"}'
        debugger.write(request % b"next", request % b"pause")
        self.assertEqual(debugger.halt()[:2], ("pause", "spin"))
        debugger.move("continue")
        debugger.set_breakpoints(self.path, 4)
        self.assertEqual((debugger.move("reverseContinue")[2], debugger.evaluate("i")), (4, "999999"))

    def test_a_leak_stops_where_the_pointer_is_lost(self):
        debugger = self.launch("#include <stdlib.h>\nint main(void) {\n char *p = malloc(3);\n p = 0;\n return 0;\n}\n")
        self.assertEqual(debugger.halt(), ("exception", "main", 4))
        self.assertEqual(debugger.evaluate("p"), "the block allocated at line 3")

    def test_a_failure_in_the_c_library_stops_at_the_call(self):
        debugger = self.launch('#include <string.h>\nint main(void) {\n char to[2], *from = "abc";\n'
                               ' strcpy(to, from);\n}\n', stopOnEntry=True)
        debugger.halt()
        self.assertEqual(self.lines(debugger, "stepIn", 2), [4, 4])
        self.assertEqual([frame["name"] for frame in debugger.frames()], ["main"])


class VariableTest(DebuggerTest):
    def test_every_kind_of_value_is_shown(self):
        debugger = self.launch(SHAPES, 8, line=20)
        self.assertEqual(debugger.halt(), ("breakpoint", "use", 8))
        self.assertEqual(debugger.move("stepBack"), ("step", "main", 22))
        debugger.set_breakpoints(self.path)
        debugger.move("continue")
        variables = debugger.scope()
        self.assertEqual(values(variables), {
            "copy": "{key = 4, next = NULL}", "spilt": "5", "length": "2", "alias": "&spilt", "lengthy": "{4, ?}",
            "ring": '{name = "ab", slots = {7, 8, 9}, low = -2, high = 300, {real = 1.5, bits = 1069547520}}',
            "slot": "&ring.slots[1]", "past": "&grid[2][0] <out of bounds>", "head": "the block allocated at line 12",
            "gone": "the block allocated at line 12 <freed>", "text": '"a\\"b"', "call": "&twice", "none": "NULL",
            "unset": "<uninitialised>", "letter": "120 'x'"})
        self.assertEqual(variables["head"]["type"], "struct node *")
        self.assertEqual(values(debugger.children(variables["slot"])), {"[0]": "8", "[1]": "9"})
        self.assertEqual(values(debugger.children(variables["alias"])), {"*alias": "5"})
        self.assertEqual(debugger.children(variables["ring"])["real"]["evaluateName"], "ring.real")
        key = debugger.children(debugger.children(variables["head"])["next"])["key"]
        self.assertEqual((key["value"], key["evaluateName"]), ("6", "head->next->key"))
        self.assertEqual([variables[name]["variablesReference"] for name in ("gone", "none", "past")], [0, 0, 0])
        grid = debugger.scope("Globals")["grid"]
        self.assertEqual(values(debugger.children(grid, start=1, count=1)), {"[1]": "{3, 4}"})

    def test_expressions(self):
        debugger = self.launch(SHAPES, line=20)
        debugger.halt()
        answers = {"head->next->key + ring.low": "4", "slot[-1]": "7", "ring.slots + 3 - slot": "2", "*(slot + 1)": "9",
                   "&grid[1][0]": "&grid[1][0]", "ring.real * 3": "4.5", "none && *none": "0", "-7 / 2": "-3",
                   "none == NULL": "1", "letter == 'x' ? 1 << 40 : 0": "1099511627776", "sizeof(grid)": "16",
                   "grid[2][0]": "<out of bounds>", "gone->key": "<freed>", "*none": "<invalid address>"}
        self.assertEqual({text: debugger.evaluate(text) for text in answers}, answers)
        complaints = {"missing": "no variable 'missing'", "ring.size": "no member 'size'", "1 / 0": "divides by zero",
                      "unset + 1": "uninitialised", "twice(1)": "cannot be evaluated", "length++": "not an expression",
                      "*length": "needs an array", "": "not an expression", "(" * 5000: "not an expression"}
        for text, complaint in complaints.items():
            with self.subTest(text[:20]), self.assertRaisesRegex(Refused, complaint):
                debugger.evaluate(text)

    def test_each_frame_of_a_recursion_has_its_own_values(self):
        debugger = self.launch("static int down(int n) {\n int own[1] = {2 * n};\n int half = 10 / n;\n"
                               " return down(n - 1) + own[0] + half;\n}\nint main(void) { return down(2); }\n", line=3)
        debugger.halt()
        self.assertEqual([values(debugger.scope(frame=frame)) for frame in range(3)],
                         [{"n": "0", "own": "{0}", "half": "<uninitialised>"}, {"n": "1", "own": "{2}", "half": "10"},
                          {"n": "2", "own": "{4}", "half": "5"}])

    def test_scopes_end_and_hide(self):
        debugger = self.launch("int x = 1;\nint main(void) {\n int y = x + 1;\n {\n  int y = 3, x = 4;\n  y += x;\n }\n"
                               " return 1 / (y - 2);\n}\n", 6)
        debugger.halt()
        self.assertEqual((values(debugger.scope()), debugger.evaluate("x")), ({"y": "3", "x": "4"}, "4"))
        debugger.move("continue")
        self.assertEqual((values(debugger.scope()), debugger.evaluate("x")), ({"y": "2"}, "1"))


class LaunchTest(DebuggerTest):
    def walk(self, debugger):
        steps = [debugger.halt()]
        while steps[-1][0] != "exception":
            steps.append((*debugger.move("stepIn"), values(debugger.scope())))
        return steps

    def test_both_witness_formats_give_the_same_steps_as_the_analysis(self):
        expected = self.walk(self.launch(SUMS, stopOnEntry=True))
        self.vouch("check", "--witness-dir", ".", "a.c")
        for witness in ("a.vouch-1.graphml", "a.vouch-1.yml"):
            with self.subTest(witness):
                debugger = self.launch(SUMS, stopOnEntry=True, witness=witness)
                self.assertEqual(self.walk(debugger), expected)
                self.assertNotIn("__vouch", json.dumps(debugger.unread))

    def test_a_witness_that_only_constrains_the_run(self):
        text = ("extern int __VERIFIER_nondet_int(void);\nvoid reach_error(void);\nint main(void) {\n"
                " int x = __VERIFIER_nondet_int();\n if (x > 0)\n  reach_error();\n}\n")
        witness = """<graphml><graph><data key="witness-type">violation_witness</data>
            <node id="a"><data key="entry">true</data></node><node id="b"><data key="violation">true</data></node>
            <edge source="a" target="b"><data key="startline">4</data><data key="assumption">%s;</data></edge>
            </graph></graphml>"""
        self.write("w.graphml", witness % "x * 3 == 123 &amp;&amp; x &lt; 99 &amp;&amp; x > 9")
        debugger = self.launch(text, witness="w.graphml")
        self.assertEqual((debugger.halt(), debugger.evaluate("x")), (("exception", "main", 6), "41"))
        self.write("w.graphml", witness % "x == -1")
        with self.assertRaisesRegex(Refused, "the witness is rejected"):
            self.launch(text, witness="w.graphml")

    def test_the_line_chooses_among_the_violations_of_a_library(self):
        text = "int f(void) {\n int a = 0;\n return 1 / a;\n}\nint g(void) {\n int b = 40;\n return 1 << b;\n}\n"
        self.assertEqual(self.launch(text, line=7).halt(), ("exception", "g", 7))
        self.assertEqual(self.launch(text, line=3).halt(), ("exception", "f", 3))

    def test_a_library_function_shows_its_callers_memory(self):
        text = ("struct box { int at; int cells[4]; };\nint get(struct box *box) {\n if (box->at < 0 || box->at > 4)\n"
                "  return 0;\n return box->cells[box->at];\n}\n")
        debugger = self.launch(text)
        self.assertEqual(debugger.halt(), ("exception", "get", 5))
        self.assertEqual(debugger.children(debugger.scope()["box"])["at"]["value"], "4")
        self.assertEqual((debugger.move("reverseContinue"), debugger.evaluate("box->at")), (("entry", "get", 3), "4"))

    def test_a_sequence_of_calls_is_one_run(self):
        text = "static int cells[2], top;\nvoid push(int x) {\n if (top <= 2)\n  cells[top++] = x;\n}\n"
        debugger = self.launch(text, stopOnEntry=True)
        self.assertEqual(debugger.halt(), ("entry", "push", 3))
        self.assertEqual((self.lines(debugger, "next", 3), debugger.evaluate("top")), ([4, 5, 3], "1"))
        self.assertEqual((debugger.move("stepOut"), debugger.evaluate("top")), (("step", "push", 3), "2"))
        self.assertEqual(self.lines(debugger, "stepBack", 3), [5, 4, 3])
        self.assertEqual(debugger.move("continue"), ("exception", "push", 4))

    def test_the_witness_of_a_library_function(self):
        text = ("int sum(const unsigned char *p, unsigned long n, int *out) {\n if (n < 2 || p[0] != 7)\n  return 0;\n"
                " *out = 0;\n for (unsigned long i = 1; i < n; i++)\n  *out = p[i] |\n   p[i + 1];\n return 1;\n}\n")
        self.write("a.c", text)
        self.compile("-c", "a.c")
        for witness in "a.vouch-1.graphml", "a.vouch-1.yml":
            debugger = self.launch(text, witness=witness)
            self.assertEqual((debugger.halt(), debugger.evaluate("i + 1 - n")), (("exception", "sum", 7), "0"))

    def test_the_witness_of_a_sequence_of_calls(self):
        text = "static int cells[2], top;\nvoid push(int x) {\n if (top <= 2)\n  cells[top++] = x;\n}\n"
        self.write("a.c", text)
        self.compile("-c", "a.c")
        for witness in "a.vouch-1.graphml", "a.vouch-1.yml":
            debugger = self.launch(text, witness=witness)
            self.assertEqual((debugger.halt(), debugger.evaluate("top")), (("exception", "push", 4), "3"))
        with self.assertRaisesRegex(Refused, "with the witness's caller"):
            self.launch(text.replace("2", "3"), witness=witness)

    def test_flags_come_from_the_compilation_database(self):
        header = self.write("include/divide.h", "static int divide(int by)\n{\n    return 1 / by;\n}\n")
        self.write("build/compile_commands.json", json.dumps([{
            "directory": str(self.folder / "build"), "file": "../a.c", "command": "gcc -I../include -c ../a.c"}]))
        debugger = self.launch('#include "divide.h"\nint main(void) { return divide(BY); }\n', flags=["-DBY=0"])
        debugger.halt()
        self.assertEqual(debugger.frames()[0]["source"]["path"], str(header))

    def test_files_as_people_save_them(self):
        text = '\ufeffint main(void) {\r\n\tint zero = 0;\r\n\t/* \U0001f600é */ return 1 / zero;\r\n}\r\n'
        debugger = self.launch(text, 2, name="my 'files'/é.c")
        self.assertEqual(debugger.halt(), ("breakpoint", "main", 2))
        debugger.move("continue")
        self.assertEqual(debugger.frames()[0]["column"], len("\t/* XXe */ return 1 /"))

    def test_a_preprocessed_file_is_shown_as_it_is(self):
        debugger = self.launch('# 40 "gone.c"\nint main(void) {\n int zero = 0;\n return 1 / zero;\n}\n', 3, name="a.i")
        self.assertEqual(debugger.halt(), ("breakpoint", "main", 3))
        self.assertEqual(debugger.frames()[0]["source"]["path"], str(self.path))

    def test_each_refusal_names_its_cause(self):
        self.write("safe.c", "int main(int argc, char **argv) { return argc - 1; }\n")
        self.write("broken.c", "int main(void) { return missing; }\n")
        self.vouch("check", "--witness-dir", ".", "safe.c")
        refusals = [({}, "needs 'program'"), ({"program": "none.c"}, "cannot read"), ({"program": 3}, "wrong type"),
                    ({"program": "broken.c"}, "missing"), ({"program": "safe.c"}, "no violation was found"),
                    ({"program": "safe.c", "flags": "-O2"}, "list of strings"),
                    ({"program": "safe.c", "options": {"engine": "steam"}}, "steam"),
                    ({"program": "safe.c", "witness": "safe.vouch.yml"}, "correctness witness"),
                    ({"program": "safe.c", "witness": "broken.c"}, "cannot read the witness")]
        for arguments, cause in refusals:
            with self.subTest(cause), self.assertRaisesRegex(Refused, cause):
                self.connect().ask("launch", **arguments)

    def test_wrong_messages_do_not_end_the_session(self):
        debugger = self.connect()
        debugger.write(b"{not json", b"[]")
        for command, cause in (("next", "no counterexample"), ("attach", "not supported"), ("setBreakpoints", "path")):
            with self.assertRaisesRegex(Refused, cause):
                debugger.ask(command)
        debugger.ask("launch", program=str(self.write("a.c", SUMS)))
        for command, arguments in (("variables", {"variablesReference": 9}), ("scopes", {"frameId": 99})):
            with self.assertRaisesRegex(Refused, "no such"):
                debugger.ask(command, **arguments)
        self.assertEqual(len(debugger.frames()), 1)

    def test_a_search_can_be_cancelled(self):
        self.write("a.c", SUMS)
        debugger = self.connect()
        debugger.write(b'{"seq": 8, "command": "launch", "arguments": {"program": "a.c"}}',
                       b'{"seq": 9, "command": "disconnect"}')
        self.assertRegex(debugger.receive("request_seq", 8)["message"], "cancelled")
        self.assertEqual(debugger.process.wait(), 0)


if __name__ == "__main__":
    unittest.main()
