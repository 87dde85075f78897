"""Line tables for Thumb-2 code. A line's number is the position of its word, plus one.

They are always made, so the code that is timed is the code that is flashed. Library code has
none, and where it is inlined it takes the line of the call.
"""

from __future__ import annotations

_HEADER = """\
!llvm.module.flags = !{!1, !2}
!llvm.dbg.cu = !{!3}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{i32 2, !"Dwarf Version", i32 4}
!3 = distinct !DICompileUnit(language: DW_LANG_C, file: !4, emissionKind: LineTablesOnly)
!4 = !DIFile(filename: "words", directory: "")
!5 = !DISubroutineType(types: !{})"""
_FIRST_FREE = 6


class LineTables:
    def __init__(self) -> None:
        self._nodes: list[str] = []

    def function(self, position: int) -> str:
        """A scope, to be given to one function as its `!dbg`."""
        fields = f"line: {position + 1}, scopeLine: {position + 1}, file: !4, type: !5, unit: !3"
        return self._add(f'distinct !DISubprogram(name: "", {fields}, spFlags: DISPFlagDefinition)')

    def locate(self, lines: list[str], scope: str, position: int) -> list[str]:
        at = ", !dbg " + self._add(f"!DILocation(line: {position + 1}, scope: {scope})")
        return [line if line[-1] == ":" else line + at for line in lines]

    def text(self) -> str:
        numbered = (f"!{n} = {node}" for n, node in enumerate(self._nodes, _FIRST_FREE))
        return "\n".join([_HEADER, *numbered])

    def _add(self, node: str) -> str:
        self._nodes.append(node)
        return f"!{_FIRST_FREE + len(self._nodes) - 1}"
