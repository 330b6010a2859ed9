"""What cleanup deletes, and above all what it doesn't."""

import csv
import json
import time
import uuid
from functools import partial

import openstack
import pytest

from tests.integration.client import at_once
from tests.integration.states import act_on, attach_to_deleted_server, copies, records, reserve_for_nobody, shelve, take
from tools.ansible_run import play, run_playbook

ALL_KINDS = ["duplicate", "failed", "unattached", "stale_attachment", "stuck"]
RUTHLESS = {"whole_project": True, "kinds": ALL_KINDS, "min_age": "0s", "grace": "0s"}


def names(entries):
    return sorted(entry["name"] for entry in entries)


def kinds(entries):
    return {entry["name"]: entry["kind"] for entry in entries}


def reasons(result):
    return {entry["name"]: entry["reason"] for entry in result["kept"]}


def old_volume(project, name, **fields):
    volume = project.volume(name, **fields)
    # Cinder saves the volume once more after it turns available, which would undo the ageing.
    project.until(lambda: project.show_volume(volume).get("service_uuid", "unknown"))
    project.age(volume, days=30)
    return volume


def test_copies_from_a_kubernetes_drivers_lost_replies_go(stowage, project):
    def claim(name):
        metadata = {"cinder.csi.openstack.org/cluster": "k8s", "csi.storage.k8s.io/pv/name": name}
        return {"name": name, "size": 1, "metadata": metadata}

    name = f"pvc-{uuid.uuid4()}"
    project.inject(method="POST", path="/volumes$", times=3, lose_reply="504")
    with openstack.connect(**project.cloud) as connection:  # the driver tries again after each timeout
        replies = [connection.block_storage.post("/volumes", json={"volume": claim(name)}) for _attempt in range(4)]
    assert [reply.status_code for reply in replies] == [504, 504, 504, 202]
    project.until(lambda: {volume["status"] for volume in project.volumes()} == {"available"})
    in_use, scaled_down = replies[-1].json()["volume"]["id"], project.volume(**claim("pvc-b"))
    project.attach(project.server("node"), in_use)
    assert stowage.volume_orphan_info()["orphans"] == []
    for volume in project.volumes():
        project.age(volume["id"], days=2)

    report = stowage.volume_orphan_info(price=0.5)
    assert [(orphan["kind"], in_use in orphan["evidence"]) for orphan in report["orphans"]] == [("duplicate", True)] * 3
    assert report["summary"]["by_kind"] == {"duplicate": {"count": 3, "size": 3, "monthly_cost": 1.5}}
    assert "kubernetes" in reasons(report)["pvc-b"]
    assert len(stowage.converging.volume_cleanup(**RUTHLESS)["deleted"]) == 3
    assert {volume["id"] for volume in project.volumes()} == {in_use, scaled_down}


def test_each_kind_gets_its_treatment(stowage, project):
    project.knobs(create_fail=3)
    project.volume("failed")
    project.set_status(old_volume(project, "broke later"), "error")
    project.volume("idle")
    project.volume("x~lost", metadata={"stowage:claim": "t"})
    attach_to_deleted_server(project, project.volume("stale"))
    act_on(project, project.volume("stuck"), "os-reserve")
    report = stowage.volume_orphan_info(min_age="0s")
    assert kinds(report["orphans"]) == {
        "failed": "failed",
        "broke later": "unattached",
        "idle": "unattached",
        "x~lost": "duplicate",
        "stale": "stale_attachment",
        "stuck": "stuck",
    }
    assert names(stowage.volume_cleanup(whole_project=True, min_age="0s", grace="0s")["deleted"]) == [
        "failed",
        "x~lost",
    ]

    predicted, result = stowage.check.volume_cleanup(**RUTHLESS), stowage.volume_cleanup(**RUTHLESS)
    for each in (predicted, result):
        assert [names(each[key]) for key in ("deleted", "repaired", "kept")] == [
            ["broke later", "idle"],
            ["stale"],
            ["stuck"],
        ]
    assert "openstack volume set --state available" in result["kept"][0]["evidence"]
    assert [diff["before"].count("\n") for diff in result["diff"]] == [2, 1]
    assert {volume["name"]: volume["status"] for volume in project.volumes()} == {
        "stale": "available",
        "stuck": "attaching",
    }


@pytest.mark.parametrize("cinder", [None, "3.0"])
def test_what_someone_needs_stays(stowage, project, cinder):
    shelved, stopped = project.servers("shelved", "stopped")
    project.attach(shelved, project.volume("of shelved"))
    project.attach(stopped, project.volume("of stopped"))
    shelve(project, shelved)
    project.server_action(stopped, {"os-stop": None}, until="SHUTOFF")
    stowage.volume(name="protected", size=1, is_protected=True)
    take(project, "snapshot", project.volume("with snapshot"))
    project.volume("clone", source_volid=project.volume("template"), metadata={"juju-model-uuid": "m"})
    project.volume("image store", metadata={"glance_image_id": "i"})
    reserve_for_nobody(project, project.volume("unknown holder"))
    project.api.post("volume", "/os-volume-transfer", json={"transfer": {"volume_id": project.volume("in transfer")}})
    disks = [
        {"uuid": project.sandbox.image_id, "source_type": "image", "destination_type": "local", "boot_index": 0},
        {"uuid": project.volume("of building"), "source_type": "volume", "destination_type": "volume"},
    ]
    project.knobs(boot_s=20)
    project.server("building", wait=False, block_device_mapping_v2=disks)
    project.cap(cinder=cinder)
    project.calls.clear()

    result = stowage.volume_cleanup(**RUTHLESS)
    assert (project.writes, result["changed"]) == ([], False)
    expected = {
        "of shelved": "SHELVED_OFFLOADED",
        "protected": "protected",
        "with snapshot": "snapshots",
        "template": "was made from it",
        "clone": "juju",
        "image store": "backs an image",
        "unknown holder": "can't be seen" if cinder else "isn't proven gone",
        "in transfer": "transferred",
    }
    assert {name: words for name, words in expected.items() if words in reasons(result)[name]} == expected


def test_mark_then_delete_and_what_saves_a_marked_volume(stowage, project):
    server = project.server("s")
    ids = {name: old_volume(project, name) for name in ("doomed", "used", "wanted", "original")}
    wish = RUTHLESS | {"grace": "2s"}
    marked = stowage.volume_cleanup(**wish)["marked"]
    assert (names(marked), len(project.volumes())) == (sorted(ids), 4)
    assert [entry["delete_after"] for entry in stowage.volume_orphan_info()["orphans"]] == [
        marked[0]["delete_after"]
    ] * 4

    project.attach(server, ids["used"])
    project.api.delete("compute", f"/servers/{server}/os-volume_attachments/{ids['used']}")
    project.until(lambda: not project.show_server(server)["os-extended-volumes:volumes_attached"])
    assert stowage.converging.volume(name="wanted")["volume"]["metadata"] == {}
    project.volume("clone", source_volid=ids["original"], metadata=project.show_volume(ids["original"])["metadata"])
    time.sleep(2)
    result = stowage.converging.volume_cleanup(**wish | {"grace": "7d"})
    assert (names(result["deleted"]), names(result["marked"])) == (["doomed"], ["clone", "used", "wanted"])

    stowage.server_volume(server="s", volume="used")
    assert "stowage:mark" not in project.show_volume(ids["used"])["metadata"]


def test_volume_used_between_the_listing_and_the_delete_stays(stowage, project):
    server = project.server("s")
    uses = {
        "attached": partial(project.attach, server),
        "renamed": lambda volume: project.api.put(
            "volume", f"/volumes/{volume}", json={"volume": {"description": "d"}}
        ),
        "protected": lambda volume: stowage.volume(name=volume, is_protected=True),
        "snapshotted": partial(take, project, "snapshot"),
    }
    for name, use in uses.items():
        volume = old_volume(project, name)
        project.inject(path=f"/snapshots/detail.*{volume}", times=1, before=partial(use, volume))
    late = old_volume(project, "attached after the last look")
    project.inject(method="DELETE", path=late, times=1, before=partial(project.attach, server, late))
    result = stowage.volume_cleanup(**RUTHLESS, cascade=True)
    assert result["deleted"] == []
    assert list(reasons(result).values()) == ["It was used or changed after the listing."] * 5


def test_scope_holds_on_a_cloud_that_ignores_filters(stowage, project):
    for name, team in (("ci-1", "a"), ("ci-2", "b"), ("prod-ci-3", "a"), ("CI-4", "a")):
        project.volume(name, metadata={"team": team})
    project.inject(method="GET", drop_query=["name", "metadata", "status", "volume_id"], page_size=2)
    for blank in ({"name_pattern": " "}, {"volumes": None}, {"name_pattern": None}, {"metadata": ""}, {"metadata": {}}):
        stowage.refusing("invalid_option").volume_cleanup(**RUTHLESS, **blank)
    for nothing in ({"volumes": []}, {"metadata": {"team": None}}):
        assert not stowage.volume_cleanup(**RUTHLESS, **nothing)["changed"]
    assert names(stowage.volume_cleanup(**RUTHLESS, name_pattern="ci-*", metadata={"team": "a"})["deleted"]) == ["ci-1"]


@pytest.mark.parametrize("path", ["/compute/", "/volumes/detail", "/snapshots", "/attachments", "/backups", "/image"])
def test_everything_stays_when_a_service_fails(stowage, project, path):
    take(project, "snapshot", project.volume("idle"))
    project.inject(method="GET", path=path, status=500)
    stowage.refusing("cloud_unavailable").volume_cleanup(**RUTHLESS, cascade=True, timeout=6)


def test_approval_deletes_those_ids_that_are_still_orphans(stowage, project):
    ids = [old_volume(project, name) for name in ("approved", "approved and used")]
    approved = [orphan["id"] for orphan in stowage.volume_orphan_info()["orphans"]]
    old_volume(project, "found later")
    project.attach(project.server("s"), ids[1])
    result = stowage.volume_cleanup(volumes=",".join(approved), kinds="unattached", grace="0s")
    assert (names(result["deleted"]), names(result["kept"])) == (["approved"], ["approved and used"])


def test_bad_input_and_caps_delete_nothing(stowage, project):
    project.volume("a", size=2)
    project.volume("b", size=2)
    cases = [
        ("invalid_option", {"whole_project": False}),
        ("invalid_option", {"grace": 7}),
        ("invalid_option", {"min_age": "1m"}),
        ("invalid_option", {"volumes": ["a"]}),
        ("invalid_option", {"price": "0,05"}),
        ("invalid_option", {"report_dir": "/dev/null/reports"}),
        ("cap_exceeded", {"max_count": 1}),
        ("cap_exceeded", {"max_size": "3"}),
    ]
    for code, wish in cases:
        stowage.refusing(code).volume_cleanup(**RUTHLESS | wish)


def test_one_refusal_does_not_stop_the_rest(stowage, project):
    for name in "abc":
        project.volume(name)
    project.knobs(delete_fail=1)
    result = stowage.failing("resource_error").volume_cleanup(**RUTHLESS)
    assert (result["changed"], len(result["deleted"]), len(result["kept"])) == (True, 2, 1)
    assert [volume["status"] for volume in project.volumes()] == ["error_deleting"]


def test_two_cleanups_at_once_and_one_cut_short(stowage, project):
    for name in "abcd":
        project.volume(name)
    project.knobs(delete_s=3)
    stowage.volume_cleanup(**RUTHLESS, name_pattern="a", wait=False)
    project.inject(method="DELETE", delay_s=0.5)
    at_once(*[partial(stowage.volume_cleanup, **RUTHLESS)] * 2)
    assert project.volumes() == []


def test_cascade_and_backup_first(stowage, project):
    saved, unsaved = old_volume(project, "saved"), old_volume(project, "unsaved")
    take(project, "snapshot", saved)
    wish = RUTHLESS | {"cascade": True, "backup_first": True}
    project.knobs(backup_fail=1)
    stowage.failing("resource_error").volume_cleanup(**wish, volumes=[unsaved])
    (deleted,) = stowage.volume_cleanup(**wish, volumes=[saved])["deleted"]
    assert {backup["id"]: backup["status"] for backup in copies(project, "backup")}[deleted["backup_id"]] == "available"
    assert ([volume["id"] for volume in project.volumes()], copies(project, "snapshot")) == ([unsaved], [])


def test_operator_works_across_projects(stowage, project, sandbox):
    prefix = f"{project.id}-"
    project.volume(f"{prefix}idle")
    take(project, "snapshot", project.volume(f"{prefix}snapshot"))
    attach_to_deleted_server(project, project.volume(f"{prefix}stale"))
    server = project.server("s")
    project.attach(server, project.volume(f"{prefix}shelved"))
    shelve(project, server)
    stowage.refusing("forbidden").volume_cleanup(**RUTHLESS, all_projects=True, name_pattern=f"{prefix}*")
    with sandbox.project(admin=True) as operator:
        wish = RUTHLESS | {"cloud": operator.cloud, "name_pattern": f"{prefix}*"}
        assert not stowage.volume_cleanup(**wish)["changed"]
        result = stowage.volume_cleanup(**wish, all_projects=True)
    assert (names(result["deleted"]), names(result["repaired"])) == ([f"{prefix}idle"], [f"{prefix}stale"])
    assert list(result["summary"]["by_project"]) == [project.id]
    assert [record["instance"] for record in records(project)] == [server]


def test_large_report_takes_no_request_per_volume_and_fits_awx(stowage, project, tmp_path):
    project.bulk_volumes(2500)
    result = stowage.volume_orphan_info(report_dir=str(tmp_path))
    assert len(project.calls) < 15
    assert len(json.dumps(result)) < 700_000
    assert len(result["orphans"]) + result["summary"]["left_out"] == result["summary"]["orphans"]["count"] == 2500
    assert result["report_files"][1] in result["warnings"][0]
    assert len((tmp_path / "stowage-orphans.csv").read_text().splitlines()) == 2501


def test_role_reports_and_then_cleans_up(project, tmp_path):
    volume = old_volume(project, "{{ 6 * 7 }}|=x")
    playbook = play(roles=["stowage.openstack.cleanup"])
    common = {
        "stowage_cleanup_report_dir": str(tmp_path),
        "stowage_cleanup_price": "0.5",
        "stowage_cleanup_min_age": "",
    }
    artifacts = run_playbook(
        project,
        playbook,
        extra_vars=common | {"stowage_cleanup_report_only": "yes", "stowage_cleanup_kinds": "unattached"},
    ).artifacts
    assert (artifacts["stowage_orphan_ids"], artifacts["stowage_orphan_kinds"]) == ([volume], ["unattached"])
    assert artifacts["stowage_orphan_summary"]["orphans"] == {"count": 1, "size": 1, "monthly_cost": 0.5}
    assert "no scope" in run_playbook(project, playbook, extra_vars=common, ok=False).output

    approval = {
        "stowage_cleanup_volumes": [volume],
        "stowage_cleanup_kinds": ["unattached"],
        "stowage_cleanup_grace": "0s",
    }
    preview = run_playbook(project, playbook, extra_vars=common | approval, check=True).output
    assert "Would be deleted: 1" in preview
    assert "Would be deleted: 1" in (tmp_path / "stowage-orphans.md").read_text()
    assert (
        f"-{{{{ 6 * 7 }}}}|=x ({volume}), 1 GiB"
        in run_playbook(project, playbook, extra_vars=common | approval, diff=True).output
    )
    with (tmp_path / "stowage-orphans.csv").open() as file:
        assert [(row["group"], row["name"]) for row in csv.DictReader(file)] == [("deleted", "{{ 6 * 7 }}|=x")]
    assert project.volumes() == []
