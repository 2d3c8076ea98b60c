"""The routes that a WebSocket has no message for."""

import json
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from ._address import DEFAULT_URL, Address
from ._errors import Disconnected, RateLimited, http_error
from ._messages import encode

PATIENCE = 120.0
"""Seconds. Longer than any allowance takes to refill."""

_LONGEST_SILENCE = 120


def request(
    address: Address, method: str, route: str, body: bytes | None = None, patience: float = PATIENCE, **query: object
) -> bytes:
    """Waits out rate limits, for up to `patience` seconds."""
    deadline = time.monotonic() + patience
    asking = Request(address.url(route, **query), body, address.headers, method=method)
    while True:
        try:
            with urlopen(asking, timeout=_LONGEST_SILENCE) as answer:
                return bytes(answer.read())
        except HTTPError as answer:
            with answer:
                error = http_error(address.root, answer.code, answer.read())
        except (OSError, HTTPException) as failure:
            raise Disconnected(f"cannot reach {address.root}: {getattr(failure, 'reason', failure)}") from None
        if not isinstance(error, RateLimited) or time.monotonic() + error.retry_after > deadline:
            raise error
        time.sleep(error.retry_after)


def create(
    url: str = DEFAULT_URL, *, name: str, key: str | None = None, fork: str | None = None, **settings: Any
) -> str:
    """Makes a stopped jar, and returns its keeper's link, which `connect` takes.

    `fork` names a jar to start from. `settings` are `title`, `listed` and those of `Jar.configure`. `key` is an API
    key or the operator's, for a larger jar or a server that asks for one.
    """
    address = Address.parse(url, name, key)
    body = encode({"name": name, "from": {"jar": fork} if fork else None, **settings})
    created = json.loads(request(address, "POST", "/api/jars", body))
    return f"{address.link}#{urlencode({'key': created['key']})}"


def delete(url: str, *, jar: str | None = None, key: str | None = None) -> None:
    """Deletes a jar and its history. It takes a keeper's link, or a jar's name and key."""
    address = Address.parse(url, jar, key)
    request(address, "DELETE", address.route)
