"""What the server says. Words and rules stay strings, because later releases add to them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np

Message = dict[str, Any]

COLOURS = ("wild", "red", "blue", "gold", "violet", "cyan", "pink", "orange", "green")
"""The colours' names, by number."""

_PLANE_ORIGIN = 1_000_000_000


def colour_number(colour: int | str) -> int:
    if not isinstance(colour, str):
        return colour
    if colour.lower() not in COLOURS:
        raise ValueError(f"{colour!r} is no colour; there are {', '.join(COLOURS)}")
    return COLOURS.index(colour.lower())


def encode(message: Mapping[str, object]) -> bytes:
    """JSON without the fields that are None. NumPy's numbers count as numbers, since a bot's coordinates often are."""

    def plain(value: object) -> object:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        raise TypeError(f"a message cannot hold a {type(value).__name__}")

    present = {name: value for name, value in message.items() if value is not None}
    return json.dumps(present, separators=(",", ":"), allow_nan=False, default=plain).encode()


class Moment(NamedTuple):
    """The jar after command `seq`, run on to a generation."""

    seq: int
    generation: int


@dataclass(frozen=True, kw_only=True)
class Ack:
    """The server's yes, with the jar's `seq` and `generation` just afterwards."""

    seq: int
    generation: int
    seed: int | None = None
    warning: str | None = None
    allowance_left: int | None = None
    undo: Moment | None = None
    """After a command that destroyed much: `jar.restore(*ack.undo)` takes it back."""


@dataclass(frozen=True, kw_only=True)
class Status:
    """A jar's settings, and whether it runs."""

    running: bool
    reason: str | None
    rested: bool
    """It stopped by itself. Under the policy `draw`, a visitor may start it only then."""
    rate: float
    width: int
    height: int
    edge: str
    rule: str
    policy: str
    on_still: str
    on_stale: str
    coloured: bool
    allowance: int
    title: str | None
    available: bool

    @property
    def origin(self) -> tuple[int, int]:
        """The cell from which pattern files count: the middle of a plane, and the top-left of any other jar."""
        return (_PLANE_ORIGIN, _PLANE_ORIGIN) if self.edge == "plane" else (0, 0)


def read_ack(message: Message) -> Ack:
    values: Message = {field.name: message.get(field.name) for field in fields(Ack)}
    if undo := values["undo"]:
        values["undo"] = Moment(undo["seq"], undo["generation"])
    return Ack(**values)


def read_status(message: Message) -> Status:
    values: Message = {field.name: message.get(field.name) for field in fields(Status)}
    return Status(**values)
