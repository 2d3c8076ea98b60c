"""The mirror: snapshots and deltas, as arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._messages import COLOURS, Message, Moment


class View(NamedTuple):
    """A rectangle of a jar."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame:
    """The cells of a view at one moment. Its arrays are indexed `[y, x]` from the view's top-left, and never change."""

    seq: int
    generation: int
    population: int
    """Of the whole jar."""
    view: View
    cells: NDArray[np.bool_]
    """Which cells are alive."""
    colours: NDArray[np.uint8]
    """From 1 to 8, or 0 for a cell that is wild or dead."""
    dying: NDArray[np.uint8]
    """Under a Generations rule, the state of each dying cell, from 2 up. Otherwise 0."""

    @property
    def moment(self) -> Moment:
        return Moment(self.seq, self.generation)

    @property
    def tally(self) -> list[int]:
        """The view's live cells of each colour, wild first."""
        return [int(count) for count in np.bincount(self.colours[self.cells], minlength=len(COLOURS))]

    def live_cells(self) -> list[tuple[int, int]]:
        """Each as `(x, y)` in the jar's own coordinates, which commands take."""
        return [(x + self.view.x, y + self.view.y) for y, x in np.argwhere(self.cells).tolist()]


def from_snapshot(message: Message) -> Frame:
    view = View(*(message["view"][name] for name in View._fields))
    nothing = np.zeros((view.height, view.width), np.uint8)
    empty = Frame(seq=0, generation=0, population=0, view=view, cells=nothing != 0, colours=nothing, dying=nothing)
    return after_delta(empty, {**message, "born": message["cells"]})


def after_delta(before: Frame, message: Message) -> Frame:
    def listed(name: str, numbers: int) -> NDArray[np.int64]:
        """The columns of a list of cells: x and y within the view, and any value."""
        columns = np.array(message.get(name) or [], np.int64).reshape(-1, numbers).T
        columns[:2] -= [[before.view.x], [before.view.y]]
        return columns

    cells, colours, dying = before.cells.copy(), before.colours.copy(), before.dying.copy()
    x, y = listed("died", 2)
    cells[y, x], colours[y, x] = False, 0
    x, y = listed("born", 2)
    cells[y, x] = True
    for name, array in ("colours", colours), ("dying", dying):
        x, y, values = listed(name, 3)
        array[y, x] = values
    # The next frame is made from these, so a bot that drew on them would corrupt its own mirror.
    cells.flags.writeable = colours.flags.writeable = dying.flags.writeable = False
    counters = {name: message[name] for name in ("seq", "generation", "population")}
    return Frame(**counters, view=before.view, cells=cells, colours=colours, dying=dying)
