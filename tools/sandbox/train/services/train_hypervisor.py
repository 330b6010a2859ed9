"""The sandbox's hypervisor, with Train's driver interface."""

from typing import ClassVar

import hypervisor
from knobs import Knobs


class Driver(hypervisor.Driver):
    # Train's libvirt driver can tag disks at boot, and only its fake driver can't.
    capabilities: ClassVar = {**hypervisor.Driver.capabilities, "supports_device_tagging": True}

    def extend_volume(self, connection_info, instance, requested_size):
        super().extend_volume(None, connection_info, instance, requested_size)

    def swap_volume(self, context, old_connection_info, new_connection_info, instance, *args):
        Knobs.of(instance).act("attach")
        super().swap_volume(context, old_connection_info, new_connection_info, instance, *args)
