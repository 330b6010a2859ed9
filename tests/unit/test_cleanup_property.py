"""The whole cleanup, on random projects in a cloud that ignores every filter and refuses no delete."""

import asyncio
import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from fnmatch import fnmatchcase

from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.cloud import Cloud
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Service
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Reply
from ansible_collections.stowage.openstack.plugins.module_utils._engine.context import TaskContext
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.mark import mark_for
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.module import CLEANUP
from ansible_collections.stowage.openstack.plugins.plugin_utils._arguments import read_arguments
from tests.unit.things import NOW, ago, copy, id_of, offer, seeded, server, volume

KINDS = ["duplicate", "failed", "unattached", "stale_attachment", "stuck"]
PVC = f"pvc-{id_of('claim')}"
HOLDERS = {
    "running": "in-use",
    "shelved": "reserved",
    "deleted": "in-use",
    "unknown": "reserved",
    "nova only": "available",
}


@dataclass(frozen=True)
class Sketch:
    name: str
    holder: str | None
    status: str
    idle_hours: int
    was_used: bool
    is_protected: bool
    has_snapshot: bool
    snapshot_is_an_image: bool
    creation_failed: bool
    project: str
    mark: tuple[str, int] | None


rarely = st.sampled_from([False, False, False, True])
sketches = st.builds(
    Sketch,
    name=st.sampled_from(["ci-a", "ci-a", PVC, PVC, "prod"]),
    holder=st.sampled_from([None] * 6 + ["running", *HOLDERS]),
    status=st.sampled_from(["available"] * 4 + ["error", "error", "creating", "awaiting-transfer"]),
    idle_hours=st.sampled_from([100, 100, 90, 23, 0]),
    was_used=rarely,
    is_protected=rarely,
    has_snapshot=rarely,
    snapshot_is_an_image=st.booleans(),
    creation_failed=st.booleans(),
    project=st.sampled_from(["mine", "mine", "mine", "theirs"]),
    mark=st.none() | st.tuples(st.sampled_from(KINDS[:3]), st.sampled_from([-1, 1])),
)
requests = st.fixed_dictionaries(
    {
        "name_pattern": st.sampled_from(["*", "*", "ci-*"]),
        "kinds": st.sampled_from([KINDS, KINDS[:2]]) | st.lists(st.sampled_from(KINDS), unique=True),
        "grace": st.sampled_from(["0s", "7d"]),
        "cascade": st.booleans(),
    }
)


class RecklessCloud:
    def __init__(self, drawn):
        self.rows = defaultdict(dict)
        self.deleted_servers = set()
        self.writes = []
        for number, sketch in enumerate(drawn):
            self._add(number, sketch)

    def _add(self, number, sketch):
        holder, holder_id = sketch.holder, id_of(f"holder {number}")
        made = volume(
            sketch.name, [f"holder {number}"] * (HOLDERS.get(holder) == "in-use"), id=id_of(number), volume_type_id="t"
        )
        made = made.having(
            status=HOLDERS.get(holder, sketch.status), **{"os-vol-tenant-attr:tenant_id": sketch.project}
        )
        made = made.having(
            created_at=ago(hours=sketch.idle_hours + sketch.was_used), updated_at=ago(hours=sketch.idle_hours)
        )
        metadata = {"stowage:protected": made.id} if sketch.is_protected else {}
        if sketch.mark:
            metadata["stowage:mark"] = mark_for(made, sketch.mark[0], NOW + timedelta(days=sketch.mark[1]))
        self.rows["volumes"][made.id] = made.having(metadata=metadata).json
        if sketch.has_snapshot:
            self.rows["snapshots"][made.id] = copy(f"of {number}", days=9, volume_id=made.id).json
        if sketch.snapshot_is_an_image:
            disks = json.dumps([{"snapshot_id": id_of(f"of {number}")}])
            self.rows["images"][made.id] = {"id": made.id, "block_device_mapping": disks}
        if sketch.creation_failed:
            message = {"resource_uuid": made.id, "event_id": "VOLUME_VOLUME_001_003"}
            self.rows["messages"][made.id] = message | {"id": made.id, "created_at": made.json["created_at"]}
        if holder in ("running", "shelved", "nova only"):
            self.rows["servers"][holder_id] = server(f"holder {number}", [number], created=ago(days=9)).json
        if HOLDERS.get(holder) == "reserved":
            self.rows["attachments"][made.id] = {"id": made.id, "volume_id": made.id, "instance": holder_id}
        self.deleted_servers |= {holder_id} if holder == "deleted" else set()

    async def offer(self, service):
        return offer("2.104" if service is Service.NOVA else "3.71")

    async def project_id(self):
        return "mine"

    async def send(self, request):
        kind, name, rest = [*request.path.partition("?")[0].split("/")[1:], "", ""][:3]
        body = self._read(kind, name, rest) if request.method == "GET" else self._write(request, kind, name, rest)
        return (
            Reply(404, {"itemNotFound": {}}, date=NOW)
            if body is None
            else Reply(200, json.loads(json.dumps(body)), date=NOW)
        )

    def _read(self, kind, name, rest):
        if rest:
            return {"instanceActions": [{"action": "delete"}]} if name in self.deleted_servers else None
        if name in ("", "detail"):
            return {kind: list(self.rows[kind].values())}
        return {kind[:-1]: self.rows[kind][name]} if name in self.rows[kind] else None

    def _write(self, request, kind, name, rest):
        self.writes.append(request)
        if rest == "metadata":
            self.rows[kind][name]["metadata"] |= request.body["metadata"]
        else:
            self.rows[kind].pop(name, None)
        return {}

    def clean_up(self, arguments, *, is_check):
        async def main():
            options = read_arguments(CLEANUP.spec, arguments | {"wait": False})[1]
            return await CLEANUP.perform(TaskContext(options, Cloud(self), is_check=is_check, wants_diff=True))

        return asyncio.run(main())


def kind_of(sketch, drawn):
    if sketch.was_used or sketch.has_snapshot:
        return "unattached"
    attached = [
        other
        for other in drawn
        if other.holder in ("running", "shelved") and (other.name, other.project) == (PVC, sketch.project)
    ]
    if sketch.name == PVC and len(attached) == 1:
        twin = attached[0]
        if abs(twin.idle_hours + twin.was_used - sketch.idle_hours) <= 24 and not twin.has_snapshot:
            return "duplicate"
    return "failed" if sketch.status == "error" and sketch.creation_failed else "unattached"


def may_go(sketch, drawn, request):
    kind = kind_of(sketch, drawn)
    return (
        (sketch.holder, sketch.is_protected, sketch.project) == (None, False, "mine")
        and sketch.status in ("available", "error")
        and sketch.idle_hours >= 24
        and fnmatchcase(sketch.name, request["name_pattern"])
        and kind in request["kinds"]
        and (sketch.name != PVC or kind == "duplicate")
        and (not sketch.has_snapshot or (request["cascade"] and not sketch.snapshot_is_an_image))
        and (request["grace"] == "0s" or sketch.mark == (kind, -1))
    )


@seeded
@given(st.lists(sketches, min_size=4, max_size=12), requests)
def test_exactly_the_orphans_that_were_asked_for_go_and_check_mode_predicts_it(drawn, request):
    cloud = RecklessCloud(drawn)
    predicted = cloud.clean_up(request, is_check=True)
    assert cloud.writes == []
    assert cloud.clean_up(request, is_check=False) == predicted

    gone = {number for number in range(len(drawn)) if id_of(number) not in cloud.rows["volumes"]}
    assert gone == {number for number, sketch in enumerate(drawn) if may_go(sketch, drawn, request)}
    assert {entry["id"] for entry in predicted["deleted"]} == set(map(id_of, gone))
    assert len(cloud.rows["attachments"]) == sum(HOLDERS.get(sketch.holder) == "reserved" for sketch in drawn)
