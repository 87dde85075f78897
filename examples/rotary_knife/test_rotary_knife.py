"""Tests of the cammed knife, judged by where the web and the blade truly are."""

import pytest


def test_the_blade_keeps_pace_with_the_web_and_cuts_every_200_mm(plc):
    web, knife = plc.axis("Web"), plc.axis("Knife")
    start = web.position
    plc["RunSwitch"] = True
    for sheet, speed in enumerate((150, 60, 190), 1):
        plc["WebSpeed"] = speed
        plc.run_until(lambda sheet=sheet: plc["Sheets"] == sheet, timeout=10)
        assert plc["Cutting"] and knife.velocity == pytest.approx(speed, rel=0.02)
        past_the_cut = knife.position - 120 * sheet
        assert web.position - start - past_the_cut == pytest.approx(200 * sheet, abs=0.05)


def test_a_jammed_knife_stops_the_web(plc):
    plc["RunSwitch"] = True
    plc.run_until(lambda: plc["Sheets"] == 1, timeout=10)
    plc.axis("Knife").inject("jam")
    plc.run(0.5)
    assert plc["Knife.Fault"] and plc.axis("Web").velocity == 0
