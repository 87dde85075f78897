"""A small typed tree for ST programs. `str` of any part is its source text."""

from dataclasses import dataclass, field

from tests.numbers.scalars import BOOL, REALS, TIME, Scalar

# Each infix operator's symbol, and how tightly it binds.
SYMBOLS = {"OR": ("OR", 1), "XOR": ("XOR", 2), "AND": ("AND", 3), "EQ": ("=", 4), "NE": ("<>", 4)}
SYMBOLS |= {"LT": ("<", 5), "GT": (">", 5), "LE": ("<=", 5), "GE": (">=", 5)}
SYMBOLS |= {"ADD": ("+", 6), "SUB": ("-", 6), "MUL": ("*", 7), "DIV": ("/", 7), "MOD": ("MOD", 7)}
TIGHTEST = 8


def listed(items):
    return ", ".join(map(str, items))


def lines(items):
    return "".join(f"{item};\n" for item in items)


def bound(operand, tightness):
    """In parentheses only if it must be, which puts precedence to the test."""
    loose = isinstance(operand, Infix) and SYMBOLS[operand.name][1] < tightness
    return f"({operand})" if loose else str(operand)


def node(text):
    """Makes a class a dataclass whose source is `text(self)`."""

    def decorate(cls):
        cls.__str__ = text
        return dataclass(cls)

    return decorate


@dataclass
class Array:
    element: object
    indexes: range

    @property
    def name(self):
        return f"ARRAY [{self.indexes[0]}..{self.indexes[-1]}] OF {self.element.name}"


@node(lambda v: f"{v.name} : {v.type.name}" + (f" := {v.initial}" if v.initial else ""))
class Variable:
    name: str
    type: object
    section: str = "VAR"
    initial: object = None
    counts: bool = False  # it bounds a loop, so nothing else may write it


@node(lambda s: f"TYPE {s.name} : STRUCT\n{lines(s.variables)}END_STRUCT; END_TYPE\n")
class Struct:
    name: str
    variables: list


@dataclass(eq=False)
class Pou:
    kind: str
    name: str
    variables: list
    result: object = None
    body: list = field(default_factory=list)

    def pins(self, *sections):
        return [variable for variable in self.variables if variable.section in sections]

    def __str__(self):
        result = f" : {self.result.name}" if self.result else ""
        declared = "".join(f"{v.section} {v}; END_VAR\n" for v in self.variables)
        return f"{self.kind} {self.name}{result}\n{declared}{lines(self.body)}END_{self.kind}\n"


@dataclass(repr=False)
class Program:
    structs: list
    pous: list  # the last is the PROGRAM
    globals: list

    def __repr__(self):
        return "".join(map(str, self.structs + self.pous)) + (
            f"CONFIGURATION Config\nVAR_GLOBAL\n{lines(self.globals)}END_VAR\n"
            "RESOURCE Cpu ON PLC TASK Slow (INTERVAL := T#100ms, PRIORITY := 1);\n"
            "PROGRAM Run WITH Slow : Main; END_RESOURCE END_CONFIGURATION\n"
        )


@dataclass
class Literal:
    type: Scalar
    value: object
    bare: bool = False  # it takes its type from where it stands

    def __str__(self):
        if self.type is BOOL:
            return "TRUE" if self.value else "FALSE"
        if self.type is TIME:
            return f"T#{self.value}us"
        number = f"{self.value:.17E}" if self.type in REALS else self.value
        return f"{number}" if self.bare else f"{self.type.name}#{number}"


@node(lambda n: n.name)
class Name:
    type: object
    name: str


@node(lambda m: f"{m.whole}.{m.name}")
class Member:
    type: object
    whole: object
    name: str


@node(lambda e: f"{e.whole}[{e.index}]")
class Element:
    type: object
    whole: object
    index: object


@node(lambda b: f"{b.whole}.{b.number}")
class Bit:
    type: Scalar
    whole: object
    number: int


@dataclass
class Infix:
    type: Scalar
    name: str
    common: Scalar  # the type that both operands widen to
    left: object
    right: object

    def __str__(self):
        symbol, tightness = SYMBOLS[self.name]
        return f"{bound(self.left, tightness)} {symbol} {bound(self.right, tightness + 1)}"


@node(lambda p: f"{p.symbol} {bound(p.operand, TIGHTEST)}")
class Prefix:
    type: Scalar
    symbol: str
    operand: object


@node(lambda s: f"{s.name}({listed(s.arguments)})")
class Standard:
    type: Scalar
    name: str
    pins: list  # the type of each
    arguments: list


@dataclass
class Call:
    type: object
    pou: Pou
    instance: object
    arguments: list  # (pin, expression)
    named: bool = True

    def __str__(self):
        given = (
            f"{pin.name} {'=>' if pin.section == 'VAR_OUTPUT' else ':='} " * self.named + str(value)
            for pin, value in self.arguments
        )
        return f"{self.instance or self.pou.name}({listed(given)})"


@node(lambda a: f"{a.target} := {a.value}")
class Assignment:
    target: object
    value: object


@dataclass
class If:
    branches: list  # (condition, statements)
    otherwise: list

    def __str__(self):
        text = "ELS".join(f"IF {test} THEN\n{lines(body)}" for test, body in self.branches)
        return text + "ELSE\n" * bool(self.otherwise) + f"{lines(self.otherwise)}END_IF"


@dataclass
class Case:
    selector: object
    choices: list  # ([(low, high)], statements)
    otherwise: list

    def __str__(self):
        text = f"CASE {self.selector} OF\n"
        for spans, body in self.choices:
            text += f"{listed(a if a == b else f'{a}..{b}' for a, b in spans)}:\n{lines(body)}"
        return text + "ELSE\n" * bool(self.otherwise) + f"{lines(self.otherwise)}END_CASE"


@node(lambda f: f"FOR {f.counter} := {f.start} TO {f.end} BY {f.step} DO\n{lines(f.body)}END_FOR")
class For:
    counter: Name
    start: object
    end: object
    step: object
    body: list


@node(lambda w: f"WHILE {w.condition} DO\n{lines(w.body)}END_WHILE")
class While:
    condition: object
    body: list


@node(lambda r: f"REPEAT\n{lines(r.body)}UNTIL {r.condition} END_REPEAT")
class Repeat:
    condition: object
    body: list


@node(lambda leave: leave.keyword)
class Leave:
    keyword: str
