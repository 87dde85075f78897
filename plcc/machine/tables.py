"""TOML text to typed settings, with mistakes put in the user's terms."""

from __future__ import annotations

import re
import tomllib
from typing import Any, TypeVar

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


def convert(table: object, settings: type[S], section: str, place: Place, apart: str = "") -> S:
    """`table` as `settings`. `section` is its dotted name in the file, or "" at the top.

    `apart` is a key that is allowed there, but that the caller reads.
    """
    if isinstance(table, dict):
        table = {key: value for key, value in table.items() if not apart or key != apart}
        _check_keys(table, settings, section, place, apart)
    try:
        return msgspec.convert(table, settings)
    except msgspec.ValidationError as problem:
        cause, _, path = str(problem).partition(" - at `$")
        key = (section + path.rstrip("`")).lstrip(".")
        cause = re.sub(r"`(\w+)(?: \| null)?`", lambda m: TYPES_IN_WORDS.get(m[1], m[1]), cause)
        cause = f"{key}: {cause[0].lower()}{cause[1:]}"
        raise error(Code.MACHINE, place, cause, f"correct the value of {key}") from None


def _check_keys(
    table: Table, settings: type[msgspec.Struct], section: str, place: Place, apart: str = ""
) -> None:
    fields = {field.encode_name: field for field in msgspec.structs.fields(settings)}
    where = f"[{section}]" if section else "the top level"
    for key, value in table.items():
        if key not in fields:
            known = [*fields, apart] if apart else [*fields]
            remedy = suggest(key, known, f"the keys there are {', '.join(known)}")
            raise error(Code.MACHINE, place, f"{where} has an unknown key, {key}", remedy)
        inner = fields[key].type
        if isinstance(value, dict) and hasattr(inner, "__struct_fields__"):
            _check_keys(value, inner, f"{section}.{key}".lstrip("."), place)
    if missing := [key for key, field in fields.items() if field.required and key not in table]:
        keys = ", ".join(missing)
        raise error(Code.MACHINE, place, f"{where} lacks {keys}", f"add {keys} to {where}")
