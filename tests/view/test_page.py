"""The page in headless Chromium."""

import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from plcc.binary.container import dump
from plcc.controllers import Display
from plcc.diagnostics import Code, Place, error
from plcc.toolchain import open_project
from tests.support import Ladder, needs, save
from tests.view.browser import overlaps
from tests.view.serving import HOMING, MOTOR, RIG, eventually, on_a_board, simulated

pytestmark = needs("chromium")

ON = re.compile(r"\bon\b")
MARKUP = "<img src=x onerror=alert(1)></text><script>alert(1)</script>"


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def rung(tab, number):
    return tab.locator(".rung").nth(number - 1)


def coil_of(tab, number):
    return rung(tab, number).locator(".symbol").last


def edit(tab, name, value, how):
    tab.fill("#filter", name)
    tab.press("#filter", "Enter")
    expect(tab.locator("#edited")).to_contain_text(name)
    tab.fill("#value", value)
    button(tab, how).click()


def test_clicking_home_lights_its_rung_and_the_carriage_arrives(tab, show):
    plc = show(HOMING)
    expect(coil_of(tab, 3)).to_have_class(ON)  # Ready
    button(tab, "Pause").click()
    button(tab, "HomeButton").click()
    button(tab, "Single scan").click()
    expect(coil_of(tab, 4)).to_have_class(ON)  # HomeWanted
    expect(rung(tab, 5).locator(".pin.on")).to_contain_text(["Busy"])
    assert overlaps(tab) == []

    tab.select_option("#speed", "10")
    button(tab, "Run").click()
    expect(tab.locator("#outputs .lamp", has_text="Homed")).to_have_class(ON)
    expect(tab.locator(".axis .position")).to_have_text(re.compile(r"(38\.0|37\.9)\d\d mm"))
    assert plc.axis("X").position == pytest.approx(38, abs=0.03)
    share = float(tab.locator(".carriage").get_attribute("x").removesuffix("%")) / 100
    assert -24 + 348 * share == pytest.approx(38, abs=0.03)  # between the stops


def test_a_jam_stops_the_axis_and_the_page_says_why_until_it_is_reset(tab, show):
    show(HOMING)
    button(tab, "jam").click()
    expect(tab.locator("#unnoticed")).to_be_visible()
    button(tab, "HomeButton").click()
    expect(tab.get_by_role("alert")).to_contain_text(re.compile("Axis X has stopped: .*jam"))
    expect(tab.locator(".axis .state")).to_contain_text("ErrorStop")

    button(tab, "jam").click()
    button(tab, "ResetButton").click()
    expect(tab.locator(".axis .state")).to_contain_text("Standstill")
    expect(tab.get_by_role("alert")).to_be_empty()


def test_a_jog_ends_when_its_page_is_closed(tab, show):
    plc = show(HOMING)
    tab.select_option("#speed", "0.1")
    button(tab, "BackButton").hover()
    tab.mouse.down()
    eventually(lambda: plc.axis("X").velocity < -10)
    tab.close()
    eventually(lambda: not plc["BackButton"] and plc["X.State"] == "Standstill")


def test_a_running_timer_shows_its_time_though_its_pin_is_not_drawn(tab, show):
    show(MOTOR)
    expect(rung(tab, 2).locator(".value", has_text="0ms")).to_be_visible()
    button(tab, "Start").click()
    expect(rung(tab, 2)).to_contain_text(re.compile(r"\d\.\d\ds"))
    tab.fill("#filter", "Delay.Q")
    tab.press("#filter", "Enter")
    expect(button(tab, "Force")).to_be_disabled()


def test_a_force_shows_in_header_list_and_ladder_and_outlasts_a_reload(tab, show):
    plc = show(MOTOR)
    edit(tab, "Warm", "true", "Force")
    expect(tab.locator("#forced")).to_contain_text("Main.Warm = TRUE")
    tab.reload()
    expect(tab.locator(".row.forced")).to_contain_text("Warm")
    expect(tab.locator(".name.forced")).to_have_text("Warm")
    assert plc["Warm"]

    button(tab, "Release all").click()
    expect(tab.locator("#forces")).to_be_hidden()
    eventually(lambda: not plc["Warm"])


def test_a_value_that_does_not_fit_is_refused_in_words(tab, show):
    plc = show(MOTOR)
    edit(tab, "Divisor", "40000", "Set")
    expect(tab.get_by_role("alert")).to_contain_text("whole number from -32768 to 32767")
    assert plc["Divisor"] == 1


def test_a_division_by_zero_names_its_rung_and_restart_recovers(tab, show):
    show(MOTOR)
    edit(tab, "Divisor", "0", "Set")
    expect(tab.get_by_role("alert")).to_contain_text(re.compile("division by zero.*rung 3"))
    expect(tab.locator("#state")).to_have_text("Stopped")
    expect(tab.locator(".power.on")).to_have_count(0)

    button(tab, "Restart").click()
    expect(tab.locator("#state")).to_have_text("Running")
    expect(coil_of(tab, 4)).to_have_class(ON)


def test_markup_in_a_project_stays_text_and_nothing_is_fetched_from_elsewhere(tab, show):
    fetched = []
    tab.on("request", lambda request: fetched.append(request.url))
    body = f"(* {MARKUP} *)\n|   '<b>bold</b>'--Text\n"
    show(save(f"PROGRAM Main VAR Text : STRING; END_VAR\n{body}END_PROGRAM\n", ".lad"))
    expect(tab.locator(".reading")).to_have_text("'<b>bold</b>'")
    assert " ".join(tab.locator(".note").all_text_contents()) == MARKUP
    expect(tab.locator("main img, main script, main b")).to_have_count(0)
    assert all(url.startswith(tab.url) for url in fetched)


def test_of_many_rungs_only_those_on_the_screen_are_built_and_the_last_is_live(tab, show):
    ladder = Ladder("; ".join(f"M{n} : BOOL" for n in range(200)))
    for n in range(200):
        ladder.coil(f"M{n}", ladder.rail)
    show(ladder.save())
    rung(tab, 200).scroll_into_view_if_needed()
    expect(coil_of(tab, 200)).to_have_class(ON)
    assert tab.locator("svg.ladder").count() < 50


def test_a_stored_program_has_everything_but_the_ladder(tab, show, tmp_path):
    stored = tmp_path / "motor.plcb"
    stored.write_bytes(dump(open_project([MOTOR]).program))
    show(stored)
    button(tab, "Start").click()
    expect(tab.locator("#outputs .lamp", has_text="Motor")).to_have_class(ON)
    expect(tab.locator("#ladder-panel")).to_be_hidden()


def test_the_rig_shows_a_controllers_video_score_and_failure(tab, serve):
    plc, probed = simulated(RIG)
    red = np.tile(np.uint8([0, 0, 255]), (60, 80, 1))
    display = Display("watching", frame=red, box=(5, 5, 9, 9), move="<b>wave</b>", score=37.4)

    def steps():
        while not plc["StopButton"]:
            plc.scan()
            yield display
        raise error(Code.CONTROLLER, Place(), "the controller gave up", "mend it")

    tab.goto(serve(plc, probed, steps()).url)
    expect(tab.locator("#move")).to_have_text("<b>wave</b>")
    expect(tab.locator("#score")).to_have_text("37 / 100")
    expect(tab.locator("#score")).to_have_css("color", "rgb(255, 107, 107)")  # not green
    expect(tab.locator("#gantry")).to_be_visible()
    middle = "c => [...c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data]"
    eventually(lambda: tab.locator("#feed canvas").evaluate(middle)[0] > 240)

    button(tab, "StopButton").click()
    expect(tab.get_by_role("alert")).to_contain_text("run ended: the controller gave up")
    expect(tab.locator("#status")).to_contain_text("ended early")
    scans = plc.scans
    eventually(lambda: plc.scans > scans)
    button(tab, "Restart").click()
    expect(tab.get_by_role("alert")).to_be_empty()


def test_an_endless_speed_runs_and_is_shown_as_the_highest(tab, serve):
    tab.goto(serve(*simulated(MOTOR), None, math.inf).url)
    expect(tab.locator("#state")).to_have_text("Running")
    expect(tab.locator("#speed")).to_have_value("100")


def test_on_a_board_power_flow_comes_from_the_variables(tab):
    with on_a_board(MOTOR) as (board, page):
        tab.goto(page.url)
        expect(tab.locator("#target")).to_contain_text("Board")
        expect(rung(tab, 4).locator(".symbol.unknown")).to_have_count(1)  # an expression
        button(tab, "Start").click()
        expect(rung(tab, 1).locator(".power.on")).to_have_count(4)  # all but the one from Start
        expect(rung(tab, 2)).to_contain_text(re.compile(r"\d\.\d\ds"))
        assert board.level("%QX0.0")

        board.power_off()
        expect(tab.locator("#state")).to_have_text("No answer")
        tab.evaluate("performance.now = () => 1e12")  # however long the silence, the cause stays
        tab.wait_for_timeout(300)
        assert "cable" in tab.get_by_role("alert").inner_text()
        expect(tab.locator("body")).to_have_class("stale")
        board.power_on()
