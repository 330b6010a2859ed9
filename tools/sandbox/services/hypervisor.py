"""Nova's own fake hypervisor, with knobs, and with a callback into the test that owns the server."""

import requests
from knobs import Knobs
from nova import exception, objects
from nova.scheduler.client import report
from nova.virt import driver, fake
from oslo_utils import units

# Each boot would ask Placement about every server on the host, for the sake of PCI devices, of which there are none.
report.SchedulerReportClient.get_allocations_for_provider_tree = lambda *args: {}


def tell(event, instance, connection_info=None, **keywords):
    if url := Knobs.of(instance).get("callback"):
        volume_id = connection_info and connection_info["data"]["volume_id"]
        message = {"arguments": [event, instance.uuid, volume_id], "keywords": keywords}
        reply = requests.post(url, json=message, timeout=600)
        if not reply.ok:
            raise RuntimeError(f"The hypervisor's callback failed to {event}: {reply.text}")


class Driver(fake.FakeDriver):
    vcpus = 10**5
    memory_mb = 10**8
    local_gb = 10**7

    def spawn(self, context, instance, *args, block_device_info=None, **kwargs):
        Knobs.of(instance).act("boot")
        Knobs.of(instance).act(
            "plug", exception.VirtualInterfaceCreateException
        )  # Nova aborts, and tries no other host
        for disk in driver.block_device_info_get_mapping(block_device_info):
            tell("attach", instance, disk["connection_info"])
        super().spawn(context, instance, *args, block_device_info=block_device_info, **kwargs)

    def attach_volume(self, context, connection_info, instance, *args, **kwargs):
        Knobs.of(instance).act("attach")
        tell("attach", instance, connection_info)
        super().attach_volume(context, connection_info, instance, *args, **kwargs)

    def detach_volume(self, context, connection_info, instance, *args, **kwargs):
        Knobs.of(instance).act("detach")
        tell("detach", instance, connection_info)
        # Nova needs this to detach a tagged volume; real drivers fill it in when they attach.
        instance.device_metadata = objects.InstanceDeviceMetadata(devices=[])
        super().detach_volume(context, connection_info, instance, *args, **kwargs)

    def extend_volume(self, context, connection_info, instance, requested_size):
        tell("extend", instance, connection_info, size=requested_size // units.Gi)

    def power_off(self, instance, *args, **kwargs):
        tell("power_off", instance)
        super().power_off(instance, *args, **kwargs)

    def power_on(self, context, instance, *args, **kwargs):
        tell("power_on", instance)
        super().power_on(context, instance, *args, **kwargs)

    def reboot(self, context, instance, network_info, *args, **kwargs):
        tell("reboot", instance)
        super().power_on(context, instance, network_info)  # the inherited reboot would report a power_on as well

    def destroy(self, context, instance, *args, **kwargs):
        tell("destroy", instance)
        super().destroy(context, instance, *args, **kwargs)


class CopyingDriver(Driver):
    """For volumes on Ceph. When an attached volume migrates, it is the hypervisor that copies the bytes."""

    def swap_volume(self, context, old_connection_info, new_connection_info, *args, **kwargs):
        import images  # only the production profile has it

        images.copy(old_connection_info["data"]["name"], new_connection_info["data"]["name"])
