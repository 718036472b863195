"""Thirty everyday bugs for zlib 1.2.13, Lua 5.4.4 and cJSON 1.7.15: see scripts/seed-bugs."""

from typing import NamedTuple


class Bug(NamedTuple):
    library: str
    file: str
    kind: str
    rule: int  # of "Who is to blame" that covers it, or 0
    old: str   # its first occurrence is replaced, on the same lines
    new: str


BOUND, NULL, SIZE, FREE, START = "bound off by one", "null check", "wrong size", "lifetime", "initial value"

BUGS = [
    Bug("zlib", "trees.c", BOUND, 3, "n < L_CODES;  n++) s->dyn_ltree", "n <= HEAP_SIZE;  n++) s->dyn_ltree"),
    Bug("zlib", "trees.c", BOUND, 3, "bits <= MAX_BITS; bits++) s->bl_count",
        "bits <= MAX_BITS+1; bits++) s->bl_count"),
    Bug("zlib", "trees.c", SIZE, 3, "ush next_code[MAX_BITS+1];", "ush next_code[MAX_BITS];"),
    Bug("zlib", "inftrees.c", BOUND, 3, "len = 1; len < MAXBITS; len++", "len = 1; len <= MAXBITS; len++"),
    Bug("zlib", "deflate.c", BOUND, 3, "if (level < 0 || level > 9 || strategy",
        "if (level < 0 || level > 10 || strategy"),
    Bug("zlib", "inflate.c", NULL, 2, "if (strm == Z_NULL) return Z_STREAM_ERROR;",
        "if (strm != Z_NULL) return Z_STREAM_ERROR;"),
    Bug("zlib", "gzlib.c", FREE, 2, "free(state->path);\n        free(state);",
        "free(state);\n        free(state->path);"),
    Bug("zlib", "inflate.c", SIZE, 2, "unsigned char hbuf[4];", "unsigned char hbuf[2];"),
    Bug("zlib", "gzread.c", NULL, 0, "if (file == NULL)\n        return -1;", "\n"),
    Bug("zlib", "gzwrite.c", SIZE, 0, "malloc(state->want);", "malloc(state->want >> 10);"),
    Bug("zlib", "adler32.c", BOUND, 0, "while (len--) {", "while (len-- + 1) {"),
    Bug("lua", "lstate.c", BOUND, 3, "i < LUA_NUMTAGS; i++) g->mt", "i <= LUA_NUMTAGS; i++) g->mt"),
    Bug("lua", "ltm.c", BOUND, 3, "i<TM_N;", "i<=TM_N;"),
    Bug("lua", "lstring.c", BOUND, 0, "for (j = STRCACHE_M - 1; j > 0; j--)",
        "for (j = STRCACHE_M - 1; j >= 0; j--)"),
    Bug("lua", "ltable.c", SIZE, 3, "unsigned int nums[MAXABITS + 1];", "unsigned int nums[MAXABITS];"),
    Bug("lua", "lstate.c", SIZE, 2, "char buff[3 * sizeof(size_t)];", "char buff[2 * sizeof(size_t)];"),
    Bug("lua", "ldebug.c", NULL, 2, "((f) == NULL || (f)->c.tt", "((f) != NULL || (f)->c.tt"),
    Bug("lua", "ldblib.c", SIZE, 2, "char buff[5];", "char buff[3];"),
    Bug("lua", "lundump.c", SIZE, 0, "char buff[LUAI_MAXSHORTLEN];", "char buff[LUAI_MAXSHORTLEN / 8];"),
    Bug("lua", "lstring.c", BOUND, 0, "for (; l > 0; l--)\n    h ^= ((h<<5) + (h>>2) + cast_byte(str[l - 1]));",
        "for (; l > 0; l--)\n    h ^= ((h<<5) + (h>>2) + cast_byte(str[l - 2]));"),
    Bug("lua", "lstrlib.c", SIZE, 0, "char form[MAX_FORMAT];", "char form[3];"),
    Bug("cjson", "cJSON.c", NULL, 2, "if (array == NULL)\n    {\n        return 0;", "if (array == NULL)\n    {\n"),
    Bug("cjson", "cJSON.c", NULL, 2, "if ((a == NULL) || (b == NULL) || ((a->type",
        "if ((a == NULL) || (b != NULL) || ((a->type"),
    Bug("cjson", "cJSON.c", NULL, 2, "if ((item == NULL) || (array == NULL) || (array == item))",
        "if ((item == NULL) && (array == NULL))"),
    Bug("cjson", "cJSON.c", BOUND, 3, "i < (sizeof(number_c_string) - 1)", "i < sizeof(number_c_string)"),
    Bug("cjson", "cJSON.c", SIZE, 2, "memset(node, '\\0', sizeof(cJSON));", "memset(node, '\\0', 2 * sizeof(cJSON));"),
    Bug("cjson", "cJSON.c", FREE, 2, "global_hooks.deallocate(item);\n        item = next;",
        "global_hooks.deallocate(item);\n        item = item->next;"),
    Bug("cjson", "cJSON.c", SIZE, 0, "length = strlen((const char*)string) + sizeof(\"\");\n"
        "    copy = (unsigned char*)hooks->allocate(length);",
        "length = strlen((const char*)string) + sizeof(\"\");\n"
        "    copy = (unsigned char*)hooks->allocate(length - 1);"),
    Bug("cjson", "cJSON.c", START, 2, "    cJSON *child = NULL;\n    size_t size = 0;",
        "    cJSON *child = NULL;\n    size_t size;"),
    Bug("cjson", "cJSON.c", NULL, 0, "if (item == NULL)\n    {\n        return false;\n    }\n\n"
        "    return (item->type & 0xFF) == cJSON_String;", "\n\n\n\n\n    return (item->type & 0xFF) == cJSON_String;"),
]
