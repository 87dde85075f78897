"""Runs a bench test on the host and on the chip in step, and compares all that it reads."""

import pytest

from tests.motion import rig

SHORTEST_PERIOD_MS = 10  # the chip plans a move within a scan


class Twins:
    """Stands for an object of each engine. Both get every call, and must answer alike."""

    def __init__(self, host, chip):
        self._pair = (host, chip)

    def __getattr__(self, name):
        return _joined(*(getattr(each, name) for each in self._pair))

    def __call__(self, *arguments, **options):
        return _joined(*(each(*arguments, **options) for each in self._pair))

    def __getitem__(self, name):
        return _joined(*(each[name] for each in self._pair))

    def __setitem__(self, name, value):
        for each in self._pair:
            each[name] = value


def _joined(host, chip):
    if host is None or isinstance(host, int | float | str | tuple | list | dict):
        assert chip == host
        return host
    return Twins(host, chip)


@pytest.fixture(params=["fast", "fast-and-arm"])
def both_engines(request, monkeypatch):
    """The test as it is written, and again on twins."""
    if request.param == "fast":
        return
    load, start = rig.load, rig.Bench.__init__

    def load_twins(source, settings, _engine):
        return Twins(load(source, settings, "fast"), load(source, settings, "arm"))

    def start_slower(bench, file, machine, engine, period_ms):
        start(bench, file, machine, engine, max(period_ms, SHORTEST_PERIOD_MS))

    monkeypatch.setattr(rig, "load", load_twins)
    monkeypatch.setattr(rig.Bench, "__init__", start_slower)


on_both_engines = pytest.mark.usefixtures("both_engines")
