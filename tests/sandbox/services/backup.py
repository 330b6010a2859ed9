"""A Cinder backup service that stores no data, with knobs."""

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


class Driver(driver.BackupDriver):
    """Like the real drivers, it saves the volume's metadata and puts it back on restore."""

    def backup(self, backup, volume_file, backup_metadata=True):
        Knobs.of(backup).act("backup")
        _saved_metadata[backup.id] = self.get_metadata(backup.volume_id)

    def restore(self, backup, volume_id, volume_file, volume_is_new):
        Knobs.of(backup).act("restore")
        self.put_metadata(volume_id, _saved_metadata[backup.id])

    def delete_backup(self, backup):
        Knobs.of(backup).act("backup_delete")
        _saved_metadata.pop(backup.id, None)
