"""Mutants of the role `restore`."""

from ansible_collections.stowage.openstack.plugins.module_utils._operations.fleet import restore, restore_check
from ansible_collections.stowage.openstack.plugins.module_utils._operations.restore import plan


def taking_every_leftover_for_failed(patch):
    for module in (plan, restore_check):
        patch(module, "has_failed", lambda _staged: True)


def swapping_those_that_were_filled(patch):
    async def go_on_regardless(context, work):
        await quietly(context, work)
        for host, _job in work:
            host.failures = []

    quietly = restore._quietly
    patch(restore, "_quietly", go_on_regardless)


def forgetting_how_far_it_came(patch):
    patch(restore_check, "targets_to_replace", lambda targets, _chosen, again: list(targets))
