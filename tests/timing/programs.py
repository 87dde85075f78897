"""Generates ST programs that cannot fault, and whose loops all have constant bounds."""

from hypothesis import strategies as st

from tests.timing.support import source

NUMBERS = {
    "INT": st.integers(-(2**15), 2**15 - 1),
    "DINT": st.integers(-(2**31), 2**31 - 1),
    "LINT": st.integers(-(2**63), 2**63 - 1),
    "ULINT": st.integers(0, 2**64 - 1),
    "REAL": st.floats(width=32, allow_nan=False),
    "LREAL": st.floats(allow_nan=False),
}
NAMES = {type: [f"{type}{number}" for number in range(3)] for type in NUMBERS}
VARIABLES = " ".join(f"{', '.join(names)} : {type};" for type, names in NAMES.items())
VARIABLES += """ i0, i1, i2 : INT; go : BOOL; bits : WORD; delay : TON; count : CTU;
    row : ARRAY[0..7] OF DINT; left, right : Record; x AT %IX0.0 : BOOL; y AT %QX0.0 : BOOL;"""
HELPERS = """
TYPE Record : STRUCT flag : BOOL; bytes : ARRAY[0..90] OF USINT; END_STRUCT; END_TYPE
FUNCTION Lookup : DINT VAR_INPUT n : INT; END_VAR
  VAR table : ARRAY[0..19] OF DINT := [5, 7, 11, 13, 17, 19, 23, 13(29)]; k : INT; END_VAR
  FOR k := 0 TO 3 DO Lookup := Lookup + table[LIMIT(0, n, 16) + k]; END_FOR;
END_FUNCTION
FUNCTION Bump VAR_IN_OUT v : DINT; r : Record; END_VAR
  v := v + r.bytes[3]; r.bytes[3] := r.bytes[3] + 1;
END_FUNCTION
"""
FIXED = (
    "delay(IN := go, PT := T#150ms, Q => y);",
    "count(CU := x, R := go, PV := INT0);",
    "left := right; right.flag := NOT right.flag; right.bytes[LIMIT(0, INT1, 90)] := 9;",
    "DINT0 := Lookup(INT0);",
    "Bump(row[LIMIT(0, INT2, 7)], right);",
    "bits := ROL(bits, 3); bits.3 := go; go := bits.9 XOR x;",
    "DINT1 := MUX(LIMIT(0, INT0, 2), DINT0, DINT2, 4);",
)
types = st.sampled_from(list(NUMBERS))
input_sets = st.fixed_dictionaries(
    {name: NUMBERS[type] for type, names in NAMES.items() for name in names}
    | {"go": st.booleans(), "x": st.booleans()}
)


@st.composite
def expressions(draw, type, depth=2):
    name = draw(st.sampled_from(NAMES[type]))
    if depth == 0:
        return name
    inner, other = draw(expressions(type, depth - 1)), draw(types)
    forms = [f"({inner} {sign} {name})" for sign in "+-*"]
    forms += [f"({inner} / MAX(1, {name}))", f"ABS({inner})", f"MIN({inner}, {name})"]
    forms.append(f"SQRT(ABS({inner}))" if "REAL" in type else f"({inner} MOD {name})")
    forms += [f"{other}_TO_{type}({NAMES[other][0]})"] * (other != type)
    return draw(st.sampled_from(forms))


@st.composite
def statements(draw, depth):
    kinds = ["assign", "fixed", *(["if", "case", "for", "while", "repeat"] * bool(depth))]
    kind, type = draw(st.sampled_from(kinds)), draw(types)
    if kind == "assign":
        return f"{draw(st.sampled_from(NAMES[type]))} := {draw(expressions(type))};"
    if kind == "fixed":
        return draw(st.sampled_from(FIXED))
    test = f"{draw(expressions(type, 1))} < {NAMES[type][1]}"
    body, i, last = draw(blocks(depth - 1)), f"i{depth - 1}", draw(st.integers(0, 4))
    if kind == "if":
        return f"IF {test} THEN\n{body}\nELSE\n{draw(blocks(depth - 1))}\nEND_IF;"
    if kind == "case":
        arms = "\n".join(f"{n}: {draw(statements(0))}" for n in range(5))
        return f"CASE ABS(INT0 MOD 6) OF\n{arms}\nELSE\n{body}\nEND_CASE;"
    if kind == "while":
        return f"{i} := 0; WHILE {i} < {last} AND {test} DO\n{body}\n{i} := {i} + 1; END_WHILE;"
    if kind == "repeat":
        return f"{i} := {last}; REPEAT\n{body}\n{i} := {i} - 1; UNTIL {i} < 0 END_REPEAT;"
    leave = draw(st.sampled_from(["EXIT", "CONTINUE", "RETURN", "go := NOT go"]))
    return f"FOR {i} := 0 TO {last} DO\nIF {test} THEN {leave}; END_IF;\n{body}\nEND_FOR;"


def blocks(depth):
    return st.lists(statements(depth), min_size=1, max_size=3).map("\n".join)


programs = blocks(2).map(lambda body: source(VARIABLES, body, HELPERS, period="200ms"))
