"""Random programs and values give the same results on each engine and in the evaluator.

For a longer hunt, set PLCC_EFFORT to how many times as long it should be.
"""

import os
from random import Random

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from tests.numbers import scalars as n
from tests.numbers import syntax as s
from tests.numbers.comparison import assert_same_behaviour
from tests.numbers.random_expressions import Expressions
from tests.numbers.random_programs import Programs

EFFORT = int(os.environ.get("PLCC_EFFORT", "1"))


@settings(max_examples=25 * EFFORT, phases=[Phase.generate])  # a smaller seed is no simpler
@given(seed=st.integers(0, 2**64))
def test_random_program_behaves_the_same_everywhere(tmp_path, seed):
    random = Random(seed)
    program = Programs(random).program()
    note(str(program))
    assert_same_behaviour(program, tmp_path / "random.st", random)


def every_operation(type, random):
    a, b, count = s.Name(type, "A"), s.Name(type, "B"), s.Name(n.SINT, "N")
    for name in n.COMPARISONS:
        yield s.Infix(n.BOOL, name, type, a, b)
    for name in (*n.operators_on(type), "MIN", "MAX"):
        right = Expressions(random, [], [], risk=0).divisor(b) if name == "DIV" else b
        yield s.Standard(type, name, [type, type], [a, right])
    for name in n.SHIFTS * (type in n.INTEGERS):
        yield s.Standard(type, name, [type, n.SINT], [a, count])
    if type in n.REALS:
        yield s.Standard(type, "SQRT", [type], [a])
        yield from (s.Standard(to, f"TRUNC_{to.name}", [type], [a]) for to in n.INTEGERS)
    for to in n.SCALARS:
        if to is not type and (type, to) != (n.BOOL, n.TIME):
            yield s.Standard(to, f"{type.name}_TO_{to.name}", [type], [a])


@pytest.mark.parametrize("type", n.SCALARS, ids=lambda type: type.name)
def test_every_operator_and_conversion_agrees_on_edge_values(tmp_path, type):
    """The board does reals and 64-bit division in software, so those get the most values."""
    random = Random(type.name)
    inputs = [s.Variable("A", type), s.Variable("B", type), s.Variable("N", n.SINT)]
    main = s.Pou("PROGRAM", "Main", inputs)
    for value in every_operation(type, random):
        name = f"Of{value.name}"
        main.variables.append(s.Variable(name, value.type))
        main.body.append(s.Assignment(s.Name(value.type, name), value))
    scans = EFFORT * (400 if type in n.REALS or type.bits == 64 else 60)
    program = s.Program([], [main], [])
    assert_same_behaviour(program, tmp_path / "operators.st", random, scans)
