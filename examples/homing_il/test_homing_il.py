"""Tests of the two-line IL program."""

SWITCH = "%IX0.0"


def test_the_axis_waits_for_the_switch_and_then_homes(plc):
    x = plc.axis("X")
    x.place(30.0)
    plc.run(0.5)
    assert x.position == 30.0 and not x.enabled

    plc[SWITCH] = True
    plc.run_until(lambda: plc["Home.Done"], timeout=20)
    assert plc["X.Homed"]
    assert abs(plc["X.Position"] - x.position) < 0.03


def test_switching_off_ends_the_search(plc):
    x = plc.axis("X")
    plc[SWITCH] = True
    plc.run_until(lambda: x.velocity > 40, timeout=1)
    plc[SWITCH] = False
    plc.run(0.5)
    assert x.velocity == 0 and x.braked and not plc["X.Homed"]
