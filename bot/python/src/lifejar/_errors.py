"""Everything that can go wrong, as exceptions."""

import json
from collections.abc import Mapping
from typing import Any


class LifejarError(Exception):
    """The base of this package's exceptions."""


class Disconnected(LifejarError, ConnectionError):
    """The server cannot be reached, or the connection has ended for good."""


class Refusal(LifejarError):
    """The server said no. A code that this release does not know raises this class itself."""

    def __init__(self, message: str, fields: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        fields = fields or {}
        self.code: str = fields.get("code", "")
        self.cause: Mapping[str, Any] = fields.get("cause") or {}
        """Why, for programs: a `type` that never changes, beside the values of its sentence."""
        self.retry_after: float = (fields.get("retry_after_ms") or 0) / 1000
        """In seconds."""
        needs = fields.get("needs")
        self.needs: tuple[int, int] | None = (needs["width"], needs["height"]) if needs else None
        """The width and height of a jar in which it would fit."""


class BadMessage(Refusal):
    """An unknown command or field, or a bad value."""


class OutOfBounds(Refusal):
    """A cell outside the jar, or a pattern over a dead edge."""


class BadPattern(Refusal):
    """A pattern that cannot be read."""


class TooLarge(Refusal):
    """It does not fit, or is past a limit."""


class RateLimited(Refusal):
    """The wait would be longer than the connection's `patience`."""


class Forbidden(Refusal):
    """The jar's policy, a mute, or a wrong key."""


class NotFound(Refusal):
    """No such jar, moment or visitor."""


class Exists(Refusal):
    """That name is taken."""


class TooLate(Refusal):
    """The generation in `at` has passed, or will not come."""


class Unavailable(Refusal):
    """Certainly not applied; try later."""


class OutcomeUnknown(Refusal):
    """Applied once or not at all. Look at the cells before sending it again."""


_BY_CODE: dict[str, type[Refusal]] = {
    "bad_message": BadMessage,
    "out_of_bounds": OutOfBounds,
    "bad_pattern": BadPattern,
    "too_large": TooLarge,
    "rate_limited": RateLimited,
    "forbidden": Forbidden,
    "not_found": NotFound,
    "exists": Exists,
    "too_late": TooLate,
    "unavailable": Unavailable,
    "outcome_unknown": OutcomeUnknown,
}


def refusal(**fields: Any) -> Refusal:
    """The exception for the fields of an `error` message."""
    return _BY_CODE.get(fields["code"], Refusal)(fields["message"], fields)


def http_error(url: str, status: int, body: bytes) -> LifejarError:
    """The exception for an answer that is no success. One that is not lifejar's own comes from a proxy."""
    try:
        return refusal(**json.loads(body))
    except (ValueError, TypeError, KeyError):
        return Disconnected(f"{url} answered HTTP {status}; is a lifejar server there?")
