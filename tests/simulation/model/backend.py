"""What the model's services share: their clock, how long their work takes, when it fails, and how they refuse."""

import asyncio
import enum
import uuid
from collections import Counter
from datetime import UTC, datetime, timedelta

_FAULT_NAMES = {400: "badRequest", 403: "forbidden", 404: "itemNotFound", 409: "conflictingRequest", 413: "overLimit"}
_LONGEST_HOP = 0.15
_EPOCH = datetime(2030, 1, 1, tzinfo=UTC)


class Habit(enum.Enum):
    """Ways in which real clouds differ from each other."""

    WRITES_BACK = "The driver ends a volume's create by saving the metadata that it read at the start, as Pure's does."
    ROUNDS_TIME = "The database rounds to the nearest second, as MySQL does. MariaDB cuts the fraction off."
    CEPH_BACKUPS = "All backups of one volume's snapshots share one image, as with Cinder's Ceph driver."

    def __repr__(self):
        return self.name


class Refusal(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status
        self.body = {_FAULT_NAMES[status]: {"code": status, "message": message}}


class Backend:
    """`seconds` has each operation's usual duration. `failures` has pairs such as ("attach", 0): the first attach."""

    def __init__(self, random, seconds=(), failures=(), habits=(), on_change=lambda *_change: None):
        self.seconds = dict(seconds)
        self.failures = set(failures)
        self.habits = set(habits)
        self.has_failed = set()
        self.counts = Counter()
        self._on_change = on_change
        self._random = random
        self._start = _EPOCH + timedelta(seconds=random.random())
        self._tasks = []

    def new_id(self):
        return str(uuid.UUID(int=self._random.getrandbits(128)))

    def date(self, offset=0):
        """The cloud's time in whole seconds, as the Date of a reply has it."""
        return (self._start + timedelta(seconds=asyncio.get_running_loop().time() + offset)).replace(microsecond=0)

    def timestamp(self, age=0):
        """The time as the database keeps it."""
        return self.date((0.5 if Habit.ROUNDS_TIME in self.habits else 0) - age)

    def change(self, event, resource, server=None, **fields):
        """Sets the fields, which moves `updated_at`, and tells the observer. `server` is the one that it concerns."""
        if fields:
            vars(resource).update(fields, updated_at=self.timestamp())
        self._on_change(event, resource, server)

    def hop(self):
        """The time between two steps of one request, in which others may see or change the state."""
        return asyncio.sleep(_LONGEST_HOP * self._random.random() ** 3)

    def fails(self, operation):
        """Whether this run of the operation is one that was ordered to fail."""
        is_ordered = (operation, self.counts[operation]) in self.failures
        self.counts[operation] += 1
        if is_ordered:
            self.has_failed.add(operation)
        return is_ordered

    async def work(self, operation):
        """Takes the operation's time, and returns whether it worked."""
        fails = self.fails(operation)
        await asyncio.sleep(self.seconds.get(operation, 0.1) * self._random.uniform(0.5, 1.5))
        return not fails

    def start(self, work):
        self._tasks.append(asyncio.create_task(work))

    async def come_to_rest(self):
        """Waits for all that was started, and raises any fault of the model's own."""
        while self._tasks:
            await self._tasks.pop()
