"""Whole programs: `embed`, `vouch link` and `vouch check -p`."""

import json
import shlex

from support import COMPILER, ROOT, ScratchTest, last_line, run

SAMPLE = ROOT / "tests" / "data" / "embedded-1.o"
TABLE = "static int table[4];\nint at(int index)\n{\n    return table[index];\n}\n"


def asserting(declarations, claim, statements=""):
    return f"#include <assert.h>\n{declarations}\nint main(void) {{ {statements} assert({claim}); }}\n"


class LinkTest(ScratchTest):
    def build(self, *flags, options=("embed", "witness=none", "engine=intervals"), **sources):
        for name, text in sources.items():
            self.write(f"{name}.c", text)
        result = self.compile("-c", *flags, *(f"{name}.c" for name in sources), options=options)
        self.assertEqual(result.returncode, 0, result.stderr)

    def tool(self, *words):
        result = run(words, self.folder)
        self.assertEqual(result.returncode, 0, result.stderr)

    def assert_verdict(self, verdict, *words):
        result = self.vouch(*words)
        self.assertEqual((last_line(result), result.returncode),
                         (f"verdict: {verdict}", {"true": 0, "false": 1, "unknown": 3}[verdict]),
                         result.stdout + result.stderr)
        return result

    def assert_refused(self, message, *words):
        result = self.vouch(*words)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn(message, result.stderr)


class Joining(LinkTest):
    def test_a_conditional_check_is_settled_by_its_caller(self):
        self.build("-O2", "-pipe", table=TABLE, good="int at(int);\nint main(void) { return at(3); }",
                   bad="int at(int);\nint main(void) { return at(4); }")
        self.assert_verdict("unknown", "link", "table.o")
        self.assert_verdict("true", "link", "good.o", "table.o")
        result = self.assert_verdict("false", "link", "bad.o", "table.o")
        self.assertRegex(result.stderr, r"(?m)^table.c:4:\d+: warning: index 4 .*\[vouch-bounds\]")
        self.assertIn("bad.c, line 2: ", result.stderr)

    def test_only_the_c_library_is_known_to_call_nothing_by_name(self):
        source = "#include <{}>\nint at(int); void hook(void);\nint main(void) {{ {}; return at(3); }}"
        self.build(table=TABLE, plain=source.format("unistd.h", "usleep(1)"),
                   loader=source.format("dlfcn.h", 'dlopen("plugin.so", RTLD_NOW)'),
                   hooked=source.format("unistd.h", "hook()"))
        self.assert_verdict("true", "link", "plain.o", "table.o")
        self.assert_verdict("unknown", "link", "loader.o", "table.o")
        self.assertIn("conditional at line 4 of table.c",
                      self.assert_verdict("unknown", "link", "hooked.o", "table.o").stdout)

    def test_statics_of_one_name_stay_apart(self):
        statics = "static int n = {0}; __attribute__((used)) static int get(void) {{ return n; }}\n"
        self.build(other=statics.format(1) + "int other(void) { return get(); }",
                   main=asserting(statics.format(2) + "int other(void);", "get() == 2 && other() == 1"))
        self.assert_verdict("true", "link", "main.o", "other.o")

    def test_a_global_is_one_whether_or_not_its_address_is_taken(self):
        self.build(plain="int n = 5; void bump(void) { n++; }",
                   main=asserting("extern int n; void bump(void);", "n == 7",
                                  "int *p = &n; bump(); ++*p;"),
                   direct=asserting("extern int n; void bump(void);", "n == 5", "bump();"))
        self.assert_verdict("true", "link", "main.o", "plain.o")
        self.assert_verdict("false", "link", "direct.o", "plain.o")

    def test_an_array_takes_its_size_and_pointers_from_its_definition(self):
        self.build(data="int one(void) { return 1; } int (*hooks[2])(void) = {one, one};",
                   main=asserting("extern int (*hooks[])(void); int one(void);",
                                  "hooks[1] == one && hooks[1]() == 1"),
                   past="extern int (*hooks[])(void); int main(void) { return !hooks[2]; }")
        self.assert_verdict("true", "link", "main.o", "data.o")
        self.assert_verdict("false", "link", "past.o", "data.o")

    def test_weak_definitions(self):
        self.build(weak="__attribute__((weak)) int level(void) { return 1; }",
                   strong="int level(void) { return 2; }",
                   main=asserting("int level(void);", "level() == 1"))
        self.tool(COMPILER, "-c", "strong.c", "-o", "plain.o")
        self.assert_verdict("true", "link", "main.o", "weak.o")
        self.assert_verdict("false", "link", "main.o", "weak.o", "strong.o")
        self.assert_verdict("unknown", "link", "main.o", "weak.o", "plain.o")
        self.tool(COMPILER, "main.o", "weak.o", "-o", "alone")
        self.assert_verdict("true", "link", "alone")
        self.tool(COMPILER, "main.o", "weak.o", "plain.o", "-o", "replaced")
        self.assert_verdict("unknown", "link", "replaced")
        self.tool("ld", "-r", "weak.o", "plain.o", "-o", "merged.o")
        self.assert_verdict("unknown", "link", "main.o", "merged.o")

    def test_common_symbols(self):
        self.build("-fcommon", tentative="int n;", given="int n = 3;", main=asserting("int n;", "n == 0"))
        self.assert_verdict("true", "link", "main.o", "tentative.o")
        self.assert_verdict("false", "link", "main.o", "tentative.o", "given.o")

    def test_a_weak_or_common_definition_must_be_as_large_as_its_declarations(self):
        self.build("-fcommon", weak="__attribute__((weak)) int n[4] = {1};", common="int n[4];",
                   main="extern int n[8]; int main(void) { return n[6]; }")
        for small in "weak.o", "common.o":
            self.assert_refused(f"its definition in '{small}' has only 16", "link", "main.o", small)

    def test_an_inline_function_has_one_address(self):
        header = "inline int one(void) { return 1; }\nint (*get(void))(void);\n"
        getter = "int (*get(void))(void) { return one; }"
        self.build(external=header + "extern int one(void);" + getter, copy=header + getter,
                   same=asserting(header, "get() == one && one() == 1"),
                   stored=asserting(header + "int (*kept)(void) = one;", "get() != kept"))
        for other in "external.o", "copy.o":
            self.assert_verdict("true", "link", "same.o", other)
            self.assert_verdict("false", "link", "stored.o", other)

    def test_clashes_are_refused(self):
        self.build(one="int n = 1;", two="int n = 2;", code="int n(void) { return 0; }")
        self.assert_refused("'n' is defined in both 'one.o' and 'two.o'", "link", "one.o", "two.o")
        self.assert_refused("a function in 'code.o' but a variable in 'one.o'", "link", "one.o", "code.o")
        self.build(wide="extern int n[8]; int last(void) { return n[7]; }")
        self.assert_refused("'n' has 32 bytes in 'wide.o', but its definition in 'one.o' has only 4",
                            "link", "one.o", "wide.o")
        self.build("-m32", narrow="int m;")
        self.assert_refused("different targets", "link", "one.o", "narrow.o")

    def test_a_library_function_may_be_replaced(self):
        self.build(own="#include <stdlib.h>\nint atoi(const char *text) { return 5; }",
                   main=asserting("#include <stdlib.h>", 'atoi("1") == 1'))
        self.assert_verdict("false", "link", "main.o", "own.o")

    def test_a_header_is_reported_once(self):
        self.write("half.h", "static inline int share(int n) { return 8 / n; }\n")
        self.build(unused='#include "half.h"\nint unused;',
                   other='#include "half.h"\nint other(void) { return share(2); }',
                   main='#include "half.h"\nint other(void); int main(void) { other(); share(4); }')
        result = self.assert_verdict("true", "link", "--report=all", "--property=div-by-zero", "main.o",
                                     "other.o", "unused.o")
        self.assertEqual(result.stderr.count("half.h:1:"), 1, result.stderr)

    def test_a_contract_in_a_header_is_checked_on_both_sides(self):
        self.write("next.h", "/*@ requires 0 <= n < 9; ensures \\result > n; */\nint next(int n);\n")
        self.build(right='#include "next.h"\nint next(int n) { return n + 1; }',
                   wrong='#include "next.h"\nint next(int n) { return n; }',
                   main='#include "next.h"\nint main(void) { return next(1); }',
                   rude='#include "next.h"\nint main(void) { return next(9); }')
        self.assert_verdict("true", "link", "main.o", "right.o")
        result = self.assert_verdict("false", "link", "main.o", "wrong.o")
        self.assertEqual(result.stderr.count("warning:"), 1, result.stderr)
        self.assertIn("rude.c:2:", self.assert_verdict("false", "link", "rude.o", "right.o").stderr)

    def test_each_file_has_its_own_logic_names(self):
        source = ("//@ logic integer f(integer n) = n <= 0 ? {0} : f(n - 1);\n"
                  "//@ ensures \\result == f(0);\nint {1}(void) {{ return {2}; }}\n")
        self.build(one=source.format(1, "one", 1), two=source.format(2, "two", 2),
                   odd=source.format(2, "odd", 1))
        self.assert_verdict("true", "link", "one.o", "two.o")
        self.assert_verdict("false", "link", "one.o", "odd.o")


class Inputs(LinkTest):
    def test_only_needed_members_of_an_archive_are_taken(self):
        self.build(table=TABLE, rival="int at(int i) { return 1 / (i - 3); }",
                   middle="int at(int); int middle(void) { return at(3); }",
                   main="int middle(void); int main(void) { return middle(); }")
        self.tool("ar", "rc", "lib.a", "table.o", "rival.o", "middle.o")
        self.assert_verdict("true", "link", "main.o", "lib.a")
        self.assert_refused("'lib.a(table.o)' and 'lib.a(rival.o)'", "link", "lib.a")

    def test_an_archive_gives_what_is_missing_at_its_place(self):
        weak = "__attribute__((weak)) int level(void) {{ return {}; }}"
        self.build(one=weak.format(1), two=weak.format(2), main=asserting("int level(void);", "level() == 1"))
        self.tool("ar", "rc", "one.a", "one.o")
        self.tool("ar", "rc", "two.a", "two.o")
        for verdict, inputs in [("true", "main.o one.a two.o"), ("false", "main.o two.a one.o"),
                                ("false", "one.a main.o two.a"), ("true", "one.a main.o")]:
            with self.subTest(inputs):
                self.assert_verdict(verdict, "link", *inputs.split())

    def test_a_member_that_only_some_linkers_take_is_refused(self):
        self.build("-fcommon", given="int n = 3;", tentative="int n;", main=asserting("int n;", "n == 0"))
        self.tool("ar", "rc", "given.a", "given.o")
        self.tool("ar", "rc", "tentative.a", "tentative.o")
        self.assert_refused("'given.a(given.o)' is taken for the common symbol 'n'", "link", "main.o", "given.a")
        self.assert_verdict("true", "link", "main.o", "tentative.a")
        self.assert_verdict("false", "link", "main.o", "given.o", "given.a")

    def test_a_name_of_a_shared_library_has_no_other_definition(self):
        self.build("-fPIC", shared="int level(void) { return 1; }",
                   weak="__attribute__((weak)) int level(void) { return 2; }",
                   main=asserting("int level(void);", "level() == 1"))
        self.tool(COMPILER, "-shared", "shared.o", "-o", "libshared.so")
        self.tool("ar", "rc", "weak.a", "weak.o")
        self.tool(COMPILER, "-c", "weak.c", "-o", "plain.o")
        self.assert_verdict("true", "link", "main.o", "libshared.so")
        for rival in "weak.o", "weak.a", "plain.o":
            self.assert_refused("'level' is defined in both 'libshared.so'", "link", "main.o", rival, "libshared.so")

    def test_a_stripped_program_is_read_from_another_folder(self):
        self.build("-ffunction-sections", table=TABLE, main="int at(int); int main(void) { at(4); }")
        self.tool(COMPILER, "-Wl,--gc-sections", "-s", "main.o", "table.o", "-o", "program")
        self.folder = self.write("else where/empty", "").parent
        result = self.assert_verdict("false", "link", "../program")
        self.assertIn(f"{self.folder.parent.resolve()}/table.c:4:", result.stderr)

    def test_code_without_a_unit_is_named(self):
        self.build(main=asserting("int at(int);", "at(0) == 0"))
        self.write("table.c", TABLE)
        self.tool(COMPILER, "-c", "table.c")
        result = self.assert_verdict("unknown", "link", "main.o", "table.o")
        self.assertIn("'table.o' has no unit", result.stderr)
        self.assertIn("no unit defines 'at'", result.stderr)
        self.assert_refused("no input holds a unit", "link", "table.o")

    def test_under_lto_the_objects_keep_their_units(self):
        self.build("-flto", table=TABLE, main="int at(int); int main(void) { return at(3); }")
        self.tool("ar", "rc", "lib.a", "table.o")
        self.assert_verdict("true", "link", "main.o", "lib.a")
        self.tool(COMPILER, "-flto", "main.o", "table.o", "-o", "program")
        self.assert_refused("under -flto name the objects", "link", "program")

    def test_an_object_of_the_first_format_is_read(self):
        self.assertIn("index 4", self.assert_verdict("false", "link", SAMPLE).stderr)

    def test_damage_is_refused(self):
        whole = SAMPLE.read_bytes()
        start = whole.index(b"vouch-embedded 1")
        self.write("flipped.o", whole[:start + 200] + b"\xff" + whole[start + 201:])
        self.write("newer.o", whole.replace(b"vouch-embedded 1", b"vouch-embedded 7"))
        self.write("short.o", whole[:len(whole) // 2])
        self.write("text.o", "int x;\n")
        self.write("empty.o", "")
        self.tool("ar", "rc", "lib.a", SAMPLE)
        self.tool("ar", "rcT", "thin.a", SAMPLE)
        self.write("short.a", (self.folder / "lib.a").read_bytes()[:100])
        self.write("cut.a", (self.folder / "lib.a").read_bytes()[:-100])
        for name, cause in [("flipped.o", "damaged"), ("newer.o", "format version 7"),
                            ("short.o", "cut short"), ("short.a", "cut short"), ("cut.a", "cut short"),
                            ("text.o", "not an ELF"), ("empty.o", "not an ELF"), ("thin.a", "thin archive"),
                            ("missing.o", "No such file")]:
            with self.subTest(name):
                self.assert_refused(f"cannot read '{name}", "link", name)
                self.assert_refused(cause, "link", name)


class Database(LinkTest):
    def describe(self, *names, flags=()):
        entries = []
        for number, name in enumerate(names):
            words = ["ccache", "cc", *flags, "-MD", "-o", f"{number}.o", "-c", f"../{name}"]
            command = {"arguments": words} if number % 2 else {"command": shlex.join(words)}
            entries.append({"directory": str(self.folder / "out"), "file": f"../{name}", **command})
        self.write("out/compile_commands.json", "\ufeff" + json.dumps(entries, indent=1).replace("\n", "\r\n"))

    def test_flags_and_folders_are_followed(self):
        self.write("my headers/at.h", "int at(int);\n")
        self.write("the table.c", TABLE)
        self.write("main.c", '#include "at.h"\nint main(void) { return at(INDEX); }')
        sources = ["main.c", "the table.c", "the table.c", "other.cpp"]
        self.describe(*sources, flags=["-I../my headers", "-DINDEX=1 + 2"])
        self.assert_verdict("true", "check", "-p", "out")
        self.describe(*sources, flags=["-I../my headers", "-DINDEX=4"])
        self.assertIn("the table.c:4:", self.assert_verdict("false", "check", "-p", "out").stderr)
        self.assertEqual(self.files("out/*"), ["out/compile_commands.json"])

    def test_each_main_makes_a_program(self):
        self.write("table.c", TABLE)
        self.write("mock.c", "int at(int index) { return 0; }")
        self.write("good.c", "int at(int); int main(void) { return at(3); }")
        self.write("bad.c", "int at(int); int main(void) { return at(4); }")
        self.describe("bad.c", "good.c", "table.c")
        self.assertRegex(self.assert_verdict("false", "check", "-p", "out").stdout,
                         "program of bad.c: .*1 violated.*\nprogram of good.c: ")
        self.describe("bad.c", "mock.c", "table.c", "good.c")
        self.assert_refused("'at' is defined in both 'mock.c' and 'table.c'", "check", "-p", "out")
        self.assert_verdict("true", "check", "-p", "out", "good.c", "table.c")

    def test_a_test_may_include_the_source_that_it_tests(self):
        self.write("table.c", TABLE)
        self.write("user.c", "int at(int); int use(void) { return at(1); }")
        self.write("test.c", '#include "table.c"\nint use(void); int main(void) { return use(); }')
        self.describe("table.c", "user.c", "test.c")
        self.assert_verdict("true", "check", "-p", "out")

    def test_mistakes_are_refused(self):
        self.assert_refused("needs a build folder", "check", "-p")
        self.assert_refused("CMAKE_EXPORT_COMPILE_COMMANDS", "check", "-p", ".")
        for text, cause in [("[{", "compile_commands.json:1: "), ("{}", "not a list"), ("[]", "no C file"),
                            ('[{"file": "a.c", "directory": "."}]', "entry 1 has neither")]:
            self.write("compile_commands.json", text)
            self.assert_refused(cause, "check", "-p", ".")
        self.describe("broken.c")
        self.assert_refused("No such file", "check", "-p", "out")
        self.write("broken.c", "int x = ;")
        self.assert_refused("does not compile", "check", "-p", "out")
        self.assert_refused("does not compile 'other.c'", "check", "-p", "out", "other.c")
