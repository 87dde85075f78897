"""Saved models: a zip file of one JSON document and its .npy arrays. Loading runs no code."""

from __future__ import annotations

import dataclasses
import io
import json
import os
import zipfile
import zlib
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, TypeVar, overload

import numpy as np
from sklearn.base import BaseEstimator

from plcc import models
from plcc.diagnostics import Place, PlccError
from plcc.files import MAX_FILE_BYTES, read_bytes, replacing
from plcc.models.checks import bad_model

FORMAT = 1
MAX_UNPACKED_BYTES = 5 * MAX_FILE_BYTES

T = TypeVar("T")
M = TypeVar("M", bound="Model")

_DOCUMENT = "model.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError),
)
_CLASSES: dict[str, type[Any]] = {}


def stored(cls: type[T]) -> type[T]:
    """Lets a dataclass, NamedTuple or plain class be part of a saved model."""
    _CLASSES[_name(cls)] = cls
    return cls


class Model(BaseEstimator):  # type: ignore[misc]
    """A scikit-learn estimator that saves its attributes, except cached properties.

    They may be None, numbers, text, arrays, `stored` classes, and lists, tuples and dicts of those.
    """

    version: ClassVar[int] = 1  # raise it when the attributes change their meaning

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        stored(cls)

    def require_fitted(self) -> None:
        """Fitted attributes end in an underscore."""
        if not any(name.endswith("_") for name in vars(self)):
            cause = f"this {type(self).__name__} is not fitted"
            raise bad_model(cause, "call fit first, or load a saved model")

    def check_loaded(self) -> None:
        """Raise ValueError if the attributes do not fit together."""

    def save(self, path: str | os.PathLike[str]) -> None:
        self.require_fitted()
        arrays: list[np.ndarray] = []
        head = {"format": FORMAT, "kind": type(self).__name__, "version": self.version}
        document = json.dumps({**head, "model": _encode(self, arrays)})
        with replacing(Path(path)) as scratch:
            with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
                with archive.open(_DOCUMENT, "w") as entry:
                    entry.write(document.encode())
                for number, array in enumerate(arrays):
                    with archive.open(f"{number}.npy", "w") as entry:
                        np.save(entry, array, allow_pickle=False)
            unpacked = sum(entry.file_size for entry in archive.infolist())
            if scratch.stat().st_size > MAX_FILE_BYTES or unpacked > MAX_UNPACKED_BYTES:
                cause = "the model is too large to be loaded again"
                raise bad_model(cause, "train it on less data", Place(str(path)))


@overload
def load(path: str | os.PathLike[str]) -> Any: ...
@overload
def load(path: str | os.PathLike[str], kind: type[M]) -> M: ...
def load(path: str | os.PathLike[str], kind: type[Model] = Model) -> Any:
    """The model that `save` wrote. With `kind`, any other kind of model is an error."""
    place, data = Place(str(path)), read_bytes(Path(path))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            model = _read(archive, place)
        model.check_loaded()
    except _DAMAGE as problem:
        if isinstance(problem, PlccError) and problem.diagnostics[0].place == place:
            raise
        cause = "the file is damaged, or is not a saved model"
        raise bad_model(cause, "copy it again, or train the model again", place) from problem
    if not isinstance(model, kind):
        cause = f"the file holds a {type(model).__name__}"
        raise bad_model(cause, f"give a saved {kind.__name__}", place)
    return model


def _read(archive: zipfile.ZipFile, place: Place) -> Model:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise ValueError("too large")
    document = json.loads(archive.read(_DOCUMENT))
    # Naming the kind imports it, and with it the classes of its parts.
    if document["format"] != FORMAT or (
        document["version"] != getattr(models, document["kind"]).version
    ):
        cause = "the model was saved in a format that this plcc does not read"
        raise bad_model(cause, "use the plcc that saved it, or train it again", place)
    model: Model = _decode(document["model"], archive)
    return model


def _name(cls: type) -> str:
    """Like `mixture.Components`, so that a class may move within its package."""
    return f"{cls.__module__.removeprefix('plcc.models.').partition('.')[0]}.{cls.__name__}"


def _encode(value: Any, arrays: list[np.ndarray]) -> object:
    cls = type(value)
    if _CLASSES.get(_name(cls)) is cls:
        fields = {name: _encode(field, arrays) for name, field in _fields(value).items()}
        return {"class": _name(cls), "fields": fields}
    match value:
        case np.generic():
            return _encode(value.item(), arrays)
        case None | int() | float() | str():
            return value
        case np.ndarray() if value.dtype == object:
            return {"objects": _encode(value.tolist(), arrays)}
        case np.ndarray():
            arrays.append(value)
            return {"array": len(arrays) - 1}
        case list():
            return [_encode(item, arrays) for item in value]
        case tuple() if cls is tuple:
            return {"tuple": _encode(list(value), arrays)}
        case dict():
            return {"dict": _encode([list(pair) for pair in value.items()], arrays)}
    raise bad_model(f"a {cls.__name__} cannot be saved", "use numbers or text in its place")


def _fields(value: Any) -> dict[str, Any]:
    if isinstance(value, tuple):
        return {name: getattr(value, name) for name in vars(type(value))["_fields"]}
    if dataclasses.is_dataclass(value):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
    return {
        name: field
        for name, field in vars(value).items()
        if not isinstance(getattr(type(value), name, None), cached_property)
    }


def _decode(value: Any, archive: zipfile.ZipFile) -> Any:
    match value:
        case list():
            return [_decode(item, archive) for item in value]
        case {"array": number}:
            return np.load(io.BytesIO(archive.read(f"{number}.npy")), allow_pickle=False)
        case {"objects": items}:
            return np.array(_decode(items, archive), object)
        case {"tuple": items}:
            return tuple(_decode(items, archive))
        case {"dict": pairs}:
            return dict(_decode(pairs, archive))
        case {"class": name, "fields": encoded}:
            cls = _CLASSES[name]
            fields = {key: _decode(field, archive) for key, field in encoded.items()}
            if issubclass(cls, tuple) or dataclasses.is_dataclass(cls):
                return cls(**fields)
            instance = object.__new__(cls)
            vars(instance).update(fields)
            return instance
        case dict():
            raise ValueError("unknown entry")
    return value
