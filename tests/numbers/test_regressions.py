"""Small programs that once went wrong."""

import pytest

from plcc import PlccError
from tests.numbers.comparison import load_everywhere

SOURCE = """
FUNCTION Bump : INT VAR_IN_OUT N : INT; END_VAR N := N + 1; Bump := N; END_FUNCTION
FUNCTION Digits : INT VAR_INPUT Tens, Ones : INT; END_VAR Digits := 10 * Tens + Ones; END_FUNCTION
FUNCTION_BLOCK Relay
VAR_INPUT P, Q : INT; END_VAR VAR_OUTPUT OfP, OfQ : INT; END_VAR
OfP := P; OfQ := Q;
END_FUNCTION_BLOCK
FUNCTION_BLOCK Stepper
VAR_IN_OUT N : INT; END_VAR VAR_OUTPUT Reached : INT; END_VAR
Reached := Bump(N);
END_FUNCTION_BLOCK
PROGRAM Main
VAR
    X : {type};
    I : INT := 1; Wide : INT := 300; Small : USINT := 1; Zero : INT;
    Huge : ULINT := 16#FFFF_FFFF_FFFF_FFFF; Length : LREAL := 2.5; Delay : TIME := T#1s;
    Table : ARRAY [0..3] OF INT;
    Relays : ARRAY [0..3] OF Relay; Steppers : ARRAY [0..3] OF Stepper;
END_VAR
{body}
END_PROGRAM
"""

RESULTS = {
    "empty program runs": ("INT", "", 0),
    "MAX of a computed value prints as IL": ("INT", "X := MAX(I, I + 1);", 2),
    "shift by a computed count prints as IL": ("INT", "X := SHL(I, I + 1);", 4),
    "output cannot move its instance": ("INT", "Relays[I](P := 2, Q := 5, OfP => I, OfQ => X);", 5),
    "in-out cannot move its instance": ("INT", "Steppers[I](N := I, Reached => X);", 2),
    "input cannot move its instance": (
        "INT",
        "Relays[Relays[0].P](P := 2, Q := 5); X := Relays[0].OfQ;",
        5,
    ),
    "argument is read before a later call": ("INT", "X := Digits(I, Bump(I));", 12),
    "TRUNC beside an INT is not limited to INT": (
        "DINT",
        "X := I + TRUNC(Length * 1.0E5);",
        250001,
    ),
    "TRUNC into LREAL is not limited to DINT": ("LREAL", "X := TRUNC(Length * 1.0E10);", 2.5e10),
    "TO_REAL sees the whole product": ("REAL", "X := TO_REAL(Wide * Wide);", 90000),
    "MOVE wraps as other functions do": ("DINT", "X := MOVE(Wide * Wide);", 90000 - 2**16),
    "TIME over a huge ULINT is 0": ("TIME", "X := Delay / Huge;", 0),
}
STOPS = {
    "index past its own type": ("X := Table[Small + 255];", "INDEX"),
    "division whose result is not used": ("X := SEL(TRUE, I / Zero, 1);", "DIVISION_BY_ZERO"),
    "index on the idle side of AND": ("IF FALSE AND Table[Wide] = 0 THEN END_IF;", "INDEX"),
}


def load(folder, type, body):
    source = folder / "case.st"
    source.write_text(SOURCE.format(type=type, body=body))
    return load_everywhere(source).values()


@pytest.mark.parametrize(("type", "body", "expected"), RESULTS.values(), ids=RESULTS)
def test_result_is_right_everywhere(tmp_path, type, body, expected):
    for plc in load(tmp_path, type, body):
        plc.scan()
        assert plc["X"] == expected


@pytest.mark.parametrize(("body", "code"), STOPS.values(), ids=STOPS)
def test_fault_stops_the_plc_everywhere(tmp_path, body, code):
    for plc in load(tmp_path, "INT", body):
        with pytest.raises(PlccError, match=code):
            plc.scan()
