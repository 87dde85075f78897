"""All that a page can ask for. Anything else ends its connection."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.json import Decoder

MAX_MESSAGE_BYTES = 65_536
MOST_SPEED = 100

Name = Annotated[str, Meta(min_length=1, max_length=300)]
Index = Annotated[int, Meta(ge=0)]


class Request(Struct, frozen=True, forbid_unknown_fields=True, tag_field="do", tag=str.lower):
    pass


class Alive(Request, frozen=True):
    """Sent ten times a second, and after each frame, with how many have been drawn."""

    drawn: Index


class Watch(Request, frozen=True):
    """What is on the screen. Only that is read from the PLC."""

    instance: Index = 0
    rungs: Annotated[tuple[Index, ...], Meta(max_length=200)] = ()
    names: Annotated[tuple[Name, ...], Meta(max_length=400)] = ()


class Find(Request, frozen=True):
    name: Name


class Press(Request, frozen=True):
    name: Name
    down: bool


class Write(Request, frozen=True):
    name: Name
    value: Annotated[str, Meta(max_length=1000)]
    force: bool


class Release(Request, frozen=True):
    name: Name | None = None


class Control(Request, frozen=True):
    action: Literal["run", "pause", "scan", "stop", "restart"]


class Speed(Request, frozen=True):
    factor: Annotated[float, Meta(ge=0.01, le=MOST_SPEED)]


class Inject(Request, frozen=True):
    axis: Name
    fault: Name
    present: bool


class Bridge(Request, frozen=True):
    """The simulated button that bridges limit 2."""

    axis: Name
    held: bool


Order = Watch | Find | Press | Write | Release | Control | Speed | Inject | Bridge

decode = Decoder[Alive | Order](Alive | Order).decode
