"""A controller's command-line options, made from the parameters of its constructor."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click

from plcc.controllers.worker import blaming
from plcc.diagnostics import Code, Place, error

_TYPES: dict[object, object] = {
    str: click.STRING,
    int: click.INT,
    float: click.FLOAT,
    bool: click.BOOL,
    Path: click.Path(path_type=Path, readable=False),
}


def command_of(kind: type, taken: Collection[str]) -> click.Command:
    """A command that only parses. `taken` are the options that plcc drive has itself."""
    with blaming(kind):
        parameters = inspect.signature(kind, eval_str=True).parameters.values()
    options: list[click.Parameter] = []
    for each in parameters:
        flag = "--" + each.name.replace("_", "-")
        if flag in taken:
            cause = f"{kind.__name__} has a parameter {each.name}, but plcc drive takes {flag}"
            raise error(Code.CONTROLLER, Place(), cause, "rename the parameter")
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            options += _option(kind, each, flag)
    return click.Command(None, params=options, help=inspect.getdoc(kind), add_help_option=False)


def _option(kind: type, parameter: inspect.Parameter, flag: str) -> list[click.Option]:
    """Empty for a parameter that cannot be typed and need not be."""
    hint, default, help = parameter.annotation, parameter.default, None
    required = default is parameter.empty
    if get_origin(hint) is Annotated:
        hint, help = get_args(hint)[0], str(get_args(hint)[1])
    if hint is parameter.empty:
        hint = str if required or default is None else type(default)
    if not (parser := _parser(hint)):
        if not required:
            return []
        cause = f"the parameter {parameter.name} of {kind.__name__} cannot be an option"
        remedy = "give it a default, or make it a str, int, float, bool or Path"
        raise error(Code.CONTROLLER, Place(), cause, remedy)
    flags = f"{flag}/--no-{flag[2:]}" if parser is click.BOOL else flag
    given: dict[str, Any]
    given = {"required": True} if required else {"default": default, "show_default": bool(default)}
    return [click.Option([flags, parameter.name], type=parser, help=help, **given)]


def _parser(hint: object) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return _parser(next(part for part in parts if part is not NoneType))
    if origin is Literal:
        return click.Choice(parts)
    if origin is tuple and set(parts) <= {int, float}:
        return _numbers(parts)
    return _TYPES.get(hint)


def _numbers(kinds: tuple[type, ...]) -> Callable[[Any], tuple[object, ...]]:
    def numbers(value: Any) -> tuple[object, ...]:
        parts = value.split(",") if isinstance(value, str) else value
        try:
            return tuple(kind(part) for kind, part in zip(kinds, parts, strict=True))
        except ValueError:
            raise click.BadParameter(f"give {len(kinds)} numbers, with commas") from None

    return numbers
