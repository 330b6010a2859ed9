"""Plays one schedule."""

import asyncio
import functools
import random
from dataclasses import replace

from ansible_collections.stowage.openstack.plugins.module_utils._clock import now
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.cloud import Cloud
from ansible_collections.stowage.openstack.plugins.module_utils._engine.run import Run
from ansible_collections.stowage.openstack.plugins.module_utils._metadata import CLAIM
from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment import main as server_volume
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume import main as volume
from ansible_collections.stowage.openstack.plugins.plugin_utils._arguments import read_arguments
from tests.simulation import loop
from tests.simulation.history import History, Outcome
from tests.simulation.invariants import time_allowed
from tests.simulation.model import Backend, ModelCloud
from tests.simulation.schedule import PATIENT
from tests.simulation.wire import Wire

_OPERATIONS = {"volume": volume.OPERATION, "server_volume": server_volume.OPERATION}


class Play:
    """After `Play(schedule)`, `history` and `cloud` tell how it went."""

    def __init__(self, schedule):
        self.schedule = schedule
        self.history = History()
        backend = Backend(random.Random(schedule.seed), schedule.seconds, schedule.failures)
        self.cloud = ModelCloud(backend, self.history.on_change)
        self._latencies = random.Random(-schedule.seed)
        outer_state = random.getstate()
        random.seed(schedule.seed)  # the engine's jitter
        try:
            loop.run(self._main())
        finally:
            random.setstate(outer_state)

    async def _main(self):
        self._arrange()
        await asyncio.gather(*(self._compete(number, rival) for number, rival in enumerate(self.schedule.rivals)))
        await self.cloud.backend.come_to_rest()

    def _arrange(self):
        schedule, cinder, nova = self.schedule, self.cloud.cinder, self.cloud.nova
        cinder.quota = schedule.quota
        add = functools.partial(cinder.add, is_multiattach=schedule.is_multiattach)
        volumes = {
            name: add(name, {CLAIM: "dead"}, status="available") if state == "claim" else add(name, status=state)
            for name, state in schedule.volumes
        }
        servers = {name: nova.add(name, status) for name, status in schedule.servers}
        for server_name, volume_name in schedule.attached:
            nova.connect(servers[server_name], volumes[volume_name])

    async def _compete(self, number, rival):
        await asyncio.sleep(rival.start)
        for call in rival.calls:
            outcome = await self._run(f"R{number}", call)
            if outcome.result is None or outcome.codes & {"timeout", "cloud_unavailable", "busy", "rate_limited"}:
                await asyncio.sleep(rival.pause)
                outcome = await self._run(f"R{number}'", replace(call, timeout=PATIENT, faults={}, outage=None))
            if outcome.result is None or outcome.codes:
                return

    async def _run(self, label, call):
        outcome = Outcome(label, call, now())
        self.history.outcomes.append(outcome)
        self.history.note(outcome, "starts", call.module, call.state, call.items)
        wire = Wire(self.cloud, self.history, outcome, self._latencies)
        options = _options(call.module, call.items, call.is_list, self.schedule.is_multiattach)
        options = options | {"state": call.state, "timeout": call.timeout, "concurrency": call.concurrency}
        task = asyncio.create_task(
            _OPERATIONS[call.module].perform(Run(options, Cloud(wire), warnings=outcome.warnings))
        )
        # A run that overstays is stopped a little later, for the invariants to report.
        await asyncio.wait([task, wire.killed], timeout=time_allowed(call) + 1, return_when=asyncio.FIRST_COMPLETED)
        outcome.ended, outcome.result = now(), task.result() if task.done() else None
        wire.is_open = False
        task.cancel()
        verdict = "is killed" if outcome.result is None else outcome.result.get("msg", "succeeds")
        self.history.note(outcome, verdict, *outcome.warnings)
        return outcome


@functools.cache
def _options(module, items, is_list, is_multiattach):
    if module == "volume":
        shared = {"size": 1} | ({"volume_type": "multiattach"} if is_multiattach else {})
        list_option, entries = "volumes", [{"name": name} for name in items]
    else:
        shared = {}
        list_option, entries = "attachments", [{"server": server, "volume": name} for server, name in items]
    return read_arguments(_OPERATIONS[module], shared | ({list_option: entries} if is_list else entries[0]))[1]
