"""The main job through the real Ansible: provision, write, and ten nights of backups with retention."""

from tests.integration.states import copies, held_by
from tests.production.data import restored_checksums, scribble
from tools.ansible_run import run_playbook

NIGHTS = 10
KEEP = 3
FULL_EVERY = 7  # the default


def test_every_backup_that_is_kept_restores_with_its_nights_bytes(project, stowage, store):
    is_incremental = store == "posix"
    schedule = {"series": "nightly", "keep": KEEP, "is_incremental": is_incremental}
    inventory = {"all": {"hosts": {"db": {"stowage_volumes": [{"name": "data", "size": 1, "backup": schedule}]}}}}
    server = project.server("db")
    run_playbook(project, "stowage.openstack.provision", inventory=inventory)
    (data,) = (volume["id"] for volume in project.volumes())
    assert held_by(project, data) == {server}

    checksums, taken = [], []
    for night in range(NIGHTS):
        checksums.append(scribble(project, data, night))
        run_playbook(project, "stowage.openstack.snapshot", inventory=inventory)
        backups = {backup["id"]: backup for backup in copies(project, "backup")}
        (new,) = backups.keys() - set(taken)
        taken.append(new)
        assert backups[new]["is_incremental"] == (is_incremental and night % FULL_EVERY != 0)
        assert {backup["status"] for backup in backups.values()} == {"available"}
        assert backups.keys() >= set(taken[-KEEP:])
        for backup_id in backups:
            project.age(backup_id, days=1)

    assert backups.keys() == set(taken[-KEEP:])
    assert ([volume["id"] for volume in project.volumes()], copies(project, "snapshot")) == ([data], [])
    assert {backup["id"] for backup in stowage.volume_backup_info(volume="data")["volume_backups"]} == backups.keys()
    assert restored_checksums(stowage, taken[-KEEP:]) == checksums[-KEEP:]
    assert (project.checksum(data), held_by(project, data)) == (checksums[-1], {server})
