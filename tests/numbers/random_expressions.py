"""Random, well-typed expressions that favour the values at which arithmetic goes wrong."""

import math
import struct

from tests.numbers import scalars as n
from tests.numbers import syntax as s
from tests.numbers.evaluator import Frame
from tests.numbers.scalars import BOOL, INTEGERS, REALS, SCALARS, TIME, Scalar, fit, widens

EXTREME_REALS = (0.0, 5e-324, 2.3e-308, 1.4e-45, 1.2e-38, 3.4028234e38, 1.7e308, math.inf, math.nan)


def any_value(random, type):
    power = 2 ** random.choice((7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64, random.randrange(64)))
    near_power, small = power + random.randint(-2, 1), random.randint(0, 9)
    if type in REALS:
        (bits,) = struct.unpack("f" if type is n.REAL else "d", random.randbytes(type.bits // 8))
        ordinary = (small / 2, random.uniform(0, 300), near_power + random.choice((0, 0.5)))
        size = random.choice((*ordinary, *ordinary, bits, random.choice(EXTREME_REALS)))
        return fit(random.choice((1.0, -1.0)) * size, type)
    edge = random.choice((type.low, type.high, -1, 0))
    signed = random.choice((1, 1, -1)) * random.choice((small, random.randrange(70), near_power))
    return fit(random.choice((edge, signed, signed, random.getrandbits(64))), type)


def any_literal(random, type, bare=False):
    while not math.isfinite(value := any_value(random, type)):
        pass
    return s.Literal(type, value, bare)


def constant_value(node):
    """None if it depends on a variable."""
    try:
        return Frame({}, {}).value(node)
    except KeyError:
        return None


def parts(type, writing):
    """The routes from a variable to each thing in it: (steps, the type that they reach)."""
    yield (), type
    if isinstance(type, s.Array):
        steps = [(type, type.element)]
    elif isinstance(type, s.Pou):
        pins = type.pins("VAR_INPUT") + ([] if writing else type.pins("VAR_OUTPUT"))
        steps = [(pin, pin.type) for pin in pins]
    else:
        steps = [] if isinstance(type, Scalar) else [(v, v.type) for v in type.variables]
    for step, inner in steps:
        yield from (((step, *rest), end) for rest, end in parts(inner, writing))


class Expressions:
    """`risk` is the chance that a divisor or an index is left unguarded."""

    def __init__(self, random, variables, functions, risk):
        self.random, self.pick, self.risk = random, random.choice, risk
        self.variables, self.functions = variables, functions

    def chance(self, probability):
        return self.random.random() < probability

    def routes(self, wanted, writing):
        usable = (v for v in self.variables if not (writing and v.counts))
        return [(v, way) for v in usable for way, end in parts(v.type, writing) if wanted(end)]

    def place(self, wanted, depth, writing=False):
        """A variable, or part of one, whose type is `wanted`. None if there is none."""
        if not (routes := self.routes(wanted, writing)):
            return None
        variable, steps = self.pick(routes)
        node = s.Name(variable.type, variable.name)
        for step in steps:
            if isinstance(step, s.Array):
                node = s.Element(step.element, node, self.index(step.indexes, depth - 1))
            else:
                node = s.Member(step.type, node, step.name)
        return node

    def bit(self, depth, writing=False):
        whole = self.place(INTEGERS.__contains__, depth, writing)
        return whole and s.Bit(BOOL, whole, self.random.randrange(whole.type.bits))

    def limited(self, type, low, high, depth):
        ends = s.Literal(type, low), s.Literal(type, high)
        return s.Standard(type, "LIMIT", [type] * 3, [ends[0], self.exact(type, depth), ends[1]])

    def index(self, indexes, depth):
        type = self.pick(n.SIGNED if indexes[0] < 0 else INTEGERS)
        if depth < 0 or self.chance(0.2):
            return s.Literal(type, self.pick(indexes), bare=self.chance(0.7))
        if self.chance(self.risk) and constant_value(index := self.exact(type, depth)) is None:
            return index
        return self.limited(type, indexes[0], indexes[-1], depth)

    def divisor(self, node):
        """The compiler refuses a constant 0."""
        type, value = node.type, constant_value(node)
        if value is None and self.chance(self.risk):
            return node
        if value is not None:
            return node if fit(value, type) else s.Literal(type, fit(3, type))
        is_zero = s.Standard(BOOL, "EQ", [type] * 2, [node, s.Literal(type, fit(0, type))])
        other = s.Literal(type, fit(self.pick((-1, 1, 7)), type))
        return s.Standard(type, "SEL", [BOOL, type, type], [is_zero, node, other])

    def fitting(self, type, depth):
        """An expression that may be stored in `type`."""
        if not isinstance(type, Scalar):
            return self.call(type, depth) or self.place(lambda found: found == type, depth)
        if self.chance(0.1):
            return any_literal(self.random, type, bare=True)
        narrower = self.pick([source for source in SCALARS if widens(source, type)])
        return self.exact(narrower if self.chance(0.3) else type, depth)

    def operands(self, type, count, depth):
        """`type` is the narrowest that they all widen to."""
        found = [self.exact(type, depth), *(self.fitting(type, depth) for _ in range(count - 1))]
        if count == 2 and type in n.SIGNED[1:] and self.chance(0.1):
            half = n.SIGNED.index(type) - 1
            found = [self.exact(family[half], depth) for family in (n.SIGNED, n.UNSIGNED)]
        return self.random.sample(found, count)

    def exact(self, type, depth):
        if depth <= 0 or self.chance(0.1):
            found = self.chance(0.85) and self.place(lambda own: own is type, depth)
            return found or any_literal(self.random, type)
        makers = [self.operation] * 5 + [self.unary, self.selection, self.conversion, self.call]
        if type is BOOL:
            makers += [self.comparison] * 8 + [lambda _, depth: self.bit(depth)]
        elif type is TIME:
            makers += [self.scaled_time] * 2
        elif type in INTEGERS:
            makers += [self.shift, self.conversion]
        while True:
            try:
                if (node := self.pick(makers)(type, depth - 1)) and self.is_legal(node):
                    return node
            except n.Stop:
                pass

    @staticmethod
    def is_legal(node):
        """The compiler refuses constant arithmetic that overflows the reals."""
        return math.isfinite(constant_value(node) or 0)

    def combine(self, type, name, common, operands):
        if len(operands) == 2 and name in s.SYMBOLS and self.chance(0.8):
            return s.Infix(type, name, common, *operands)
        return s.Standard(type, name, [common] * len(operands), operands)

    def operation(self, type, depth):
        name = self.pick((*n.operators_on(type) * 2, "MIN", "MAX"))
        if name not in ("SUB", "DIV", "MOD") and self.chance(0.15):
            return self.combine(type, name, type, [self.exact(type, depth) for _ in range(3)])
        left, right = self.operands(type, 2, depth)
        return self.combine(
            type, name, type, [left, self.divisor(right) if name == "DIV" else right]
        )

    def comparison(self, type, depth):
        name, common = self.pick(n.COMPARISONS), self.pick(SCALARS)
        if name != "NE" and self.chance(0.1):
            return self.combine(BOOL, name, common, [self.exact(common, depth) for _ in range(3)])
        return self.combine(BOOL, name, common, self.operands(common, 2, depth))

    def scaled_time(self, type, depth):
        time = self.place(lambda own: own is TIME, depth)
        factor = self.exact(self.pick((*INTEGERS, *REALS * 3)), depth)
        if time and self.chance(0.5):
            return s.Infix(TIME, "DIV", TIME, time, self.divisor(factor))
        return time and s.Infix(TIME, "MUL", TIME, *self.random.sample([time, factor], 2))

    def unary(self, type, depth):
        names = {BOOL: ["NOT"], TIME: ["-", "ABS"], **dict.fromkeys(REALS, ("-", "ABS", "SQRT"))}
        name = self.pick((*names.get(type, ("-", "NOT", "ABS")), "MOVE"))
        operand = self.exact(type, depth)
        if type is TIME and constant_value(operand) == TIME.low:
            return None  # the compiler refuses to negate this constant
        if name in ("-", "NOT"):
            return s.Prefix(type, name, operand)
        return s.Standard(type, name, [type], [operand])

    def shift(self, type, depth):
        count = self.exact(self.pick(INTEGERS), self.pick((0, depth)))
        if self.chance(0.5):
            count = self.limited(count.type, 0, type.bits, 0)
        name = self.pick(n.SHIFTS)
        return s.Standard(type, name, [type, count.type], [self.exact(type, depth), count])

    def selection(self, type, depth):
        name, count = self.pick((("LIMIT", 3), ("SEL", 2), ("MUX", self.random.randint(2, 4))))
        values = self.operands(type, count, depth)
        if name == "LIMIT":
            return s.Standard(type, name, [type] * count, values)
        key = self.exact(BOOL, depth) if name == "SEL" else self.index(range(count), depth)
        return s.Standard(type, name, [key.type, *[type] * count], [key, *values])

    def conversion(self, type, depth):
        source = self.pick((*SCALARS[type is TIME :], *REALS * 2))
        verb = "TRUNC" if source in REALS and type in INTEGERS and self.chance(0.3) else "TO"
        if self.chance(0.7):
            name, value = f"{source.name}_{verb}_{type.name}", self.fitting(source, depth)
        else:
            name, value = f"{verb}_{type.name}", self.exact(source, depth)
        pin = source if name.startswith(source.name) else n.working(source)
        return s.Standard(type, name, [pin], [value]) if source is not type else None

    def call(self, type, depth):
        """Only functions without side effects: the order of operands is not defined."""
        pure = [f for f in self.functions if not f.pins("VAR_IN_OUT") and f.result == type]
        if not pure or depth < 0 or self.chance(0.2):
            return None
        function = self.pick(pure)
        arguments = [(pin, self.fitting(pin.type, depth - 1)) for pin in function.pins("VAR_INPUT")]
        if any(value is None for _, value in arguments):
            return None
        return s.Call(type, function, None, arguments, named=self.chance(0.5))
