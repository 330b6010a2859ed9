"""The sandbox's backup store, with Train's driver interface."""

import backup
from cinder import utils

utils.brick_get_connector_properties = lambda *args, **kwargs: {}  # the real one needs root


class Driver(backup.Driver):
    def restore(self, backup, volume_id, volume_file):
        super().restore(backup, volume_id, volume_file, volume_is_new=False)
