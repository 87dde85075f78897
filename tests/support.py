"""Writes small projects for tests: ST text, and ladder diagrams as PLCopen XML."""

import itertools
import os
import shutil
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pytest

import plcc
from plcc.frontend.project import compile_project

_FOLDER = tempfile.TemporaryDirectory()
_numbers = itertools.count()


def needs(program):
    """Skips a test where `program` is absent. Under PLCC_NO_SKIPS it runs there, and so fails."""
    absent = not (shutil.which(program) or os.environ.get("PLCC_NO_SKIPS"))
    return pytest.mark.skipif(absent, reason=f"{program} is not installed")


def save(text, suffix):
    path = Path(_FOLDER.name, str(next(_numbers)), f"project{suffix}")
    path.parent.mkdir()
    path.write_text(text, encoding="utf-8")
    return path


def program(variables, body, before="", suffix=".st"):
    return save(f"{before}\nPROGRAM Main\nVAR {variables} END_VAR\n{body}\nEND_PROGRAM\n", suffix)


def scanned(path, scans=1, **options):
    plc = plcc.load(path, **options)
    plc.scan(scans)
    return plc


def errors(path):
    with pytest.raises(plcc.PlccError) as failure:
        compile_project([path])
    return [each for each in failure.value.diagnostics if each.severity == "error"]


def error(path):
    (only,) = errors(path)
    return only


def warnings(path):
    return compile_project([path])[1]


def _attributes(values):
    spelled = {k: str(v).lower() if isinstance(v, bool) else str(v) for k, v in values.items()}
    return "".join(f" {name}={quoteattr(value)}" for name, value in spelled.items())


def _wires(sources):
    """A source is an element's id, or (id, pin)."""
    ends = (each if isinstance(each, tuple) else (each, "") for each in sources)
    links = (f'<connection refLocalId="{id}" formalParameter="{pin}"/>' for id, pin in ends)
    return f"<connectionPointIn>{''.join(links)}</connectionPointIn>"


def _variable(declaration):
    """From `Name [AT address] : TYPE [:= value]`."""
    declaration, _, initial = declaration.partition(":=")
    names, _, type = (part.strip() for part in declaration.partition(":"))
    names, _, address = names.partition(" AT ")
    type = f"<{type}/>" if type in ("BOOL", "INT", "REAL", "TIME") else f'<derived name="{type}"/>'
    value = initial and f"<initialValue><simpleValue value={quoteattr(initial)}/></initialValue>"
    return "".join(
        f'<variable name="{name.strip()}" address="{address}"><type>{type}</type>{value}</variable>'
        for name in names.split(",")
    )


class Ladder:
    """Each element is drawn below the one before, unless it is given a `y`."""

    def __init__(self, variables="", name="Main", kind="program", **sections):
        self.name, self.kind, self.elements = name, kind, []
        self.sections = {"localVars": variables, **sections}
        self.rail = self.add("leftPowerRail")

    def add(self, tag, content="", x=0, y=None, **attributes):
        id = len(self.elements) + 1
        position = f'<position x="{x}" y="{10 * id if y is None else y}"/>'
        self.elements.append(
            f'<{tag} localId="{id}"{_attributes(attributes)}>{position}{content}</{tag}>'
        )
        return id

    def contact(self, variable, *sources, tag="contact", **attributes):
        content = f"{_wires(sources)}<variable>{escape(variable)}</variable>"
        return self.add(tag, content, **attributes)

    def coil(self, variable, *sources, **attributes):
        return self.contact(variable, *sources, tag="coil", **attributes)

    def read(self, expression, **attributes):
        return self.add(
            "inVariable", f"<expression>{escape(expression)}</expression>", **attributes
        )

    def write(self, variable, *sources, tag="outVariable", **attributes):
        content = f"{_wires(sources)}<expression>{escape(variable)}</expression>"
        return self.add(tag, content, **attributes)

    def wired(self, tag, *sources, **attributes):
        return self.add(tag, _wires(sources), **attributes)

    def block(self, type, inputs, outputs="OUT", instance="", **attributes):
        """An input is a source, a list of them, or text for a variable box."""
        pins = ""
        for name, source in inputs.items():
            source = self.read(source) if isinstance(source, str) else source
            name, _, edge = name.partition(" ")
            wires = _wires(source if isinstance(source, list) else [source])
            pins += f'<variable formalParameter="{name}" edge="{edge or "none"}">{wires}</variable>'
        results = "".join(f'<variable formalParameter="{name}"/>' for name in outputs.split())
        content = f"<inputVariables>{pins}</inputVariables>"
        content += f"<outputVariables>{results}</outputVariables>"
        return self.add("block", content, typeName=type, instanceName=instance, **attributes)

    def pou(self):
        interface = "".join(
            f"<{tag}>{''.join(_variable(each) for each in text.split(';') if each.strip())}</{tag}>"
            for tag, text in self.sections.items()
        )
        body = "\n".join(self.elements)
        return (
            f'<pou name="{self.name}" pouType="{self.kind}"><interface>{interface}</interface>'
            f"<body><LD>\n{body}\n</LD></body></pou>"
        )

    def xml(self, *others, interval="T#10ms"):
        return (
            '<?xml version="1.0" encoding="utf-8"?>\n'
            '<project xmlns="http://www.plcopen.org/xml/tc6_0201"><types><pous>'
            f"{self.pou()}{''.join(other.pou() for other in others)}</pous></types>"
            '<instances><configurations><configuration name="C"><resource name="R">'
            f'<task name="T" priority="0" interval="{interval}">'
            f'<pouInstance name="Main" typeName="{self.name}"/></task>'
            "</resource></configuration></configurations></instances></project>"
        )

    def save(self, *others, **options):
        return save(self.xml(*others, **options), ".xml")

    def load(self, *others, engine="fast"):
        return plcc.load(self.save(*others), engine=engine)


def history(plc, watch, **inputs):
    """Runs one scan for each digit of the inputs' strings, and spells `watch` the same way."""
    seen = ""
    for levels in zip(*inputs.values(), strict=True):
        for name, level in zip(inputs, levels, strict=True):
            plc[name] = int(level)
        plc.scan()
        seen += str(int(plc[watch]))
    return seen
