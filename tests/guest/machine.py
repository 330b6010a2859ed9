"""A Linux guest under QEMU, whose disks are plugged in by serial number as Nova does it."""

import functools
import json
import re
import subprocess
import threading
import time
from pathlib import Path

IMAGE = Path(__file__).parents[2] / ".cache/guest"
BOOT_SECONDS = 240
# SELinux does nothing until a test loads a policy.
KERNEL_OPTIONS = "root=LABEL=root rw console=ttyS0 loglevel=4 fsck.mode=skip mitigations=off security=selinux"


@functools.cache
def accelerator():
    """KVM, if it takes a kernel as far as missing its root disk. Nested KVM can open and then run nothing."""
    qemu = ["qemu-system-x86_64", "-accel", "kvm", "-nodefaults", "-display", "none", "-m", "256", "-no-reboot"]
    try:
        trial = [*qemu, "-kernel", IMAGE / "kernel", "-append", "panic=-1"]
        subprocess.run(trial, capture_output=True, timeout=4, check=True)
    except subprocess.SubprocessError:
        return "tcg"
    return "kvm"


def make_key(directory):
    key = directory / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key], check=True)
    return key


class Machine:
    def __init__(self, directory, key, bus):
        """`bus` is virtio or scsi. `key` is the private key that logs in."""
        self.directory, self.key, self.bus = directory, key, bus
        self.disks = {}  # volume id: block node
        self.root_id = None  # of the volume that it boots from, if it doesn't boot from the image
        self.port = None
        self._qemu = None
        self._monitor_lock = threading.Lock()
        self._unplugged = set()
        directory.mkdir()
        overlay = ["qemu-img", "create", "-q", "-f", "qcow2", "-F", "raw", "-b", IMAGE / "root.img"]
        subprocess.run([*overlay, directory / "root.qcow2"], check=True)

    def power_on(self):
        """The disks go on the bus in the order of `disks`."""
        root = {"driver": "qcow2", "node-name": "root", "file": {"driver": "file", "filename": "root.qcow2"}}
        options = [
            ("-accel", accelerator()),
            ("-m", "768"),
            ("-display", "none"),
            ("-serial", "file:console.log"),
            ("-qmp", "stdio"),
            ("-kernel", IMAGE / "kernel"),
            ("-initrd", IMAGE / "initrd"),
            ("-append", KERNEL_OPTIONS),
            ("-fw_cfg", f"name=opt/stowage/key,string={self.key.with_suffix('.pub').read_text().strip()}"),
            # The guest can reach nothing, and only loopback can reach its ssh port.
            ("-netdev", "user,id=net,restrict=on,ipv6=off,hostfwd=tcp:127.0.0.1:0-:22"),
            ("-device", "virtio-net-pci,netdev=net,romfile="),
            ("-device", "virtio-rng-pci"),
            ("-device", "virtio-scsi-pci"),
        ]
        if not self.root_id:
            options += [("-blockdev", json.dumps(root)), ("-device", "virtio-blk-pci,drive=root,serial=root")]
        for volume_id, node in self.disks.items():
            options += [("-blockdev", json.dumps(node)), ("-device", json.dumps(self._device(volume_id)))]
        command = ["qemu-system-x86_64", "-nodefaults", *(word for option in options for word in option)]
        self._qemu = subprocess.Popen(
            command, cwd=self.directory, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._ask("qmp_capabilities")
        forwards = self._ask("human-monitor-command", **{"command-line": "info usernet"})
        self.port = int(re.search(r"HOST_FORWARD\]\s+\d+\s+127\.0\.0\.1\s+(\d+)", forwards)[1])

    def wait_for_boot(self):
        deadline = time.monotonic() + BOOT_SECONDS
        while (asked := self._ssh("sudo systemctl is-system-running --wait")).stdout not in ("running\n", "degraded\n"):
            console = (self.directory / "console.log").read_text(errors="replace")
            assert "You are in emergency mode" not in console, console[-5000:]
            assert time.monotonic() < deadline, f"{asked}\n{console[-3000:]}"
            time.sleep(1)

    def power_off(self):
        """Pull the plug."""
        if self._qemu:
            with self._qemu:
                self._qemu.terminate()
            self._qemu = None

    @property
    def is_on(self):
        return self._qemu is not None

    def plug(self, volume_id, node):
        node = node | {"node-name": self._name(volume_id)}
        if self.is_on:
            self._ask("blockdev-add", **node)
            self._ask("device_add", **self._device(volume_id))
        self.disks[volume_id] = node

    def unplug(self, volume_id):
        name = self._name(volume_id)
        if self.is_on:
            self._ask("device_del", id=name)
            deadline = time.monotonic() + 60
            while name not in self._unplugged:
                assert time.monotonic() < deadline, f"The guest never let go of {volume_id}"
                time.sleep(0.1)
                self._ask("query-status")  # collects the events
            self._unplugged.remove(name)
            self._ask("blockdev-del", **{"node-name": name})
        del self.disks[volume_id]

    def resize(self, volume_id, size):
        self._ask("block_resize", size=size, **{"node-name": self._name(volume_id)})

    def link(self, volume_id):
        prefix = {"virtio": f"virtio-{volume_id[:20]}", "scsi": f"scsi-0QEMU_QEMU_HARDDISK_{volume_id}"}
        return f"/dev/disk/by-id/{prefix[self._bus_of(volume_id)]}"

    def sh(self, script):
        """Run a script as root, and return its output."""
        done = self._ssh("sudo sh -e", script)
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        return done.stdout.strip()

    def unpack(self, archive, directory):
        """Unpack the bytes of a tar file."""
        command = f"sudo mkdir -p {directory} && sudo tar -xC {directory}"
        subprocess.run(["ssh", *self._login(), command], input=archive, check=True, timeout=BOOT_SECONDS)

    def stop_answering(self):
        """Refuse logins, but go on running with everything mounted."""
        self.sh("systemctl stop ssh")
        self.hang_up()

    def hang_up(self):
        """End the ssh connection that Ansible and `sh` share."""
        subprocess.run(["ssh", "-O", "exit", *self._login()], capture_output=True, check=True)

    @property
    def variables(self):
        """What an inventory says about this host."""
        return {
            "ansible_host": "127.0.0.1",
            "ansible_port": self.port,
            "ansible_user": "debian",
            "ansible_ssh_args": " ".join(self._ssh_options()),
            "ansible_pipelining": True,
            "ansible_timeout": 120,  # an emulated guest on a busy machine can take long to run sudo
            "ansible_python_interpreter": "/usr/bin/python3",
        }

    def _ssh_options(self):
        settings = {
            "IdentityFile": self.key,
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "BatchMode": "yes",
            "StrictHostKeyChecking": "no",
            "UserKnownHostsFile": "/dev/null",
            "LogLevel": "ERROR",
            "ConnectTimeout": 30,
            "ControlMaster": "auto",
            "ControlPath": self.directory / "ssh-%p",
            "ControlPersist": "10m",  # or until the guest stops
        }
        return ["-F", "/dev/null", *(f"-o{name}={value}" for name, value in settings.items())]

    def _login(self):
        return [*self._ssh_options(), "-p", str(self.port), "debian@127.0.0.1"]

    def _ssh(self, command, script=""):
        ssh = ["ssh", *self._login(), command]
        return subprocess.run(ssh, input=script, capture_output=True, text=True, timeout=BOOT_SECONDS)

    @staticmethod
    def _name(volume_id):
        return f"v{volume_id[:23]}"

    def _bus_of(self, volume_id):
        return "virtio" if volume_id == self.root_id else self.bus  # the initrd has no driver for SCSI

    def _device(self, volume_id):
        name = self._name(volume_id)
        device = {"id": name, "drive": name, "serial": volume_id, "rerror": "report"}
        if self._bus_of(volume_id) == "scsi":
            return device | {"driver": "scsi-hd", "device_id": volume_id}
        return device | {"driver": "virtio-blk-pci"}

    def _ask(self, command, **arguments):
        with self._monitor_lock:
            print(json.dumps({"execute": command, "arguments": arguments}), file=self._qemu.stdin, flush=True)
            for line in self._qemu.stdout:
                reply = json.loads(line)
                assert "error" not in reply, f"{command}: {reply['error']}"
                if reply.get("event") == "DEVICE_DELETED":
                    self._unplugged.add(reply["data"].get("device"))
                if "return" in reply:
                    return reply["return"]
            raise AssertionError("QEMU has exited")
