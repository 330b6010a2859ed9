"""Several schedules for one volume, overdue copies, and the role `verify` without a guest."""

from tests.integration.fleets import attached, lines, listed, messages
from tools.ansible_run import play, run_playbook

BACKED_UP = [{"name": name, "backup": {"series": "nightly"}} for name in ("data", "log")]


def test_an_entry_has_several_schedules_and_the_role_says_what_it_took_and_pruned(project):
    attached(project, "data", project.server("db"))
    schedules = [{"series": "hourly", "keep": 1}, {"series": "daily", "keep_daily": 7}]
    entry = {"name": "data", "snapshot": schedules, "backup": schedules}
    show = {"name": "Show", "ansible.builtin.debug": {"var": "stowage_copies"}}
    playbook = play(show, hosts="db", roles=["stowage.openstack.snapshot"])
    inventory = {"all": {"hosts": {"db": {"stowage_volumes": [entry]}}}}

    def run(**variables):
        return run_playbook(project, playbook, inventory=inventory, extra_vars=variables).result("Show")[
            "stowage_copies"
        ]

    first = run()
    copies = [*listed(project, "snapshots"), *listed(project, "backups")]
    assert (len(copies), first["pruned"]) == (4, [])
    assert {copy["id"] for copy in copies} == {row["id"] for row in first["taken"]}
    assert len({copy["metadata"]["stowage:set"] for copy in copies}) == 1
    second = run(stowage_snapshot_series="hourly")
    assert second["pruned"] == [row for row in first["taken"] if row["series"] == "hourly"]
    assert [(row["volume"], row["kind"]) for row in second["taken"]] == [("data", "snapshot"), ("data", "backup")]


def test_tiers_keep_the_newest_member_of_each_period(project, stowage):
    project.volume("v")
    for name, days in (("ancient", 800), ("old", 400), ("recent", 3), ("twin", 3)):
        project.age(stowage.volume_snapshot(volume="v", name=name, series="s")["snapshot"]["id"], days=days)
    result = stowage.volume_snapshot(volume="v", name="new", series="s", keep_daily="3")
    assert sorted(copy["name"] for copy in result["pruned"]) == ["ancient", "recent"]


def test_overdue_lists_the_volumes_without_a_good_young_copy(project, stowage):
    volume_ids = {name: project.volume(name) for name in ("fresh", "stale", "failed", "never")}
    stowage.volume_backup(volume="fresh", name="b")
    project.age(stowage.volume_backup(volume="stale", name="b")["backup"]["id"], days=2)
    project.knobs(backup_fail=1)
    stowage.failing("resource_error").volume_backup(volume="failed", name="b")
    overdue = stowage.volume_backup_info(volumes=[*volume_ids, "mistyped"], max_age="26h")["overdue"]
    assert [(row["name"], row["id"], bool(row["last_copied_at"])) for row in overdue] == [
        ("stale", volume_ids["stale"], True),
        ("failed", volume_ids["failed"], False),
        ("never", volume_ids["never"], False),
        ("mistyped", None, False),
    ]
    assert stowage.volume_backup_info(volume="fresh", max_age="1h", series="other")["overdue"]


def verified(project):
    return {
        each["metadata"]["stowage:volume"]
        for each in listed(project, "backups")
        if "stowage:verified" in each["metadata"]
    }


def test_verify_records_each_pass_and_leaves_no_scratch_volume(project, role):
    project.server("db")
    volumes = {project.volume("data"), project.volume("log")}
    assert "it has no good backup" in messages(role("verify", {"db": BACKED_UP}, ok=False))["db"]
    role("snapshot", {"db": BACKED_UP})
    assert "would verify backup nightly-" in lines(role("verify", {"db": BACKED_UP}, check=True))[0]
    assert not project.writes

    project.knobs(restore_fail=1)
    assert "take a new backup now" in messages(role("verify", {"db": BACKED_UP}, ok=False))["db"]
    assert len(verified(project)) == 1
    assert {volume["id"] for volume in project.volumes()} == volumes

    project.inject(method="DELETE", path=r"/volumes/[^/]*$", status=403)
    role("verify", {"db": BACKED_UP}, ok=False)
    project.heal()
    assert len(project.volumes()) == 4
    role("verify", {"db": BACKED_UP})
    assert sum(call.method == "POST" and call.path.endswith("/volumes") for call in project.writes) == 2
    assert verified(project) == {"data", "log"}
    assert {volume["id"] for volume in project.volumes()} == volumes


def test_verify_fails_and_cleans_up_when_its_host_cannot_be_reached(project, role):
    project.servers("db", "judge")
    project.volume("data"), project.volume("log")
    role("snapshot", {"db": BACKED_UP})
    failed = role("verify", {"db": BACKED_UP, "judge": []}, ok=False, verify_command="true", verify_host="judge")
    assert "judge can't be reached" in messages(failed)["db"]
    assert (len(project.volumes()), verified(project)) == (2, set())
