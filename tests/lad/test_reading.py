"""Drawings as people type them, and what they do."""

import pytest

import plcc
from tests.lad.tools import assert_logic, converted, lad
from tests.support import history, save, scanned

SAME_RUNG = {
    "names inside": """
|--| A |--+--|/| C |--( Y )--|
|--| B |--+""",
    "names above": """
|    A         C       Y    |
+---| |---+---|/|-----( )---+
|    B    |                 |
+---| |---+                 |
|                           |""",
    "names above, with no rail beside them": """
    A       C     Y
|--| |--+--|/|---( )
    B   |
|--| |--+""",
    "tight": """
|-|A|-+-|/C|-(Y)
|-|B|-+""",
    "indented, with a branch that leaves the rail once": """
    |--+--| A |--+--|/ C |--( Y )--
    |  +--| B |--+""",
    "with comments": """
(* A | B, as in |--| A |-- (* nested *) *)
|--| A |--+--|/| C |--( Y )--|  // it's on
| (* x *) |
|--| B |--+  /* or */""",
    "with an expression": "|--| A OR B |--| NOT C |--( Y )--|",
    "with a branch above": """
|--| B |--+
|--| A |--+--|/| C |--Y""",
    "with a wire that rises over a contact": """
|  +--| B |--+
|  |         |
|--+--| A |--+--+-------+
|               |       |
|               +-| C |-+--|/| C |--( Y )""",
    "with a connector": """
|--| A |--+-->Either>
|--| B |--+
|
| >Either>--|/| C |--( Y )""",
    "with boxes that have no pin names": """
|         +-----+    +---+
|--| A |--| >=1 |----| & |-- Y
|--| B |--|     | C-o|   |
|         +-----+    +---+""",
}


@pytest.mark.parametrize("drawing", SAME_RUNG.values(), ids=SAME_RUNG)
def test_every_way_to_draw_a_rung_gives_the_same_logic_even_through_xml(drawing):
    path = lad(drawing)
    for each in (path, converted(path), converted(converted(path))):
        assert_logic(each, Y=lambda a, b, c: (a or b) and not c)


def test_a_file_from_windows_with_trailing_spaces_reads_the_same():
    path = lad(SAME_RUNG["names above"])
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"  \t\r\n"))
    assert_logic(path, Y=lambda a, b, c: (a or b) and not c)


def test_a_bridge_conducts_from_left_to_right_only():
    drawing = """
|--| A |--+------------| C |--+--( Y )
|         +--| E |--+         |
|--| B |------------+--| D |--+"""
    assert_logic(lad(drawing), Y=lambda a, b, c, d, e: (a and c) or ((b or (a and e)) and d))


def test_power_does_not_run_back_along_a_wire():
    drawing = """
|--| A |--+--------( X )
|         +--+
|--| B |-----+-----( Y )"""
    assert_logic(lad(drawing), X=lambda a: a, Y=lambda a, b: a or b)


def test_wires_cross_without_joining():
    drawing = """
|--| A |--+--( X )
|--| B |--|--( Y )
|--| C |--+"""
    assert_logic(lad(drawing), X=lambda a, c: a or c, Y=lambda b: b)


def test_coils_in_parallel_may_join_again_before_the_right_rail():
    drawing = """
|--| A |--+--( X )--( Z )--+--|
|         +--(/ Y )--------+  |"""
    assert_logic(lad(drawing), X=lambda a: a, Z=lambda a: a, Y=lambda a: not a)


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        ("|--|P| A |--( Y )", "01000"),
        ("|--|N A|--( Y )", "00010"),
        ("    A\n|--|p|--( Y )", "01000"),
        ("|--| A |--(P Y)", "01000"),
        ("|--| A |--(N) Y )", "00010"),
        ("           Y\n|--| A |--(/)", "10011"),
        ("           Y\n|--| A |--(S)", "01111"),
        ("|--(S Y )\n|--| A |--(R Y )", "10011"),
    ],
)
def test_each_mark_makes_its_kind_of_contact_or_coil(drawing, expected):
    assert history(plcc.load(lad(drawing)), "Y", A="01100") == expected


def test_variables_may_be_named_like_marks():
    plc = scanned(lad("|--| P |--| N > -1 |--( S )", "P : BOOL := TRUE; N : INT; S : BOOL;"))
    assert plc["S"]


def test_wide_characters_fill_two_cells():
    drawing = """
|--| 启动 |--+--( Y )
|--| B |-----+"""
    path = lad(drawing, "启动 : BOOL := TRUE;")
    assert scanned(path)["Y"] and scanned(converted(converted(path)))["Y"]


def test_a_timer_takes_its_instance_from_above_and_an_expression_at_its_pin():
    drawing = """
|                     Delay
|                   +-------+
|    A              |  TON  |    Y
+---| |-------------|IN    Q|---( )--|
| T#10ms + T#10ms --|PT   ET|--Spent
|                   +-------+"""
    plc = plcc.load(lad(drawing, "Delay : TON; Spent : TIME;"))
    assert history(plc, "Y", A="011110") == "000110"


def test_a_function_runs_only_while_enabled_and_passes_that_on():
    drawing = """
|         +---ADD---+
|--| A |--|EN    ENO|--( Y )
|      N--|         |--N
|     -2--|         |
|      5--|         |
|         +---------+"""
    plc = plcc.load(lad(drawing, "N : INT;"))
    assert history(plc, "Y", A="1010") == "1010"
    assert plc["N"] == 6


def test_pins_may_be_negated_or_take_edges():
    drawing = """
|            Latch
|         +---------+
|         |   RS    |
|--| A |-->S      Q1|o--( Y )
|--| B |-O|R1       |
|         +---------+"""
    path = lad(drawing, "Latch : RS;")
    for each in (path, converted(converted(path))):
        assert history(plcc.load(each), "Y", A="0111101", B="1110111") == "1001110"


def test_a_name_on_both_sides_of_a_box_is_passed_by_reference():
    block = "FUNCTION_BLOCK Bump VAR_IN_OUT V : INT; END_VAR V := V + 1; END_FUNCTION_BLOCK"
    drawing = """
|       Up
|    +------+
|    | Bump |
| N--|V----V|--M
|    +------+"""
    path = lad(drawing, "Up : Bump; N, M : INT;", block)
    for each in (path, converted(converted(path))):
        plc = scanned(each, 3)
        assert (plc["N"], plc["M"]) == (3, 3)


def test_jumps_and_returns_skip_rungs():
    drawing = """
|--(R X )--(R Y )
|--| A |-->>Later
|--(S X )
Later:
|--| B |--<RETURN>
|--(S Y )"""
    path = lad(drawing)
    for each in (path, converted(converted(path))):
        assert_logic(each, X=lambda a: not a, Y=lambda b: not b)


def test_numbers_in_braces_override_the_drawn_order():
    path = lad("|--| X |--( Y {2} )\n|--| A |--( X {1} )")
    for each in (path, converted(converted(path))):
        assert_logic(each, Y=lambda a: a)


def test_a_function_may_have_a_drawing_as_its_body():
    function = """FUNCTION Both : BOOL VAR_INPUT L, R : BOOL; END_VAR
        |--| L |--| R |--( Both )
    END_FUNCTION"""
    assert_logic(lad("|--| Both(A, B) |--( Y )", before=function), Y=lambda a, b: a and b)


def test_rungs_alone_take_their_names_as_bools():
    rungs = "|--| Start |--+--|/| Stop |--( Motor )--|\n|--| Motor |--+\n"
    plc = plcc.load(save(rungs, ".lad"))
    assert history(plc, "Motor", Start="01000", Stop="00010") == "01100"


def test_rungs_alone_may_use_addresses_alone():
    plc = plcc.load(save("|--|/| %IX0.0 |--( %QX0.0 )--|", ".lad"))
    plc.scan()
    assert plc["%QX0.0"]


def test_a_ladder_deeper_than_pythons_stack_is_read():
    rows = ["|--| A |--+--( Y )", *["|         |", "|--| B |--+"] * 3000]
    assert_logic(lad("\n".join(rows)), Y=lambda a, b: a or b)


def test_a_value_of_no_fixed_type_passes_through_a_connector():
    drawing = """
|       +---+
| 1.5---| * |-->Product>
|   2---|   |
|       +---+
| >Product>--Result"""
    assert scanned(lad(drawing, "Result : REAL;"))["Result"] == 3


def test_a_plus_with_no_branch_anywhere_near_is_plain_wire():
    plc = plcc.load(save("|--| Start |--+--|/| Stop |--( Motor )--|", ".lad"))
    assert history(plc, "Motor", Start="0110", Stop="0010") == "0100"
