"""Seeded random integer expressions and small programs, each in two spellings.

The plain spelling is what a user would write. In the guarded one every operand passes through a
volatile object, so that the compiler folds nothing and its sanitizer sees every operation.
"""

import random
from typing import NamedTuple


class Integer(NamedTuple):
    name: str
    bits: int
    is_signed: bool

    @property
    def input_function(self) -> str:
        return "__VERIFIER_nondet_" + self.name.replace(" ", "_").strip("_")

    def constant(self, value: int) -> str:
        bits = value % 2**self.bits
        if self.bits <= 64:
            return f"({self.name}){bits:#x}ULL"
        return f"({self.name})((unsigned __int128){bits >> 64:#x}ULL << 64 | {bits % 2**64:#x}ULL)"


class Code(NamedTuple):
    plain: str
    guarded: str


class Variable(NamedTuple):
    name: str
    type: Integer
    value: int


class Case(NamedTuple):
    """`body` is one line of statements that read the variables and set `result`."""

    seed: int
    variables: list[Variable]
    body: Code


INT = Integer("int", 32, True)
TYPES = [
    Integer("_Bool", 1, False), Integer("char", 8, True), Integer("unsigned char", 8, False),
    Integer("short", 16, True), Integer("unsigned short", 16, False), INT,
    Integer("unsigned", 32, False), Integer("long long", 64, True),
    Integer("unsigned long long", 64, False), Integer("__int128", 128, True),
    Integer("unsigned __int128", 128, False),
]
TYPE_WEIGHTS = [2, 3, 3, 3, 3, 14, 6, 6, 4, 1, 1]
ARITHMETIC = ["+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "^", "<<", ">>"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
LITERALS = ["0", "1", "1", "2", "3", "7", "8", "31", "32", "255", "(-1)", "1U", "0U", "2LL",
            "65535", "2147483647", "(-2147483647 - 1)", "4294967295U", "9223372036854775807LL"]


def combine(template: str, *parts: Code) -> Code:
    return Code(template.format(*(part.plain for part in parts)),
                template.format(*(part.guarded for part in parts)))


def operand(code: Code) -> Code:
    return Code(code.plain, f"({{ __auto_type t = {code.guarded}; *(volatile __typeof__(t) *)&t; }})")


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.variables = [self.variable(name) for name in "abc"]
        self.loops = 0

    def type(self) -> Integer:
        return self.random.choices(TYPES, TYPE_WEIGHTS)[0]

    def variable(self, name: str) -> Variable:
        kind = self.type()
        half = 2 ** (kind.bits - 1)
        edge = self.random.choice([0, half, 2 ** self.random.randrange(kind.bits)])
        value = self.random.choice([self.random.randint(-9, 40), self.random.randint(0, 9),
                                    edge + self.random.randint(-2, 1), self.random.randrange(2 * half)])
        return Variable(name, kind, value % (2 * half))

    def name(self) -> Code:
        name = self.random.choice(self.variables).name
        return Code(name, name)

    def expression(self, depth: int) -> Code:
        return operand(self.operation(depth) if depth else self.leaf())

    def leaf(self) -> Code:
        literal = self.random.choice(LITERALS)
        return Code(literal, literal) if self.random.random() < 0.3 else self.name()

    def operation(self, depth: int) -> Code:
        template = self.random.choices([
            f"({{}} {self.random.choice(ARITHMETIC)} {{}})",
            f"({{}} {self.random.choice(COMPARISONS)} {{}})",
            f"({{}} {self.random.choice(['&&', '||', ','])} {{}})",
            f"({self.random.choice('--~!+')}{{}})",
            f"(({self.type().name}){{}})",
            "({} ? {} : {})",
        ], [12, 2, 2, 3, 3, 1])[0]
        depths = [depth - 1] + [self.random.randrange(depth) for _ in range(template.count("{}") - 1)]
        self.random.shuffle(depths)
        return combine(template, *map(self.expression, depths))

    def assignment(self) -> Code:
        template = self.random.choices([
            "{0} = {1};", f"{{0}} {self.random.choice(ARITHMETIC)}= {{1}};",
            self.random.choice(["{0}++;", "{0}--;", "++{0};", "--{0};"]), "{1};",
        ], [4, 4, 2, 1])[0]
        return combine(template, self.name(), self.expression(self.random.randint(0, 2)))

    def statement(self, depth: int) -> Code:
        if depth == 0 or self.random.random() < 0.4:
            return self.assignment()
        self.loops += 1
        counter = f"i{self.loops}"
        rounds = self.random.randint(1, 3)
        template = self.random.choice([
            "if ({0}) {{ {1} }} else {{ {2} }}",
            f"for (int {counter} = 0; {counter} < {rounds}; {counter}++) {{{{ {{1}} "
            f"if ({{0}}) {self.random.choice(['break', 'continue'])}; {{2}} }}}}",
            "switch ({0} & 7) {{ case 0: {1} case 2 ... 4: {2} break; case 7: break; default: {3} }}",
        ])
        return combine(template, self.expression(1), self.statement(depth - 1),
                       self.statement(depth - 1), self.assignment())


def expression_case(seed: int) -> Case:
    generator = Generator(seed)
    value = generator.expression(generator.random.randint(1, 4))
    return Case(seed, generator.variables, combine("result = {};", value))


def program_case(seed: int) -> Case:
    generator = Generator(seed)
    template = "{} {} result = a + 131ULL * (unsigned long long)b + 65599ULL * (unsigned long long)c;"
    return Case(seed, generator.variables,
                combine(template, generator.statement(2), generator.statement(1)))
