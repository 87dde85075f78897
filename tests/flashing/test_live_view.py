"""plcc monitor's live table, on a board in simulated time."""

from types import SimpleNamespace

from plcc.cli import watching
from tests.flashing.bench import Bench, build


def test_the_table_goes_blank_in_a_power_cut_and_then_tells_of_the_restart(monkeypatch, capsys):
    board = Bench(build(0))
    board.run(1)
    plc, screens = board.connect(build(0)), []
    events = iter([board.power_off, board.power_on])

    def between_refreshes(seconds):
        screens.append(capsys.readouterr().out)
        if not (event := next(events, None)):
            raise KeyboardInterrupt
        event()
        board.run(seconds)

    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(watching, "time", SimpleNamespace(sleep=between_refreshes))
    watching.Watch(plc, build(0).project, list(plc.program.variables)).live()
    running, silent, restarted = screens
    assert "Main.Lamp    = TRUE" in running
    assert "NO ANSWER" in silent and "Main.Lamp" not in silent
    assert "has restarted" in restarted and "Main.Lamp" in restarted
