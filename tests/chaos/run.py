"""Cycles side by side, and what they leave behind."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from random import Random

from tests.chaos.boots import BootCycle
from tests.chaos.cleanups import CleanupCycle
from tests.chaos.cycle import volumes_on
from tests.chaos.faults import disturb
from tests.chaos.series import BackupCycle, SnapshotCycle
from tests.chaos.volumes import VolumeCycle
from tests.integration.states import copies, records

KINDS = {
    "volume": VolumeCycle,
    "snapshot": SnapshotCycle,
    "backup": BackupCycle,
    "boot": BootCycle,
    "cleanup": CleanupCycle,
}


class Chaos:
    """The cycles of volumes share a project and its servers. Every other cycle has a project of its own."""

    def __init__(self, sandbox, seed, show):
        self._sandbox = sandbox
        self._random = Random(seed)
        self._show = show
        self._disturbed = []
        self._leaks = []

    def run(self, kinds, cycles, at_once):
        """Show each breach as it is found, then a summary. Return the breaches."""
        with self._sandbox.project() as shared, ThreadPoolExecutor(at_once) as pool:
            servers = shared.servers(*(f"server-{number}" for number in range(max(2, at_once // len(kinds) // 3))))
            self._disturb(shared, self._random)
            planned, futures = [], []
            for number in range(cycles):
                kind, seed = kinds[number % len(kinds)], self._random.getrandbits(32)
                if kind == "volume":
                    planned.append(VolumeCycle(f"{kind}-{number}", seed, servers))
                else:
                    planned.append(KINDS[kind](f"{kind}-{number}", seed))
                futures.append(pool.submit(self._run_cycle, planned[-1], shared))
            for count, future in enumerate(as_completed(futures), 1):
                if breach := future.result():
                    self._show(breach)
                if count % 20 == 0:
                    self._show(f"{count} cycles done")
            self._leaks += _leftovers(shared, servers)
        self._summarise(planned)
        return [cycle.breach for cycle in planned if cycle.breach] + self._leaks

    def _run_cycle(self, cycle, shared):
        if isinstance(cycle, VolumeCycle):
            cycle.run(shared)
            return cycle.breach
        with self._sandbox.project(backups=cycle.random.choice(self._sandbox.profile.backup_stores)) as project:
            self._disturb(project, cycle.random)
            cycle.run(project)
            if not cycle.breach:  # one that stopped halfway leaves things behind, of course
                self._leaks += [f"{cycle.name}: {leak}" for leak in _leftovers(project)]
        return cycle.breach

    def _disturb(self, project, random):
        self._disturbed.append((project.calls, disturb(project, random)))

    def _summarise(self, cycles):
        show, requests, faults = self._show, 0, Counter()
        for calls, rules in self._disturbed:
            requests += len(calls)
            faults.update({kind: rule.hits for kind, rule in rules.items()})
        ends = [end for cycle in cycles for end in cycle.ends]
        sound = sum(not cycle.breach for cycle in cycles)
        show(f"{requests} requests, {faults.total()} faults ({faults.total() / requests:.1%}): {_listed(faults)}")
        show(f"{sum(bool(cycle.knobs) for cycle in cycles)} failures and delays ordered inside the cloud")
        show(f"{len(ends)} tasks: {_listed(Counter(module for module, _end in ends))}")
        show(f"Their ends: {_listed(Counter(end for _module, end in ends))}")
        show(f"{sum(cycle.checksums_compared for cycle in cycles)} checksums compared")
        show(f"{sound} of {len(cycles)} cycles converged with no loss, no duplicate and no false success")
        show(f"Leaked: {'; '.join(self._leaks) or 'nothing'}")


def _leftovers(project, own_servers=()):
    found = {
        "volume": project.volumes(),
        "snapshot": copies(project, "snapshot"),
        "backup": copies(project, "backup"),
        "server": project.api.get("compute", "/servers/detail")["servers"],
    }
    return [
        *(
            f"{noun} {each['name']} ({each['id']}), {each['status']}"
            for noun, resources in found.items()
            for each in resources
            if each["id"] not in own_servers
        ),
        *(f"Cinder's attachment record {each['id']}" for each in records(project)),
        *(f"Nova's record of {each} on {server}" for server in own_servers for each in volumes_on(project, server)),
    ]


def _listed(counts):
    return ", ".join(f"{name} x{count}" for name, count in counts.most_common())
