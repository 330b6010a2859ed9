"""Times a run with nothing to change on a guest with 8 mounted volumes. `make bench-guest` runs it."""

import os
import statistics
import tempfile
import time
import uuid
from pathlib import Path
from types import SimpleNamespace

from tests.guest.machine import Machine, accelerator, make_key
from tools.ansible_run import ROOT, play, run_playbook
from tools.sandbox.environment import isolated_environment

VOLUMES, RUNS = 8, 3


def contenders(machine, entries):
    disks = [entry | {"path": machine.link(entry["id"])} for entry in entries]
    filesystem = {"dev": "{{ item.path }}", "fstype": "{{ item.fstype }}"}
    mount = {"src": "{{ item.path }}", "path": "{{ item.mount }}", "fstype": "{{ item.fstype }}", "state": "mounted"}
    return {
        "volume_mount": [{"stowage.openstack.volume_mount": {"volumes": entries}}],
        "filesystem and mount loops": [
            {"community.general.filesystem": filesystem, "loop": disks},
            {"ansible.posix.mount": mount | {"opts": "defaults,nofail"}, "loop": disks},
        ],
    }


def measure(machine, directory, entries):
    """Yields each contender's name and times. Its first run, which isn't timed, leaves nothing for the others to do."""
    no_cloud = SimpleNamespace(env=isolated_environment(directory, clouds={}))
    options = {
        "inventory": {"all": {"hosts": {"guest": machine.variables}}},
        "env": {"ANSIBLE_COLLECTIONS_PATH": f"{ROOT}/.cache/collections:{ROOT}/.cache/bundle"},
    }
    for name, tasks in contenders(machine, entries).items():
        playbook, seconds = play(*tasks, hosts="guest", become=True), []
        run_playbook(no_cloud, playbook, **options)
        for _ in range(RUNS):
            began = time.monotonic()
            finished = run_playbook(no_cloud, playbook, **options)
            seconds.append(time.monotonic() - began)
            assert not finished.changed, finished.output
        yield name, seconds


def main():
    entries = [
        {"id": str(uuid.uuid4()), "mount": f"/srv/{place}", "fstype": ("ext4", "xfs")[place % 2]}
        for place in range(VOLUMES)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch)
        machine = Machine(directory / "guest", make_key(directory), "virtio")
        for entry in entries:
            file = directory / entry["id"]
            file.touch()
            os.truncate(file, 2**30)
            machine.plug(entry["id"], {"driver": "raw", "file": {"driver": "file", "filename": str(file)}})
        machine.power_on()
        try:
            machine.wait_for_boot()
            times = dict(measure(machine, directory, entries))
        finally:
            machine.power_off()
    print(f"{VOLUMES} mounted volumes and nothing to change, under QEMU with {accelerator()}; median of {RUNS} runs")
    for name, seconds in times.items():
        print(f"{name:28} {statistics.median(seconds):5.1f} s ({min(seconds):.1f} to {max(seconds):.1f})")
    ours, theirs = map(statistics.median, times.values())
    print(f"{'ratio':28} {ours / theirs:5.2f}")


if __name__ == "__main__":
    main()
