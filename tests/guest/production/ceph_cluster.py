"""Guests whose disks, the root disk too, are the cloud's own volumes on Ceph."""

import functools
import os
import shutil
import subprocess

from tests.guest.cluster import GIB, Cluster
from tests.guest.machine import IMAGE, Machine

ROOT_OFFSET = 8 * 2**20
# As in cloud images, partition 1 holds the root filesystem and is the last on the disk.
TABLES = {
    "gpt": "label: gpt\nd14: start=1MiB, size=3MiB\nd15: start=4MiB, size=4MiB, type=U\nd1: start=8MiB\n",
    "dos": "label: dos\nstart=8MiB, bootable\n",
}


class CephCluster(Cluster):
    def boot_from_volume(self, name, bus, table):
        root_id = self.project.volume(f"{name}-root")
        self._install(root_id, table)
        self.volume_action(root_id, {"os-set_bootable": {"bootable": True}})
        machine = self._unbuilt = Machine(self.directory / root_id[:8], self._key, bus)
        machine.root_id = root_id
        disk = {"boot_index": 0, "uuid": root_id, "source_type": "volume", "destination_type": "volume"}
        server_id = self.server_ids[name] = self.project.server(name, imageRef="", block_device_mapping_v2=[disk])
        self.machines[server_id] = machine
        machine.power_on()
        machine.wait_for_boot()

    def delete(self, name, volumes):
        server_id = self.server_ids.pop(name)
        self.machines[server_id].power_off()
        self.project.delete_server(server_id)
        for volume_id in map(self.volume_id, volumes):
            self.project.until(functools.partial(self._shows, volume_id, status="available"))
            self.project.api.delete("volume", f"/volumes/{volume_id}")
        self.project.until(lambda: not any(map(self.project.volumes, volumes)))

    def volume_action(self, volume_id, action):
        self.project.api.post(
            "volume", f"/volumes/{volume_id}/action", json=action, version=self.project.cinder_version
        )

    def extend(self, volume_id, size):
        self.volume_action(volume_id, {"os-extend": {"new_size": size}})
        self.project.until(lambda: self._shows(volume_id, size=size, status="in-use"))

    def detach(self, host, volume_id):
        self.project.api.delete("compute", f"/servers/{self.server_ids[host]}/os-volume_attachments/{volume_id}")
        self.project.until(lambda: self._shows(volume_id, status="available"))

    def _shows(self, volume_id, **fields):
        return fields.items() <= self.project.show_volume(volume_id).items()

    def _act(self, event, server_id, volume_id, size=None):
        self.machines.setdefault(server_id, self._unbuilt)  # Nova attaches the root volume before it tells us the id
        super()._act(event, server_id, volume_id, size)

    def _node(self, volume_id):
        return {"driver": "raw", "file": self.project.block_node(volume_id), "discard": "unmap"}

    def _install(self, volume_id, table):
        empty = self.directory / f"{table}.img"
        empty.touch()
        os.truncate(empty, GIB)
        sfdisk = shutil.which("sfdisk", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
        subprocess.run([sfdisk, "--quiet", empty], input=TABLES[table], text=True, check=True)
        node = ",".join(f"file.{key}={value}" for key, value in self.project.block_node(volume_id).items())
        for source, offset in ((empty, 0), (IMAGE / "root.img", ROOT_OFFSET)):
            copy = ["qemu-img", "convert", "-n", "--target-is-zero", "-S", "1M", "-f", "raw", source]
            subprocess.run([*copy, "--target-image-opts", f"driver=raw,offset={offset},{node}"], check=True)
