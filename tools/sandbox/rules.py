"""Faults on the wire: which requests they strike, and what they do."""

import random
import re
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode


@dataclass(kw_only=True)
class Rule:
    """docs/sandbox.md explains each key."""

    method: str | None = None
    path: str = ""
    body_matches: str = ""
    skip: int = 0
    times: int | None = None
    chance: float = 1
    seed: int = 0

    delay_s: float = 0
    status: int | None = None
    retry_after: int | str | None = None
    body: Any = None
    lose_reply: str | float | None = None
    max_version: str | None = None
    drop_query: Collection[str] = ()
    page_size: int | None = None
    before: Callable[[], Any] | None = None
    after: Callable[[], Any] | None = None
    edit_reply: Callable[[Any], Any] | None = None

    hits: int = field(default=0, init=False)

    def __post_init__(self):
        if isinstance(self.lose_reply, str) and self.lose_reply not in ("504", "reset"):
            raise ValueError(f"lose_reply is '504', 'reset' or a number of seconds, not {self.lose_reply!r}")
        if isinstance(self.drop_query, str):
            self.drop_query = [self.drop_query]
        self._path = re.compile(self.path)
        self._body = re.compile(self.body_matches.encode())
        self._random = random.Random(self.seed)
        self._matches = 0

    def strikes(self, method, path, body):
        if self.method not in (None, method) or not self._path.search(path) or not self._body.search(body):
            return False
        self._matches += 1
        if self._matches <= self.skip or self.hits == self.times or self._random.random() >= self.chance:
            return False
        self.hits += 1
        return True

    def rewrite_query(self, path):
        if not self.drop_query and not self.page_size:
            return path
        route, _, query = path.partition("?")
        pairs = [pair for pair in parse_qsl(query, keep_blank_values=True) if pair[0] not in self.drop_query]
        if self.page_size:
            limit = min(self.page_size, int(dict(pairs).get("limit", self.page_size)))
            pairs = [*(pair for pair in pairs if pair[0] != "limit"), ("limit", limit)]
        return f"{route}?{urlencode(pairs)}" if pairs else route


class Rules:
    def __init__(self):
        self._rules = []
        self._lock = threading.Lock()

    def add(self, rule):
        with self._lock:
            self._rules.append(rule)

    def clear(self):
        with self._lock:
            self._rules.clear()

    def striking(self, method, path, body):
        """The rules for this request. Only one may refuse it or lose its reply; the others keep their turns."""
        struck, decided = [], False
        with self._lock:
            for rule in self._rules:
                decides = rule.status is not None or rule.lose_reply is not None
                if not (decides and decided) and rule.strikes(method, path, body):
                    struck.append(rule)
                    decided |= decides
        return struck
