import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import AttachmentRecord
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.classify import classify
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.mark import mark_for, marked_until
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.policy import Policy, Scope
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.survey import Survey
from tests.unit.things import NOW, ago, copy, id_of, server, volume

TWIN = volume("v", on="s", id=id_of("twin"))
ITS_SERVER = server(volumes=["twin"])
PVC = f"pvc-{id_of('claim')}"


def verdict_on(subject, *others, servers=(), reserved_by=(), deleted=(), snapshots=(), **policy):
    volumes = [subject, *others]
    records = {each.id: each.records for each in volumes}
    records[subject.id] += [
        AttachmentRecord({"id": "r", "status": "reserved", "instance": id_of(name), "volume_id": subject.id})
        for name in reserved_by
    ]
    survey = Survey(
        NOW, volumes, records, snapshots, {each.id: each for each in servers}, frozenset(map(id_of, deleted))
    )
    found = [verdict for verdict in classify(survey, Policy(Scope(), **policy)) if verdict.volume is subject]
    return found[0].reason or found[0].kind if found else "in use"


def case(expected, subject, *others, **context):
    return pytest.param(subject, others, context, expected, id=expected)


@pytest.mark.parametrize(
    ("subject", "others", "context", "expected"),
    [
        case("in use", volume(on="s"), servers=[server(volumes="v", status="SHUTOFF")]),
        case("unattached", volume()),
        case("more recent", volume(updated_at=ago(hours=23))),
        case("failed", volume(status="error", updated_at=ago(days=30, minutes=-10))),
        case("unattached", volume(status="error", updated_at=ago(days=30, minutes=-11))),
        case("unattached", volume(status="error_extending")),
        case("duplicate", volume(), TWIN, servers=[ITS_SERVER]),
        case(
            "duplicate",
            volume(metadata={"stowage:mark": "m"}),
            TWIN.having(metadata={"attached_mode": "rw"}),
            servers=[ITS_SERVER],
        ),
        case("duplicate", volume(created_at=ago(days=31)), TWIN, servers=[ITS_SERVER]),
        case("unattached", volume(created_at=ago(days=31, seconds=1)), TWIN, servers=[ITS_SERVER]),
        case("unattached", volume(created_at=ago(days=28)), TWIN, servers=[ITS_SERVER]),
        case("unattached", volume(updated_at=ago(days=29)), TWIN, servers=[ITS_SERVER]),
        case("unattached", volume(metadata={"a": "1"}), TWIN, servers=[ITS_SERVER]),
        case("unattached", volume(snapshot_id="x"), TWIN, servers=[ITS_SERVER]),
        case("unattached", volume(**{"os-vol-tenant-attr:tenant_id": "other"}), TWIN, servers=[ITS_SERVER]),
        case("unattached", volume(name=""), TWIN.having(name=""), servers=[ITS_SERVER]),
        case("unattached", volume(), volume(id="idle twin")),
        case("unattached", volume(), TWIN, deleted="s"),
        case("duplicate", volume(metadata={"stowage:claim": "t"}), volume(id="winner")),
        case("unattached", volume(metadata={"stowage:claim": "t"})),
        case("unattached", volume("v~lost")),
        case("kubernetes", volume(PVC)),
        case("unattached", volume(PVC), included_owners=frozenset({"kubernetes"})),
        case("duplicate", volume(PVC), TWIN.having(name=PVC), servers=[ITS_SERVER]),
        case("trove", volume(f"trove-{id_of(1)}")),
        case("backs an image", volume(f"image-{id_of(1)}")),
        case("its own use", volume(consumes_quota=False)),
        case("group", volume(group_id="g")),
        case("migrated", volume(status="maintenance")),
        case("snapshots", volume(), snapshots=[copy("c", volume_id=id_of("v"))]),
        case("unattached", volume(), snapshots=[copy("c", volume_id=id_of("v"))], cascade=True),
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


def test_a_mark_in_format_1_stays_readable():
    stored = '{"v":1,"id":"a","kind":"failed","updated_at":"2026-12-01T00:00:00","delete_after":"2027-01-01T00:00:00Z"}'
    marked = volume(id="a", updated_at="2026-12-01T00:00:00", metadata={"stowage:mark": stored})
    assert marked_until(marked, "failed") == NOW
