"""Writes .lad files for tests, and converts them."""

import itertools
import os
from functools import cache

from lxml import etree

import plcc
from plcc.frontend.drawing.convert import convert
from tests.support import save

BOOLS = "A, B, C, D, E, X, Y, Z : BOOL;"
SCHEMA = os.environ.get("PLCC_TC6_SCHEMA")  # the path of tc6_xml_v201.xsd
FIRST_LINE = 3  # of a drawing that is given to `lad`


def lad(drawing, variables="", before=""):
    rungs = drawing.removeprefix("\n")
    return save(
        f"{before} PROGRAM Main\nVAR {BOOLS} {variables} END_VAR\n{rungs}\nEND_PROGRAM", ".lad"
    )


def assert_logic(path, **outputs):
    """Each output is a function of the inputs that it names, over their whole truth table."""
    plc = plcc.load(path)
    for levels in itertools.product([False, True], repeat=5):
        values = dict(zip("abcde", levels, strict=True))
        for name, level in values.items():
            plc[name] = level
        plc.scan()
        for name, logic in outputs.items():
            inputs = logic.__code__.co_varnames[: logic.__code__.co_argcount]
            assert plc[name] == logic(*(values[each] for each in inputs)), (name, values)


@cache
def schema():
    return etree.XMLSchema(etree.parse(SCHEMA))


def converted(path):
    """To the other format. XML is validated too, where the schema is at hand."""
    suffix = ".xml" if path.suffix == ".lad" else ".lad"
    data, _ = convert(path, path.with_suffix(suffix))
    if suffix == ".xml" and SCHEMA:
        schema().assertValid(etree.fromstring(data))
    return save(data.decode(), suffix)
