"""Nova's servers, from boot to deletion. The order of the steps is that of nova/compute/api.py and manager.py."""

import asyncio
import contextlib
import re
from dataclasses import dataclass, field
from datetime import datetime

from tests.simulation.model.backend import Refusal
from tests.simulation.model.table import Resource, Table, as_text

_VM_STATES = {"BUILD": "building", "ERROR": "error"}


@dataclass(eq=False, kw_only=True)
class Server(Resource):
    noun, title = "server", "Instance"

    task: str | None = None
    fault: str | None = None
    has_run: bool = False
    volume_ids: dict = field(default_factory=dict)
    """The volumes that Nova lists, each with its `delete_on_termination`."""
    actions: dict = field(default_factory=dict)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def json(self):
        return super().json() | {
            "created": f"{self.created_at:%Y-%m-%dT%H:%M:%SZ}",
            "updated": f"{self.updated_at or self.created_at:%Y-%m-%dT%H:%M:%SZ}",
            "OS-SRV-USG:launched_at": as_text(self.created_at) if self.has_run else None,
            "locked": False,
            "OS-EXT-STS:task_state": self.task,
            "os-extended-volumes:volumes_attached": [
                {"id": volume_id, "delete_on_termination": flag} for volume_id, flag in self.volume_ids.items()
            ],
            **({"fault": {"message": self.fault}} if self.fault else {}),
        }

    def refuse_unless_idle(self, verb):
        if self.status in _VM_STATES or self.task:
            state = f"vm_state {_VM_STATES[self.status]}" if self.status in _VM_STATES else f"task_state {self.task}"
            raise Refusal(409, f"Cannot '{verb}' instance {self.id} while it is in {state}")

    def begin_action(self, name, request_id, moment):
        action = {"action": name, "request_id": request_id, "start_time": as_text(moment)}
        self.actions[request_id] = action | {"message": None, "events": []}

    def note_event(self, request_id, result=None):
        """An event without a result is still under way."""
        action = self.actions[request_id]
        event = {"event": f"compute_{action['action']}", "result": result, "finish_time": result and "just now"}
        self.actions[request_id] = action | {"events": [event], "message": "Error" if result == "Error" else None}


class _BuildError(Exception):
    """Ends a build. Only an abort deletes the volumes that have `delete_on_termination`."""

    def __init__(self, fault, *, is_abort):
        super().__init__(fault)
        self.is_abort = is_abort


class Servers(Table):
    row_type = Server

    def __init__(self, backend, volumes):
        super().__init__(backend)
        self._volumes = volumes
        self._deleted = {}
        self.routes |= self._metadata_routes() | {
            "GET /servers": self._list,
            "POST /servers": self._boot,
            "DELETE /servers/*": self._delete,
            "GET /servers/*/os-instance-actions": self._list_actions,
            "GET /servers/*/os-instance-actions/*": self._show_action,
        }

    def add(self, name, metadata=(), status="ACTIVE", **fields):
        server = self._insert(name, metadata, status, has_run=status == "ACTIVE", **fields)
        if status == "BUILD":
            self._backend.start(self._build(server, None))
        return server

    def _matches(self, server, query):
        return re.search(query.get("name", ""), server.name)

    async def _list(self, request):
        """Only `changes-since` shows deleted servers."""
        if "changes-since" not in request.query:
            return await super()._list(request)
        since = datetime.fromisoformat(request.query["changes-since"])
        changed = [each for each in (*self, *self._deleted.values()) if (each.updated_at or each.created_at) >= since]
        return 200, {"servers": [each.json() for each in changed]}

    async def _boot(self, request):
        fields = request.body["server"]
        mappings = [each for each in fields.get("block_device_mapping_v2", ()) if each["destination_type"] == "volume"]
        flags = {each["uuid"]: each["delete_on_termination"] for each in mappings if each["source_type"] == "volume"}
        server = Server(
            id=self._backend.new_id(),
            name=fields["name"],
            description=fields.get("description"),
            status="BUILD",
            task="scheduling",
            metadata=dict(fields.get("metadata", ())),
            created_at=self._backend.timestamp(),
            volume_ids=dict(flags),
        )
        for volume_id in flags:
            self._volume_to_map(volume_id)
        # A refusal from here on leaves the earlier reservations, for a server id that nobody learns.
        for volume_id in flags:
            await self._backend.hop()
            self._volumes.reserve(self._volume_to_map(volume_id), server)
        if not await self._backend.work("accept"):
            raise Refusal(403, "Quota exceeded, too many servers in group")
        server.created_at = self._backend.timestamp()
        self.rows[server.id] = server
        self._backend.change("created", server)
        server.begin_action("create", request.id, self._backend.timestamp())
        self._backend.start(self._build(server, next((m for m in mappings if m["source_type"] == "image"), None)))
        return 202, {"server": {"id": server.id}}

    def _volume_to_map(self, volume_id):
        if volume_id not in self._volumes.rows:
            raise Refusal(400, f"Block Device Mapping is Invalid: failed to get volume {volume_id}.")
        return self._volumes.get(volume_id)

    async def _build(self, server, new_root):
        as_requested = {"name": server.name, "description": server.description}
        has_host = await self._backend.work("schedule")
        async with server.lock:
            if server.task == "deleting" or server.status == "DELETED":
                return
            if not as_requested.items() <= vars(server).items():
                # Until now the server was only a build request, and the conductor works from its own copy of that.
                self._backend.change("update undone", server, **as_requested)
            if not has_host:
                self._backend.change("failed", server, status="ERROR", task=None, fault="No valid host was found.")
                return
            self._backend.change("placed", server, task="spawning")
            try:
                await self._spawn(server, new_root)
            except _BuildError as error:
                await self._let_go_of_volumes(server, deletes_flagged=error.is_abort)
                end = {"status": "ERROR", "fault": str(error)}
            else:
                end = {"status": "ACTIVE", "has_run": True}
            if server.task != "deleting":
                self._backend.change("failed" if "fault" in end else "built", server, task=None, **end)

    async def _spawn(self, server, new_root):
        if new_root:
            root = self._volumes.add("", image_id=new_root["uuid"])
            while root.status == "creating":  # noqa: ASYNC110
                await asyncio.sleep(3)
            if root.status != "available":
                if new_root["delete_on_termination"]:
                    self._volumes.delete(root)
                raise _BuildError(f"Volume {root.id} did not finish being created", is_abort=True)
            self._volumes.reserve(root, server)
            server.volume_ids[root.id] = new_root["delete_on_termination"]
        for volume_id in list(server.volume_ids):
            await self._backend.hop()
            volume = self._volumes.rows.get(volume_id)
            if not (volume and server.id in volume.holds):
                raise _BuildError("Build aborted: Volume attachment could not be found.", is_abort=True)
            self._volumes.hold("plugged", volume, server, "attached", status="in-use")
        if not await self._backend.work("boot"):
            raise _BuildError("Exceeded maximum number of retries.", is_abort=False)
        if self._backend.fails("abort"):
            raise _BuildError("Build aborted: Failed to allocate the network(s), not rescheduling.", is_abort=True)

    async def _let_go_of_volumes(self, server, *, deletes_flagged):
        for volume_id, flag in list(server.volume_ids.items()):
            await self._backend.hop()
            if volume := self._volumes.rows.get(volume_id):
                self._volumes.release("released", volume, server)
                if flag and deletes_flagged:
                    with contextlib.suppress(Refusal):
                        self._volumes.delete(volume)

    async def _delete(self, request, server_id):
        server = self.get(server_id)
        if server.task != "deleting":
            self._backend.change("deleting", server, task="deleting")
            server.begin_action("delete", request.id, self._backend.timestamp())
            self._backend.start(self._destroy(server))
        return 204, None

    async def _destroy(self, server):
        async with server.lock:
            await self._backend.work("destroy")
            await self._let_go_of_volumes(server, deletes_flagged=True)
            server.volume_ids.clear()
            self._deleted[server.id] = server
            self._drop(server)
            server.status, server.task, server.updated_at = "DELETED", None, self._backend.timestamp()

    async def _add_keys(self, request, server_id):
        self.get(server_id).refuse_unless_idle("update metadata")
        return await super()._add_keys(request, server_id)

    async def _replace_keys(self, request, server_id):
        self.get(server_id).refuse_unless_idle("update metadata")
        return await super()._replace_keys(request, server_id)

    async def _remove_key(self, request, server_id, key):
        server = self.get(server_id)
        if key not in server.metadata:
            raise Refusal(404, "Metadata item was not found")
        server.refuse_unless_idle("delete metadata")
        await super()._remove_key(request, server_id, key)
        return 204, None

    def _actions_of(self, server_id):
        return (self._deleted.get(server_id) or self.get(server_id)).actions

    async def _list_actions(self, _request, server_id):
        return 200, {"instanceActions": list(reversed(self._actions_of(server_id).values()))}

    async def _show_action(self, _request, server_id, request_id):
        if action := self._actions_of(server_id).get(request_id):
            return 200, {"instanceAction": action}
        raise Refusal(404, f"Action {request_id} on instance {server_id} not found")
