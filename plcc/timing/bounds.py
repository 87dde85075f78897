"""The most cycles that a call of a function in the image can take."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, partial
from typing import NamedTuple

from plcc.diagnostics import Place
from plcc.il.code import ENTRIES
from plcc.timing.blocks import UNKNOWN_CALLEE, Block, Call, Function
from plcc.timing.loops import Loop, find_loops
from plcc.timing.origins import AddressMap, Origins, Owner
from plcc.timing.paths import EXIT, Graph, Limit, Region
from simulator.thumb import Data

LoopTurns = Mapping[str, tuple[int, ...]]

# Code that is not compiled from words has no marks in its loops. For each function of it: how
# often a loop can jump back, then one within that, and so on. These are zig's.
ROUTINE_LOOPS: LoopTurns = {"__udivmoddi4": (2,)}  # the corrections of a quotient digit
_BLOCK_MOVES = ("memcpy", "memmove", "memset")
_BYTES_A_TURN = 16
_TAKES_SIZE = re.compile(r"(?:__aeabi_)?mem(cpy|move|set|clr)[48]?")
_COMPILED = re.compile(r"\w+(\.\d+)+")  # as the back end names a section, or a part of one


class Context(NamedTuple):
    function: int
    data: Data  # where its accesses may go
    size: int = 0  # of a block copy or fill


class _Analysis(NamedTuple):
    blocks: dict[int, Block]
    region: Region
    callees: dict[int, Context]  # by the address of the call


class Bounds:
    def __init__(self, origins: Origins, wait_states: int, ram: int, loops: LoopTurns) -> None:
        self._origins, self._wait_states, self._ram = origins, wait_states, ram
        self._known_loops = {**ROUTINE_LOOPS, **loops}
        self._functions: dict[int, Function] = {}
        self._analyses: dict[Context, _Analysis] = {}
        self._cycles: dict[Context, float] = {}
        self.unbounded: dict[Place, None] = {}  # the loops met so far that have no bound

    def cycles(self, function: int) -> float:
        """Infinite if there is no bound."""
        return self._total(self._context(function, Data.SRAM))

    def shares(self, function: int, owners: AddressMap[Owner]) -> dict[Owner | None, float]:
        """For each owner, the most that it can take in one call, each on its own worst path."""
        known: dict[Context, dict[Owner | None, float]] = {}

        def shares_of(context: Context) -> dict[Owner | None, float]:
            if context.function == UNKNOWN_CALLEE:
                return {None: math.inf}
            if context not in known:
                blocks, _, callees = self._analysis(context)
                weights: dict[Owner | None, dict[int, float]] = defaultdict(
                    lambda: defaultdict(int)
                )
                for number, block in blocks.items():
                    for address, cycles in block.cycles.items():
                        weights[owners[address]][number] += cycles
                    for call in block.calls:
                        for owner, share in shares_of(callees[call.address]).items():
                            weights[owners[call.address] if owner is None else owner][number] += (
                                share
                            )
                known[context] = {o: self._longest(context, w) for o, w in weights.items()}
            return known[context]

        return shares_of(self._context(function, Data.SRAM))

    def _total(self, context: Context) -> float:
        if context.function == UNKNOWN_CALLEE:
            return math.inf
        if context not in self._cycles:
            blocks, _, callees = self._analysis(context)
            weights = {
                number: sum(block.cycles.values())
                + sum(self._total(callees[call.address]) for call in block.calls)
                for number, block in blocks.items()
            }
            self._cycles[context] = self._longest(context, weights)
        return self._cycles[context]

    def _longest(self, context: Context, weights: Mapping[int, float]) -> float:
        return self._analysis(context).region.exits({context.function: 0}, weights).get(EXIT, 0)

    def _function(self, address: int) -> Function:
        if address not in self._functions:
            self._functions[address] = Function(self._origins, address)
        return self._functions[address]

    def _context(self, function: int, given: Data, size: int = 0) -> Context:
        """Compiled code keeps to SRAM, unless it takes or is given the address of a constant."""
        name = self._origins.names.get(function)
        if name is None:
            return Context(UNKNOWN_CALLEE, Data.UNKNOWN)
        compiled = name in ENTRIES or _COMPILED.fullmatch(name)
        in_sram = name in ENTRIES or (given is Data.SRAM and (compiled or size))
        in_sram = in_sram and not self._function(function).mentions_flash
        return Context(function, Data.SRAM if in_sram else Data.UNKNOWN, size)

    def _callee(self, caller: Context, call: Call) -> Context:
        name = self._origins.names.get(call.callee, "")
        size = 0
        if kind := _TAKES_SIZE.fullmatch(name):
            second = name.startswith("__aeabi_") and kind[1] in ("set", "clr")
            size = caller.size or call.constants.get(1 if second else 2, self._ram)
        return self._context(call.callee, caller.data, size)

    def _analysis(self, context: Context) -> _Analysis:
        if context not in self._analyses:
            blocks = self._function(context.function).blocks(self._wait_states, context.data)
            graph = {number: block.successors for number, block in blocks.items()}
            region = Region(graph, {context.function}, partial(self._limit, context, blocks))
            calls = (call for block in blocks.values() for call in block.calls)
            callees = {call.address: self._callee(context, call) for call in calls}
            self._analyses[context] = _Analysis(blocks, region, callees)
        return self._analyses[context]

    @cached_property
    def _loops(self) -> dict[int, Loop]:
        return find_loops(self._origins.program)

    def _limit(
        self, context: Context, blocks: dict[int, Block], loop: Graph, doors: set[int], depth: int
    ) -> Limit:
        """The marks of the outermost source loop in it limit a loop of the machine code."""
        origins = self._origins
        marked: dict[Loop, set[tuple[int, int]]] = defaultdict(set)
        for number, successors in loop.items():
            mark = blocks[number].turn_mark
            position = origins.position(mark) if mark else None
            if position is not None and position in self._loops:
                marked[self._loops[position]] |= {(number, each) for each in successors}
        if marked:
            outermost = min(marked)
            if outermost.turns is None:
                self.unbounded[origins.program.place(outermost.position)] = None
            turns = math.inf if outermost.turns is None else outermost.turns
            return Limit(marked[outermost], turns)

        name = origins.names[context.function]
        known = self._known_loops.get(name, ())
        if name in _BLOCK_MOVES:
            known = (max(context.size // _BYTES_A_TURN - 1, 0),)
        if depth >= len(known):
            self.unbounded[Place(pou=name.partition(".")[0])] = None
        edges = {(number, each) for number in loop for each in loop[number] if each in doors}
        return Limit(edges, known[depth] if depth < len(known) else math.inf)
