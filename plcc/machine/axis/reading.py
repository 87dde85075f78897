"""From an `[axis.NAME]` table to settings, over a preset if it names one."""

import tomllib
from pathlib import Path

from plcc.diagnostics import Code, Place, error, suggest
from plcc.machine.axis.settings import NO_LIMITS, AxisSettings
from plcc.tables import Table, convert

PRESETS = Path(__file__).with_name("presets.toml")
NO_DEFAULTS = (
    "add them: they describe your machine, so they have no defaults. "
    'To simulate the reference axis, write preset = "reference" under [axis.{}]'
)


def read_settings(name: str, table: Table, place: Place) -> AxisSettings:
    section = f"axis.{name}"
    if "preset" in table:
        preset = _preset(str(table["preset"]), section, place)
        if table.get("endless") is True:
            del preset["limits"]
        table = _over(table, preset)
    elif table.get("endless") is not True:
        table = {"limits": {}} | table
        if isinstance(limits := table["limits"], dict) and limits.get("soft_enabled") is False:
            table["limits"] = {"soft": NO_LIMITS.soft} | limits
    axis = convert(
        table, AxisSettings, section, place, ("pins", "preset"), NO_DEFAULTS.format(name)
    )
    if axis.endless and "limits" in table:
        cause = f"axis {name} is endless, but has [{section}.limits]"
        raise error(Code.MACHINE, place, cause, "remove the one that is wrong")
    if axis.counts_per_turn < 4:
        cause = f"{section}.motor.counts_per_turn is {axis.motor.counts_per_turn}"
        remedy = f"give 4 or more; only an axis with [{section}.step] may have 0, for no encoder"
        raise error(Code.MACHINE, place, cause, remedy)
    return axis


def _preset(name: str, section: str, place: Place) -> Table:
    presets: dict[str, Table] = tomllib.loads(PRESETS.read_text(encoding="utf-8"))
    if name not in presets:
        remedy = suggest(name, presets, f"use {' or '.join(presets)}")
        raise error(Code.MACHINE, place, f"{section}.preset: there is no preset {name!r}", remedy)
    return presets[name]


def _over(table: Table, preset: Table) -> Table:
    inner = {
        key: preset[key] | value
        for key, value in table.items()
        if isinstance(value, dict) and isinstance(preset.get(key), dict)
    }
    return preset | table | inner
