"""A slip of the keyboard is reported where it is, and never read as some other rung."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plcc
from plcc.diagnostics import Code, Place
from plcc.frontend.drawing.convert import convert
from plcc.frontend.drawing.reader import read_drawing
from plcc.frontend.drawing.sheet import MAX_COLUMNS
from plcc.frontend.project import compile_project
from tests.lad.test_reading import SAME_RUNG
from tests.lad.tools import FIRST_LINE, assert_logic, lad
from tests.support import error, errors, save

BOX = "|    +-----+\n|    | TON |\n"
SLIPS = [  # the drawing; the first fault's line and column in it; words of its cause
    ("|--| A |\t--( Y )", 1, 9, "tab"),
    ("|--| A\u00a0|--( Y )", 1, 7, "no-break space"),
    ("|--| A |--+--( Y )\n|--| B |---+", 1, 11, "no junction"),
    ("|--| A |--+--( X )\n|\n|--| B |--+--( Y )", 1, 11, "no junction"),
    ("|--| A |--+--( Y )\n|--| B |--", 2, 10, "leads to no coil"),
    ("|--| A |--+--( Y )\n|--| B |--|", 2, 11, "no rail or contact"),
    ("|--| A |--+--( Y )\n|--| B |- +", 2, 11, "no junction"),
    ("|-| A |-+-( X )\n|-| B |-+\n|        |\n|-| C |-+-( Y )\n|-| D |-+", 3, 10, "misses"),
    ("|-| A |-+-( X )\n|-| B |-+\n|-| C |-+-( Y )\n|-| D |-+", 3, 9, "new rung"),
    ("|--| A |-- --( Y )", 1, 12, "starts from nothing"),
    ("| --| A |--( Y )", 1, 3, "starts from nothing"),
    ("|--| A |--( X )\n |--| B |--( Y )", 2, 2, "no rail"),
    ("|--| A |--|", 1, 11, "leads to no coil"),
    ("|--| A |--( Y )  oops", 1, 18, "belongs to nothing"),
    ("    B\n|--| A |--( Y )", 1, 5, "belongs to nothing"),
    ("|--| |--( Y )", 1, 4, "no variable"),
    ("|--| A |--(S)", 1, 11, "no variable"),
    ("   LongName\n|--| |--| |--( Y )", 2, 9, "which name"),
    ("           Y\n|--| A |--( S )", 1, 12, "belongs to nothing"),
    ("|--A--( Y )", 1, 4, "no symbol"),
    ("|--[ A ]--( Y )", 1, 4, "no symbol"),
    ("|--| A |-- ( Y )", 1, 12, "neither a variable"),
    ("|--| A B |--( Y )", 1, 4, "did not expect"),
    (BOX + "|----|IN  Q |\n|    +-----+", 3, 12, "gap in its outline"),
    (BOX + "|----|     |\n| A--|PT   |\n|    +-----+", 1, 6, "no pin"),
    (BOX + "|-(Y)|IN   |\n|    +-----+", 3, 6, "touch"),
    (BOX + "|--- |IN   |\n|    +-----+", 3, 4, "stops short"),
    (BOX + "|----|PT:=5|\n|    +-----+", 3, 6, "other than"),
    (BOX + "|----|  Q  |--Y\n|    +-----+", 3, 9, "either side"),
    ("|--| A |--" + "-" * MAX_COLUMNS + "( Y )", 1, MAX_COLUMNS + 1, "more than"),
]


@pytest.mark.parametrize(("drawing", "line", "column", "words"), SLIPS, ids=[s[3] for s in SLIPS])
def test_a_slip_is_reported_with_its_line_and_column(drawing, line, column, words):
    first = errors(lad(drawing))[0]
    assert words in first.cause and f"column {column}" in first.cause
    assert (first.place.line, first.place.pou) == (FIRST_LINE + line - 1, "Main")
    assert first.remedy


def test_one_run_lists_the_slips_of_several_rungs():
    assert len(errors(lad("|--| |--( X )\n|--| A |--( Y )\n|--| B |--( )"))) == 2


def test_an_unknown_name_is_reported_at_its_line_and_rung():
    found = error(lad("|--| A |--( X )\n\n|--| Nothing |--( Y )"))
    assert (found.code, found.place.line, found.place.rung) == (Code.UNKNOWN_NAME, 5, 2)


def test_a_rung_after_the_end_of_its_program_is_refused():
    path = save("PROGRAM Main\nVAR Y : BOOL; END_VAR\nEND_PROGRAM\n|--( Y )\n", ".lad")
    assert error(path).place.line == 4


def test_a_comment_that_never_ends_cannot_swallow_rungs():
    assert "never ends" in error(lad("(* first\n|--| A |--( Y )")).cause


def test_undeclared_names_cannot_drive_a_pin():
    assert "Stpo is not declared" in error(save("|--|/| Stpo |--( %QX0.0 )", ".lad")).cause


def test_undeclared_names_cannot_hide_the_globals_of_another_file():
    shared = save("VAR_GLOBAL Stop AT %IX0.0 : BOOL; END_VAR", ".st")
    with pytest.raises(plcc.PlccError, match="Stop is not declared"):
        compile_project([save("|--|/| Stop |--( Motor )", ".lad"), shared])


@pytest.mark.parametrize("name", ["names inside", "names above", "with a connector"])
def test_adding_or_losing_any_one_space_or_dash_never_changes_the_logic(name):
    drawing = SAME_RUNG[name]
    for at in range(1, len(drawing)):
        slips = [drawing[:at] + extra + drawing[at:] for extra in " -"]
        slips += [drawing[:at] + drawing[at + 1 :]] * (drawing[at] in " -+|")
        for slip in slips:
            with suppress(plcc.PlccError):
                assert_logic(lad(slip), Y=lambda a, b, c: (a or b) and not c)


PIECES = [*"|+-()<>[]/:{}'o \n\t\0é启", "--", "| A |", "( Y )", "+---+", ":=", "(*", "*)", "{1}"]
PIECES += ["TON", "ADD", "IN", ">>L", "L:", ">C>", "<RETURN>", "END_VAR", "END_PROGRAM", "%IX0.0"]
edits = st.tuples(st.integers(0, 400), st.integers(0, 2), st.sampled_from(["", *PIECES]))


@settings(max_examples=400)
@given(st.sampled_from(list(SAME_RUNG.values())), st.lists(edits, max_size=4), st.booleans())
def test_a_damaged_drawing_builds_and_converts_or_gives_a_diagnostic(drawing, changes, is_bare):
    for at, length, piece in changes:
        at %= len(drawing) + 1
        drawing = drawing[:at] + piece + drawing[at + length :]
    path = save(drawing, ".lad") if is_bare else lad(drawing)
    for step in (lambda: compile_project([path]), lambda: convert(path, path.with_suffix(".xml"))):
        try:
            step()
        except plcc.PlccError as failure:
            assert failure.diagnostics[-1].place.file and failure.diagnostics[-1].remedy


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_grid_is_read_or_gives_diagnostics_inside_it(grid):
    try:
        read_drawing(grid, Place("grid", 1))
    except plcc.PlccError as failure:
        assert all(1 <= each.place.line <= grid.count("\n") + 1 for each in failure.diagnostics)
