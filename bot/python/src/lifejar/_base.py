"""What the blocking and the asyncio interface share: the mirror's properties, and a method for every message."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._frames import Frame
from ._link import Link
from ._messages import Status, colour_number

Answer = TypeVar("Answer")

Pattern = str | ArrayLike
"""A name from the library, the text of a pattern file, or an array of rows in which all but 0 is alive."""

Cells = Iterable[Sequence[int]] | NDArray[np.integer[Any]]
"""Pairs of x and y."""


class BaseJar(ABC, Generic[Answer]):
    """Coordinates are the jar's: x runs right and y down. `at` holds a command until exactly that generation."""

    _link: Link

    @abstractmethod
    def send(self, type: str, **fields: object) -> Answer:
        """Sends any message, waits out rate limits, and gives the `Ack` once the mirror shows the command."""

    @property
    def frame(self) -> Frame:
        """The latest. In a running jar, take it once to get cells and a generation that belong together."""
        return self._link.frame

    @property
    def cells(self) -> NDArray[np.bool_]:
        """Which cells are alive, `[y, x]` from the top-left of `frame.view`."""
        return self.frame.cells

    @property
    def colours(self) -> NDArray[np.uint8]:
        """Each cell's colour, and 0 where it is wild or dead."""
        return self.frame.colours

    @property
    def generation(self) -> int:
        return self.frame.generation

    @property
    def population(self) -> int:
        return self.frame.population

    @property
    def tally(self) -> list[int]:
        """The mirror's live cells of each colour, wild first."""
        return self.frame.tally

    @property
    def status(self) -> Status:
        return self._link.status

    @property
    def colour(self) -> int:
        """That of the cells which this connection brings to life."""
        return int(self._link.you["colour"])

    @property
    def link(self) -> str:
        """The jar's page, without any key."""
        return self._link.address.link

    def toggle(self, x: int, y: int, *, at: int | None = None) -> Answer:
        """Flips one cell."""
        return self.send("toggle", x=x, y=y, at=at)

    def set(self, cells: Cells, alive: bool = True, *, at: int | None = None) -> Answer:
        """Brings many cells to life, or kills them."""
        return self.send("set", cells=list(cells), alive=alive, at=at)

    def stamp(self, pattern: Pattern, x: int, y: int, *, at: int | None = None) -> Answer:
        """Adds a pattern's live cells."""
        return self.send("stamp", pattern=_spelled(pattern), x=x, y=y, at=at)

    def patch(
        self, x: int, y: int, width: int, height: int, pattern: Pattern | None = None, *, at: int | None = None
    ) -> Answer:
        """Makes a rectangle equal to a pattern, or empties it."""
        return self.send("patch", x=x, y=y, width=width, height=height, pattern=_spelled(pattern), at=at)

    def start(self) -> Answer:
        return self.send("start")

    def stop(self, *, at: int | None = None) -> Answer:
        return self.send("stop", at=at)

    def step(self, count: int = 1) -> Answer:
        """Stops the jar and advances it."""
        return self.send("step", count=count)

    def jump(self, generation: int) -> Answer:
        """Stops the jar and advances it to a later generation, which may be far off."""
        return self.send("jump", generation=generation)

    def clear(self) -> Answer:
        """Stops the jar, kills every cell, and goes back to generation 0."""
        return self.send("clear")

    def reseed(self, *, size: int | None = None, ratio: float | None = None, seed: int | None = None) -> Answer:
        """Replaces the cells with a soup. The `Ack` has its seed."""
        return self.send("reseed", size=size, ratio=ratio, seed=seed)

    def load(
        self, pattern: Pattern, x: int | None = None, y: int | None = None, *, grow: bool = False, adopt: bool = True
    ) -> Answer:
        """Replaces the cells. `grow` enlarges the jar to fit, and `adopt` takes the rule and grid that a file names."""
        return self.send("load", pattern=_spelled(pattern), x=x, y=y, grow=grow, adopt=adopt)

    def configure(self, **settings: object) -> Answer:
        """Takes rate, width, height, edge, rule, on_still, on_stale; from a keeper, policy, coloured, allowance."""
        return self.send("configure", **settings)

    def restore(self, seq: int, generation: int) -> Answer:
        """Brings back a moment, as in `jar.restore(*frame.moment)`."""
        return self.send("restore", seq=seq, generation=generation)

    def look(self, x: int, y: int, width: int, height: int) -> Answer:
        """Mirrors this part of the jar, up to 1,024² cells. The server widens it, so see `frame.view`."""
        return self.send("view", x=x, y=y, width=width, height=height)

    def rename(self, name: str) -> Answer:
        return self.send("rename", name=name)

    def recolour(self, colour: int | str) -> Answer:
        """Changes this connection's colour. Its cells keep the old one."""
        return self.send("colour", colour=colour_number(colour))

    def cursor(self, x: int | None = None, y: int | None = None) -> Answer:
        """Shows others a pointer, or hides it."""
        return self.send("cursor", x=x, y=y)

    def sign(self, sign: str, x: int, y: int) -> Answer:
        """Points at a cell with `look`, `nice`, `help` or `careful`."""
        return self.send("sign", sign=sign, x=x, y=y)

    def sketch(self, cells: Cells = (), alive: bool = True) -> Answer:
        """Shows others up to 128 cells that are about to be edited. No cells take the sketch away."""
        return self.send("sketch", cells=list(cells), alive=alive)

    def mute(self, visitor: int, muted: bool = True) -> Answer:
        """For a keeper. The feed `presence` has visitors' ids."""
        return self.send("mute", visitor=visitor, muted=muted)

    def remove(self, visitor: int) -> Answer:
        """For a keeper: closes a visitor's connection."""
        return self.send("remove", visitor=visitor)


def _spelled(pattern: Pattern | None) -> object:
    if pattern is None or isinstance(pattern, str):
        return pattern
    rows = np.asarray(pattern)
    if rows.ndim != 2 or rows.dtype.kind not in "biuf":
        raise TypeError("a pattern is a name, a file's text, or rows of numbers; for a file, use `path.read_text()`")
    return (rows != 0).astype(np.uint8)
