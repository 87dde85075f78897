"""numpy records declared as annotated classes, so that mypy checks the jitted code that uses them.

numba passes a record as one pointer, with no reference count.
"""

from __future__ import annotations

from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

_SCALARS = {int: "int64", float: "float64", bool: "bool"}


def layout(kind: Any) -> np.dtype[Any]:
    """The dtype of a number, `bool`, a class of fields, or `Annotated[list[item], length]`."""
    if get_origin(kind) is Annotated:
        base, detail = get_args(kind)
        if get_origin(base) is list:
            return np.dtype((layout(get_args(base)[0]), (detail,)))
        scalar: np.dtype[Any] = np.dtype(detail)
        return scalar
    if kind in _SCALARS:
        return np.dtype(_SCALARS[kind])
    fields = get_type_hints(kind, include_extras=True)
    return np.dtype([(name, layout(field)) for name, field in fields.items()], align=True)
