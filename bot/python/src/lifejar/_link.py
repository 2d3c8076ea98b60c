"""A WebSocket that keeps a mirror, answers every request one way or another, and comes back by itself."""

import asyncio
import itertools
import json
import logging
import random
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus

from ._address import Address
from ._errors import Disconnected, LifejarError, OutOfBounds, RateLimited, Unavailable, http_error, refusal
from ._frames import Frame, View, after_delta, from_snapshot
from ._messages import Message, Status, encode, read_status

_FINAL_CLOSES = {4003: "a keeper removed this visitor", 4004: "the jar was deleted"}
_FIRST_RETRY = 0.2
_LONGEST_RETRY = 10.0
_LONGEST_MESSAGE = 1 << 20
# A snapshot of the largest view, full of coloured cells, is some 50 MB on a plane.
_LONGEST_FRAME = 128 << 20
_MOST_UNREAD = 1024

_log = logging.getLogger("lifejar")


class Link:
    frame: Frame
    status: Status
    you: Message

    def __init__(self, address: Address, patience: float, feeds: str | None, **you: object) -> None:
        self.address = address
        self.patience = patience
        self.you = you
        """The name and colour with which to come back, and the rest of `welcome.you`."""
        self.view: View | None = None
        """The one that was asked for."""
        self.connections = 0
        """How many have got as far as their first snapshot."""
        self.snapshots = 0
        self.unread: deque[Message] = deque(maxlen=_MOST_UNREAD)
        """The feeds' messages."""
        self._feeds = feeds
        self._device = secrets.token_hex(12)
        self._socket: ClientConnection | None = None
        self._ids = itertools.count(1)
        self._unanswered: dict[int, asyncio.Future[Message]] = {}
        self._waiting: dict[asyncio.Future[Frame], Callable[[], object]] = {}
        self._ended: BaseException | None = None

    async def open(self) -> None:
        """Returns once the first snapshot is in. A first connection that fails is not tried again."""
        self._following = asyncio.create_task(self._follow(await self._connect()))

    async def close(self) -> None:
        self._end(Disconnected("the connection has been closed"))
        self._following.cancel()
        await asyncio.wait([self._following])
        if self._socket:
            await self._socket.close()

    async def until(self, condition: Callable[[], object]) -> Frame:
        """Tries the condition now and after every message, and returns the frame with which it first held."""
        if self._ended:
            raise self._ended
        if condition():
            return self.frame
        held: asyncio.Future[Frame] = asyncio.get_running_loop().create_future()
        self._waiting[held] = condition
        try:
            return await held
        finally:
            del self._waiting[held]

    async def ask(self, message: Message) -> Message:
        """Returns the `ack`, having waited out any rate limit."""
        deadline = time.monotonic() + self.patience
        while True:
            try:
                return await self._ask_once(message)
            except RateLimited as limit:
                if time.monotonic() + limit.retry_after > deadline:
                    raise
                await asyncio.sleep(limit.retry_after)

    async def _ask_once(self, message: Message) -> Message:
        number = next(self._ids)
        text = encode({**message, "id": number})
        if len(text) > _LONGEST_MESSAGE:
            raise refusal(code="too_large", message="a message may be up to 1 MiB; `upload` takes larger patterns")
        while self._ended or not self._socket:
            await self.until(lambda: self._socket)
        answer: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._unanswered[number] = answer
        try:
            # `_follow` sees the close too, and gives the answer.
            with suppress(ConnectionClosed):
                await self._socket.send(text, text=True)
            return await answer
        finally:
            del self._unanswered[number]

    async def _connect(self) -> ClientConnection:
        view = self.view and ",".join(map(str, self.view))
        name, colour = self.you["name"], self.you["colour"]
        url = self.address.socket_url(name=name, colour=colour, view=view, feeds=self._feeds, device=self._device)
        root = self.address.root
        try:
            socket = await connect(url, additional_headers=self.address.headers, max_size=_LONGEST_FRAME)
            snapshots = self.snapshots
            while self.snapshots == snapshots:
                self._receive(await socket.recv())
            if self.address.key and self.you["role"] != "keeper":
                await self._doubt_key(socket)
        except InvalidStatus as refused:
            raise http_error(root, refused.response.status_code, bytes(refused.response.body or b"")) from None
        except ConnectionClosed as closed:
            raise _final(closed) or Disconnected(f"{root} hung up: {closed}") from None
        except (OSError, InvalidHandshake, asyncio.TimeoutError) as failure:
            raise Disconnected(f"cannot reach {root}: {str(failure) or 'no answer'}") from None
        self._socket = socket
        self.connections += 1
        return socket

    async def _doubt_key(self, socket: ClientConnection) -> None:
        """A handshake takes a wrong key for none, and its holder should not be a visitor unawares."""
        await socket.send(encode({"type": "auth", "key": self.address.key}), text=True)
        while (answer := self._receive(await socket.recv()))["type"] not in ("ack", "error"):
            pass
        if answer["type"] == "error":
            await socket.close()
            raise refusal(**answer)

    async def _follow(self, socket: ClientConnection) -> None:
        try:
            while True:
                try:
                    self._wake()
                    self._receive(await socket.recv())
                except ConnectionClosed as closed:
                    self._socket = None
                    if final := _final(closed):
                        raise final from None
                    _log.warning("lost %s (%s); reconnecting", self.address.link, closed)
                    lost = "the connection was lost before the answer came; look at the cells before trying again"
                    _fail(list(self._unanswered.values()), refusal(code="outcome_unknown", message=lost))
                    socket = await self._reconnect()
        except Exception as error:
            # Nobody awaits this task, so its callers are told instead.
            self._end(error)

    async def _reconnect(self) -> ClientConnection:
        deadline = time.monotonic() + self.patience
        pause = _FIRST_RETRY
        while True:
            # Jitter keeps a crowd from coming back to a restarted server all at once.
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, _LONGEST_RETRY)
            try:
                return await self._connect()
            except OutOfBounds:
                if not self.view:
                    raise
                # The jar has shrunk away from it. A connection that had stayed would have the default one too.
                self.view = None
            except (Disconnected, RateLimited, Unavailable) as error:
                if isinstance(error, _Dismissed) or time.monotonic() > deadline:
                    raise

    def _receive(self, text: str | bytes) -> Message:
        message: Message = json.loads(text)
        match message["type"]:
            case "welcome":
                self.you = message["you"]
            case "status":
                self.status = read_status(message)
            case "snapshot":
                self.frame = from_snapshot(message)
                self.snapshots += 1
            case "delta":
                self.frame = after_delta(self.frame, message)
            case "ack" | "error":
                answer = self._unanswered.get(message.get("id", 0))
                if answer and message["type"] == "error":
                    _fail([answer], refusal(**message))
                elif answer and not answer.done():
                    answer.set_result(message)
            case _:
                self.unread.append(message)
        return message

    def _wake(self) -> None:
        for held, condition in self._waiting.items():
            try:
                if not held.done() and condition():
                    held.set_result(self.frame)
            except Exception as mistake:
                held.set_exception(mistake)

    def _end(self, why: BaseException) -> None:
        self._ended = self._ended or why
        _fail(list(self._unanswered.values()), self._ended)
        _fail(list(self._waiting), self._ended)


class _Dismissed(Disconnected):
    """Coming back would be wrong."""


def _final(closed: ConnectionClosed) -> LifejarError | None:
    why = closed.rcvd and _FINAL_CLOSES.get(closed.rcvd.code)
    return _Dismissed(why) if why else None


def _fail(futures: list[asyncio.Future[Message]] | list[asyncio.Future[Frame]], why: BaseException) -> None:
    for future in futures:
        if not future.done():
            future.set_exception(why)
