"""Which jar on which server, and with which key."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, quote, urlencode, urlsplit

DEFAULT_URL = "ws://127.0.0.1:8080"

_SCHEMES = {"ws": "http", "http": "http", "wss": "https", "https": "https"}


@dataclass(frozen=True)
class Address:
    root: str
    """Such as `https://example.org/life`."""
    jar: str
    key: str | None = field(repr=False)

    @classmethod
    def parse(cls, url: str, jar: str | None = None, key: str | None = None) -> "Address":
        """Takes a server's address, or a link to a jar. `jar` and `key` win over what the link says."""
        url = url.strip()
        parts = urlsplit(url if "://" in url else f"ws://{url}")
        if parts.scheme not in _SCHEMES or not parts.hostname:
            raise ValueError(f"{url.partition('#')[0]!r} is not a server's address, such as {DEFAULT_URL}")
        path, *linked = re.split(r"/(?:j|embed)/([^/]+)$|/ws$", parts.path.rstrip("/"))
        linked_jar = parse_qs(parts.query).get("jar", linked or [None])[0]
        linked_key = parse_qs(parts.fragment).get("key", [""])[0]
        root = f"{_SCHEMES[parts.scheme]}://{parts.netloc}{path}"
        return cls(root, jar or linked_jar or "main", key or linked_key or None)

    @property
    def link(self) -> str:
        """The jar's page."""
        return f"{self.root}/j/{quote(self.jar, safe='')}"

    @property
    def route(self) -> str:
        return f"/api/jars/{quote(self.jar, safe='')}"

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {quote(self.key, safe='')}"} if self.key else {}

    def url(self, route: str, **query: object) -> str:
        """Parameters that are None are left out."""
        spelled = {name: str(value).lower() if isinstance(value, bool) else value for name, value in query.items()}
        pairs = urlencode({name: value for name, value in spelled.items() if value is not None})
        return f"{self.root}{route}?{pairs}".removesuffix("?")

    def socket_url(self, **query: object) -> str:
        return self.url("/ws", protocol=2, jar=self.jar, **query).replace("http", "ws", 1)
