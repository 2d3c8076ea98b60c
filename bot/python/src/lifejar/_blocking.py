"""The blocking interface: the asyncio one, on a thread that answers pings however long a bot thinks."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar

from ._address import DEFAULT_URL
from ._asyncio import AsyncJar, connect_async
from ._base import BaseJar
from ._errors import Disconnected
from ._frames import Frame
from ._http import PATIENCE
from ._messages import Ack, Message

T = TypeVar("T")


class Jar(BaseJar[Ack]):
    """A connection to a jar, from `connect`. Use it in a `with` block, or `close` it."""

    def __init__(self, connection: AbstractAsyncContextManager[AsyncJar]) -> None:
        self._connection = connection
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="lifejar", daemon=True)
        self._thread.start()
        try:
            self._jar = self._run(connection.__aenter__())
        except BaseException:
            self._stop_thread()
            raise
        self._link = self._jar._link

    def __enter__(self) -> "Jar":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if not self._loop.is_closed():
            try:
                self._run(self._connection.__aexit__(None, None, None))
            finally:
                self._stop_thread()

    def send(self, type: str, **fields: object) -> Ack:
        return self._run(self._jar.send(type, **fields))

    def until(self, condition: Callable[[Frame], object], timeout: float | None = None) -> Frame:
        """The first frame, from the present one on, for which the condition holds. Past `timeout`, `TimeoutError`.

        The condition is tried on the connection's thread, so it can read the jar but give no commands.
        """
        return self._run(self._jar.until(condition, timeout))

    def wait(self, generations: int) -> Frame:
        """Lets the jar run on by at least that many generations, unless it stops or has its cells replaced first."""
        return self._run(self._jar.wait(generations))

    def frames(self) -> Iterator[Frame]:
        """The present frame, and then the newest each time. A slow loop skips some, and so never falls behind."""
        frame = None
        while True:
            frame = self._run(self._jar._frame_after(frame))
            yield frame

    def messages(self) -> Iterator[Message]:
        """The messages of the `feeds` that were asked for. The last 1,024 wait to be read."""
        while True:
            yield self._run(self._jar._next_message())

    def census(self) -> Message:
        """What lives in the jar: `census` maps apgcodes to counts, and `objects` says where they are."""
        return self._run(self._jar.census())

    def export(self, format: str = "rle") -> str:
        """The whole jar, as the text of a pattern file."""
        return self._run(self._jar.export(format))

    def upload(self, file: str | os.PathLike[str], *, grow: bool = False) -> Ack:
        """Replaces the cells with those of a pattern file, of any size, format and encoding."""
        return self._run(self._jar.upload(file, grow=grow))

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        if self._loop.is_closed():
            work.close()
            raise Disconnected("the connection has been closed")
        if threading.current_thread() is self._thread:
            work.close()
            raise RuntimeError("a condition of `until` can read the jar, but cannot give commands")
        result = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return result.result()
        finally:
            # After Ctrl-C, a command that was waiting out a rate limit must not be sent later.
            result.cancel()

    def _stop_thread(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def connect(
    url: str = DEFAULT_URL,
    jar: str | None = None,
    key: str | None = None,
    *,
    name: str | None = None,
    colour: int | str | None = None,
    view: tuple[int, int, int, int] | None = None,
    feeds: Iterable[str] = (),
    patience: float = PATIENCE,
) -> Jar:
    """Joins a jar, and returns once its cells are here.

    `url` is a server's address or a link to a jar; a keeper's link gives its key too. `jar` is `main` by default.
    `name` is what others see. `colour` is a number or one of `COLOURS`; by default the one that the fewest others have.
    `view` is the x, y, width and height to mirror; by default all of a jar of up to 1,024² cells, and else its middle.
    `feeds` names what `messages` gives, such as `log`. `patience` is the seconds for which a rate limit is waited out,
    or a lost connection tried again.
    """
    return Jar(connect_async(url, jar, key, name=name, colour=colour, view=view, feeds=feeds, patience=patience))
