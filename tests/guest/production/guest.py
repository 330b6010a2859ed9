"""A guest as a test sees it: its shell, its volumes and the three modules."""

import functools
import io
import json
import tarfile
from pathlib import Path

import ansible

from ansible_collections.stowage.openstack.plugins.module_utils._guest import specs
from ansible_collections.stowage.openstack.plugins.module_utils._options import Validator
from tests.guest.cluster import GIB
from tools.ansible_run import ROOT

LIBRARY = "/opt/modules"
PLUGINS = "ansible_collections.stowage.openstack.plugins"


@functools.cache
def library():
    """Ansible sends a module as source, which an emulated guest takes seconds to compile. Here it does so once."""
    core, plugins = Path(ansible.__file__).parent, PLUGINS.replace(".", "/")
    parts = {f"ansible/{name}": core / name for name in ("__init__.py", "_vendor", "release.py", "module_utils")}
    parts |= {f"{plugins}/{name}": ROOT / "plugins" / name for name in ("modules", "module_utils")}
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, path in parts.items():
            tar.add(path, name, filter=lambda member: None if "__pycache__" in member.name else member)
    return archive.getvalue()


class Guest:
    def __init__(self, cluster, name):
        self.cluster, self.name, self.machine = cluster, name, cluster[name]
        self.sh, self.link = self.machine.sh, self.machine.link
        self.machine.unpack(library(), LIBRARY)

    def attach(self, name, prepare="", **volume):
        """Returns an entry for a new volume, after a script has run with its disk in $disk."""
        return {"id": self.cluster.attach_new(self.name, name, prepare, **volume), "name": name}

    def attach_clone(self, name, source):
        self.sh("sync")
        size = self.cluster.project.show_volume(source["id"])["size"]
        return self.attach(name, size=size, source_volid=source["id"]) | {"has_source": True}

    def detach(self, entry):
        self.cluster.detach(self.name, entry["id"])

    def grow(self, entry, size):
        """Grows the volume alone, and returns the entry that waits for that."""
        self.cluster.extend(entry["id"], size)
        return entry | {"min_size": size}

    def call(self, module, ok=True, check=False, **arguments):
        tidied = Validator(is_check=check).tidy(getattr(specs, module.upper()), arguments)
        text = json.dumps({"ANSIBLE_MODULE_ARGS": tidied | {"_ansible_check_mode": check}})
        output = self.sh(f"cd {LIBRARY}; python3 -m {PLUGINS}.modules.{module} 2>&1 <<'END' || true\n{text}\nEND")
        assert output.startswith("{"), output
        result = json.loads(output)
        assert bool(result.get("failed")) != ok, result
        return result | {"warnings": json.dumps(result.get("warnings", ""))}

    def mount(self, *entries, **options):
        return self.call("volume_mount", volumes=entries, **options)

    def release(self, *entries, **options):
        return self.mount(*entries, state="released", **options)

    def refusal(self, *entries, **options):
        """The code and the message of a task that must fail before it changes anything."""
        fstab = self.fstab
        result = self.mount(*entries, ok=False, **options)
        assert (result["changed"], self.fstab) == (False, fstab)
        return f"{result['failures'][0]['code']}: {result['msg']}"

    def inspect(self, *entries):
        return self.call("volume_device_info", volumes=[entry["id"] for entry in entries])["devices"]

    @property
    def fstab(self):
        return self.sh("cat /etc/fstab")

    def fill(self, directory):
        """Writes a file of random bytes, and returns its checksum."""
        return self.sh(f"head -c 1M /dev/urandom > {directory}/data; sha256sum < {directory}/data")

    def checksum(self, directory):
        return self.sh(f"sha256sum < {directory}/data")

    def options(self, directory):
        return set(self.sh(f"findmnt -no OPTIONS --mountpoint {directory}").split(","))

    def size(self, directory):
        return round(int(self.sh(f"df -B1 --output=size {directory} | tail -1")) / GIB)

    def takes_writes(self, directory):
        return self.sh(f"touch {directory}/trial 2>/dev/null && rm {directory}/trial && echo yes || true") == "yes"
