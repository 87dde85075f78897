"""Random, well-typed programs whose loops all end."""

from tests.numbers import syntax as s
from tests.numbers.random_expressions import Expressions, any_literal, any_value
from tests.numbers.scalars import BOOL, INT, INTEGERS, SCALARS, Scalar, widens

DEPTH = 3  # of expressions
ROUNDS = 4  # of a loop, at most


class Statements(Expressions):
    def __init__(self, random, pou, shared, functions, risk):
        result = [s.Variable(pou.name, pou.result)] if pou.result else []
        super().__init__(random, pou.variables + result + shared, functions, risk)
        self.pou = pou

    def block(self, count, nesting, in_loop=False):
        makers = [self.assignment] * 8 + [self.invocation] * 3 + [self.leave] * (nesting < 2)
        if nesting:
            makers += [self.conditional, self.case, self.counted_loop, self.tested_loop]
        found = []
        while len(found) < count:
            found += self.pick(makers)(nesting, in_loop)
        return found

    def inner(self, nesting, in_loop):
        return self.block(self.random.randint(1, 3), nesting - 1, in_loop)

    def target(self, wanted, depth=1):
        return self.place(wanted, depth, writing=True)

    def assignment(self, nesting, in_loop):
        target = self.chance(0.1) and self.bit(1, writing=True)
        target = target or self.target(is_data)
        return [s.Assignment(target, self.fitting(target.type, self.random.randint(1, DEPTH)))]

    def argument(self, pin):
        if pin.section == "VAR_INPUT":
            return self.fitting(pin.type, 1)
        if pin.section == "VAR_IN_OUT":
            return self.target(lambda type: type == pin.type)
        if pin.type is BOOL and self.chance(0.3):
            return self.bit(0, writing=True)
        return self.target(lambda type: widens(pin.type, type), depth=0)

    def invocation(self, nesting, in_loop):
        instance = self.chance(0.6) and self.target(lambda type: isinstance(type, s.Pou), depth=0)
        if not (instance or self.functions):
            return []
        pou = instance.type if instance else self.pick(self.functions)
        pins = pou.pins("VAR_IN_OUT")
        pins += (pin for pin in pou.pins("VAR_INPUT", "VAR_OUTPUT") if self.chance(0.8))
        arguments = [(pin, self.argument(pin)) for pin in self.random.sample(pins, len(pins))]
        if any(value is None for _, value in arguments) or overlap(arguments, instance):
            return []
        call = s.Call(pou.result, pou, instance or None, arguments)
        target = pou.result and self.target(lambda type: widens(pou.result, type), depth=0)
        return [s.Assignment(target, call) if target else call]

    def leave(self, nesting, in_loop):
        keyword = self.pick(("RETURN", *("EXIT", "CONTINUE") * 3 * in_loop))
        if keyword == "RETURN" and self.pou.kind == "PROGRAM" and self.chance(0.8):
            return []
        return [s.If([(self.exact(BOOL, 1), [s.Leave(keyword)])], [])]

    def otherwise(self, nesting, in_loop):
        return self.inner(nesting, in_loop) if self.chance(0.6) else []

    def conditional(self, nesting, in_loop):
        tests = [self.exact(BOOL, 2) for _ in range(self.random.randint(1, 3))]
        branches = [(test, self.inner(nesting, in_loop)) for test in tests]
        return [s.If(branches, self.otherwise(nesting, in_loop))]

    def case(self, nesting, in_loop):
        type = self.pick(INTEGERS)
        ends, spans = sorted({any_value(self.random, type) for _ in range(7)}), []
        while ends:
            taken = self.pick((1, 2, 2))
            spans.append((ends[0], ends[:taken][-1]))
            del ends[:taken]
        self.random.shuffle(spans)
        choices = [(spans[n::3], self.inner(nesting, in_loop)) for n in range(min(len(spans), 3))]
        return [s.Case(self.exact(type, 1), choices, self.otherwise(nesting, in_loop))]

    def counter(self, type):
        variable = s.Variable(f"Count{len(self.pou.variables)}", type, counts=True)
        self.pou.variables.append(variable)
        self.variables.append(variable)
        return s.Name(type, variable.name)

    def counted_loop(self, nesting, in_loop):
        type = self.pick(INTEGERS)
        low = min(any_value(self.random, type), type.high - ROUNDS + 1)
        high = low + ROUNDS - 1

        def between(low, high, usual):
            if self.chance(0.4):
                return self.limited(type, low, high, 1)
            return s.Literal(type, usual, bare=True)

        step = self.random.randint(1, 3)
        if type.signed and self.chance(0.4):
            bounds = between(low, high, high), between(low, high, low), between(-3, -1, -step)
        else:
            bounds = between(low, high, low), between(low, high, high), between(1, 3, step)
        return [s.For(self.counter(type), *bounds, self.inner(nesting, True))]

    def tested_loop(self, nesting, in_loop):
        count, most = self.counter(INT), s.Literal(INT, ROUNDS, bare=True)
        advance = s.Assignment(count, s.Infix(INT, "ADD", INT, count, s.Literal(INT, 1)))
        form, join, test = self.pick(((s.While, "AND", "LT"), (s.Repeat, "OR", "GE")))
        limit = s.Infix(BOOL, test, INT, count, most)
        condition = s.Infix(BOOL, join, BOOL, self.exact(BOOL, 2), limit)
        loop = form(condition, [advance, *self.inner(nesting, True)])
        return [s.Assignment(count, s.Literal(INT, 0)), loop]


def is_data(type):
    return is_data(type.element) if isinstance(type, s.Array) else not isinstance(type, s.Pou)


def root(place):
    return place.name if isinstance(place, s.Name) else root(place.whole)


def overlap(arguments, instance):
    """The order in which outputs are stored is not defined, so they must not meet."""
    roots = [root(place) for pin, place in arguments if pin.section == "VAR_OUTPUT"]
    roots += [root(instance)] if instance else []
    may_alias = len(roots) > 1 and any(name.startswith("Ref") for name in roots)
    return may_alias or len(set(roots)) < len(roots)


class Programs:
    def __init__(self, random):
        self.random = random
        self.risk = random.choice((0, 0, 0.05, 0.2))
        self.favourites = random.sample(SCALARS, 4)  # so that types often meet their own kind
        self.aggregates, self.functions, self.blocks, self.globals = [], [], [], []

    def data_type(self):
        family = self.random.choice((self.favourites, self.favourites, SCALARS, self.aggregates))
        return self.random.choice(family or SCALARS)

    def array_of(self, element):
        low = self.random.choice((0, 1, -2, 100))
        return s.Array(element, range(low, low + self.random.randint(1, 3)))

    def declare(self, prefix, types, section="VAR"):
        variables = [s.Variable(f"{prefix}{n}", type, section) for n, type in enumerate(types)]
        for variable in variables:
            if isinstance(variable.type, Scalar) and section != "VAR_IN_OUT":
                variable.initial = any_literal(self.random, variable.type, bare=True)
        return variables

    def some(self, prefix, least, most, section="VAR"):
        types = [self.data_type() for _ in range(self.random.randint(least, most))]
        return self.declare(prefix, types, section)

    def pou(self, kind, name, variables, length):
        is_function = kind == "FUNCTION"
        pou = s.Pou(kind, name, variables, self.data_type() if is_function else None)
        if not is_function:
            instances = [self.random.choice((b, self.array_of(b))) for b in self.blocks]
            variables += self.declare("Block", instances) + self.some("Temp", 0, 2, "VAR_TEMP")
        shared = [] if is_function else self.globals
        writer = Statements(self.random, pou, shared, list(self.functions), self.risk)
        pou.body = writer.block(length, nesting=2 if kind == "PROGRAM" else 1)
        if is_function:
            pou.body.append(s.Assignment(s.Name(pou.result, name), writer.fitting(pou.result, 2)))
        return pou

    def interface(self):
        return [
            *self.some("In", 1, 3, "VAR_INPUT"),
            *self.some("Out", 0, 2, "VAR_OUTPUT"),
            *self.some("Ref", 0, self.random.choice((0, 2, 2)), "VAR_IN_OUT"),
            *self.some("Own", 1, 2),
        ]

    def program(self):
        structs = []
        for number in range(2):
            self.aggregates.append(self.array_of(self.data_type()))
            structs.append(s.Struct(f"Record{number}", self.some("M", 1, 3)))
            self.aggregates.append(structs[-1])
        self.globals = self.some("Global", 1, 3)
        for number in range(3):
            self.functions.append(self.pou("FUNCTION", f"Work{number}", self.interface(), 2))
        for number in range(2):
            self.blocks.append(self.pou("FUNCTION_BLOCK", f"Unit{number}", self.interface(), 4))
        types = [*SCALARS, *self.favourites, *self.aggregates * 2]
        main = self.pou("PROGRAM", "Main", self.declare("V", types), 20)
        return s.Program(structs, [*self.functions, *self.blocks, main], self.globals)
