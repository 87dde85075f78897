"""Projects in the form that CODESYS and TwinCAT export, written for these tests."""

import pytest

import plcc
from tests.support import Ladder, error, history, program, save, scanned

VENDOR = "http://www.3s-software.com/plcopenxml"


def data(name, content):
    return f'<addData><data name="{VENDOR}/{name}">{content}</data></addData>'


class Networks(Ladder):
    """Every position is 0, and a vendor element starts each network."""

    def add(self, tag, content="", **attributes):
        return super().add(tag, content, y=0, **attributes)

    def network(self):
        self.add("vendorElement", data("fbdelementtype", "<ElementType>networktitle</ElementType>"))
        return self.rail

    def extend_last(self, content):
        head, _, tail = self.elements[-1].rpartition("</")
        self.elements[-1] = f"{head}{content}</{tail}"

    def operator(self, type, inputs, outputs):
        block = self.block(type, inputs, outputs)
        self.extend_last(data("fbdcalltype", "<CallType>operator</CallType>"))
        return block


def export(*pous, globals="", product="CODESYS"):
    settings = data(
        "tasksettings", '<TaskSettings KindOfTask="Cyclic" Interval="10000" IntervalUnit="us"/>'
    )
    call = '<pouInstance name="Main" typeName=""/>'
    task = f'<task name="T" interval="PT0S" priority="20">{call}{settings}</task>'
    held = "".join(data("pou", pou if isinstance(pou, str) else pou.pou()) for pou in pous)
    application = data("application", f'<resource name="App">{task}{globals}{held}</resource>')
    header = f'<fileHeader productName="{product}"/><types><dataTypes/><pous/></types>'
    return save(
        f'<project xmlns="http://www.plcopen.org/xml/tc6_0200">{header}{application}</project>',
        ".xml",
    )


def test_networks_run_in_file_order_and_errors_name_them():
    ladder = Networks("Y : BOOL")
    ladder.coil("Y", ladder.network(), storage="set")
    ladder.coil("Y", ladder.network(), storage="reset")
    plc = scanned(export(ladder, product="TwinCAT PLC Control"))
    assert (plc["Y"], plc.program.dialect, plc.time) == (False, "codesys", 0.01)
    ladder.network()
    ladder.coil("Z", ladder.network())
    assert error(export(ladder)).place.rung == 4


def test_a_counter_has_codesys_pins_counts_past_its_preset_and_assigns_at_its_output(engine):
    ladder = Networks("Up, Clear, Done : BOOL; Seen : WORD; Count : CTU")
    pins = {"CU": ladder.contact("Up", ladder.network()), "RESET": "Clear", "PV": "2"}
    counter = ladder.block("CTU", pins, "Q CV", "Count")
    assigned = "<connectionPointOut><expression>Seen</expression></connectionPointOut></variable>"
    ladder.elements[-1] = ladder.elements[-1].replace('"CV"/>', f'"CV">{assigned}')
    ladder.coil("Done", counter)
    plc = plcc.load(export(ladder), engine=engine)
    assert history(plc, "Seen", Up="10101000", Clear="00000010") == "11223300"
    assert history(plc, "Done", Up="1010") == "0011"


@pytest.mark.parametrize(
    ("type", "call", "output", "expected"),
    [
        ("CTD", "CD := A, LOAD := B, PV := 4", "CV", "0044433"),
        ("SR", "SET1 := A, RESET := B", "Q1", "0111011"),
        ("RS", "SET := A, RESET1 := B", "Q1", "0100011"),
        ("TON", "IN := A, PT := T#0s, ET =>", "Q", "0110010"),
    ],
)
def test_standard_blocks_as_codesys_has_them(type, call, output, expected):
    plc = plcc.load(program(f"A, B : BOOL; It : {type};", f"It({call});"), dialect="codesys")
    assert history(plc, f"It.{output}", A="0110010", B="0010100") == expected


def test_the_standards_pin_name_is_an_error_here():
    pragma = "{attribute 'dialect' := 'codesys'}"
    assert error(program("It : CTD;", "It(LD := TRUE);", pragma)).code.name == "UNKNOWN_PIN"


def test_operators_number_their_pins_and_an_execute_box_runs_while_enabled():
    ladder = Networks("A, B, Ran : BOOL; N, M : INT")
    power = ladder.contact("A AND NOT B", ladder.network())
    limit = ladder.operator("LIMIT", {"EN": power, "In2": "0", "In3": "N", "In4": "2"}, "ENO Out2")
    ladder.write("M", (limit, "Out2"))
    box = ladder.block("EXECUTE", {"EN": limit}, "ENO")
    ladder.extend_last(data("stcode", "<STCode>N := N + 1;</STCode>"))
    ladder.coil("Ran", box)
    plc = plcc.load(export(ladder))
    assert history(plc, "M", A="111111", B="001000") == "011222"
    assert (plc["N"], plc["Ran"]) == (5, True)


def test_a_block_that_feeds_nothing_runs_where_the_network_has_it():
    ladder = Networks("A, Y : BOOL; Edge : R_TRIG")
    power = ladder.contact("A", ladder.network())
    ladder.block("R_TRIG", {"CLK": power}, "Q", "Edge")
    ladder.coil("Y", ladder.contact("Edge.Q", power))
    assert history(plcc.load(export(ladder)), "Y", A="0110") == "0100"


def test_globals_are_known_by_their_list_and_programs_by_their_name():
    def listed(name, attributes=""):
        variable = '<variable name="On"><type><BOOL/></type></variable>'
        return f'<globalVars name="{name}">{variable}{attributes}</globalVars>'

    qualified = data("attributes", '<Attributes><Attribute Name="qualified_only"/></Attributes>')
    helper, ladder = Networks("Out : BOOL", "Helper"), Networks()
    helper.coil("Out", helper.contact("Panel.On", helper.network()))
    ladder.block("Helper", {"EN": ladder.network()}, "ENO")
    ladder.coil("Plant.On", ladder.contact("Helper.Out", ladder.network()))
    plc = plcc.load(export(ladder, helper, globals=listed("Panel", qualified) + listed("Plant")))
    assert history(plc, "On", **{"Panel.On": "0110"}) == "0110"


def test_a_step_has_entry_active_and_exit_actions_and_sfcreset_restarts_the_chart():
    def action(name, code):
        return f'<action name="{name}"><body><ST>{code}</ST></body></action>'

    def after(id):
        return f'<connectionPointIn><connection refLocalId="{id}"/></connectionPointIn>'

    guids = {"a6b08bd8-b696": "Enter", "700a583f-b4d4": "Stay", "a2621e18-7de3": "Leave"}
    properties = "".join(
        f'<attribute guid="{guid}">{name}</attribute>' for guid, name in guids.items()
    )
    properties = data("sfc/element", f"<attributes>{properties}</attributes>")
    chart = f"""
        <step localId="0" initialStep="true" name="Idle"/>
        <inVariable localId="1"><expression>Go</expression></inVariable>
        <transition localId="2">{after(0)}<condition>{after(1)}</condition></transition>
        <step localId="3" name="Busy">{after(2)}{properties}</step>
        <transition localId="4">{after(3)}
            <condition negated="true">{after(1)}</condition></transition>
        <jumpStep localId="5" targetName="Idle">{after(4)}</jumpStep>
    """
    flags = data("sfcsettings", '<SFCSettings><Flags><Reset Use="true"/></Flags></SFCSettings>')
    actions = "".join(
        action(name, f"N := N * 10 + {n};") for n, name in enumerate(guids.values(), 1)
    )
    pou = Networks("Go : BOOL; N : DINT").pou().split("<body>")[0]
    plc = plcc.load(
        export(f"{pou}<actions>{actions}</actions><body><SFC>{chart}</SFC></body>{flags}</pou>")
    )
    history(plc, "Busy.X", Go="1100")
    assert plc["N"] == 1223
    assert history(plc, "Busy.X", Go="1111", SFCReset="0010") == "0101"


def test_a_method_is_refused_by_name():
    pou = Networks().pou().replace("</pou>", data("method", "<Method><body/></Method>") + "</pou>")
    assert "METHOD is not supported" in error(export(pou)).cause


def codesys(variables, body, before=""):
    return program(variables, body, "{attribute 'dialect' := 'codesys'} " + before)


def test_conversions_need_no_asking_and_warn_where_they_can_lose():
    variables = "W : WORD := 7; I : INT; D : DINT := 9; R : REAL; M : Mode := 1;"
    body = "I := W; R := D * R + 0.5; M := M + 1; IF M = 2 AND M = Mode.Fast THEN D := M; END_IF"
    plc = scanned(codesys(variables, body, "TYPE Mode : (Off, Slow, Fast); END_TYPE"))
    assert [plc[name] for name in "IRMD"] == [7, 0.5, "Fast", 2]
    assert {each.code.name for each in plc.warnings} == {"NARROWING"}


def test_ties_round_away_from_zero():
    body = (
        "A := REAL_TO_INT(0.5); B := REAL_TO_INT(-4.5); C := REAL_TO_INT(1.5); D := TO_INT(0.49);"
    )
    plc = scanned(codesys("A, B, C, D : INT;", body))
    assert [plc[name] for name in "ABCD"] == [1, -5, 2, 0]


def test_extensions_of_st():
    body = """
        {region 'start'} (* a (* nested *) comment *)
        Step := Step + 1;
        Lamp S= Step = 2; Lamp R= Zero <> 0 AND_THEN 1 / Zero > 0;
        Bits.%X1 := Lamp; Tidy();
        ACTION Tidy: Bits.0 := TRUE; END_ACTION
    """
    plc = scanned(codesys("Step, Zero : INT; Lamp : BIT; Bits : BYTE;", body), scans=3)
    assert plc["Bits"] == 3


def test_addresses_that_codesys_would_overlay_are_refused_naming_both():
    found = error(codesys("W AT %MW2 : WORD; D AT %MD1 : DWORD;", ""))
    assert "%MD1 overlaps %MW2" in found.cause


@pytest.mark.parametrize(
    ("expression", "results"),
    [
        ("SEL(N = 0, 12 / N, -1)", [-1, 12, 6]),
        ("SEL(N > 0, -1, Table[N])", [-1, 7, 8]),
        ("1 + MUX(N, -2, 12 / N, Table[N] / (N - 1))", [-1, 13, 9]),
        ("LEN(SEL(N = 0, INT_TO_STRING(12 / N), 'none'))", [4, 2, 1]),
    ],
)
def test_sel_and_mux_work_out_only_the_input_that_they_choose(expression, results, engine):
    variables = "N : INT := 0; Y : INT; Table : ARRAY[1..2] OF INT := [7, 8];"
    path = program(variables, f"Y := {expression};")
    plc = plcc.load(path, dialect="codesys", engine=engine)
    for number, result in enumerate(results):
        plc["N"] = number
        plc.scan()
        assert plc["Y"] == result
    with pytest.raises(plcc.PlccError):
        scanned(path, dialect="standard")
