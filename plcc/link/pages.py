"""Putting an image into flash pages, in an order that is safe to cut at any moment."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from plcc.link.chip_memory import ERASED, ChipMemory

Pages = dict[int, bytes]  # what each is to hold, by its number
Track = Callable[[str, Sequence[int]], Iterable[int]]  # yields the steps of a stage, as a bar moves

LOADER = 0  # the page
ROUNDS = 3


class WrongPages(Exception):
    """The numbers of the pages that would not take what was written."""


def split(image: bytes, page_bytes: int) -> Pages:
    starts = range(0, len(image), page_bytes)
    return {n: image[at : at + page_bytes].ljust(page_bytes, ERASED) for n, at in enumerate(starts)}


def program(memory: ChipMemory, pages: Pages, track: Track) -> None:
    """Erase, write and verify, and again for any page that is wrong.

    The loader is erased last and written first. So it is absent for as short a time as can be,
    and while it is half there, it has no old image to jump into.
    """
    wrong = sorted(pages)
    for _ in range(ROUNDS):
        order = sorted(wrong, key=lambda page: page == LOADER)
        for first in track("erase", range(0, len(order), 2)):
            memory.erase(order[first : first + 2])
        for page in track("write", wrong):
            memory.write(page * len(pages[page]), pages[page])
        wrong = [
            page
            for page in track("verify", sorted(pages))
            if not memory.holds(page * len(pages[page]), pages[page])
        ]
        if not wrong:
            return
    raise WrongPages(*wrong)
