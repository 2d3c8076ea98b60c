"""Bots for lifejar, a Game of Life universe that many people watch and poke together.

with lifejar.connect("ws://127.0.0.1:8080") as jar:
    jar.stamp("glider", 5, 5)
    jar.step(4)
    print(jar.generation, jar.cells.sum())
"""

from ._asyncio import AsyncJar, connect_async
from ._blocking import Jar, connect
from ._errors import (
    BadMessage,
    BadPattern,
    Disconnected,
    Exists,
    Forbidden,
    LifejarError,
    NotFound,
    OutcomeUnknown,
    OutOfBounds,
    RateLimited,
    Refusal,
    TooLarge,
    TooLate,
    Unavailable,
)
from ._frames import Frame, View
from ._http import create, delete
from ._messages import COLOURS, Ack, Moment, Status

__all__ = [
    "COLOURS",
    "Ack",
    "AsyncJar",
    "BadMessage",
    "BadPattern",
    "Disconnected",
    "Exists",
    "Forbidden",
    "Frame",
    "Jar",
    "LifejarError",
    "Moment",
    "NotFound",
    "OutOfBounds",
    "OutcomeUnknown",
    "RateLimited",
    "Refusal",
    "Status",
    "TooLarge",
    "TooLate",
    "Unavailable",
    "View",
    "connect",
    "connect_async",
    "create",
    "delete",
]
