"""A playbook for openstack.cloud moves over by changing the prefix."""

import re

import pytest

from tools.ansible_run import ROOT, run_playbook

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
FOR_OPERATORS = """
- hosts: localhost
  gather_facts: false
  vars: {type: "{{ lookup('env', 'PROJECT') }}"}
  tasks:
    - name: volume_type
      PREFIX.volume_type: {cloud: sandbox, name: "{{ type }}", description: d, is_public: false, extra_specs: {a: b}}
      register: made
    - name: volume_type_access
      PREFIX.volume_type_access: {cloud: sandbox, name: "{{ type }}", project: admin, state: present}
    - name: volume_type_encryption
      PREFIX.volume_type_encryption:
        cloud: sandbox
        volume_type: "{{ made.volume_type.id }}"
        encryption_provider: luks
        encryption_cipher: aes-xts-plain64
        encryption_control_location: front-end
        encryption_key_size: 256
    - name: volume_type_info
      PREFIX.volume_type_info: {cloud: sandbox, name: "{{ made.volume_type.id }}"}
    - name: delete the type
      PREFIX.volume_type: {cloud: sandbox, name: "{{ made.volume_type.id }}", state: absent}
    - name: volume_service_info
      PREFIX.volume_service_info: {cloud: sandbox, binary: cinder-volume}
    - name: volume_image_metadata
      PREFIX.volume_image_metadata: {cloud: sandbox, volume: v, image_metadata: {a: b}}
    - name: volume_retype
      PREFIX.volume_retype: {cloud: sandbox, name: v, new_type: slow, migration_policy: never}
    - name: unmanage
      PREFIX.volume_manage: {cloud: sandbox, name: "{{ lookup('env', 'OLD') }}", state: absent}
    - name: volume_manage
      PREFIX.volume_manage:
        cloud: sandbox
        name: new
        host: sandbox@second#second
        source_name: volume-{{ lookup('env', 'OLD') }}
        bootable: true
      register: managed
      until: managed is changed  # openstack.cloud doesn't wait for the task before
      delay: 1
"""
RESOURCES = (
    "volume_type",
    "encryption",
    "volume_services",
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


def as_a_member(sandbox, prefix):
    with sandbox.project() as project:
        project.server("s")
        finished = run_playbook(project, PLAYBOOK.replace("PREFIX", prefix))
        assert project.volumes() == []
    return finished


def as_an_operator(sandbox, prefix):
    with sandbox.project(admin=True) as project:
        project.volume("v", volume_type="fast")
        env = {"PROJECT": project.name, "OLD": project.volume("old", volume_type="elsewhere")}
        finished = run_playbook(project, FOR_OPERATORS.replace("PREFIX", prefix), env=env)
        assert sorted(volume["name"] for volume in project.volumes()) == ["new", "v"]
    return finished


def keys_by_task(finished):
    keys = set()
    for task in finished.tasks:
        for key, value in task["result"].items():
            if key.startswith("_") or key in ANSIBLES_OWN:
                continue
            keys.add((task["task"], key, value if key == "changed" else None))
            if key in RESOURCES and value:
                keys |= {(task["task"], key, inner) for inner in (value[0] if isinstance(value, list) else value)}
    return keys


@pytest.mark.parametrize("run", [as_a_member, as_an_operator])
def test_every_key_comes_back(sandbox, run):
    assert keys_by_task(run(sandbox, "openstack.cloud")) - keys_by_task(run(sandbox, "stowage.openstack")) == set()


def test_every_volume_module_of_the_peer_is_in_those_playbooks():
    theirs = (ROOT / ".cache/collections/ansible_collections/openstack/cloud/plugins/modules").glob("*volume*.py")
    assert {path.stem for path in theirs} == set(re.findall(r"PREFIX\.(\w+)", PLAYBOOK + FOR_OPERATORS))
