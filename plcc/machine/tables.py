"""TOML text to typed settings, with mistakes put in the user's terms."""

from __future__ import annotations

import re
import tomllib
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


def convert(table: object, settings: type[S], section: str, place: Place) -> S:
    """`table` as `settings`. `section` is its dotted name in the file, or "" at the top."""
    _check_keys(table, settings, section, place)
    try:
        return msgspec.convert(table, settings)
    except msgspec.ValidationError as problem:
        cause, _, path = str(problem).partition(" - at `$")
        key = (section + path.rstrip("`")).lstrip(".")
        cause = re.sub(r"`(\w+)(?: \| null)?`", lambda m: TYPES_IN_WORDS.get(m[1], m[1]), cause)
        cause = f"{key}: {cause[0].lower()}{cause[1:]}"
        raise error(Code.MACHINE, place, cause, f"correct the value of {key}") from None


def _check_keys(table: object, settings: type[msgspec.Struct], section: str, place: Place) -> None:
    if not isinstance(table, dict):
        return  # msgspec reports the wrong type
    fields = {field.encode_name: field for field in msgspec.structs.fields(settings)}
    where = f"[{section}]" if section else "the top level"
    for key, value in table.items():
        if key not in fields:
            remedy = suggest(key, fields, f"the keys there are {', '.join(fields)}")
            raise error(Code.MACHINE, place, f"{where} has an unknown key, {key}", remedy)
        for inner in (fields[key].type, *get_args(fields[key].type)):
            if isinstance(inner, type) and issubclass(inner, msgspec.Struct):
                _check_keys(value, inner, f"{section}.{key}".lstrip("."), place)
    if missing := [key for key, field in fields.items() if field.required and key not in table]:
        keys = ", ".join(missing)
        raise error(Code.MACHINE, place, f"{where} lacks {keys}", f"add {keys} to {where}")
