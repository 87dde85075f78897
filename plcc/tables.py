"""TOML text to typed settings, with mistakes put in the user's terms."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from typing import Any, TypeVar, get_args

import msgspec

from plcc.diagnostics import Code, Place, error, suggest

Table = dict[str, Any]
S = TypeVar("S", bound=msgspec.Struct)

TYPES_IN_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text in quotes",
    "bool": "true or false",
    "object": "a table",
    "array": "a list",
}


def parse_toml(text: str, place: Place) -> Table:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as problem:
        line = re.search(r"at line (\d+)", str(problem))
        place = place._replace(line=int(line[1]) if line else 0)
        remedy = 'give each key once, and put addresses and text in quotes: "%IX0.0" = "PA0"'
        raise error(Code.MACHINE, place, f"this is not valid TOML: {problem}", remedy) from None


def check_version(table: Table, readable: int, place: Place) -> None:
    if (version := table.get("version", readable)) != readable:
        cause = f"the file has version = {version!r}, and this plcc reads version {readable}"
        remedy = f"install a newer plcc, or write version = {readable}"
        raise error(Code.MACHINE, place, cause, remedy)


def convert(
    table: object,
    settings: type[S],
    section: str,
    place: Place,
    apart: tuple[str, ...] = (),
    if_missing: str = "add what it lacks",
) -> S:
    """`table` as `settings`. `section` is its dotted name in the file, or "" at the top.

    `apart` are keys that are allowed there, but that the caller reads.
    """
    if isinstance(table, dict):
        table = {key: value for key, value in table.items() if key not in apart}
        if gaps := list(_check_keys(table, settings, section, place, apart)):
            raise error(Code.MACHINE, place, "; ".join(gaps), if_missing)
    try:
        return msgspec.convert(table, settings)
    except msgspec.ValidationError as problem:
        cause, _, path = str(problem).partition(" - at `$")
        key = (section + path.rstrip("`")).lstrip(".")
        cause = re.sub(r"`(\w+)(?: \| null)?`", lambda m: TYPES_IN_WORDS.get(m[1], m[1]), cause)
        cause = f"{key}: {cause[0].lower()}{cause[1:]}"
        raise error(Code.MACHINE, place, cause, f"correct the value of {key}") from None


def _check_keys(
    table: Table, settings: Any, section: str, place: Place, apart: tuple[str, ...] = ()
) -> Iterator[str]:
    """Refuses an unknown key, and says what each table lacks."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(settings)}
    where = f"[{section}]" if section else "the top level"
    for key in table:
        if key not in fields:
            known = [*fields, *apart]
            remedy = suggest(key, known, f"the keys there are {', '.join(known)}")
            raise error(Code.MACHINE, place, f"{where} has an unknown key, {key}", remedy)
    inner = {
        key: kind
        for key, field in fields.items()
        for kind in (field.type, *get_args(field.type))
        if hasattr(kind, "__struct_fields__")
    }
    absent = [key for key, field in fields.items() if field.required and key not in table]
    if missing := [key for key in absent if key not in inner]:
        yield f"{where} lacks {', '.join(missing)}"
    for key, kind in inner.items():
        if key in absent or isinstance(table.get(key), dict):
            yield from _check_keys(table.get(key, {}), kind, f"{section}.{key}".lstrip("."), place)
