import math

import pytest

from plcc.timing.loops import find_loops
from plcc.toolchain import open_project
from tests.support import save
from tests.timing.support import Timed, budget_of, source

VARIABLES = """i, j, n : INT; u : USINT; x : DINT; go : BOOL; a : ARRAY[0..9] OF INT;
    s : Sweep; END_VAR VAR CONSTANT Last : INT := 7; END_VAR VAR_EXTERNAL Shared : INT;"""
HELPERS = """
FUNCTION Clear VAR_IN_OUT v : INT; END_VAR v := 0; END_FUNCTION
FUNCTION Relay VAR_IN_OUT v : INT; END_VAR Clear(v); END_FUNCTION
FUNCTION Spoil VAR_EXTERNAL Shared : INT; END_VAR Shared := 0; END_FUNCTION
FUNCTION_BLOCK Sweep VAR_IN_OUT v : INT; END_VAR VAR_EXTERNAL Shared : INT; END_VAR
  FOR Shared := 1 TO 4 DO v := 0; END_FOR;
END_FUNCTION_BLOCK
"""
WORK = "x := x * 3 + x / 7 + 1;"


def turns(body):
    program = open_project([source(VARIABLES, body, HELPERS)]).program
    return [loop.turns for _, loop in sorted(find_loops(program).items())]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("FOR i := 1 TO 10 DO # END_FOR;", [10]),
        ("FOR i := 0 TO Last BY 3 DO # END_FOR;", [3]),
        ("FOR i := 9 TO 0 BY -2 DO a[i] := i; END_FOR;", [5]),
        ("FOR u := 0 TO 255 DO # END_FOR;", [256]),
        ("FOR i := 1 TO 6 DO IF go THEN EXIT; ELSIF n > i THEN CONTINUE; END_IF; # END_FOR;", [6]),
        ("FOR i := 1 TO 3 DO FOR j := 1 TO 20 DO # END_FOR; END_FOR;", [20, 3]),
        ("FOR i := 0 TO 9 DO Relay(a[i]); Spoil(); END_FOR;", [10]),
        ("i := 0; WHILE i < 5 AND NOT go DO # i := i + 1; END_WHILE;", [6]),
        ("i := 9; REPEAT # i := i - 1; UNTIL i = 0 OR go END_REPEAT;", [9]),
        ("s(v := n);", [4]),
    ],
)
def test_a_counted_loop_is_bounded_closely(body, expected):
    body = body.replace("#", WORK)
    assert turns(body) == expected
    timed = Timed(source(VARIABLES, body, HELPERS), "stm32vldiscovery").scan(2)
    timed.assert_within_bounds()
    assert timed.budget.scan < 3 * timed.profile.scan.most + 30


@pytest.mark.parametrize(
    "body",
    [
        "FOR i := 1 TO n DO # END_FOR;",
        "FOR i := n TO 10 DO # END_FOR;",
        "FOR i := 1 TO 10 BY n DO # END_FOR;",
        "FOR i := 1 TO 10 DO IF go THEN i := 1; END_IF; END_FOR;",
        "FOR i := 1 TO 10 DO Relay(i); END_FOR;",
        "FOR Shared := 1 TO 10 DO Spoil(); END_FOR;",
        "s(v := Shared);",
        "a[2] := 0; WHILE a[2] < 5 DO a[n] := 0; a[2] := a[2] + 1; END_WHILE;",
        "WHILE i < 5 DO i := i + 1; END_WHILE;",
        "IF go THEN i := 0; END_IF; WHILE i < 5 DO i := i + 1; END_WHILE;",
        "i := 0; WHILE i < 5 OR go DO i := i + 1; END_WHILE;",
        "i := 0; WHILE i < 5 DO IF go THEN i := i + 1; END_IF; END_WHILE;",
        "i := 0; WHILE i < 5 DO IF go THEN CONTINUE; END_IF; i := i + 1; END_WHILE;",
        "i := 0; WHILE i < 5 DO i := i - 1; END_WHILE;",
        "i := 0; WHILE i <> 5 DO i := i + 2; END_WHILE;",
        "u := 0; WHILE u <= 255 DO u := u + 1; END_WHILE;",
        "i := 0; REPEAT i := i + 1; UNTIL i > 5 AND go END_REPEAT;",
        "WHILE TRUE DO # END_WHILE;",
    ],
)
def test_a_loop_that_constants_do_not_limit_has_no_bound_and_is_not_refused(body):
    budget = budget_of(source(VARIABLES, body.replace("#", WORK), HELPERS))
    assert (budget.scan, list(budget.refusals())) == (math.inf, [])
    assert [place.pou for place in budget.unbounded] == ["Sweep" if body[0] == "s" else "Main"]


def test_a_jump_into_the_middle_of_a_counted_loop_takes_its_bound_away():
    def scan_bound(jump):
        text = f"""PROGRAM Main VAR i : INT; x : DINT; go : BOOL; END_VAR
            LD go\n{jump}\nLD 0\nST i
            again: LD x\nMUL 3\nST x
            middle: LD i\nADD 1\nST i\nLD i\nLT 5\nJMPC again
            END_PROGRAM"""
        return budget_of(save(text, ".il")).scan

    assert scan_bound("ST go") < scan_bound("JMPC middle") == math.inf


def test_only_the_lines_within_a_loop_with_no_bound_lack_one():
    budget = budget_of(source("x, n : DINT;", f"n := n + 1;\nWHILE x < n DO\n{WORK}\nEND_WHILE;"))
    bounds = {place.line: cycles for place, cycles in budget.places.items()}
    assert bounds[2] < 30 and bounds[4] == math.inf
    assert [place.line for place in budget.unbounded] == [3]
