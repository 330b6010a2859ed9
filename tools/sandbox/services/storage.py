"""Knobs for any Cinder volume driver, and a back end that stores nothing."""

import io
import math

from cinder import exception
from cinder.scheduler import filter_scheduler
from cinder.volume import driver, manager
from knobs import Knobs

CAPACITY_GB = {"main": 10**9, "second": 10**7}  # a volume whose type names no back end goes to the larger
_unmanaged = {}  # the sizes of the volumes that Cinder has let go of, by their names


class Scheduler(filter_scheduler.FilterScheduler):
    def backend_passes_filters(self, context, backend, request_spec, filter_properties):
        extending = "new_size" in (filter_properties or {})
        if extending and Knobs.of(request_spec["volume_properties"]).take("extend_noroom"):
            raise exception.NoValidBackend(reason="injected lack of room")
        return super().backend_passes_filters(context, backend, request_spec, filter_properties)


class Manager(manager.VolumeManager):
    def _copy_volume_data(self, *args, **kwargs):
        """A migration has nothing to copy."""


class WithKnobs:
    """Goes before a driver among a class's bases. While no knob is turned, that driver acts as it does alone."""

    def create_volume(self, volume):
        return _create(volume, super().create_volume)

    def create_volume_from_snapshot(self, volume, snapshot):
        return _create(volume, super().create_volume_from_snapshot, snapshot)

    def create_cloned_volume(self, volume, source):
        return _create(volume, super().create_cloned_volume, source)

    def copy_volume_to_image(self, context, volume, *image):
        Knobs.of(volume).act("upload")
        return super().copy_volume_to_image(context, volume, *image)

    def delete_volume(self, volume):
        knobs = Knobs.of(volume)
        knobs.act("delete")
        if knobs.take("delete_busy"):
            raise exception.VolumeIsBusy(volume_name=volume.name)
        return super().delete_volume(volume)

    def extend_volume(self, volume, new_size):
        # Cinder records the size that was asked for, so the rounding of an extend never shows.
        Knobs.of(volume).act("extend")
        return super().extend_volume(volume, new_size)

    def retype(self, context, volume, *args):
        Knobs.of(volume).act("retype")
        return super().retype(context, volume, *args)

    def create_snapshot(self, snapshot):
        written_back = _written_back(snapshot, "array_snapshot_name")
        Knobs.of(snapshot).act("snapshot")
        return {**(super().create_snapshot(snapshot) or {}), **written_back}

    def delete_snapshot(self, snapshot):
        knobs = Knobs.of(snapshot)
        knobs.act("snapshot_delete")
        if knobs.take("snapshot_delete_busy"):
            raise exception.SnapshotIsBusy(snapshot_name=snapshot.name)
        return super().delete_snapshot(snapshot)


def _create(volume, create, *source):
    knobs = Knobs.of(volume)
    # Cinder records shared_targets only after the volume turns available, and an attach in between would crash Nova.
    update = {"shared_targets": False, **_written_back(volume, "array_volume_name")}
    knobs.act("create")
    if step := knobs.get("round_size_to"):  # PowerFlex rounds up to 8 GiB, and reports that size
        update["size"] = math.ceil(volume.size / step) * step
    return {**(create(volume, *source) or {}), **update}


def _written_back(resource, key):
    """Pure's driver and others add a key to the metadata that they were handed, which then replaces all metadata."""
    if Knobs.of(resource).get("driver_metadata"):
        return {"metadata": {**resource.metadata, key: resource.name}}
    return {}


class Void(driver.VolumeDriver):
    VERSION = "1.0"

    def _nothing(self, *args, **kwargs):
        return None

    check_for_setup_error = ensure_export = create_export = remove_export = _nothing
    terminate_connection = copy_image_to_volume = revert_to_snapshot = _nothing
    create_volume = create_volume_from_snapshot = create_cloned_volume = extend_volume = delete_volume = _nothing
    create_snapshot = delete_snapshot = _nothing

    def clone_image(self, context, volume, *args, **kwargs):
        return self.create_volume(volume), True

    def retype(self, context, volume, new_type, diff, host):
        return host["host"] == volume.host  # otherwise Cinder has to migrate it

    def copy_volume_to_image(self, context, volume, image_service, image_meta):
        image_service.update(context, image_meta["id"], {}, io.BytesIO(bytes(1024)))

    def unmanage(self, volume):
        _unmanaged[volume.name] = volume.size

    def get_manageable_volumes(self, cinder_volumes, *paging):
        managed = {"safe_to_manage": False, "reason_not_safe": "already managed"}
        free = {"safe_to_manage": True, "reason_not_safe": None}
        found = [(volume.name, volume.size, managed) for volume in cinder_volumes]
        found += [(name, size, free) for name, size in dict(_unmanaged).items()]
        unknown = {"cinder_id": None, "extra_info": None}
        return [{"reference": {"source-name": name}, "size": size, **state, **unknown} for name, size, state in found]

    def manage_existing_get_size(self, volume, reference):
        return _unmanaged[reference["source-name"]]

    def manage_existing(self, volume, reference):
        del _unmanaged[reference["source-name"]]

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


class Driver(WithKnobs, Void):
    pass
