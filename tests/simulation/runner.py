"""Plays one schedule."""

import asyncio
import functools
import importlib
import json
import random
from dataclasses import replace

from ansible_collections.stowage.openstack.plugins.module_utils._clock import now
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.cloud import Cloud
from ansible_collections.stowage.openstack.plugins.module_utils._engine.context import TaskContext
from ansible_collections.stowage.openstack.plugins.plugin_utils._arguments import read_arguments
from tests.simulation import loop
from tests.simulation.hands import Hands
from tests.simulation.history import History, Outcome
from tests.simulation.invariants.failures import OUT_OF_TIME, time_allowed
from tests.simulation.model import Backend, ModelCloud
from tests.simulation.role import restore
from tests.simulation.schedule import PATIENT
from tests.simulation.wire import Wire


class Play:
    """After `Play(schedule)`, `history` and `cloud` tell how it went."""

    def __init__(self, schedule):
        self.schedule = schedule
        self.history = History()
        conditions = (schedule.seconds, schedule.failures, schedule.habits)
        backend = Backend(random.Random(schedule.seed), *conditions, on_change=self.history.on_change)
        self.cloud = ModelCloud(backend, schedule.nova, schedule.skew)
        self._latencies = random.Random(-schedule.seed)
        outer_state = random.getstate()
        random.seed(schedule.seed)  # the engine's jitter
        try:
            loop.run(self._main())
        finally:
            random.setstate(outer_state)

    async def _main(self):
        self._arrange()
        await asyncio.gather(
            *(self._compete(number, rival) for number, rival in enumerate(self.schedule.rivals)),
            *map(Hands(self.cloud).act, self.schedule.people),
        )
        await self.cloud.backend.come_to_rest()

    def _arrange(self):
        cloud = self.cloud
        cloud.volumes.quota = self.schedule.quota
        made = {}
        for found in self.schedule.found:
            volumes = (volume for volume in cloud.volumes.rows.values() if found.of in (None, volume.name))
            source = [next(volumes)] if found.kind in ("snapshot", "backup") else []
            add = getattr(cloud, f"{found.kind}s").add
            made[found.kind, found.name] = add(*source, found.name, found.metadata, found.status, **found.fields)
        for server_name, volume_name in self.schedule.attached:
            cloud.attachments.connect(made["server", server_name], made["volume", volume_name])

    async def _compete(self, number, rival):
        await asyncio.sleep(rival.start)
        for call in rival.calls:
            outcome = await self._run(f"R{number}", call)
            if rival.pause is not None and (outcome.result is None or outcome.codes & OUT_OF_TIME):
                await asyncio.sleep(rival.pause)
                outcome = await self._run(f"R{number}'", replace(call, timeout=PATIENT, faults={}, outage=None))
            if outcome.result is None or outcome.codes:
                return

    async def _run(self, label, call):
        outcome = Outcome(label, call, now())
        self.history.outcomes.append(outcome)
        self.history.note(outcome, "starts", call.module, call.state, call.items)
        wire = Wire(self.cloud, self.history, outcome, self._latencies)
        task = asyncio.create_task(_perform(call, Cloud(wire), outcome.warnings))
        # A run that overstays is stopped a little later, for the invariants to report.
        await asyncio.wait([task, wire.killed], timeout=time_allowed(call) + 1, return_when=asyncio.FIRST_COMPLETED)
        outcome.ended, outcome.result = now(), task.result() if task.done() else None
        wire.is_open = False
        task.cancel()
        verdict = "is killed" if outcome.result is None else outcome.result.get("msg", "succeeds")
        self.history.note(outcome, verdict, *outcome.warnings)
        return outcome


async def _perform(call, cloud, warnings):
    pace = {"timeout": call.timeout, "concurrency": call.concurrency}
    if call.module == "restore":
        return await restore(call, cloud, pace)
    options = _options(call.module, json.dumps(_arguments(call))) | pace
    return await _operation(call.module).perform(TaskContext(options, cloud, warnings=warnings))


def _arguments(call):
    if call.module == "volume_cleanup":
        return call.options
    if call.module == "server_volume":
        list_option, entries = "attachments", [{"server": server, "volume": name} for server, name in call.items]
    else:
        list_option, entries = "volumes", [{"name": name} for name in call.items]
    state = {} if call.state == "present" else {"state": call.state}
    return call.options | state | ({list_option: entries} if call.is_list else entries[0])


def _operation(module):
    action = importlib.import_module(f"ansible_collections.stowage.openstack.plugins.action.{module}")
    return action.ActionModule.operation


@functools.cache
def _options(module, arguments_as_json):
    return read_arguments(_operation(module).spec, json.loads(arguments_as_json))[1]
