"""The project's axes, which the motion library sees as one array."""

from __future__ import annotations

from plcc.diagnostics import Code, Place
from plcc.frontend.check.namespace import Namespace
from plcc.frontend.report import problem
from plcc.il.types import DINT, Area, Array, Section, Variable, parts_of


def lay_out_axes(names: Namespace) -> list[Variable]:
    """Places them side by side, before anything else is checked, as the library's AXES."""
    axes: list[Variable] = []
    if "AXIS_REF" in names.types.declared or "AXIS_REF" in names.pous.declared:
        return axes
    for key, (place, node) in names.globals.declared.items():
        if str(node.type).upper() == "AXIS_REF" and node.initial is None:
            with names.report.at(place):
                axes += filter(None, [names.globals.get(key)])
    if axes:
        count, array = DINT.pack(len(axes)), Array(axes[0].type, 1, len(axes))
        names.library.globals.checked |= {
            "AXIS_COUNT": Variable(
                "AXIS_COUNT", DINT, Area.GLOBAL, 0, Section.GLOBAL, count, constant=True
            ),
            "AXES": Variable("AXES", array, Area.GLOBAL, axes[0].offset, Section.GLOBAL),
        }
    return axes


def refuse_stray_axes(names: Namespace, axes: list[Variable]) -> None:
    """The servo tick serves globals of type AXIS_REF. An axis anywhere else would never move."""
    reference = names.library.types.checked.get("AXIS_REF")
    if reference is None:
        return

    def refuse(variable: Variable, place: Place) -> None:
        with names.report.at(place):
            cause = f"{variable.name} holds an axis of its own, which no servo loop would drive"
            remedy = "declare each axis as a plain global AXIS_REF, and pass it as a VAR_IN_OUT"
            raise problem(Code.AXIS, cause, remedy)

    for key, routine in names.pous.checked.items():
        for member in routine.members.values():
            owned = member.section not in (Section.EXTERNAL, Section.IN_OUT)
            if owned and reference.type in parts_of(member.type):
                refuse(member, names.pous.declared[key][0])
    for key, variable in names.globals.checked.items():
        if variable not in axes and reference.type in parts_of(variable.type):
            refuse(variable, names.globals.declared[key][0])
