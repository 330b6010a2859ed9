"""The draws that all families share: timing, faults on the wire, and how the cloud behaves."""

from random import Random

from ansible_collections.stowage.openstack.plugins.module_utils._operations.lease import LEASE
from tests.simulation.model import Habit
from tests.simulation.schedule import PATIENT, Call, Outage, Rival, Schedule
from tests.simulation.wire import Fault

# The documented assumption is that a commit or rename lands within half a lease of its listing.
# It is sent within the first quarter.
_LATEST_WRITE = LEASE / 4 - 0.01
# The documented assumption is that the cloud's clocks agree within four minutes.
_MOST_SKEW = 240
# Fewer than the engine's attempts at one request.
_MOST_FAULTS = 5
_MAKING = {"create": 4, "commit": 2, "rename": 2, "delete": 1}
_DELETING = {"delete": 4, "commit": 1}
_WRITES = {
    ("server_volume", "present"): {"attach": 5},
    ("server_volume", "absent"): {"detach": 5},
    ("volume_cleanup", "present"): _DELETING,
    ("server_boot", "present"): _MAKING | {"flag": 1},
}


class Dice(Random):
    def __init__(self, seed):
        super().__init__(seed)
        self._seed = seed

    def weighted(self, weights):
        return self.choices(list(weights), list(weights.values()))[0]

    def chance(self, probability):
        return self.random() < probability

    def schedule(self, rivals, *, failing=(), slow=(), **fields):
        """The operations in `slow` may take long, and those in `failing` may also fail. Nova forgets at once."""
        durations = {0.05: 12, 0.4: 6, 2: 1.5, 20: 0.3}
        drawn = {
            "seconds": {
                operation: self.weighted(durations) for operation in (*failing, *slow) if operation != "forget"
            },
            "failures": tuple((each, self.randrange(2)) for each in failing if self.chance(0.12)),
            "habits": tuple(habit for habit in Habit if self.chance(0.3)),
            "skew": self.weighted({0: 3, self.uniform(-_MOST_SKEW, _MOST_SKEW): 1}),
        }
        drawn["seconds"] |= fields.pop("seconds", {})
        return Schedule(self._seed, tuple(rivals), **drawn | fields)

    def rival(self, *calls, after=0):
        return Rival(after + self.random() * self.weighted({0.05: 6, 0.5: 3, 5: 1}), calls, self.pause())

    def call(self, module, items, state="present", **options):
        writes = _WRITES.get((module, state), _MAKING if state == "present" else _DELETING)
        if "keep" in options:
            writes = writes | {"delete": 4}
        faults = {}
        for _ in range(self.weighted({0: 5, 1: 4, 2: 2, _MOST_FAULTS: 0.5})):
            kind = self.weighted(writes | {"read": 3, "reread": 2 * ("create" in writes)})
            number = self.randrange(8) if "read" in kind else self.weighted({0: 4, 1: 1})
            faults[kind, number] = self.fault(kind)
        outage = Outage(self.randrange(12), self.choice((Fault(None, 503), Fault(None, "reset", LEASE), Fault(0, 504))))
        return Call(
            module,
            tuple(items),
            state,
            options,
            timeout=self.weighted({PATIENT: 30, 1: 1, 4: 1, 20: 0.5, 70: 0.5}),
            concurrency=self.weighted({20: 4, 1: 1}),
            is_list=module in ("volume", "server_volume") and (len(items) > 1 or self.chance(0.2)),
            latency=self.weighted({0.03: 3, 0.3: 5, 1: 2}),
            faults=faults,
            outage=outage if self.chance(0.01) else None,
        )

    def fault(self, kind):
        delay = self.pause() if kind in ("create", "read", "reread") else min(self.pause(), _LATEST_WRITE)
        lost = self.choice(("reset", 504))
        return self.weighted(
            {
                Fault(lands=delay): 3,
                Fault(after=self.pause()): 3,
                Fault(heard=self.choice((lost, lost, 500))): 4,
                Fault(lands=delay, heard=lost, is_early=True): 3,
                Fault(lands=None, heard=self.choice((lost, 429, 503))): 3,
                Fault(lands=delay, heard="kill", is_early=True): 0.5,
                Fault(heard="kill", after=self.random()): 1,
            }
        )

    def slow_write(self):
        return Fault(lands=self.uniform(0, _LATEST_WRITE))

    def pause(self):
        return self.random() * self.weighted({1: 10, 5: 5, LEASE / 3: 2, LEASE * 1.5: 1})
