"""Servers of the sandbox that are real guests, and volumes that are real disks."""

import os

from tests.guest.machine import Machine, make_key
from tools.ansible_run import run_playbook

GIB = 2**30


class Cluster:
    def __init__(self, project, directory):
        self.project, self.directory = project, directory
        self.machines, self.server_ids = {}, {}
        self.unreadable = set()  # ids of volumes whose reads are to fail
        self.pulled_while_mounted = []
        self._key = make_key(directory)
        project.hypervisor(self._act)

    def __getitem__(self, name):
        return self.machines[self.server_ids[name]]

    def boot(self, **buses):
        for name, bus in buses.items():
            server_id = self.server_ids[name] = self.project.server(name)
            self.machines[server_id] = Machine(self.directory / server_id[:8], self._key, bus)
            self[name].power_on()
        for name in buses:
            self[name].wait_for_boot()

    def reboot(self, name):
        """A hard reboot, after which the disks are in the opposite order."""
        self.project.server_action(self.server_ids[name], {"reboot": {"type": "HARD"}}, until="ACTIVE")
        self[name].wait_for_boot()

    def close(self):
        for machine in self.machines.values():
            machine.power_off()

    def volume_id(self, name):
        (volume,) = self.project.volumes(name)
        return volume["id"]

    def holders(self, name):
        held = {attachment["server_id"] for attachment in self.project.volumes(name)[0]["attachments"]}
        return sorted(host for host, server_id in self.server_ids.items() if server_id in held)

    def attach_new(self, host, name, prepare="", **volume):
        """Attach a new volume, run a script with its disk in $disk, and return its id."""
        volume_id = self.project.volume(name, **volume)
        self.attach(host, volume_id, prepare)
        return volume_id

    def attach(self, host, volume_id, prepare=""):
        self.project.attach(self.server_ids[host], volume_id)
        self[host].sh(f'disk={self[host].link(volume_id)}; until [ -e "$disk" ]; do sleep 0.2; done\n{prepare}')

    def file(self, volume_id):
        return self.directory / f"{volume_id}.img"

    def inventory(self, **volumes):
        hosts = {name: self[name].variables | {"stowage_volumes": volumes.get(name, [])} for name in self.server_ids}
        return {"all": {"hosts": hosts}}

    def run(self, role, host, volumes, ok=True, check=False, **variables):
        """Run a role's playbook on one host. The keywords are variables, less their prefix stowage_."""
        extra_vars = {f"stowage_{name}": value for name, value in (variables | {"hosts": host}).items()}
        options = {"inventory": self.inventory(**{host: volumes}), "extra_vars": extra_vars, "diff": True}
        return run_playbook(self.project, f"stowage.openstack.{role}", ok=ok, check=check, **options)

    def _act(self, event, server_id, volume_id, size=None):
        machine = self.machines[server_id]
        if event == "attach":
            machine.plug(volume_id, self._node(volume_id))
        elif event == "detach":
            if machine.is_on and machine.sh(f"lsblk -no MOUNTPOINT {machine.link(volume_id)}"):
                self.pulled_while_mounted.append(volume_id)
            machine.unplug(volume_id)
        elif event == "extend":
            machine.resize(volume_id, size * GIB)
        if event in ("power_off", "reboot", "destroy"):
            machine.power_off()
        if event in ("power_on", "reboot"):
            machine.disks = dict(reversed(machine.disks.items()))
            machine.power_on()

    def _node(self, volume_id):
        volume, file = self.project.show_volume(volume_id), self.file(volume_id)
        file.touch()
        os.truncate(file, volume["size"] * GIB)
        # QEMU's lock makes it an error to give an ordinary volume to two running guests.
        node = {"driver": "file", "filename": str(file), "locking": "off" if volume["multiattach"] else "on"}
        if volume_id in self.unreadable:
            node = {"driver": "blkdebug", "image": node, "inject-error": [{"event": "read_aio", "errno": 5}]}
        return {"driver": "raw", "file": node, "discard": "unmap"}
