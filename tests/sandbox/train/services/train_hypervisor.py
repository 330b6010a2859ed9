"""The sandbox's hypervisor, with Train's driver interface."""

import hypervisor


class Driver(hypervisor.Driver):
    def extend_volume(self, connection_info, instance, requested_size):
        super().extend_volume(None, connection_info, instance, requested_size)
