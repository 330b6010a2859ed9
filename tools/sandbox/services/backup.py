"""Knobs for any Cinder backup driver, and a backup service that stores no data."""

import io

from cinder.backup import driver, manager
from cinder.volume import volume_utils
from knobs import Knobs

volume_utils.brick_get_connector_properties = lambda *args, **kwargs: {}  # the real one needs root
_saved_metadata = {}


class Manager(manager.BackupManager):
    """There is no disk to connect to."""

    def _attach_device(self, *args, **kwargs):
        return {"device": {"path": io.BytesIO()}}

    def _detach_device(self, *args, **kwargs):
        pass


class WithKnobs:
    """Goes before a driver among a class's bases."""

    def backup(self, backup, *args):
        Knobs.of(backup).act("backup")
        return super().backup(backup, *args)

    def restore(self, backup, *args):
        Knobs.of(backup).act("restore")
        return super().restore(backup, *args)

    def delete_backup(self, backup):
        Knobs.of(backup).act("backup_delete")
        return super().delete_backup(backup)


class Void(driver.BackupDriver):
    """Like the real drivers, it saves the volume's metadata and puts it back on restore."""

    def backup(self, backup, volume_file, backup_metadata=True):
        _saved_metadata[backup.id] = self.get_metadata(backup.volume_id)

    def restore(self, backup, volume_id, volume_file, volume_is_new=False):
        self.put_metadata(volume_id, _saved_metadata[backup.id])

    def delete_backup(self, backup):
        _saved_metadata.pop(backup.id, None)


class Driver(WithKnobs, Void):
    pass
