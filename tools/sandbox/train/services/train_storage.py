"""The sandbox's back end, with a migration whose last step takes time."""

import time

import storage
from knobs import Knobs


class Driver(storage.Driver):
    def update_migrated_volume(self, context, volume, *args):
        """Real drivers rename the copy here. Meanwhile Train shows an attached volume as available."""
        time.sleep(Knobs.of(volume).get("retype_s") or 0)
        return super().update_migrated_volume(context, volume, *args)
