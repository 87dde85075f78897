"""Tests of the XY table, judged by where its carriages truly are."""

import pytest


def when_gripper_is(plc, closed):
    plc.run_until(lambda: plc["Gripper"] == closed, timeout=5)
    return pytest.approx((plc.axis("X").position, plc.axis("Y").position), abs=0.03)


def test_four_parts_go_from_the_feeder_to_their_pockets(plc):
    plc["RunSwitch"] = plc["PartPresent"] = True
    for pocket in (100, 115, 130, 145):
        assert when_gripper_is(plc, closed=True) == (60, 60)
        assert when_gripper_is(plc, closed=False) == (200, pocket)
    plc.run(2)
    assert plc["TrayFull"] and not plc["Gripper"]


def test_a_part_is_still_delivered_after_a_pause(plc):
    plc["RunSwitch"] = plc["PartPresent"] = True
    plc.run_until(lambda: plc.axis("X").position > 100, timeout=5)
    plc["RunSwitch"] = False
    plc.run(0.5)
    assert plc["Gripper"] and plc.axis("X").position < 120
    plc["RunSwitch"] = True
    assert when_gripper_is(plc, closed=False) == (200, 100)


def test_a_jam_on_one_axis_stops_the_other(plc):
    plc["RunSwitch"] = plc["PartPresent"] = True
    plc.axis("Y").inject("jam", at=80)
    plc.run_until(lambda: plc["Fault"], timeout=5)
    plc.run(0.2)
    assert plc.axis("X").position < 140 and plc["X.State"] == "ErrorStop"
