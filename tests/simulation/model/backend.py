"""What the model's services share: how long their work takes, when it fails, and how they refuse."""

import asyncio
import uuid
from collections import Counter

_FAULT_NAMES = {400: "badRequest", 404: "itemNotFound", 409: "conflictingRequest", 413: "overLimit"}
_LONGEST_HOP = 0.15


class Refusal(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status
        self.body = {_FAULT_NAMES[status]: {"code": status, "message": message}}


class Backend:
    """`seconds` has each operation's usual duration. `failures` has pairs such as ("attach", 0): the first attach."""

    def __init__(self, random, seconds=(), failures=()):
        self.seconds = dict(seconds)
        self.failures = set(failures)
        self.has_failed = set()
        self._random = random
        self.counts = Counter()
        self._tasks = []

    def new_id(self):
        return str(uuid.UUID(int=self._random.getrandbits(128)))

    def hop(self):
        """The time between two steps of one request, in which others may see or change the state."""
        return asyncio.sleep(_LONGEST_HOP * self._random.random() ** 3)

    async def work(self, operation):
        """Whether it worked."""
        fails = (operation, self.counts[operation]) in self.failures
        self.counts[operation] += 1
        await asyncio.sleep(self.seconds.get(operation, 0.1) * self._random.uniform(0.5, 1.5))
        if fails:
            self.has_failed.add(operation)
        return not fails

    def start(self, work):
        self._tasks.append(asyncio.create_task(work))

    async def come_to_rest(self):
        """Waits for all that was started, and raises any fault of the model's own."""
        while self._tasks:
            await self._tasks.pop()
