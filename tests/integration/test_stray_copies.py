"""The report and the cleanup on snapshots and backups, and on the volumes that an inventory describes."""

from tests.integration.states import copies, names, take
from tools.ansible_run import run_playbook

ALL = ["failed_copy", "abandoned_copy", "orphaned_backup"]


def test_stray_copies_are_reported_and_go_only_when_their_kind_is_named(stowage, project, tmp_path):
    live, _gone = project.volume("live", size=2), project.volume("gone", size=3)
    good = take(project, "snapshot", live, name="good")
    left = take(project, "snapshot", live, name="left", metadata={"stowage:unconfirmed": "nightly"})
    project.knobs(snapshot_fail=1)
    failed = stowage.failing("resource_error").volume_snapshot(volume="live", name="failed")["failures"][0]
    chain = []
    for name, days in (("a", 4), ("b", 3)):
        chain.append(stowage.volume_backup(volume="gone", name=name, incremental=True)["backup"]["id"])
        project.age(chain[-1], days=days)
    stowage.volume(name="gone", state="absent")
    for copy_id in (good, left, failed["ids"]["snapshot_id"]):
        project.age(copy_id, days=3)

    report = stowage.volume_orphan_info(price={"default": 1, "backup": 0.5}, report_dir=str(tmp_path))
    rows = sorted((each["name"], each["kind"], each["volume_name"], each["monthly_cost"]) for each in report["copies"])
    assert rows == [
        ("a", "orphaned_backup", "gone", 1.5),
        ("b", "orphaned_backup", "gone", 1.5),
        ("failed", "failed_copy", "live", 2),
        ("left", "abandoned_copy", "live", 2),
    ]
    assert report["summary"]["copies"] == {"count": 4, "size": 10, "monthly_cost": 7}
    assert report["summary"]["all_snapshots"] == {"count": 3, "size": 6, "monthly_cost": 6}
    assert chain[0] in (tmp_path / "stowage-orphans.md").read_text()

    assert not stowage.volume_cleanup(whole_project=True, grace="0s")["changed"]
    assert not stowage.volume_cleanup(volumes=chain[:1], kinds=ALL, grace="0s")["changed"]
    assert not stowage.volume_cleanup(name_pattern="gone", described="gone", kinds=ALL, grace="0s")["changed"]
    stowage.refusing("cap_exceeded").volume_cleanup(whole_project=True, kinds=ALL, grace="0s", max_count=3)
    assert len(stowage.converging.volume_cleanup(whole_project=True, kinds=ALL)["marked"]) == 4
    deleted = stowage.converging.volume_cleanup(whole_project=True, kinds=ALL, grace="0s")["deleted"]
    assert sorted(names(deleted)) == ["a", "b", "failed", "left"]
    assert names([*copies(project, "snapshot"), *copies(project, "backup")]) == ["good"]


def test_an_operator_sees_the_names_of_projects(sandbox, stowage, project):
    volume_id = project.volume("v")
    with sandbox.project(admin=True) as operator:
        report = stowage.volume_orphan_info(cloud=operator.cloud, all_projects=True, volumes=volume_id, min_age="0s")
    assert report["orphans"][0]["project_name"] == project.name
    assert report["summary"]["project_names"] == {project.id: project.name}


def test_the_role_takes_no_volume_that_the_inventory_describes(project):
    ids = {name: project.volume(name) for name in ("db1-data", "by id", "stray")}
    lists = {"db1": ["{{ inventory_hostname }}-data"], "db2": [{"id": ids["by id"]}]}
    options = {"whole_project": True, "kinds": "unattached", "min_age": "0s", "grace": "0s"}
    variables = {f"stowage_cleanup_{name}": value for name, value in options.items()}

    def clean_up(lists, **keywords):
        inventory = {"all": {"hosts": {host: {"stowage_volumes": each} for host, each in lists.items()}}}
        return run_playbook(project, "stowage.openstack.cleanup", inventory=inventory, extra_vars=variables, **keywords)

    assert "of db3 can't be read" in clean_up(lists | {"db3": "{{ a_fact }}"}, ok=False).failed[0]["result"]["msg"]
    assert "The inventory describes it." in clean_up(lists).output
    assert sorted(names(project.volumes())) == ["by id", "db1-data"]
