"""A Cinder back end that stores nothing, with knobs."""

from cinder import exception
from cinder.scheduler import filter_scheduler
from cinder.volume import driver, manager
from knobs import Knobs

CAPACITY_GB = {"main": 10**9, "second": 10**7}  # a volume whose type names no back end goes to the larger


class Scheduler(filter_scheduler.FilterScheduler):
    def backend_passes_filters(self, context, backend, request_spec, filter_properties):
        extending = "new_size" in (filter_properties or {})
        if extending and Knobs.of(request_spec["volume_properties"]).take("extend_noroom"):
            raise exception.NoValidBackend(reason="injected lack of room")
        return super().backend_passes_filters(context, backend, request_spec, filter_properties)


class Manager(manager.VolumeManager):
    def _copy_volume_data(self, *args, **kwargs):
        """A migration has nothing to copy."""


class Driver(driver.VolumeDriver):
    VERSION = "1.0"

    def _nothing(self, *args, **kwargs):
        return None

    check_for_setup_error = ensure_export = create_export = remove_export = _nothing
    terminate_connection = copy_image_to_volume = revert_to_snapshot = _nothing

    def create_volume(self, volume, source=None):
        Knobs.of(volume).act("create")
        # Cinder records this only after the volume turns available, and an attach in between would crash Nova.
        return {"shared_targets": False}

    create_volume_from_snapshot = create_cloned_volume = create_volume

    def clone_image(self, context, volume, *args, **kwargs):
        return self.create_volume(volume), True

    def delete_volume(self, volume):
        knobs = Knobs.of(volume)
        knobs.act("delete")
        if knobs.take("delete_busy"):
            raise exception.VolumeIsBusy(volume_name=volume.name)

    def extend_volume(self, volume, new_size):
        Knobs.of(volume).act("extend")

    def retype(self, context, volume, new_type, diff, host):
        Knobs.of(volume).act("retype")
        return host["host"] == volume.host  # otherwise Cinder has to migrate it

    def create_snapshot(self, snapshot):
        Knobs.of(snapshot).act("snapshot")

    def delete_snapshot(self, snapshot):
        Knobs.of(snapshot).act("snapshot_delete")

    def initialize_connection(self, volume, connector):
        return {"driver_volume_type": "iscsi", "data": {"volume_id": volume.id}}

    def get_volume_stats(self, refresh=False):
        name = self.configuration.volume_backend_name
        return {
            "volume_backend_name": name,
            "vendor_name": "sandbox",
            "driver_version": self.VERSION,
            "storage_protocol": "iSCSI",
            "total_capacity_gb": CAPACITY_GB[name],
            "free_capacity_gb": CAPACITY_GB[name],
            "reserved_percentage": 0,
            "multiattach": True,
            "shared_targets": False,  # or Nova takes one lock for all attaches, and a slow one holds up every project
        }
