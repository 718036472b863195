"""Past each limit of docs/robustness.md the refusal names it, with little memory and CPU time."""

import os

from support import COMPILER, ROOT, VOUCH, ScratchTest, last_line, plugin_flags, run

SAMPLES = ROOT / "tests/data/witnesses"
INVARIANT = "calls + level == start"
MEBIBYTE = 1 << 20


class Limits(ScratchTest):
    def confined(self, *command, mebibytes=512, **keywords):
        """The limit is on CPU time, so that a loaded machine does not reach it."""
        limits = f"ulimit -v {mebibytes * 1024}; ulimit -t 20; exec timeout 250 \"$@\""
        return run(["sh", "-c", limits, "sh", *command], self.folder, **keywords)

    def assert_refused(self, cause, *words):
        result = self.confined(VOUCH, *words)
        self.assertIn(cause, result.stderr)
        self.assertEqual(result.returncode, 2)

    def compile_confined(self, text, *options, **keywords):
        """Returns what is said. The object must be built."""
        self.write("a.c", text)
        (self.folder / "a.o").unlink(missing_ok=True)
        result = self.confined(COMPILER, *plugin_flags(options), "-c", "a.c", **keywords)
        self.assertEqual((result.returncode, self.files("a.o")), (0, ["a.o"]), result.stderr[:999])
        self.assertNotIn("internal error", result.stderr)
        return result.stderr

    def test_sizes_of_files(self):
        self.write("a.c", "int main(void) { return 0; }")
        for name, limit, words in [("a.yml", 256, ["validate", "--witness", "a.yml", "a.c"]),
                                   ("a.prp", 1, ["check", "--property", "a.prp", "a.c"]),
                                   ("compile_commands.json", 256, ["check", "-p", "."]),
                                   ("a.json", 256, ["report", "--baseline", "a.json", "."]),
                                   (".vouch.ini", 1, ["check", "a.c"])]:
            self.compile("-c", "a.c")
            for size in limit * MEBIBYTE + 1, 1 << 33:
                with self.subTest(name=name, size=size):
                    os.truncate(self.write(name, ""), size)
                    self.assert_refused(f"it is larger than {limit} MiB", *words)

    def test_a_file_without_an_end(self):
        (self.folder / "a.prp").symlink_to("/dev/zero")
        self.assert_refused("it is not a regular file", "check", "--property", "a.prp", SAMPLES / "tank.c")

    def test_witnesses(self):
        entities = "".join(f'<!ENTITY a{level + 1} "{f"&a{level};" * 10}">' for level in range(12))
        aliases = "".join(f"- &a{level + 1} [*a{level}, *a{level}]\n" for level in range(60))
        proof = (SAMPLES / "drain.yml").read_text()
        for text, cause in [("<a>" * 300, "it nests more than 256 deep"),
                            (f'<!DOCTYPE g [<!ENTITY a0 "a">{entities}]><graphml id="&a12;"/>', "entity"),
                            ("[" * 34, "it nests more than 32 deep"),
                            ("- &a0 text\n" + aliases, "its aliases stand for more than 16 MiB"),
                            (proof.replace(INVARIANT, "(" * 10001 + "1"), "an expression nests more than 10000 deep"),
                            (proof.replace(INVARIANT, "1+" * MEBIBYTE), "an expression is longer than 1 MiB")]:
            with self.subTest(cause):
                self.assert_refused(cause, "validate", "--witness", self.write("a", text), SAMPLES / "drain.c")

    def test_the_deepest_expression_is_validated(self):
        deepest = "(" * 10000 + INVARIANT + ")" * 10000
        witness = self.write("a.yml", (SAMPLES / "drain.yml").read_text().replace(INVARIANT, deepest))
        result = self.confined(VOUCH, "validate", "--witness", witness, SAMPLES / "drain.c", mebibytes=2048)
        self.assertEqual(last_line(result), "witness: confirmed")

    def test_annotations(self):
        macros = "".join(f"#define A{level + 1} A{level} + A{level}\n" for level in range(40))
        logic = "".join(f"predicate p{level + 1}(integer x) = p{level}(x) && p{level}(-x);" for level in range(40))
        before = f"{macros}/*@ predicate p0(integer x) = x > 0; {logic} */\n"
        claims = {"(" * 999 + "x": "terms nest more than 200 deep",
                  "x" + " " * 70000: "longer than 65536 bytes",
                  "A40 > 0": "more than 32768 tokens",
                  "p40(x)": "20000"}
        functions = "".join(f"void f{len(claim)}(int x) {{ /*@ assert {claim}; */ }}\n" for claim in claims)
        said = self.compile_confined(before + functions, "report=all")
        for cause in claims.values():
            self.assertIn(cause, said)

    def test_messages(self):
        for message, cause in [("Content-Length: 67108865\r\n\r\n", "at most 67108864 bytes"),
                               ("Content-Length: 2050\r\n\r\n" + "[" * 2050, "depth")]:
            self.assertIn(cause, self.confined(VOUCH, "lsp", input=message).stdout)

    def test_deeply_nested_c_is_verified(self):
        body = "{" * 5000 + "return " + "(" * 5000 + "x / 2" + ")" * 5000 + ";" + "}" * 5000
        self.assertIn("note: proved", self.compile_confined(f"int f(int x) {body}\nint g(char x) {{ return x + 1; }}",
                                                            "report=all"))

    def test_too_little_memory_is_named(self):
        for mebibytes in 96, 112:
            said = self.compile_confined((ROOT / "tests/data/faults/faulty.c").read_text(), mebibytes=mebibytes)
            self.assertRegex(said, f"the {mebibytes} MiB that 'ulimit -v' allows ran out|warning")
