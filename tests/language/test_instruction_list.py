import pytest

import plcc
from tests.support import error, history, program, scanned


def il(variables, body):
    return program(variables, body.replace("; ", "\n"), suffix=".il")


@pytest.mark.parametrize(
    ("type", "body", "expected"),
    [
        ("BYTE", "LD BYTE#16#0F; NOT; ST Out", 0xF0),
        ("INT", "LD 2; ADD( 3; MUL 4; ); SUB -1; ST Out", 15),
        ("INT", "LD N; MUL(; LD N; SUB 1; ); LIMIT 0, 100; ST Out", 20),
        ("REAL", "LD N; ST Out; INT_TO_REAL; DIV 2; ST Out", 2.5),
        ("INT", "Again: LD Out; ADD N; ST Out; LT 12; JMPC Again", 15),
        ("INT", "LD N; JMP Over; LD 1; Over:; ADD 1; ST Out", 6),
        ("INT", "LD 1; ST Out; LD N; GT 0; RETC; LD 2; ST Out", 1),
        ("INT", "MAX(; IN1 := N,; IN2 := 9; ); ST Out (* the larger *)", 9),
        ("INT", "LD N; GT 1; JMPC Big; LD 1; JMP Done; Big: LD 2; Done: ST Out", 2),
        ("INT", "LD N; ADD( 3; ST N; ); ST Out", 8),
        ("BOOL", "ld true; & true; st out; r out; stn out; s out", True),
    ],
)
def test_instructions(type, body, expected):
    assert scanned(il(f"Out : {type}; N : INT := 5;", body))["Out"] == expected


@pytest.mark.parametrize(
    "call", ["CAL Count(CU := A)", "LD A; ST Count.CU; CAL Count", "LD A; CU Count"]
)
def test_the_three_ways_to_call_a_block(call):
    plc = plcc.load(il("A : BOOL; Count : CTU;", call))
    assert history(plc, "Count.CV", A="01101") == "01112"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("ST N", "TYPE"),
        ("LD Nope; ADD 1; ST N", "UNKNOWN_NAME"),
        ("LD N; JMPC End; End:", "TYPE"),
        ("LD N; ADD( 1", "SYNTAX"),
        ("JMP Nowhere", "UNKNOWN_NAME"),
        ("LD N; ADDD 1", "UNKNOWN_BLOCK"),
    ],
)
def test_a_mistake_gets_one_error(body, code):
    assert error(il("N : INT;", body)).code.name == code
