from datetime import timedelta

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import AttachmentRecord, Image, claimed
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.classify import classify
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.last_backup import description_for
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.mark import mark_for, marked_until
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.policy import Policy, Scope
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.survey import Survey
from tests.unit.things import NOW, ago, copy, id_of, server, volume

PVC = f"pvc-{id_of('claim')}"
NAMESAKE = volume("v", on="s", id=id_of("twin"))
RETRY, TWIN = volume().having(name=PVC), NAMESAKE.having(name=PVC)
K8S = {"servers": [server(volumes=["twin"])], "included_owners": frozenset({"kubernetes"})}
CLAIM = volume(metadata={"stowage:claim": "t"})
WINNER = volume(id=id_of("winner"), created_at=ago(days=30, seconds=1))
BROKEN = volume(status="error", service_uuid=None, updated_at=ago(days=30, seconds=-5))
REPORTED = {id_of("v"): BROKEN.updated_at}
SNAPSHOT = copy("c", days=9, volume_id=id_of("v"))
SCRATCH = volume(snapshot_id="x", metadata={"stowage:scratch": "x"}).having(name="stowage:scratch-x")
JUDGED = volume(updated_at=ago(days=20))
LAST_BACKUP = copy("b", volume_id=id_of("v"), description=description_for(JUDGED), updated_at=ago(seconds=0))
CLAIMED_BACKUP = LAST_BACKUP.having(description=claimed(LAST_BACKUP.description, "0" * 32))


def verdict_on(subject, *others, servers=(), reserved_by=(), deleted=(), snapshots=(), facts=None, **policy):
    volumes = [subject, *others]
    records = {each.id: each.records for each in volumes}
    records[subject.id] += [
        AttachmentRecord({"id": "r", "status": "reserved", "instance": id_of(name), "volume_id": subject.id})
        for name in reserved_by
    ]
    survey = Survey(
        NOW,
        volumes,
        records,
        snapshots,
        {each.id: each for each in servers},
        frozenset(map(id_of, deleted)),
        **facts or {},
    )
    found = [verdict for verdict in classify(survey, Policy(Scope(), **policy)) if verdict.volume.id == subject.id]
    return found[0].reason or found[0].kind if found else "in use"


def case(expected, subject, *others, **context):
    facts = {key: context.pop(key) for key in ("backups", "failed_creations", "images_by_snapshot") if key in context}
    return pytest.param(subject, others, context | {"facts": facts}, expected, id=expected)


@pytest.mark.parametrize(
    ("subject", "others", "context", "expected"),
    [
        case("in use", volume(on="s"), servers=[server(volumes="v", status="SHUTOFF")]),
        case("unattached", volume()),
        case("A restore has replaced it", volume().having(name="v~replaced-6f1c2d3e")),
        case("more recent", volume(updated_at=ago(hours=23))),
        case("failed", BROKEN, failed_creations=REPORTED),
        case("failed", BROKEN.having(source_volid="x")),
        case("failed", BROKEN.having(**{"os-vol-host-attr:host": None})),
        case("failed", volume(status="error"), failed_creations=REPORTED),
        case("unattached", BROKEN),
        case("unattached", BROKEN.having(**{"os-vol-host-attr:host": "h"})),
        case("unattached", volume(status="error", source_volid="x")),
        case("unattached", BROKEN.having(source_volid="x", updated_at=ago(days=29))),
        case("unattached", BROKEN.having(service_uuid="u", source_volid="x"), failed_creations=REPORTED),
        case("unattached", BROKEN.having(updated_at=ago(days=30, seconds=-9)), failed_creations=REPORTED),
        case("unattached", BROKEN.having(metadata={"readonly": "False"}), failed_creations=REPORTED),
        case("unattached", BROKEN, failed_creations=REPORTED, snapshots=[SNAPSHOT], cascade=True),
        case("unattached", volume(status="error_extending"), failed_creations=REPORTED),
        case("unattached", volume(), NAMESAKE, **K8S),
        *(
            case("unattached", RETRY.having(name=name), TWIN.having(name=name), **K8S)
            for name in ("", "pvc-data", f"copy-of-{PVC}", f"{PVC}-old")
        ),
        case("duplicate", RETRY, TWIN, servers=K8S["servers"]),
        case("duplicate", RETRY.having(name=f"k-dynamic-{PVC}"), TWIN.having(name=f"k-dynamic-{PVC}"), **K8S),
        case("duplicate", RETRY.having(created_at=ago(days=29.9), volume_type_id="t"), TWIN, **K8S),
        case("duplicate", RETRY, TWIN.having(size=20), **K8S),
        case("duplicate", RETRY.having(metadata={"stowage:mark": "m"}), TWIN.having(metadata={"readonly": ""}), **K8S),
        case("duplicate", RETRY, TWIN, backups=[copy("b", days=9, volume_id=TWIN.id)], **K8S),
        *(
            case("unattached", RETRY.having(**difference), TWIN, **K8S)
            for difference in (
                {"size": 11},
                {"volume_type": "slow"},
                {"availability_zone": "other"},
                {"user_id": "other"},
                {"description": "rescued"},
                {"metadata": {"a": "1"}},
                {"metadata": {"attached_mode": "rw"}},
                {"snapshot_id": "x"},
                {"source_volid": TWIN.id},
                {"volume_image_metadata": {"image_id": "x"}},
                {"os-vol-tenant-attr:tenant_id": "other"},
                {"created_at": ago(days=31, seconds=1)},
                {"created_at": ago(days=28), "volume_type_id": "t"},
                {"created_at": ago(days=29.9)},
                {"updated_at": ago(days=29)},
            )
        ),
        case("unattached", RETRY, TWIN, backups=[copy("b", days=30.1, volume_id=TWIN.id)], **K8S),
        case("unattached", RETRY, TWIN, backups=[copy("b", days=9, volume_id=RETRY.id)], **K8S),
        case("unattached", RETRY, RETRY.having(id="idle twin"), **K8S),
        case("unattached", RETRY, TWIN, deleted="s", included_owners=K8S["included_owners"]),
        case("migrated", RETRY.having(migration_status=f"target:{TWIN.id}"), TWIN, **K8S),
        case("duplicate", CLAIM, WINNER),
        case("duplicate", CLAIM.having(name="v~lost")),
        case("duplicate", SCRATCH),
        case("may still need", SCRATCH, backups=[copy("b", days=2, volume_id=SCRATCH.id, status="creating")]),
        case("migrated", volume(description=f"migration src for {TWIN.id}")),
        case("unattached", SCRATCH.having(snapshot_id=None)),
        case("unattached", CLAIM),
        case("unattached", CLAIM, WINNER.having(created_at=ago(days=30, seconds=-1))),
        case("unattached", CLAIM, WINNER.having(status="deleting")),
        case("unattached", CLAIM.having(updated_at=ago(days=29)), WINNER),
        case("unattached", CLAIM.having(metadata={"stowage:claim": "t", "src_backup_id": "b"}), WINNER),
        case("unattached", CLAIM, WINNER, backups=[copy("b", days=30, volume_id=WINNER.id)]),
        case("more recent", volume(), snapshots=[copy("c", volume_id=id_of("v"))], cascade=True),
        case("more recent", volume(), backups=[copy("b", volume_id=id_of("v"), data_timestamp=ago(days=9))]),
        case("more recent", volume(), backups=[copy("b", volume_id="gone", metadata={"stowage:origin": id_of("v")})]),
        case("idle_since", volume(updated_at=ago(days=9)), idle_since=NOW - timedelta(days=10)),
        case("unattached", volume(updated_at=ago(days=9, seconds=-0.5)), idle_since=NOW - timedelta(days=9)),
        case("boots from", volume(), snapshots=[SNAPSHOT], cascade=True, images_by_snapshot={SNAPSHOT.id: Image({})}),
        case("this user list", volume(), snapshots=[SNAPSHOT], cascade=True, backups=None),
        case("unattached", volume(updated_at=ago(seconds=1)), backups=[LAST_BACKUP]),
        case("unattached", volume(updated_at=ago(seconds=1)), backups=[LAST_BACKUP.having(status="error")]),
        case("unattached", volume(status="backing-up"), backups=[LAST_BACKUP.having(status="creating")]),
        case(
            "stuck",
            volume(status="backing-up"),
            backups=[LAST_BACKUP.having(status="creating", created_at=ago(days=2))],
        ),
        case("unattached", volume(updated_at=ago(seconds=1)), backups=[CLAIMED_BACKUP]),
        case("more recent", volume(updated_at=ago(seconds=1)), backups=[CLAIMED_BACKUP.having(name="b~lost")]),
        case("more recent", volume(updated_at=ago(seconds=-0.1)), backups=[LAST_BACKUP]),
        case("more recent", volume(updated_at=ago(minutes=5)), backups=[LAST_BACKUP]),
        case("more recent", volume(updated_at=ago(seconds=1)), backups=[LAST_BACKUP.having(description="mine now")]),
        case("unattached", volume("v~lost")),
        case("kubernetes", volume(PVC)),
        case("unattached", volume(PVC), included_owners=frozenset({"kubernetes"})),
        case("trove", volume(f"trove-{id_of(1)}")),
        case("backs an image", volume(f"image-{id_of(1)}")),
        case("its own use", volume(consumes_quota=False)),
        case("group", volume(group_id="g")),
        case("migrated", volume(status="maintenance")),
        case("snapshots", volume(), snapshots=[SNAPSHOT]),
        case("unattached", volume(), snapshots=[SNAPSHOT], cascade=True),
        case(
            "made from it",
            volume(),
            volume("w", snapshot_id=id_of("c")),
            snapshots=[copy("c", volume_id=id_of("v"))],
            cascade=True,
        ),
        case("Nova lists it", volume(), servers=[server(volumes="v", status="ERROR")]),
        case("Nova doesn't list", volume(on="s"), servers=[server()]),
        case("isn't proven gone", volume(on="s")),
        case("isn't proven gone", volume(status="reserved"), reserved_by="s"),
        case("stale_attachment", volume(on="s"), deleted="s"),
        case("stale_attachment", volume(on="so"), servers=[server("o", "v")], deleted="s"),
        case("stale_attachment", volume(status="reserved"), reserved_by="s", deleted="s"),
        case("stuck", volume(status="attaching"), reserved_by="s"),
        case("stuck", volume(status="error_deleting")),
        case("more recent", volume(status="creating", created_at=ago(minutes=5))),
        case("isn't among `kinds`", volume(), kinds=frozenset({"failed"})),
    ],
)
def test_verdict(subject, others, context, expected):
    assert expected in verdict_on(subject, *others, **context)


def test_a_mark_holds_only_for_its_volume_kind_and_last_use():
    idle = volume(updated_at=ago(days=9))
    marked = idle.having(metadata={"stowage:mark": mark_for(idle, "stale_attachment", NOW)})
    assert len(marked.metadata["stowage:mark"]) <= 255
    assert marked_until(marked, "stale_attachment") == NOW
    assert marked_until(marked, "failed") is None
    for changed in (
        {"id": "clone"},
        {"updated_at": ago(days=8)},
        {"metadata": {"stowage:mark": "[]"}},
        {"metadata": {"stowage:mark": "{"}},
    ):
        assert marked_until(marked.having(**changed), "stale_attachment") is None


def test_a_copy_voids_a_mark_that_did_not_know_it():
    idle, copied_at = volume(updated_at=ago(days=9, microseconds=1)), NOW - timedelta(days=8, microseconds=1)
    marked = idle.having(metadata={"stowage:mark": mark_for(idle, "stale_attachment", NOW, copied_at)})
    assert len(marked.metadata["stowage:mark"]) <= 255
    newest = (None, copied_at - timedelta(days=5), copied_at, copied_at + timedelta(seconds=1))
    assert [marked_until(marked, "stale_attachment", each) for each in newest] == [NOW, NOW, NOW, None]


@pytest.mark.parametrize(
    ("kind", "updated_at", "stored"),
    [
        (
            "failed",
            "2026-12-01T00:00:00",
            '{"v":1,"id":"a","kind":"failed","updated_at":"2026-12-01T00:00:00","delete_after":"2027-01-01T00:00:00Z"}',
        ),
        (
            "duplicate",
            "2026-12-01T08:15:02.271650",
            '{"v":1,"id":"a","kind":"duplicate","updated_at":"2026-12-01T08:15:02.271650",'
            '"delete_after":"2027-01-01T00:00:00Z"}',
        ),
        (
            "unattached",
            None,
            '{"v":1,"id":"a","kind":"unattached","updated_at":null,"delete_after":"2027-01-01T00:00:00Z"}',
        ),
    ],
)
def test_the_marks_of_the_first_release_stay_readable(kind, updated_at, stored):
    marked = volume(id="a", updated_at=updated_at, metadata={"stowage:mark": stored})
    assert mark_for(marked, kind, NOW) == stored
    assert marked_until(marked, kind) == marked_until(marked, kind, marked.updated_at) == NOW
    assert marked_until(marked, kind, NOW) is None


def test_the_note_on_a_last_backup_is_a_stored_format():
    note = "Taken by volume_cleanup. Before this backup, the volume was last updated at 2026-12-12T00:00:00"
    assert description_for(JUDGED) == note
