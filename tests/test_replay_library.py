"""`vouch replay` builds the caller that a warning in a library function needs."""

from pathlib import Path

from support import ScratchTest, last_line

CASES = Path(__file__).parent / "cases" / "blame"

ALLOCATES = """#include <stdlib.h>
int *fresh(void)
{
    int *first = malloc(4), *cell = calloc(1, 4);
    if (cell == NULL)
        *cell = 0;
    free(first);
    return cell;
}
"""

ASKS = """struct source { struct source *(*open)(void); int (*next)(void); int kind; };
extern struct source *standard;
extern const unsigned char widths[];
int mode;
int read_one(void)
{
    static int table[4];
    struct source *source = standard->open();
    unsigned code = source->next();
    return mode == 3 && widths[2] == 7 && source->kind == 9 && code <= 4 ? table[code] : 0;
}
"""


class LibraryReplay(ScratchTest):
    def warnings(self, program, witness_format, *words):
        result = self.vouch("check", "--effort=build", f"--witness={witness_format}",
                            self.write("a.c", program).name, *words)
        self.assertEqual(last_line(result), "verdict: false", result.stderr)
        return result.stdout + result.stderr

    def assert_reproduced(self, witness, message):
        result = self.vouch("replay", "--witness", witness, "a.c")
        self.assertEqual(last_line(result), "replay: reproduced", result.stdout + result.stderr)
        self.assertIn(message, result.stdout)

    def test_a_buffer_is_as_long_as_its_length_says(self):
        self.warnings((CASES / "guards.c").read_text(), "yaml")
        self.assert_reproduced("a.vouch-3.yml", "index 4 out of bounds")
        self.assert_reproduced("a.vouch-16.yml", "heap-buffer-overflow")

    def test_blocks_and_functions_of_the_caller(self):
        told = self.warnings((CASES / "callers-memory.c").read_text(), "graphml")
        self.assertIn("'node->value' is 42", told)
        self.assertIn("'node->next' is NULL", told)
        self.assertNotIn("0x4", told)
        self.assert_reproduced("a.vouch-6.graphml", "heap-use-after-free")
        self.assert_reproduced("a.vouch-7.graphml", "a.c:68")

    def test_globals_and_answers(self):
        for model in ("LP64", "ILP32"):
            self.assertIn("'mode' is 3", self.warnings(ASKS, "graphml", f"--data-model={model}"))
            self.assert_reproduced("a.vouch-1.graphml", "index 4 out of bounds")

    def test_an_earlier_call(self):
        told = self.warnings((CASES / "earlier-call.c").read_text(), "graphml")
        self.assertIn("a caller first calls 'start'", told)
        self.assert_reproduced("a.vouch-1.graphml", "index 8 out of bounds")
        self.assert_reproduced("a.vouch-2.graphml", "null pointer")

    def test_a_stored_witness_still_replays(self):
        stored = Path(__file__).parent / "data" / "witnesses"
        result = self.vouch("replay", "--witness", str(stored / "gate.yml"), str(stored / "gate.c"))
        self.assertEqual(last_line(result), "replay: reproduced", result.stdout + result.stderr)

    def test_a_failed_allocation(self):
        self.assertIn("the allocation fails", self.warnings(ALLOCATES, "yaml"))
        self.assert_reproduced("a.vouch-1.yml", "null pointer")
