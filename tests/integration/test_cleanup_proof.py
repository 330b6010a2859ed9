"""Cleanup deletes on proof: volumes that only look expendable stay, and so do those that come to life meanwhile."""

import json
import time
import uuid
from functools import partial

import pytest

from tests.integration.states import copies, take
from tests.integration.test_cleanup import RUTHLESS, kinds, names, old_volume, reasons
from tests.integration.test_images import upload

AT_ONCE = {"whole_project": True, "min_age": "0s", "grace": "0s"}
WITH_BACKUP = {"whole_project": True, "kinds": ["unattached"], "grace": "0s", "backup_first": True}


def use_briefly(project, server, volume):
    project.attach(server, volume)
    project.api.delete("compute", f"/servers/{server}/os-volume_attachments/{volume}")
    project.until(lambda: not project.show_server(server)["os-extended-volumes:volumes_attached"])


def image_of(project, snapshot, **fields):
    disks = [{"boot_index": 0, "source_type": "snapshot", "destination_type": "volume", "snapshot_id": snapshot}]
    return upload(project.api, "golden", block_device_mapping=json.dumps(disks), **fields)


def ids(project):
    return {volume["id"] for volume in project.volumes()}


def test_a_namesake_is_no_duplicate_and_an_old_mark_that_says_so_is_void(stowage, project):
    server, template = project.server("s"), project.volume("template")
    pvc = f"pvc-{uuid.uuid4()}"
    pairs = {
        "results": ({"size": 50, "volume_type": "slow"}, {"volume_type": "fast"}),
        "equal": ({}, {}),
        "clone": ({"source_volid": template}, {"source_volid": template}),
        pvc: ({"size": 2}, {}),
    }
    idle = {name: project.volume(name, **fields) for name, (fields, _) in pairs.items()}
    for volume in idle.values():
        use_briefly(project, server, volume)
        updated_at = project.show_volume(volume)["updated_at"]
        mark = f'{{"v":1,"id":"{volume}","kind":"duplicate","updated_at":"{updated_at}",'
        mark += '"delete_after":"2020-01-01T00:00:00Z"}'
        project.api.post("volume", f"/volumes/{volume}/metadata", json={"metadata": {"stowage:mark": mark}})
    for name, (_, fields) in pairs.items():
        project.attach(server, project.volume(name, **fields))

    assert not stowage.volume_cleanup(**AT_ONCE)["changed"]
    result = stowage.volume_cleanup(**RUTHLESS | {"grace": "7d"}, include_managed_by=["kubernetes"])
    assert (result["deleted"], kinds(result["marked"])) == ([], dict.fromkeys(pairs, "unattached"))


@pytest.mark.parametrize("ending", ["detach", "detach, then delete the server", "delete the server"])
def test_a_twin_that_was_attached_for_a_moment_is_no_duplicate(stowage, project, ending):
    name, (node, borrower) = f"pvc-{uuid.uuid4()}", project.servers("node", "borrower")
    unused, used, live = (project.volume(name) for _try in range(3))
    project.attach(node, live)
    claim = project.volume("v~lost", metadata={"stowage:claim": "t"})
    for volume in (used, claim):
        if ending.startswith("detach"):
            use_briefly(project, borrower, volume)
        else:
            project.attach(borrower, volume)
    if "delete" in ending:
        project.delete_server(borrower)
        project.until(lambda: {project.show_volume(each)["status"] for each in (used, claim)} == {"available"})
    assert [entry["id"] for entry in stowage.volume_cleanup(**AT_ONCE)["deleted"]] == [unused]


def test_a_restored_copy_of_a_kubernetes_volume_is_no_duplicate(stowage, project):
    live = project.volume(f"pvc-{uuid.uuid4()}")
    backup = take(project, "backup", live)
    project.attach(project.server("node"), live)
    restored = project.api.post("volume", f"/backups/{backup}/restore", json={"restore": {}})["restore"]["volume_id"]
    project.until(lambda: project.show_volume(restored)["status"] == "available")
    assert project.show_volume(restored)["name"] == project.show_volume(live)["name"]
    assert not stowage.volume_cleanup(**AT_ONCE)["changed"]


def test_only_a_claim_that_came_second_is_a_duplicate(stowage, project):
    claim = {"metadata": {"stowage:claim": "t"}}
    may_have_won, winner, _late = project.volume("v", **claim), project.volume("v"), project.volume("v", **claim)
    project.age(may_have_won, minutes=2)  # MySQL keeps only whole seconds
    project.age(winner, minutes=1)
    stowage.volume_cleanup(**AT_ONCE)
    assert ids(project) == {may_have_won, winner}


@pytest.mark.parametrize("cinder", [None, "3.40"])
def test_only_a_proven_failure_goes_without_a_backup(stowage, project, cinder):
    project.knobs(create_fail=3)
    failed = project.volume("failed")
    project.knobs(create_fail=1)  # the second try works, but the first leaves a message
    used = project.volume("used")
    (adopted,) = project.bulk_volumes(1)  # like one that Cinder adopted, it has no service_uuid
    server = project.server("s")
    time.sleep(2)
    for volume in (used, adopted):
        use_briefly(project, server, volume)
        project.set_status(volume, "error")
    project.cap(cinder=cinder)

    assert [entry["id"] for entry in stowage.check.volume_cleanup(**AT_ONCE)["deleted"]] == [failed]
    result = stowage.volume_cleanup(**RUTHLESS, backup_first=True)
    assert set(reasons(result).values()) == {"In state error it can't be backed up first."}
    assert (ids(project), copies(project, "backup")) == ({used, adopted}, [])


def test_what_policy_hides_proves_nothing(stowage, project):
    project.knobs(create_fail=3)
    project.volume("failed")
    project.volume("idle")
    take(project, "snapshot", project.volume("with snapshot"))
    project.inject(path="/messages|/backups", status=403, body={"forbidden": {"message": "Policy doesn't allow it."}})
    assert not stowage.volume_cleanup(**AT_ONCE)["changed"]
    assert names(stowage.volume_cleanup(**RUTHLESS, cascade=True)["kept"]) == ["with snapshot"]


def test_the_root_behind_an_image_stays_until_the_image_is_gone(stowage, project):
    root = project.volume("root", imageRef=project.sandbox.image_id)
    disk = {"uuid": root, "source_type": "volume", "destination_type": "volume", "boot_index": 0}
    server = project.server("s", imageRef="", block_device_mapping_v2=[disk])
    body = {"createImage": {"name": "golden"}}
    image = project.api.post("compute", f"/servers/{server}/action", json=body, version="2.45")["image_id"]
    project.until(lambda: [each["status"] for each in copies(project, "snapshot")] == ["available"])
    project.delete_server(server)
    project.until(lambda: project.show_volume(root)["status"] == "available")
    assert image in reasons(stowage.volume_cleanup(**RUTHLESS, cascade=True))["root"]
    project.api.delete("image", f"/images/{image}")
    assert names(stowage.volume_cleanup(**RUTHLESS, cascade=True)["deleted"]) == ["root"]


def test_images_count_wherever_glance_lists_them_and_a_cloud_without_glance_has_none(stowage, project):
    for visibility in ("private", "community"):
        for is_hidden in (False, True):
            snapshot = take(project, "snapshot", project.volume(f"{visibility} {is_hidden}"))
            image_of(project, snapshot, visibility=visibility, os_hidden=is_hidden)
    assert not stowage.volume_cleanup(**RUTHLESS, cascade=True)["changed"]

    def drop_glance(document):
        document["token"]["catalog"] = [each for each in document["token"]["catalog"] if each["type"] != "image"]

    project.inject(method="POST", path="/auth/tokens", edit_reply=drop_glance)
    assert len(stowage.check.volume_cleanup(**RUTHLESS, cascade=True)["deleted"]) == 4


def test_what_is_made_from_a_volume_after_the_survey_keeps_it(stowage, project):
    def clone_among_many(volume, _snapshot):
        project.volume("clone", source_volid=volume)
        for _number in range(21):
            project.volume("newer", wait=False)

    project.quota(volumes=50)
    makers = {
        "cloned": clone_among_many,
        "snapshot cloned": lambda _volume, snapshot: project.volume("clone", snapshot_id=snapshot),
        "snapshot backed up": lambda volume, snapshot: take(project, "backup", volume, snapshot_id=snapshot),
        "made an image": lambda _volume, snapshot: image_of(project, snapshot),
        "left alone": lambda _volume, _snapshot: None,
    }
    for name, make in makers.items():
        volume = old_volume(project, name)
        snapshot = take(project, "snapshot", volume)
        project.inject(path=f"/snapshots/detail.*{volume}", times=1, before=partial(make, volume, snapshot))
    result = stowage.volume_cleanup(**RUTHLESS, cascade=True)
    assert names(result["deleted"]) == ["left alone"]
    assert list(reasons(result).values()) == ["It was used or changed after the listing."] * 4


def test_the_last_look_lists_neither_for_each_volume_nor_the_whole_project(stowage, project):
    doomed = project.bulk_volumes(300)[:30]
    assert len(stowage.volume_cleanup(**RUTHLESS, volumes=doomed)["deleted"]) == 30
    looks = [call.path for call in project.calls if "/volumes/detail" in call.path and "sort=" in call.path]
    assert 0 < len(looks) < 15
    assert all("limit=20" in path for path in looks)


def test_copies_are_activity_and_void_a_mark(stowage, project):
    volume = old_volume(project, "v")
    snapshot = take(project, "snapshot", volume)
    wish = {"whole_project": True, "kinds": ["unattached"], "cascade": True}
    assert "min_age" in reasons(stowage.volume_cleanup(**wish))["v"]
    project.age(snapshot, days=9)
    assert stowage.volume_cleanup(**wish, grace="1s")["marked"][0]["idle_days"] == 9

    backup = take(project, "backup", volume, snapshot_id=snapshot)
    assert "min_age" in reasons(stowage.volume_cleanup(**wish))["v"]
    project.age(backup, days=2)
    time.sleep(2)
    assert names(stowage.volume_cleanup(**wish, grace="1s")["marked"]) == ["v"]
    time.sleep(2)
    assert names(stowage.volume_cleanup(**wish)["deleted"]) == ["v"]


def cut_short_before_the_delete(stowage, project, **wish):
    project.inject(method="DELETE", path="/volumes/", status=403, body={"forbidden": {"message": "Not now."}})
    stowage.failing("forbidden").volume_cleanup(**wish)
    project.heal()


def test_a_rerun_deletes_what_was_marked_and_backed_up(stowage, project):
    old_volume(project, "v~lost", metadata={"stowage:claim": "t"})
    wish = {"whole_project": True, "backup_first": True}
    stowage.volume_cleanup(**wish, grace="1s")
    time.sleep(2)
    cut_short_before_the_delete(stowage, project, **wish)
    (deleted,) = stowage.converging.volume_cleanup(**wish)["deleted"]
    assert [backup["id"] for backup in copies(project, "backup")] == [deleted["backup_id"]]


def test_a_rerun_waits_for_a_running_backup_and_repeats_a_failed_one(stowage, project):
    old_volume(project, "v")
    project.knobs(backup_fail=1)
    stowage.failing("resource_error").volume_cleanup(**WITH_BACKUP)
    time.sleep(1)
    project.knobs(backup_s=8)
    stowage.failing("timeout").volume_cleanup(**WITH_BACKUP, timeout=4)
    (deleted,) = stowage.volume_cleanup(**WITH_BACKUP)["deleted"]
    statuses = {backup["id"]: backup["status"] for backup in copies(project, "backup")}
    assert (statuses.pop(deleted["backup_id"]), list(statuses.values())) == ("available", ["error"])


def test_a_rerun_settles_the_name_of_a_backup_that_is_still_a_claim(stowage, project):
    volume = old_volume(project, "v")
    project.inject(method="PUT", path="/backups/", status=403, body={"forbidden": {"message": "Not now."}})
    stowage.failing("forbidden").volume_cleanup(**WITH_BACKUP)
    project.heal()
    (backup,) = project.until(lambda: [each for each in copies(project, "backup") if each["status"] == "available"])
    for resource in (volume, backup["id"]):
        project.age(resource, hours=1)
    assert stowage.volume_cleanup(**WITH_BACKUP)["deleted"][0]["backup_id"] == backup["id"]
    assert [each["description"][:23] for each in copies(project, "backup")] == ["Taken by volume_cleanup"]


def test_a_cell_that_is_down_stops_the_cleanup(stowage, project):
    project.volume("idle")
    project.inject(path="/servers$", edit_reply=lambda page: page["servers"].append({"id": "x", "status": "UNKNOWN"}))
    assert "cell" in stowage.refusing("cloud_unavailable").volume_cleanup(**RUTHLESS)["msg"]


def test_a_rerun_trusts_no_backup_that_is_outdated_or_gone(stowage, project):
    server = project.server("s")
    used, unsaved = old_volume(project, "used"), old_volume(project, "unsaved")
    cut_short_before_the_delete(stowage, project, **WITH_BACKUP)
    use_briefly(project, server, used)
    (backup,) = (each["id"] for each in copies(project, "backup") if each["volume_id"] == unsaved)
    lose_it = partial(project.api.delete, "volume", f"/backups/{backup}")
    project.inject(path=f"/snapshots/detail.*{unsaved}", times=1, before=lose_it)
    project.inject(method="POST", path="/backups", status=403, body={"forbidden": {"message": "Not now."}})
    stowage.regardless.volume_cleanup(**WITH_BACKUP)
    assert ids(project) == {used, unsaved}


def test_idle_since_keeps_what_had_activity_after_a_report(stowage, project):
    volumes = [old_volume(project, name) for name in ("idle", "snapshotted")]
    as_of = stowage.volume_orphan_info()["summary"]["as_of"]
    time.sleep(1)
    take(project, "snapshot", volumes[1])
    stowage.refusing("invalid_option").volume_cleanup(**RUTHLESS, idle_since="yesterday")
    assert names(stowage.volume_cleanup(**RUTHLESS, cascade=True, idle_since=as_of)["deleted"]) == ["idle"]
