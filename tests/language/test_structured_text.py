"""Expressions, statements and declarations, and the errors that they can have."""

import pytest

import plcc
from plcc.frontend.project import compile_project
from plcc.il.printer import print_unit
from tests.support import error, errors, history, program, save, scanned, warnings


def value_of(type, expression, variables="", **options):
    return scanned(program(f"Out : {type}; {variables}", f"Out := {expression};"), **options)["Out"]


@pytest.mark.parametrize(
    ("type", "expression", "expected"),
    [
        ("BOOL", "NOT (4 = 4)", False),
        ("BOOL", "T#30d > T#1m", True),
        ("BOOL", "TRUE OR TRUE AND FALSE XOR TRUE", True),
        ("INT", "16#7F + 2#1_01 + 8#10 + INT#-1", 139),
        ("TIME", "T#250ms * 3", 750),
        ("TIME", "T#1s / 8.0", 125),
        ("TIME", "TIME#2M_1.5S", 121500),
        ("TIME", "t#100us - t#1d", 0.1 - 86_400_000),
        ("DINT", "TIME_TO_DINT(T#7s)", 7000),
        ("BYTE", "NOT BYTE#16#0F", 0xF0),
        ("WORD", "ROL(WORD#16#8001, 1) OR SHL(WORD#1, 15)", 0x8003),
        ("REAL", "SQRT(2.25) + LIMIT(0, 7, 2) + MUX(1, 1.0, 0.5)", 4.0),
        ("INT", "TRUNC(-2.7) + MAX(1, 5, 3) + SEL(TRUE, 100, 10)", 13),
    ],
)
def test_expressions(type, expression, expected):
    assert value_of(type, expression) == expected


def test_ties_round_to_even(engine):
    body = "FOR N := 0 TO 3 DO Whole[N] := REAL_TO_INT(Half[N]); END_FOR;"
    variables = "N : INT; Whole : ARRAY[0..3] OF INT;"
    variables += "Half : ARRAY[0..3] OF REAL := [0.5, 1.5, 6.5, -4.5];"
    plc = scanned(program(variables, body), engine=engine)
    assert [plc[f"Whole[{n}]"] for n in range(4)] == [0, 2, 6, -4]


def test_time_converts_in_seconds_in_the_openplc_dialect():
    assert value_of("REAL", "TIME_TO_REAL(T#1500ms)", dialect="openplc") == 1.5
    assert value_of("TIME", "REAL_TO_TIME(0.25)", dialect="openplc") == 250


@pytest.mark.parametrize(
    ("a", "operator", "b", "expected"),
    [(-(2**31), "/", -1, -(2**31)), (11, "MOD", 0, 0), (-11, "MOD", 4, -3), (-11, "/", 4, -2)],
)
def test_awkward_divisions(a, operator, b, expected, engine):
    variables = f"A : DINT := {a}; B : DINT := {b};"
    assert value_of("DINT", f"A {operator} B", variables, engine=engine) == expected
    assert value_of("DINT", f"DINT#{a} {operator} DINT#{b}") == expected


def test_small_integers_do_not_overflow_midway_through_an_expression():
    assert value_of("INT", "Raw * 100 / 4095", "Raw : INT := 4095;") == 100


def test_a_long_sum_is_not_nesting():
    assert value_of("DINT", " + ".join(["A"] * 5000), "A : DINT := 2;") == 10000


def test_a_for_loop_ends_at_its_types_limit_and_can_count_down():
    body = """
        FOR Small := 250 TO 255 DO Up := Up + 1; END_FOR
        FOR N := 10 TO 1 BY Step DO IF N = 7 THEN CONTINUE; END_IF Down := Down + N; END_FOR
    """
    plc = scanned(program("Small : USINT; N, Up, Down : INT; Step : INT := -3;", body))
    assert (plc["Up"], plc["Down"]) == (6, 15)


def test_case_takes_lists_ranges_and_enumerations():
    body = """
        CASE N OF 0, 2: Lamp := Red; 3..5: Lamp := Colour#Green; ELSE Lamp := Off; END_CASE;
        CASE Lamp OF Red: Out := 1; Green: Out := 2; ELSE Out := 0; END_CASE;
    """
    types = "TYPE Colour : (Off, Red, Green); END_TYPE"
    plc = plcc.load(program("N, Out : INT; Lamp : Colour;", body, types))
    assert history(plc, "Out", N="0123564") == "1012202"
    assert plc["Lamp"] == "Green"


def test_structures_copy_whole_and_pass_by_reference(engine):
    before = """
        TYPE Point : STRUCT X : INT := 1; Y : ARRAY[1..2, 0..1] OF LREAL; END_STRUCT END_TYPE
        FUNCTION Moved : Point
        VAR_IN_OUT P : Point; END_VAR VAR_INPUT By : INT := 5; END_VAR
        Moved := P; P.X := P.X + By; P.Y[2, P.X MOD 2] := 0.5;
        END_FUNCTION
    """
    path = program("A : Point := (X := 2); B : Point;", "B := Moved(P := A);", before)
    plc = scanned(path, engine=engine)
    assert [plc[name] for name in ("A.X", "A.Y[2,1]", "B.X", "B.Y[2][1]")] == [7, 0.5, 2, 0]


def test_a_bad_index_stops_the_plc_and_names_its_line(engine):
    path = program("N : INT; Table : ARRAY[-1..1] OF INT;", "N := N + 1;\nTable[N] := N;")
    plc = scanned(path, engine=engine)
    with pytest.raises(plcc.PlccError, match=r"INDEX.*\n.*project.st:5, POU Main"):
        plc.scan()


def test_a_fault_in_a_library_function_is_reported_at_the_users_line(engine):
    plc = plcc.load(program("T : TIME; Zero : REAL;", "T := T / Zero;"), engine=engine)
    with pytest.raises(plcc.PlccError, match=r"DIVISION_BY_ZERO.*\n.*project.st:4, POU Main"):
        plc.scan()


def test_a_loop_that_never_ends_stops_the_plc(engine):
    path = program("Motor AT %QX0.0 : BOOL;", "Motor := TRUE; WHILE Motor DO END_WHILE;")
    plc = plcc.load(path, engine=engine)
    with pytest.raises(plcc.PlccError, match="OVERRUN"):
        plc.scan()
    assert not plc["Motor"]


def test_a_body_long_enough_to_be_cut_into_parts_keeps_its_jumps_and_temporaries():
    steps = "N := N + 1;" * 400
    body = f"Kept := 3; {steps} FOR I := 1 TO 2 DO {steps} END_FOR {steps} N := N + Kept;"
    body += f"{steps} IF N > 0 THEN RETURN; END_IF {steps}"
    assert scanned(program("N, I : DINT; END_VAR VAR_TEMP Kept : INT;", body))["N"] == 2003


@pytest.mark.parametrize(
    ("variables", "body", "code", "said"),
    [
        ("N : INT := 40000;", "", "RANGE", "-32768 to 32767"),
        ("N : INT;", "N := N / 0;", "DIVISION_BY_ZERO", "divisor"),
        ("N : INT; D : DINT;", "N := D;", "TYPE", "DINT_TO_INT"),
        ("N : INT;", "N := 1.5;", "TYPE", "a real number"),
        ("T : TIME;", "T := 100;", "TYPE", "expected TIME"),
        ("T : TIME := T#1ns;", "", "RANGE", "microseconds"),
        ("Speed : INT;", "Sped := 1;", "UNKNOWN_NAME", "did you mean Speed?"),
        ("T : TONN;", "T(IN := TRUE);", "UNKNOWN_TYPE", "did you mean TON?"),
        ("N, n : INT;", "", "DUPLICATE", "twice"),
        ("N : INT;", "N := 1 N := 2;", "SYNTAX", "';'"),
        ("N : INT;", "IF N THEN END_IF", "TYPE", "expected BOOL"),
        ("N : INT;", "CASE N OF 1..3: ; 2: ; END_CASE", "DUPLICATE", "two choices"),
        ("A : ARRAY[1..3] OF INT;", "A[0] := 1;", "INDEX", "no element 0"),
        ("A : ARRAY[0..2000000000] OF INT;", "", "LIMIT", "bytes"),
        ("N : INT;", "N := " + "-(" * 500 + "N" + ")" * 500 + ";", "LIMIT", "deep"),
        ("END_VAR VAR CONSTANT N : INT := 1;", "N := 2;", "READ_ONLY", "constant"),
        ("B AT %IX2.11 : BOOL;", "", "ADDRESS", "0 to 7"),
        ("N AT %QX0.0 : INT;", "", "ADDRESS", "BOOL"),
        ("X : AXIS_REF;", "", "AXIS", "global"),
    ],
)
def test_a_mistake_gets_one_error_with_its_line(variables, body, code, said):
    found = error(program(variables, body))
    assert found.code.name == code
    assert said in str(found)
    assert found.place.line in ([4] if body and code != "UNKNOWN_TYPE" else [2, 3])


def test_recursion_is_refused():
    before = "FUNCTION Again : INT Again := Again(); END_FUNCTION"
    assert error(program("", "", before)).code.name == "RECURSION"


def test_one_run_lists_every_bad_statement():
    assert [each.place.line for each in errors(program("", "A := 1;\nB := 1;"))] == [4, 5]


def test_an_input_is_not_retained():
    (warning,) = warnings(program("END_VAR VAR RETAIN A : INT; B AT %IW0 : INT;", "A := B;"))
    assert warning.code.name == "RETAIN"


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [("%MX100", "%MX100"), ("%M0.0", "%MX0.0"), ("%mx0.01", "%MX0.1"), ("%I1.2", "%IX1.2")],
)
def test_bit_addresses_as_people_type_them(typed, canonical):
    assert scanned(program(f"B AT {typed} : BOOL;", f"{typed} := TRUE;"))[canonical]


def test_two_names_on_one_address_share_a_cell_and_other_sizes_do_not_overlap():
    before = "VAR_GLOBAL Shared AT %MW0.0 : INT; Wide AT %MD0 : DINT; END_VAR"
    plc = scanned(program("Local AT %MW0.0 : INT;", "Local := 7;", before))
    assert (plc["Shared"], plc["%MW0.0"], plc["Wide"]) == (7, 7, 0)


def test_a_located_global_follows_its_pin_beside_a_located_local(engine):
    before = "VAR_GLOBAL Button AT %IX0.0 : BOOL; END_VAR"
    plc = plcc.load(program("Lamp AT %QX0.0 : BOOL;", "Lamp := Button;", before), engine=engine)
    assert history(plc, "Lamp", **{"%IX0.0": "0110"}) == "0110"


def tasks(fast, slow):
    text = f"""
        PROGRAM Count
        VAR Runs, Saw : DINT; END_VAR
        Runs := Runs + 1; Turn := Turn + 1; Saw := Turn;
        END_PROGRAM
        CONFIGURATION Plant VAR_GLOBAL Turn : DINT; END_VAR RESOURCE Cpu ON PLC
            TASK Slow (INTERVAL := {slow}, PRIORITY := 2);
            TASK Fast (INTERVAL := {fast}, PRIORITY := 1);
            PROGRAM Seldom WITH Slow : Count;
            PROGRAM Often WITH Fast : Count;
        END_RESOURCE END_CONFIGURATION
    """
    return save(text, ".st")


def test_tasks_run_at_their_intervals_and_by_priority(engine):
    plc = scanned(tasks("T#200us", "T#500us"), engine=engine)
    assert (plc["Often.Saw"], plc["Seldom.Saw"]) == (1, 2)
    plc.scan(99)
    assert (plc["Often.Runs"], plc["Seldom.Runs"], plc.time) == (50, 20, 0.01)


def test_a_long_interval_is_not_cut_short(engine):
    plc = plcc.load(tasks("T#6s", "T#12s"), engine=engine)
    plc.run(18)
    assert (plc["Often.Runs"], plc["Seldom.Runs"]) == (3, 2)


def test_intervals_with_too_short_a_common_tick_are_refused():
    assert error(tasks("T#1ms", "T#1001us")).code.name == "TASK"


def test_an_event_task_runs_once_for_each_rise(engine):
    text = """
        PROGRAM Count VAR Runs : INT; END_VAR Runs := Runs + 1; END_PROGRAM
        CONFIGURATION Plant VAR_GLOBAL Bell : BOOL; END_VAR
            TASK Rung (SINGLE := Bell, PRIORITY := 0); PROGRAM Counter WITH Rung : Count;
        END_CONFIGURATION
    """
    assert history(plcc.load(save(text, ".st"), engine=engine), "Runs", Bell="011010") == "011122"


@pytest.mark.parametrize(("dialect", "left"), [("standard", 4), ("openplc", 3)])
def test_where_a_for_loop_leaves_its_counter(dialect, left):
    assert scanned(program("N : INT;", "FOR N := 1 TO 3 DO END_FOR"), dialect=dialect)["N"] == left


def test_one_run_lists_every_syntax_error_with_an_excerpt():
    found = errors(program("N : INT;", "N := ;\nN := 1;\nIF N > 0 THEN\nN := 1 +* 2;\nEND_IF"))
    assert [(each.place.line, each.excerpt) for each in found] == [
        (4, "N := ;"),
        (7, "N := 1 +* 2;"),
    ]


def test_only_a_variable_that_nothing_can_write_gets_the_warning():
    variables = "Lost, Out : BOOL; Preset : BOOL := FALSE; Pin AT %IX0.0 : BOOL;"
    (warning,) = warnings(program(variables, "Out := Lost OR Preset OR Pin;"))
    assert (warning.code.name, warning.cause.split()[0]) == ("NEVER_WRITTEN", "Lost")


@pytest.mark.parametrize("dialect", ["standard", "openplc", "codesys"])
@pytest.mark.parametrize(
    ("before", "variables", "body", "expected"),
    [
        ("", "R : LREAL := 5.0E9;", "Out := LREAL_TO_LINT(R);", 5 * 10**9),
        ("TYPE E : (A := 3, B := 9) DINT := B; END_TYPE", "V : E;", "Out := TO_LINT(V);", 9),
        ("TYPE E : (A, B); F : (B, A); END_TYPE", "V : F;", "V := A; Out := TO_INT(V = A);", 1),
        ("", "State : (Idle, Run) := Run;", "CASE State OF Run: Out := 4; END_CASE", 4),
        ("", "N : INT;", "Out := N := SIZEOF(N);", 2),
        ("", "U : UINT;", "FOR U := 3 TO 0 BY -1 DO Out := Out + 1; END_FOR", 4),
        ("", "W : WORD;", "W := INT_TO_BCD(ADD_INT(40, 2)); Out := W;", 0x42),
        ("", "AT %MW0 : INT := 6; Wait : Standard.TON;", "Wait(IN := TRUE,); Out := %MW0;", 6),
        (
            "VAR_GLOBAL CONSTANT K : INT := 2; END_VAR",
            "A : ARRAY[0..1] OF INT := [K(7)];",
            "Out.K := A[1] = 7;",
            4,
        ),
    ],
)
def test_forms_that_editors_write(before, variables, body, expected, dialect):
    path = program(f"Out : LINT; {variables}", body, before)
    assert scanned(path, dialect=dialect)["Out"] == expected


@pytest.mark.parametrize(("dialect", "turns"), [("standard", 3), ("openplc", 2), ("codesys", 2)])
def test_whether_a_for_loop_follows_an_end_that_changes(dialect, turns):
    body = "FOR I := 1 TO Last DO Last := Last - 1; N := N + 1; END_FOR"
    assert scanned(program("I, N : INT; Last : INT := 3;", body), dialect=dialect)["N"] == turns


def test_a_configuration_wires_programs_in_two_resources_and_an_input_senses_its_edge():
    text = """
        PROGRAM Count VAR_INPUT Up : BOOL R_EDGE; END_VAR VAR_OUTPUT N : INT; END_VAR
        IF Up THEN N := N + 1; END_IF END_PROGRAM
        CONFIGURATION Plant
        RESOURCE A ON PLC TASK T (INTERVAL := T#10ms); PROGRAM One WITH T : Count(Up := %IX0.0);
        END_RESOURCE
        RESOURCE B ON PLC TASK T (PRIORITY := 1);
        PROGRAM Two WITH T : Count(Up := %IX0.0, N => %QW0);
        END_RESOURCE VAR_GLOBAL Seen AT %QW0 : INT; END_VAR END_CONFIGURATION
    """
    source = save(text, ".st")
    for path in (source, save(print_unit(compile_project([source])[0]), ".il")):
        assert history(plcc.load(path), "Seen", **{"%IX0.0": "01101"}) == "01112"


@pytest.mark.parametrize("text", ["METHOD Go END_METHOD", "N := P^;", "THIS^.N := 1;"])
def test_object_oriented_text_is_refused_by_name(text):
    assert error(program("N : INT;", text)).code.name == "UNSUPPORTED"
