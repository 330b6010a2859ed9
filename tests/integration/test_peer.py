"""A playbook for openstack.cloud moves over by changing the prefix."""

from tools.ansible_run import run_playbook

PLAYBOOK = """
- hosts: localhost
  gather_facts: false
  tasks:
    - name: volume
      PREFIX.volume:
        cloud: sandbox
        display_name: v
        display_description: d
        size: 1
        availability_zone: nova
        volume_type: fast
        bootable: true
        metadata: {a: "1"}
        timeout: 120
      register: made
    - name: server_volume
      PREFIX.server_volume: {cloud: sandbox, server: s, volume: "{{ made.volume.id }}", state: present}
    - name: volume_info
      PREFIX.volume_info: {cloud: sandbox, name: v, details: true, all_projects: false, status: in-use}
    - name: volume_snapshot
      PREFIX.volume_snapshot: {cloud: sandbox, display_name: c, volume: v, force: true}
    - name: volume_snapshot_info
      PREFIX.volume_snapshot_info: {cloud: sandbox, volume: v, status: available}
    - name: volume_backup
      PREFIX.volume_backup: {cloud: sandbox, display_name: c, volume: v, force: true, incremental: false}
    - name: volume_backup_info
      PREFIX.volume_backup_info: {cloud: sandbox, name: c}
    - name: delete the snapshot
      PREFIX.volume_snapshot: {cloud: sandbox, name: c, state: absent}
    - name: detach
      PREFIX.server_volume: {cloud: sandbox, server: s, volume: v, state: absent}
    - name: delete
      PREFIX.volume: {cloud: sandbox, name: v, state: absent}
"""
RESOURCES = (
    "volume",
    "volumes",
    "snapshot",
    "volume_snapshot",
    "volume_snapshots",
    "backup",
    "volume_backup",
    "volume_backups",
)
ANSIBLES_OWN = ("invocation", "warnings", "deprecations", "failed")


def keys_by_task(sandbox, prefix):
    with sandbox.project() as project:
        project.server("s")
        finished = run_playbook(project, PLAYBOOK.replace("PREFIX", prefix))
        assert project.volumes() == []
    keys = set()
    for task in finished.tasks:
        for key, value in task["result"].items():
            if key.startswith("_") or key in ANSIBLES_OWN:
                continue
            keys.add((task["task"], key, value if key == "changed" else None))
            if key in RESOURCES and value:
                keys |= {(task["task"], key, inner) for inner in (value[0] if isinstance(value, list) else value)}
    return keys


def test_every_key_comes_back(sandbox):
    assert keys_by_task(sandbox, "openstack.cloud") - keys_by_task(sandbox, "stowage.openstack") == set()
