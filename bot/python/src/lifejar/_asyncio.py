"""The asyncio interface, on which the blocking one is built."""

import asyncio
import json
import os
import warnings
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ._address import DEFAULT_URL, Address
from ._base import BaseJar
from ._frames import Frame, View
from ._http import PATIENCE, request
from ._link import Link
from ._messages import Ack, Message, colour_number, read_ack

# The most that a view of JSON frames may have.
_MOST_MIRRORED = 1024 * 1024
# The side of the server's default view.
_MIDDLE = 512


class AsyncJar(BaseJar[Coroutine[Any, Any, Ack]]):
    """A connection to a jar, from `connect_async`. A task keeps its mirror up to date."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._chose_view = link.view is not None

    async def send(self, type: str, **fields: Any) -> Ack:
        if type == "view":
            ack = await self._look(View(**fields))
            self._chose_view = True
            return ack
        answer = await self._link.ask({"type": type, **fields})
        if type in ("rename", "colour"):
            self._link.you.update(fields)
        elif type == "auth":
            self._link.address = replace(self._link.address, key=fields["key"])
        return await self._shown(answer)

    async def until(self, condition: Callable[[Frame], object], timeout: float | None = None) -> Frame:
        """The first frame, from the present one on, for which the condition holds. Past `timeout`, `TimeoutError`."""
        try:
            return await asyncio.wait_for(self._link.until(lambda: condition(self.frame)), timeout)
        except asyncio.TimeoutError:
            raise TimeoutError(f"the condition did not come true within {timeout} s") from None

    async def wait(self, generations: int) -> Frame:
        """Lets the jar run on by at least that many generations, unless it stops or has its cells replaced first."""
        start = self.generation
        return await self.until(
            lambda frame: not (start <= frame.generation < start + generations and self.status.running)
        )

    async def frames(self) -> AsyncIterator[Frame]:
        """The present frame, and then the newest each time. A slow loop skips some, and so never falls behind."""
        frame = None
        while True:
            frame = await self._frame_after(frame)
            yield frame

    async def messages(self) -> AsyncIterator[Message]:
        """The messages of the `feeds` that were asked for. The last 1,024 wait to be read."""
        while True:
            yield await self._next_message()

    async def census(self) -> Message:
        """What lives in the jar: `census` maps apgcodes to counts, and `objects` says where they are."""
        return dict(json.loads(await self._request("GET", "census")))

    async def export(self, format: str = "rle") -> str:
        """The whole jar, as the text of a pattern file."""
        return (await self._request("GET", "pattern", format=format)).decode()

    async def upload(self, file: str | os.PathLike[str], *, grow: bool = False) -> Ack:
        """Replaces the cells with those of a pattern file, of any size, format and encoding."""
        content = await asyncio.to_thread(Path(file).read_bytes)
        answer = await self._request("PUT", "pattern", content, grow=grow, name=self._link.you["name"])
        return await self._shown(json.loads(answer))

    async def _request(self, method: str, route: str, body: bytes | None = None, **query: object) -> bytes:
        address, patience = self._link.address, self._link.patience
        asking = partial(request, address, method, f"{address.route}/{route}", body, patience, **query)
        return await asyncio.to_thread(asking)

    async def _shown(self, answer: Message) -> Ack:
        link, ack = self._link, read_ack(answer)
        # A server that has started afresh may never reach that `seq`.
        connections = link.connections
        await link.until(lambda: link.frame.seq >= ack.seq or link.connections > connections)
        await self._mirror_all()
        if ack.warning:
            warnings.warn(ack.warning, stacklevel=1)
        return ack

    async def _look(self, view: View) -> Ack:
        link = self._link
        snapshots = link.snapshots
        ack = read_ack(await link.ask({"type": "view", **view._asdict()}))
        link.view = view
        await link.until(lambda: link.snapshots > snapshots)
        return ack

    async def _mirror_all(self) -> None:
        """The server's default view is smaller than what may be asked for, and `cells[y, x]` should mean the jar's."""
        if self._chose_view:
            return
        width, height = self.status.width, self.status.height
        if width * height <= _MOST_MIRRORED:
            if self.frame.view != (0, 0, width, height):
                await self._look(View(0, 0, width, height))
        elif self._link.view:
            # What was the whole jar is now a corner of it.
            await self._look(View(width // 2 - _MIDDLE // 2, height // 2 - _MIDDLE // 2, _MIDDLE, _MIDDLE))
            self._link.view = None

    async def _frame_after(self, seen: Frame | None) -> Frame:
        await self._link.until(lambda: self.frame is not seen)
        await self._mirror_all()
        return self.frame

    async def _next_message(self) -> Message:
        while not self._link.unread:
            await self._link.until(lambda: self._link.unread)
        return self._link.unread.popleft()


@asynccontextmanager
async def connect_async(
    url: str = DEFAULT_URL,
    jar: str | None = None,
    key: str | None = None,
    *,
    name: str | None = None,
    colour: int | str | None = None,
    view: tuple[int, int, int, int] | None = None,
    feeds: Iterable[str] = (),
    patience: float = PATIENCE,
) -> AsyncIterator[AsyncJar]:
    """As `connect`, for `async with`."""
    number = None if colour is None else colour_number(colour)
    wanted = feeds if isinstance(feeds, str) else ",".join(feeds)
    link = Link(Address.parse(url, jar, key), patience, wanted or None, name=name, colour=number)
    link.view = view and View(*view)
    connected = AsyncJar(link)
    await link.open()
    try:
        await connected._mirror_all()
        yield connected
    finally:
        await link.close()
