"""Cinder's real RBD, Ceph backup and Posix backup drivers, with knobs, and fit to run small and without root."""

import functools

import backup
import storage
from cinder import privsep, utils
from cinder.backup import driver, manager
from cinder.volume import volume_utils
from cinder.volume.drivers import rbd
from eventlet import tpool
from knobs import Knobs
from os_brick.initiator import linuxrbd
from os_brick.initiator.connectors.rbd import RBDConnector
from oslo_utils import importutils

STORES = {
    "ceph": "cinder.backup.drivers.ceph.CephBackupDriver",
    "posix": "cinder.backup.drivers.posix.PosixBackupDriver",
}

# Cinder would inspect an image through sudo, though the file is its own.
utils.get_root_helper = lambda: "env"
privsep.sys_admin_pctxt.set_client_mode(False)
RBDConnector._check_or_get_keyring_contents = staticmethod(lambda *args: "")  # it would read /etc/ceph
# Cinder compares a memoryview, which goes byte by byte and holds up the whole process for seconds at each restore.
volume_utils.is_all_zero = lambda chunk: bytes(chunk) == bytes(len(chunk))
# Cinder still downloads images through eventlet's pool, which never answers a second native thread.
tpool.execute = lambda function, *args, **kwargs: function(*args, **kwargs)
_write = linuxrbd.RBDVolumeIOWrapper.write


def _write_sparsely(file, data):
    """A migration writes every byte of a volume, and the OSD would keep all of those zeros in memory."""
    if not data or not volume_utils.is_all_zero(data):
        return _write(file, data)
    file.rbd_image.write_zeroes(file.tell(), len(data))
    return file.seek(len(data), 1)


linuxrbd.RBDVolumeIOWrapper.write = _write_sparsely


class VolumeDriver(storage.WithKnobs, rbd.RBDDriver):
    def _get_pool_stats(self):
        """Volumes are thin, so the tests may ask for far more than the OSD has."""
        capacity = storage.CAPACITY_GB[self.configuration.volume_backend_name]
        return capacity, capacity

    @functools.cache  # noqa: B019 (a driver lasts as long as its process)
    def _get_mon_addrs(self):
        """Each attach would run `ceph mon dump`, which costs more than all the rest of it."""
        return super()._get_mon_addrs()


class BackupManager(manager.BackupManager):
    """Serves every store. A backup records its real driver, since the RBD driver treats Ceph's backups apart."""

    def _start_backup(self, context, backup, volume):
        backup.service = STORES[Knobs.of(backup).get("backup_store")]
        backup.save()
        super()._start_backup(context, backup, volume)

    def _is_our_backup(self, backup):
        return True


class RecordedDriver(driver.BackupDriver):
    """Hands each backup to the driver that it records."""

    def backup(self, backup, *args):
        return self._store(backup).backup(backup, *args)

    def restore(self, backup, *args):
        return self._store(backup).restore(backup, *args)

    def delete_backup(self, backup):
        return self._store(backup).delete_backup(backup)

    def _store(self, backup):
        return importutils.import_object(backup.service, self.context)


class BackupDriver(backup.WithKnobs, RecordedDriver):
    pass
