"""Random networks against a direct evaluation of where power flows."""

import itertools
from dataclasses import dataclass

from hypothesis import given, settings
from hypothesis import strategies as st

import plcc
from plcc.frontend.project import compile_project
from plcc.il.code import Operation
from plcc.il.printer import print_unit
from tests.support import Ladder, save

INPUTS, OUTPUTS = "ABCD", "WXYZ"
RAIL = -1


@dataclass
class Part:
    is_coil: bool
    variable: str
    style: str
    sources: list[int]


@st.composite
def networks(draw):
    """Any element may feed any later one, so there are bridges, fan-out and coils in series."""
    parts = []
    for index in range(draw(st.integers(1, 14))):
        is_coil = draw(st.integers(0, 4)) == 0
        styles = ["", "", "negated", "rising", "falling"] + ["set", "reset"] * is_coil
        near = st.integers(max(RAIL, index - 4), index - 1)
        if parts and draw(st.booleans()):
            sources = draw(st.sampled_from(parts[-3:])).sources  # start a parallel branch
        else:
            sources = draw(st.lists(near, min_size=1, max_size=3, unique=True))
        variable = draw(st.sampled_from(OUTPUTS if is_coil else INPUTS))
        parts.append(Part(is_coil, variable, draw(st.sampled_from(styles)), sources))
    fed = {source for part in parts for source in part.sources}
    return [*parts, Part(True, "Last", "", [n for n in range(len(parts)) if n not in fed])]


def draw_ladder(parts, file_order):
    ladder = Ladder(f"{', '.join(INPUTS + OUTPUTS)}, Last : BOOL")
    for part in parts:
        key = {"negated": "negated", "set": "storage", "reset": "storage"}.get(part.style, "edge")
        style = {key: True if key == "negated" else part.style or "none"}
        sources = (source + 2 for source in part.sources)
        (ladder.coil if part.is_coil else ladder.contact)(part.variable, *sources, **style)
    file_order.shuffle(ladder.elements)
    return ladder


def flow(parts, values, before):
    power = {RAIL: True}
    for index, part in enumerate(parts):
        fed = any(power[source] for source in part.sources)
        level = fed if part.is_coil else values[part.variable]
        was, before[index] = before.get(index, False), level
        styled = {"negated": not level, "rising": level and not was, "falling": was and not level}
        result = styled.get(part.style, level)
        power[index] = fed if part.is_coil else fed and result
        if part.is_coil and part.style not in ("set", "reset"):
            values[part.variable] = result
        elif part.is_coil and fed:
            values[part.variable] = part.style == "set"


def assert_flows_alike(plc, parts, random):
    values, before = dict.fromkeys([*OUTPUTS, "Last"], False), {}
    table = list(itertools.product([False, True], repeat=len(INPUTS))) * 2
    random.shuffle(table)
    for levels in table:
        for name, level in zip(INPUTS, levels, strict=True):
            values[name] = plc[name] = level
        plc.scan()
        flow(parts, values, before)
        assert {name: plc[name] for name in values} == values


@settings(max_examples=300)
@given(networks(), st.randoms(use_true_random=False))
def test_any_network_matches_direct_power_flow(parts, random):
    assert_flows_alike(draw_ladder(parts, random).load(), parts, random)


@settings(max_examples=15)
@given(networks(), st.randoms(use_true_random=False))
def test_any_network_matches_direct_power_flow_on_the_chip(parts, random):
    assert_flows_alike(draw_ladder(parts, random).load(engine="arm"), parts, random)


@settings(max_examples=60)
@given(networks(), st.randoms(use_true_random=False))
def test_the_printed_il_of_any_network_behaves_the_same(parts, random):
    unit, _ = compile_project([draw_ladder(parts, random).save()])
    assert_flows_alike(plcc.load(save(print_unit(unit), ".il")), parts, random)


def operations(ladder):
    unit, _ = compile_project([ladder.save()])
    steps = (each for each in unit.routines[0].code if isinstance(each, Operation))
    return [f"{each.operator} {each.operand.text}" for each in steps]


shapes = st.recursive(st.none(), lambda part: st.tuples(st.booleans(), part, part), max_leaves=25)


@given(shapes, st.randoms(use_true_random=False))
def test_a_series_parallel_network_folds_into_one_tree_with_no_temporary(shape, random):
    ladder = Ladder("A, Y : BOOL")

    def draw(shape, sources):
        if shape is None:
            return [ladder.contact("A", *sources, y=random.randrange(100))]
        in_series, first, second = shape
        ends = draw(first, sources)
        return draw(second, ends) if in_series else ends + draw(second, sources)

    ladder.coil("Y", *draw(shape, [ladder.rail]))
    assert [each.split()[1] for each in operations(ladder)] == [
        *"A" * (len(ladder.elements) - 2),
        "Y",
    ]


def test_a_seal_in_rung_is_textbook_il():
    ladder = Ladder("Start, Stop, Motor : BOOL")
    either = ladder.contact("Start", ladder.rail), ladder.contact("Motor", ladder.rail)
    ladder.coil("Motor", ladder.contact("Stop", *either, negated=True))
    assert operations(ladder) == ["LD Start", "OR Motor", "ANDN Stop", "ST Motor"]


def test_a_bridge_reads_each_contact_once():
    ladder = Ladder("A, B, C, D, E, Y : BOOL")
    a, b = ladder.contact("A", ladder.rail), ladder.contact("B", ladder.rail)
    across = ladder.contact("E", a)
    ladder.coil("Y", ladder.contact("C", a), ladder.contact("D", b, across))
    read = [each.split()[1] for each in operations(ladder) if "_T" not in each]
    assert sorted(read) == list("ABCDEY")


def test_nesting_far_deeper_than_pythons_stack_builds_and_runs():
    ladder = Ladder("A, B, Y : BOOL")
    entrance, exits = ladder.rail, []
    for _ in range(3000):
        exits.append(ladder.contact("B", entrance))
        entrance = ladder.contact("A", entrance)
    ladder.coil("Y", entrance, *exits)
    plc = ladder.load()
    for a, b in itertools.product([False, True], repeat=2):
        plc["A"], plc["B"] = a, b
        plc.scan()
        assert plc["Y"] == (a or b)


def test_a_chain_of_blocks_longer_than_pythons_stack_builds_and_runs():
    ladder = Ladder("N : INT := 1; M : INT")
    total = ladder.read("N")
    for _ in range(1500):
        total = ladder.block("ADD", {"IN1": total, "IN2": "1"})
    ladder.write("M", total)
    plc = ladder.load()
    plc.scan()
    assert plc["M"] == 1501
