"""One test's share of the sandbox: a project, its user, its front and its faults."""

import contextlib
import functools
import itertools
import ssl
import tempfile
from datetime import timedelta
from pathlib import Path

import trustme

from tools.sandbox import database
from tools.sandbox.config import REGION
from tools.sandbox.environment import isolated_environment
from tools.sandbox.front import Front
from tools.sandbox.hook import HypervisorHook
from tools.sandbox.processes import Unsupported
from tools.sandbox.resources import Resources
from tools.sandbox.rules import Rule
from tools.sandbox.services.knobs import Knobs


class Project(Resources):
    def __init__(self, sandbox, project_id, user_id, account, tls, backups):
        self.sandbox = sandbox
        self.nova_version = sandbox.profile.nova_version
        self.cinder_version = sandbox.profile.cinder_version
        self.id = project_id
        self.user_id = user_id
        self.name = account["project_name"]
        self._cleanup = contextlib.ExitStack()
        directory = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(dir=sandbox.directory)))
        self.ca_file = str(directory / "ca.pem") if tls else None
        self._front = self._own(Front(sandbox.origins, project_id, _tls_context(self.ca_file) if tls else None))
        self._seeds = itertools.count(1)  # with one seed, rules of equal chance would strike the same requests
        self._knobs = Knobs(sandbox.directory, project_id)
        self._knobs.keep(backup_store=backups)
        self._cleanup.callback(self._knobs.reset)
        self._cleanup.callback(self.hypervisor, None)
        self._database = sandbox.profile.cinder_database(sandbox.directory)
        self.api = self._own(sandbox.api_as(account))
        self.calls = self._front.calls
        self.cloud = {
            "auth_type": "password",
            "auth": {"auth_url": f"{self._front.origin}/identity/v3", **account},
            "region_name": REGION,
            **({"cacert": self.ca_file} if tls else {}),
        }
        self.env = isolated_environment(directory, {"sandbox": self.cloud})

    @functools.cached_property
    def admin(self):
        return self._own(self.sandbox.admin_of(self))

    def grant_admin(self):
        """Make the project's own user an administrator."""
        self.sandbox.grant(self.id, self.user_id, "admin")
        self.api.log_out()

    def neighbour(self):
        """Another project, which lasts as long as this one."""
        return self._cleanup.enter_context(self.sandbox.project())

    @property
    def writes(self):
        return [call for call in self.calls if call.is_write]

    @property
    def logins(self):
        return [call for call in self.calls if call.is_login]

    def inject(self, **keys):
        """Add a fault on the wire. The rule that is returned counts its `hits`."""
        rule = Rule(**{"seed": next(self._seeds), **keys})
        self._front.rules.add(rule)
        return rule

    def cap(self, nova=None, cinder=None):
        """Advertise and enforce these maximum microversions. A service that is left out keeps its cap."""
        self._front.caps |= {service: cap for service, cap in (("compute", nova), ("volume", cinder)) if cap}

    def catalog(self, cinder):
        self._front.cinder_types = [cinder] if isinstance(cinder, str) else list(cinder)

    def knobs(self, **values):
        """Slow down or fail operations inside the cloud, on this project's resources."""
        if lacking := values.keys() & self.sandbox.profile.lacking_knobs:
            raise Unsupported(f"The profile {self.sandbox.profile.name} has no knob {', '.join(sorted(lacking))}.")
        self._knobs.turn(values)

    def heal(self):
        """Drop the rules, caps and knobs. The catalog and the hypervisor's callback stay."""
        self._front.rules.clear()
        self._front.caps.clear()
        self._knobs.reset()

    def hypervisor(self, callback):
        """Have the hypervisor call `callback(event, server_id, volume_id)` as it acts. None ends that."""
        self._knobs.keep(callback=callback and self._own(HypervisorHook(callback)).origin)

    def age(self, resource_id, **span):
        """Move a volume, snapshot or backup into the past, by the arguments of a timedelta (default: 30 days)."""
        database.age(self._database, self.id, resource_id, timedelta(**(span or {"days": 30})))

    def bulk_volumes(self, count, prefix="bulk"):
        """Insert available volumes of 1 GiB that are 30 days old, and return their ids."""
        self._cleanup.callback(database.remove_inserted_volumes, self._database, self.id)
        return database.insert_volumes(self._database, self.id, self.user_id, count, prefix)

    def write(self, volume_id, data, offset=0):
        """Put bytes on a volume, as a server that has it would."""
        self._disks().write(self._placed(volume_id), data, offset)

    def checksum(self, volume_id):
        """A digest of a volume's bytes. Zeros at the end don't count, so growing a volume leaves it the same."""
        return self._disks().checksum(self._placed(volume_id))

    def remove_data_of(self, backup):
        """Behind Cinder's back, so that it still calls the backup available."""
        self._disks().remove_backup(backup)

    def block_node(self, volume_id):
        """The options with which QEMU opens a volume."""
        return self._disks().block_node(self._placed(volume_id))

    def close(self):
        self._cleanup.close()

    def _disks(self):
        return self.sandbox.profile.disks(self.sandbox.directory)

    def _placed(self, volume_id):
        """Only an admin sees where a volume's bytes are."""
        return self.sandbox.admin.get("volume", f"/volumes/{volume_id}")["volume"]

    def _own(self, closable):
        return self._cleanup.enter_context(contextlib.closing(closable))


def _tls_context(ca_file):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(ca_file)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context
