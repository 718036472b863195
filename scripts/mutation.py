"""Small random changes to the function bodies of a C source. The result need not compile."""

import random
import re
from collections.abc import Iterator

TOKEN = re.compile(r"""(?P<skipped>/\*.*?\*/|//[^\n]*|^[ \t]*\#(?:\\\n|[^\n])*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
                       |[A-Za-z_]\w*|\d[\w.]*|->|\+\+|--|&&|\|\||<<|>>|[-+<>=!]=|\S""", re.S | re.M | re.X)
ALIKE = [["<", "<=", ">", ">=", "==", "!="], ["+", "-"], ["*", "/", "%"], ["++", "--"], ["&&", "||"], ["+=", "-="],
         ["&", "|", "^"], ["<<", ">>"], ["break", "continue"], ["int", "unsigned", "short", "char"]]
TYPE_OR_KEYWORD = {"int", "unsigned", "signed", "char", "short", "long", "void", "float", "double", "struct", "const",
                   "_Bool", "return", "else", "goto", "break", "continue", "sizeof", "static", "do", "case"}

Edit = tuple[int, int, str]


def body_tokens(source: str) -> list[re.Match[str]]:
    tokens = []
    depth = 0
    for token in TOKEN.finditer(source):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth > 0 and not token["skipped"]:
            tokens.append(token)
    return tokens


def is_variable(tokens: list[re.Match[str]], index: int) -> bool:
    before, name, after = (token[0] for token in tokens[index - 1:index + 2])
    return (name.isidentifier() and not {name, before} & TYPE_OR_KEYWORD and before not in (".", "->")
            and after not in "(:" and not after.isidentifier())


def replacements(tokens: list[re.Match[str]], index: int) -> list[str]:
    before, text = tokens[index - 1][0], tokens[index][0]
    if text.isdecimal():
        return [str(int(text) + 1), f"({text} - 1)"]
    if is_variable(tokens, index):
        near = range(max(index - 12, 1), min(index + 12, len(tokens) - 1))
        return sorted({tokens[other][0] for other in near if is_variable(tokens, other)})
    if text in ("*", "&") and (before in TYPE_OR_KEYWORD or not re.fullmatch(r"\w+|[])]", before)):
        return []
    return next((group for group in ALIKE if text in group), [])


def edits(source: str, dice: random.Random) -> Iterator[Edit]:
    """At most one for each token, so that no kind of change crowds out the others."""
    tokens = body_tokens(source)
    for index in range(1, len(tokens) - 1):
        token = tokens[index]
        if others := [other for other in replacements(tokens, index) if other != token[0]]:
            yield token.start(), token.end(), dice.choice(others)
        if tokens[index - 1][0] in ";{}" and (is_variable(tokens, index) or token[0] in ("*", "free")):
            yield token.start(), token.start(), "if (0) "


def mutants(source: str, dice: random.Random) -> Iterator[tuple[str, str]]:
    """Each once, in random order, with the change in words."""
    choices = list(edits(source, dice))
    dice.shuffle(choices)
    for start, end, text in choices:
        line = source.count("\n", 0, start) + 1
        yield source[:start] + text + source[end:], f"line {line}: '{source[start:end]}' became '{text}'"
